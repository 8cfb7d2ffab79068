"""A browser that is far away, to which calls and keys are sent ahead of their answers."""

from concurrent.futures import Future
from contextlib import closing
from threading import Timer

import pytest

from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.page import Request
from lsearch_tui.page.gestures import perform
from lsearch_tui.page.keyboard import EnterText
from lsearch_tui.page.pointer import Click
from lsearch_tui.page.refs import Refs
from lsearch_tui.page.snapshot import take_snapshot
from lsearch_tui.page.targets import ElementTarget
from tests.support.driving import failure, soon
from tests.support.site import Reply
from tests.support.slow_line import SlowLine
from tests.support.waiting import until

LISTENING = (
    "<input id=other autofocus><script>heard = ''; onkeydown = (e) => heard += e.key</script>"
)


@pytest.fixture(scope="module")
def browser(chrome):
    with closing(SlowLine(chrome.port)) as line:
        line.seconds = 0.06
        url = chrome.url.replace(f":{chrome.port}", f":{line.port}")
        far = driver_for("chromium").connect(Endpoint(url), Listener(), soon())
        yield far
        far.disconnect()


@pytest.fixture(scope="module")
def far_page(browser):
    with browser.temporary_tab(soon()) as page, page.awake(soon()):
        assert page.is_far
        yield page


def typed(page, url, text):
    page.navigate(url, soon())
    return perform(ElementTarget(page, Refs(), "#field"), EnterText(text, "end"), soon())[1]


def stopped(page, url):
    return failure(typed, page, url, "abc" + "x" * 60)


def test_keys_sent_ahead_all_arrive_in_order(far_page, site):
    text = "Ada Lovelace, née Byron (1815)"
    url = site.page("<input id=field><script>n = 0; onkeydown = (e) => n += !e.key[1]</script>")
    assert typed(far_page, url, text) == {"value": text}
    assert far_page.evaluate("n", soon()) == len(text)


def test_none_reaches_the_next_page(far_page, site):
    site.page(LISTENING, "/next")
    url = site.page("<input id=field oninput=\"if (value == 'abc') location = '/next'\">")
    assert "the page navigated" in stopped(far_page, url).message
    assert far_page.evaluate("heard + other.value", soon()) == ""
    assert perform(ElementTarget(far_page, Refs(), "#other"), EnterText("ok"), soon())


def test_none_reaches_a_frame_that_takes_the_focus(far_page, site):
    inner = site.page(LISTENING.replace("autofocus", ""), "/inner")
    url = site.page(
        f"""<iframe src={inner}></iframe>
        <input id=field oninput="if (value == 'abc') frames[0].other.focus()">"""
    )
    assert stopped(far_page, url).code == "element_not_focused"
    assert far_page.evaluate("frames[0].heard + frames[0].other.value", soon()) == ""


def test_a_dialog_stops_them(far_page, site):
    url = site.page("<input id=field oninput=\"if (value == 'abc') alert('Enough')\">")
    assert stopped(far_page, url).code == "dialog_open"
    far_page.answer_dialog(True, None, soon())


def test_a_closed_root_is_found_in_each_new_document(far_page, site):
    for word in ("first", "second"):
        root = f"<template shadowrootmode=closed><button>{word}</button></template>"
        far_page.navigate(site.page(f"<div>{root}</div>", f"/{word}"), soon())
        assert [it["name"] for it in take_snapshot(far_page, Refs(), soon()).elements] == [word]


def test_the_tab_of_a_request_is_unlisted_at_once_and_then_gone(browser, site):
    with browser.temporary_tab(soon()) as page:
        assert page.fetch(Request(site.serve("/api", "[]")), soon()).body == b"[]"
    assert [it.path for it in site.requests] == ["/api"]
    assert page.id not in [it.id for it in browser.tabs(soon())]
    until(lambda: page.tab.failure)


def clicked(page, site, html):
    page.navigate(site.page(html), soon())
    return perform(ElementTarget(page, Refs(), "#go"), Click(), soon())[0]


@pytest.fixture(params=[0, 0.1, 0.4], ids=["in order", "overtaken", "given up on"])
def late_release(request, far_page, monkeypatch):
    """Input and calls go different ways in a browser, which cannot be made to slow one of them."""
    send = far_page.tab.send

    def sending(method, **params):
        if params.get("type") != "mouseReleased":
            return send(method, **params)
        reply = Future()
        late = Timer(request.param, lambda: reply.set_result(send(method, **params).result()))
        late.start()
        return reply

    monkeypatch.setattr(far_page.tab, "send", sending)


def test_what_follows_a_click_is_asked_only_after_it(far_page, site, late_release):
    there = site.page("There", "/there")
    html = """<button id=go onclick="setTimeout(() => location = '/there')">Go</button>"""
    assert clicked(far_page, site, html).navigated_to == there


def test_the_guard_stands_until_the_release(far_page, site, late_release):
    html = """<button id=go onmousedown="style.marginTop = '200px'">Go</button>"""
    assert "the release landed on" in failure(clicked, far_page, site, html).message


def test_a_click_may_open_a_dialog(far_page, site):
    html = "<button id=go onclick=\"alert('Sure')\">Go</button>"
    assert clicked(far_page, site, html).dialog.message == "Sure"
    far_page.answer_dialog(True, None, soon())
    assert perform(ElementTarget(far_page, Refs(), "#go"), Click(), soon())[0].dialog
    far_page.answer_dialog(True, None, soon())


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_each_step_of_a_request_is_sent_once(browser, site, method):
    site.serve("/end", Reply("who?", status=401, headers={"WWW-Authenticate": "Basic"}))
    url = site.serve("/start", Reply("", status=307, headers={"Location": "/end"}))
    with browser.temporary_tab(soon()) as page:
        got = page.fetch(Request(url, method), soon())
    assert (got.status, got.body) == (401, b"who?")
    assert [(it.method, it.path) for it in site.requests] == [(method, "/start"), (method, "/end")]
