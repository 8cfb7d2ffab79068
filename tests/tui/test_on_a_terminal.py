"""The installed program on a real terminal: what it writes there, and how it leaves."""

import re
import sys
import time
from contextlib import closing

import pytest

from lsearch_tui.storage.database import Database
from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.presence import Presence
from lsearch_tui.tui.widgets.address_bar import is_address
from tests.support.program import PROGRAM
from tests.support.waiting import until
from tests.tui.terminal import Terminal

CRASHING = """
import sys
from lsearch_tui.cli.main import main
from lsearch_tui.tui.app import Workbench

def action_zoom(self):
    password = "hunter" + "-two"
    raise ValueError(password)

async def in_a_worker(self):
    action_zoom(self)

Workbench.action_zoom = action_zoom
Workbench.action_mode = lambda self: self.run_worker(in_a_worker(self))
sys.exit(main())
"""


@pytest.fixture(autouse=True)
def closed_afterwards(lsearch):
    yield
    until(lambda: not lsearch("status")["status"]["workbench"])


def test_a_pages_escapes_never_reach_the_terminal_and_quitting_waits_for_no_page(lsearch, site):
    evil = "\\x1b[2J\\x1b[31;47m\\x1b]0;owned\\x07\\x9b2J"
    script = f"document.title = 'T{evil}'; b.textContent = p.textContent = 'before{evil}after'"
    url = site.page(f"<p id=p></p><button id=b></button><script>{script}</script>")
    Presence(lsearch.config).save()  # Or the summary of an absence would stand in its place.
    with Terminal([PROGRAM], lsearch.env) as terminal:
        terminal.wait_for("● Connected")
        terminal.forget()
        lsearch("read", url)
        terminal.wait_for("after")
        lsearch("snapshot")
        terminal.wait_for("6 Elements•")
        terminal.press("6")
        terminal.wait_for("@e")
        assert not re.search("\x1b\\[2J|\x1b\\[31;47m|\x1b]0;|\x9b", terminal.output)

        terminal.press(f"/{site.hang('/never')}\r")
        site.wait_for("/never")
        pressed = time.monotonic()
        terminal.press("q")
        assert terminal.process.wait(60) == 0
        assert time.monotonic() - pressed < 10  # well before the page's own timeout
        until(lambda: terminal.is_restored)
        terminal.wait_for("stays connected. `lsearch disconnect` ends that.")


def test_a_burst_of_keys_lands_where_each_one_before_left_the_focus(lsearch, site, shop, engines):
    engines(one=[("Tea", shop)])
    shortcuts = "yaqDpzm"  # Outside a field these would approve, quit, disconnect and pause.
    lsearch("open", shop)
    lsearch("policy", "mode", "ask")
    with Terminal([PROGRAM], lsearch.env) as terminal:
        terminal.wait_for("● Connected")
        click = lsearch.start("click", "#order")
        terminal.wait_for("Allow once")
        assert re.search(
            r"\x1b](9;lsearch: |777;notify;lsearch;)[^\a]*Place order", terminal.output
        )
        # The card ignores a key that repeats, so each gets time to show what it did.
        until(lambda: terminal.press("\x1b[27u") or terminal.shows("is waiting for you", 0.5))

        terminal.press(
            f"/{shortcuts} bar\r"  # a field that is there already
            f"e{shortcuts}\x1b[27u"  # a dialog that opens once the helper has answered
            f"f{shortcuts}.example\r"  # one that opens at once
            f"2n{site.page('<p>New', f'/{shortcuts}')}\r"  # one that stays until the tab is open
            f"\x10sessions new\r\x1b[200~{shortcuts}\x1b[201~\r\r"  # three in a row, and a paste
            f"9f{shortcuts}\r"  # a field that has to be mounted
            f"!yay"  # and a card, which takes no key that was pressed before it was seen
        )
        site.wait_for(f"/{shortcuts}")
        until(lambda: shortcuts in [one["name"] for one in lsearch("sessions", "list")["sessions"]])
        terminal.forget()
        terminal.wait_for("left to answer")
        terminal.press("p")  # It comes after all of those, and is the only pause.
        until(lambda: lsearch("status")["status"]["paused"])
        assert len(lsearch("approvals", "list")["approvals"]) == 1
        with closing(Database(lsearch.config)) as journal:  # Agents see none of this.
            commands = [entry["command"] for entry in journal.entries(50)]
        assert any(f"'{shortcuts} bar'" in c and f"{shortcuts}.example" in c for c in commands)
        assert not site.seen("/order")
        terminal.wait_for("Agents are paused")
        click.process.kill()
        terminal.press("p")
        until(lambda: not lsearch("status")["status"]["paused"])


@pytest.mark.parametrize("key", ["z", "m"])
def test_a_crash_restores_the_terminal_and_shows_no_values(lsearch, site, key):
    lsearch("open", site.page("<p>Still here"))
    helper = lsearch.helper().pid
    with Terminal([sys.executable, "-c", CRASHING], lsearch.env) as terminal:
        terminal.wait_for("● Connected")
        terminal.press(key)
        assert terminal.process.wait(60) == 1
        terminal.wait_for("crashed with ValueError")
        terminal.wait_for("left as they were")
        assert terminal.is_restored
        assert "hunter-two" not in terminal.output
    assert lsearch.helper().pid == helper
    assert "Still here" in lsearch("read")["page"]["text"]


def test_no_color_gets_no_colours_and_sigterm_restores_the_terminal(lsearch):
    with Terminal([PROGRAM, "ui"], {**lsearch.env, "NO_COLOR": "1"}, (80, 24)) as terminal:
        terminal.wait_for("● Chrome")
        terminal.wait_for("┏━")
        assert not re.search(r"\x1b\[[\d;]*[34]8;", terminal.output)
        terminal.process.terminate()
        until(lambda: terminal.is_restored)


def test_pictures_work_on_a_terminal_that_reports_no_size(lsearch, site):
    lsearch("open", site.page("<h1>Hello"))
    with Terminal([PROGRAM], lsearch.env, (0, 0), has_sixel=True) as terminal:
        terminal.wait_for("● Chrome")
        terminal.press("8")
        terminal.wait_for("\x1bP0;")


@pytest.mark.parametrize(
    ("reply", "term", "widget"),
    [
        (b"\x1b[6;18;9t\x1b[?62;4;22c", "foot", "SixelImage"),
        (b"\x1b[6;18;9t\x1b[?62;22c", "xterm-kitty", "TGPImage"),
        (b"\x1b[6;18;9t\x1b[?4;6c", "xterm", ""),
    ],
)
def test_graphics_are_used_where_the_terminal_has_them(reply, term, widget):
    graphics = Graphics()
    graphics.understand(reply, term)
    assert graphics == Graphics(widget, (9, 18))


def test_it_needs_a_terminal(lsearch):
    assert "needs a terminal" in lsearch.fails("ui")["message"]


def test_the_bar_tells_an_address_from_a_search():
    addresses = ["example.com", "localhost:3000", "http://x", "10.0.0.1/a", "bücher.de", "a.py/x"]
    searches = [
        "rust async",
        "node.js",
        "3.14",
        "example.com reviews",
        "?example.com",
        "site:a.org",
    ]
    assert [text for text in addresses + searches if is_address(text)] == addresses
