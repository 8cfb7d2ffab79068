"""A browser that is far away, to which calls and keys are sent ahead of their answers."""

from contextlib import closing

import pytest

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.page import Request
from lsearch_tui.page.gestures import perform
from lsearch_tui.page.keyboard import EnterText
from lsearch_tui.page.refs import Refs
from lsearch_tui.page.snapshot import take_snapshot
from lsearch_tui.page.targets import ElementTarget
from tests.support.driving import soon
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
    with pytest.raises(LsearchError) as failure:
        typed(page, url, "abc" + "x" * 60)
    return failure.value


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
