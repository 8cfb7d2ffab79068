"""What an agent is told of an allowed write, when the browser is frozen as it is released."""

from lsearch_tui.browser.request_hook import PausedRequest, Sender
from lsearch_tui.core.hub import Hub
from lsearch_tui.supervision import held_requests
from lsearch_tui.supervision.held import Terms
from tests.support.waiting import until


def deletion():
    request = PausedRequest("https://a.example/mail/7", "DELETE", "fetch", False, {})
    request.sender = Sender(("tab",), "https://a.example/", 1)
    request.decide = request.decided.set_result
    return request


def test_a_write_that_may_yet_leave_is_not_called_unsent(tmp_path, monkeypatch):
    monkeypatch.setattr(held_requests, "DELIVERY_SECONDS", 0)
    hub = Hub(tmp_path, is_helper=False)
    hub.outbox.set_terms("tab", Terms("ada", "cli", "ask-to-send", 60))
    assert hub.outbox.hook(deletion()) == "hold"
    (card,) = until(hub.approvals.pending)
    hub.approvals.answer(card["id"], False, "workbench")
    (told,) = until(lambda: hub.outbox.held.take_untold("ada"))
    assert "has not left yet" in told["message"]
    assert hub.outbox.hook(deletion()) == "allow"  # The browser has thawed.
    hub.database.close()
