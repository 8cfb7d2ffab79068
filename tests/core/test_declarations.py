"""What supervision makes of an action follows from its declaration alone."""

from typing import Annotated

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.caller import Caller, Options
from lsearch_tui.catalogue.declarations import Action, Effect, holds
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.hub import Hub
from lsearch_tui.supervision.approvals import Question


def pay(call, code: Annotated[str, Param("A code", private=True)]):
    """An action that supervision has never heard of."""


def test_what_is_not_declared_is_treated_strictly(tmp_path):
    action = Action("pay", pay, "Act", "pay 1", effect=Effect.CHANGES)
    caller = Caller("cli", str(tmp_path), {}, lambda *_: b"")
    call = Call(hub := Hub(tmp_path), caller, action, {"code": "7319-4410"}, Options())
    call.resolve()
    call.record.begin(None)
    call.record.end(LsearchError("invalid_argument", "7319-4410 is no code."))
    assert not holds(action.may_stand, call.params)
    assert call.record.payload() == "<redacted>"
    (entry,) = hub.database.entries(5)
    assert entry["message"] == "… is no code." and "7319" not in str(entry)
    hub.database.close()


def test_a_question_needs_no_command_to_be_answered(tmp_path):
    approvals = Hub(tmp_path).approvals
    offer = "https://shop.example/offer"
    question = Question("ada", "cli", "click", "click", offer, can_stand=True, loads=offer)
    refused = approvals.put(question, 60, None)
    assert approvals.pending() == [refused.approval]
    approvals.answer(refused.approval["id"], LsearchError("action_denied", "No."), "cli")
    assert refused.answer.exception().code == "action_denied" and approvals.is_refused(offer)
    approvals.answer(approvals.put(question, 60, None).approval["id"], True, "cli")
    assert approvals.stands_for(question) and not approvals.is_refused(offer)
    assert approvals.pending() == []
