"""However lsearch ends, a page sends nothing that was not allowed."""

import json
import signal

import pytest

from tests.sending.test_holding import CHECKOUT, KIT, button
from tests.support.site import Reply
from tests.support.waiting import until

STRICT = {
    "Content-Security-Policy": "connect-src 'self'; report-uri /reported",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
INSISTS = """<script>const insist = () => post('/insisted', 1).catch(() => setTimeout(insist, 250));
onpagehide = () => navigator.sendBeacon('/parted')</script>"""


def test_no_ending_sends_what_is_held(fresh, own_chrome, site):
    keepalive = "post('/held', 1, {keepalive: true})"
    url = site.page(KIT + button("go", keepalive) + CHECKOUT.replace("/order", "/held"))
    fresh.configure('[policy]\nmode = "ask-to-send"')

    def close_tab(agent):
        fresh("tabs", "close")

    endings = {
        "action_approval_timeout": lambda agent: None,
        "send_failed": close_tab,
        None: lambda agent: agent.process.kill(),
        "browser_disconnected": lambda agent: fresh("disconnect"),
        "killed": lambda agent: fresh.helper().send_signal(signal.SIGKILL),
    }
    for code, end in endings.items():
        for control in ("#go", "#pay") if code == "killed" else ("#go",):
            fresh("connect", own_chrome.port)
            fresh("open", url)
            ms = 1 if code == "action_approval_timeout" else 60_000
            agent = fresh.start("click", control, "--approval-timeout", ms)
            until(lambda ms=ms: ms == 1 or fresh("approvals", "list")["approvals"])
            end(agent)
            done = agent.finish()
            assert done.returncode
            if code not in (None, "killed"):
                assert json.loads(done.stderr)["error"]["code"] == code
            until(lambda: not fresh("approvals", "list")["approvals"])
    fresh("connect", own_chrome.port)
    fresh("sessions", "close", "default")
    fresh("request", site.url("/after"))
    assert site.writes() == []


def addresses(lsearch):
    return [it["url"] for it in lsearch("tabs", "list")["tabs"]]


@pytest.mark.parametrize("answer", ["none", "deny"])
def test_a_page_cannot_try_again_once_the_helper_is_killed(fresh, own_chrome, site, answer):
    url = site.serve("/draft", Reply(KIT + INSISTS + button("go", "insist()"), headers=STRICT))
    fresh.configure('[policy]\nmode = "ask-to-send"')
    fresh("connect", own_chrome.port)
    fresh("open", read := site.page("Only read", "/read"), "--session", "reader")
    fresh("open", url)
    agent = fresh.start("click", "#go")
    (card,) = until(lambda: fresh("approvals", "list")["approvals"])
    if answer == "deny":
        fresh("approvals", "deny", card["id"])
        agent.finish()
    fresh.helper().send_signal(signal.SIGKILL)
    agent.finish()
    fresh("connect", own_chrome.port)
    until(lambda: site.writes() or url not in addresses(fresh))
    assert site.writes() == []
    assert read in addresses(fresh)


def test_a_page_is_not_emptied_while_the_helper_lives(lsearch, person, site):
    site.serve("/draft", Reply("<input>" + button("go", "stop()"), headers=STRICT))
    lsearch("open", site.url("/draft"))
    lsearch("fill", "input", "Dear Ada")
    lsearch("click", "#go")
    assert "held.invalid" not in json.dumps([lsearch("network"), lsearch("console")])
    person.call("policy mode", {"mode": "allow"})
    lsearch("click", "#go")
    assert "Dear Ada" in lsearch("look")["look"]["text"]
    assert (person.cards, site.writes()) == ([], [])
