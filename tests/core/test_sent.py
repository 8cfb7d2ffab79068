"""An error after something was sent says so, and never invites sending it twice."""

import socket

import pytest

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sending import after_sending

SHOP = """<button id=order onclick="const order = new XMLHttpRequest;
order.open('POST', '/order', false); order.send()">Order</button><button id=like>Like</button>"""


def assert_says_sent(error):
    assert error["inputSent"] is True and "again" not in error["hint"].lower(), error


def test_a_batch_keeps_the_advice_of_its_step():
    error = LsearchError("action_denied", "No.")
    assert error.hint in after_sending(after_sending(error)).hint


def test_only_errors_after_sending_say_so(lsearch, site):
    lsearch("open", site.page(SHOP))
    assert_says_sent(lsearch.fails("eval", "fetch('/like', {method: 'POST'}); missing()"))
    never = site.hang("/order")
    assert_says_sent(lsearch.fails("request", never, "--method", "POST", "--timeout", 3000))
    (lsearch.cwd / "steps").write_text("click #like\nclick #absent --timeout 300")
    batch = lsearch.fails("batch", "steps")
    assert_says_sent(batch)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        shut = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        unsent = [
            batch["steps"][1]["error"],
            lsearch.fails("request", shut, "--method", "POST"),
            lsearch.fails("request", never, "--timeout", 500),
        ]
    assert [error for error in unsent if "inputSent" in error] == []


@pytest.mark.parametrize("mishap", ["disconnect", "kill"])
def test_a_click_that_arrived_says_so_whatever_ends_it(fresh, chrome, site, mishap):
    fresh("connect", chrome.port)
    site.hang("/order")
    fresh("open", site.page(SHOP))
    click = fresh.start("click", "#order", "--timeout", 600_000)
    site.wait_for("/order")
    fresh("disconnect") if mishap == "disconnect" else fresh.helper().kill()
    assert_says_sent(click.error())


@pytest.mark.parametrize(
    ("event", "command"), [("mouseover", ["click", "input"]), ("focus", ["fill", "input", "1"])]
)
def test_a_page_that_stalls_on_being_approached_has_had_input(lsearch, site, event, command):
    site.hang("/order")
    lsearch("open", site.page(SHOP + f"<input on{event}=order.click()>"))
    stalled = lsearch.start(*command, "--timeout", 3000)
    assert_says_sent(stalled.error())
