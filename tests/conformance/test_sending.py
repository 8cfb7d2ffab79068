"""`ask-to-send` beyond Chromium, which tests/sending covers, judged by what the server received."""

import pytest

from tests.support.other_browsers import only
from tests.support.site import Reply
from tests.support.supervisor import Answering

FORM = "<form method=post action=/order><input id=t name=to><button id=pay>Pay</button></form>"


@pytest.fixture
def person(browser):
    browser.configure('[policy]\nmode = "ask-to-send"')
    with Answering(browser) as answering:
        yield answering


def post(path):
    return f"fetch('{path}', {{method: 'POST', body: 'é'}})"


@only("firefox")
def test_each_route_waits_and_then_arrives_once(browser, person, site):
    socket = f"line = new WebSocket('ws://127.0.0.1:{site.port}/socket')"
    site.serve("/worker", Reply(post("/shared"), type="text/javascript"))
    site.page("<script>onpagehide = () => navigator.sendBeacon('/parting', 'é')</script>", "/inner")
    routes = {
        "/fetch": post("/fetch"),
        "/popup": "opening.submit()",
        "/shared": "new SharedWorker('/worker', String(Math.random()))",
        "/parting": "document.querySelector('iframe').remove()",
        "/frame": f"{socket}; line.onopen = () => line.send('é')",
    }
    page = f"<iframe src={site.other('/inner')}></iframe>" * 2
    page += "<form id=opening method=post action=/popup target=_blank><input name=a></form>"
    page += "".join(
        f'<button id={path[1:]} onclick="{it}">Go</button>' for path, it in routes.items()
    )
    browser("open", site.page(page + FORM))
    browser("fill", "#t", "9 Mill Race")
    assert browser.fails("click", "#pay")["code"] == "action_denied"
    assert [it["value"] for it in person.cards[0]["fields"]] == ["9 Mill Race"]

    for person.answer in ("deny", "allow"):
        assert site.writes() == []
        for path in routes:
            count = len(person.cards) + 1
            browser.run("click", f"#{path[1:]}")
            person.settled(count)
            if person.answer == "allow":
                site.wait_for(path)
    sent = [(it.path, it.body.decode()) for it in site.requests if it.method != "GET"]
    assert sent == [(path, "a=" if path == "/popup" else "é") for path in routes]
    assert len(person.cards) == 1 + 2 * len(routes)

    browser("click", "#pay")
    assert "WebSocket" in person.cards[-2]["reason"]
    assert site.wait_for("/order")[0].body == b"to=9+Mill+Race"


@only("webkit")
def test_a_browser_that_cannot_hold_asks_about_input_and_says_so(browser, person, site):
    assert "Pay" in browser("read", site.page(FORM), "--json")["page"]["text"]
    browser("open", site.url("/"))
    assert person.cards == []
    for step in (["fill", "#t", "x"], ["click", "#pay"]):
        assert browser.fails(*step)["code"] == "action_denied"
        assert "cannot hold" in person.cards[-1]["reason"]
    assert site.writes() == []
    assert "cannot hold" in str(browser("policy", "show"))
    assert browser.fails("task", "start", "Pay", "--site", "example.com")["code"] == "unsupported"
