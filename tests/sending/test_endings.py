"""However lsearch ends, a page sends nothing that was not allowed."""

import json
import signal

import pytest

from tests.sending.test_holding import CHECKOUT, KIT, button
from tests.support.site import Reply
from tests.support.waiting import has_ended, until

STRICT = {
    "Content-Security-Policy": "connect-src 'self'; report-uri /reported",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
INSISTS = """<script>const insist = (atOnce = 0) => post('/insisted', 1).catch(
  () => atOnce ? insist(atOnce - 1) : setTimeout(insist, 250));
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


def standby_of(lsearch):
    (standby,) = (it for it in lsearch.helper().children() if "last_refusals" in str(it.cmdline()))
    return standby


@pytest.mark.parametrize("line", ["websocket", "pipe"])
def test_what_a_killed_helper_had_yet_to_see_is_not_sent(fresh, site, line, request):
    writes = """fetch('/cue').then(() => {
      navigator.sendBeacon('/beacon', 'x'.repeat(60000)); insist(); document.forms[0].submit();
      new WebSocket(`ws://${location.host}/issued`) })"""
    site.hang("/cue")
    url = site.page(KIT + INSISTS + CHECKOUT + button("go", writes))
    fresh.configure('[policy]\nmode = "ask-to-send"')
    if line == "pipe":
        fresh("launch", "--headless")
    else:
        fresh("connect", request.getfixturevalue("own_chrome").port)
    fresh("open", url)
    fresh("click", "#go")
    site.wait_for("/cue")
    standby, helper = standby_of(fresh), fresh.helper()
    helper.suspend()
    site.release()
    site.wait_for("/issued")  # A handshake is not paused.
    helper.kill()
    until(lambda: has_ended(standby))
    fresh("connect", *([] if line == "pipe" else [request.getfixturevalue("own_chrome").port]))
    until(lambda: url not in addresses(fresh))
    assert fresh("open", url)["page"]["title"] == "Test"
    assert site.writes() == []

    fresh("fill", "#street", "9 Mill Race")
    standby = standby_of(fresh)
    fresh("disconnect")
    until(lambda: has_ended(standby))


@pytest.mark.parametrize("case", ["held", "refused", "no standby"])
def test_a_page_cannot_try_again_once_the_helper_is_killed(fresh, own_chrome, site, case):
    go = button("go", "insist()" if case == "no standby" else "insist(3)")
    url = site.serve("/draft", Reply(KIT + INSISTS + go, headers=STRICT))
    fresh.configure('[policy]\nmode = "ask-to-send"')
    fresh("connect", own_chrome.port)
    fresh("open", read := site.page("Only read", "/read"), "--session", "reader")
    fresh("open", url)
    agent = fresh.start("click", "#go")
    (card,) = until(lambda: fresh("approvals", "list")["approvals"])
    if case == "refused":
        fresh("approvals", "deny", card["id"])
        agent.finish()
    standby = standby_of(fresh)
    if case == "no standby":  # The page has to notice by itself, as when the line drops.
        standby.kill()
    fresh.helper().kill()
    agent.finish()
    until(lambda: has_ended(standby))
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
