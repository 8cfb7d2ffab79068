"""The workbench's speed, on a pseudo-terminal of 160×48."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from lsearch_tui.storage.database import Database
from lsearch_tui.storage.entries import no_details
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.program import PROGRAM, Lsearch
from tests.support.site import Site
from tests.tui.terminal import Terminal

STARTS, PRESSES, IDLE_SECONDS, QUIET_SECONDS = 9, 20, 20, 0.3
EMPTY_APP = "from textual.app import App; App().run()"
DOWN, UP, PAGE_DOWN, HOME, END, BACKSPACE = (
    "\x1b[B",
    "\x1b[A",
    "\x1b[6~",
    "\x1b[H",
    "\x1b[F",
    "\x7f",
)
SECTION = (
    "<h2>Section {n}</h2><p>"
    + "Words <b>of</b> a <a href=/x{n}>long</a> manual, number {n}. " * 9
    + "</p><pre>def step():\n    return {n}</pre>"
    + "<table><tr><th>Name<th>Value<tr><td>n<td>{n}</table>"
)


def processor_seconds(terminal):
    return sum(psutil.Process(terminal.process.pid).cpu_times()[:2])


def first_paint(lsearch):
    programs = {
        "empty Textual app": ([sys.executable, "-c", EMPTY_APP], " " * 160),
        "workbench": ([PROGRAM], "9 Activity"),
    }
    times = {name: [] for name in programs}
    for _ in range(STARTS):
        for name, (command, painted) in programs.items():
            with Terminal(command, lsearch.env) as terminal:
                terminal.wait_for(painted)
                times[name].append(
                    (terminal.arrivals[-1] - terminal.started, processor_seconds(terminal))
                )
    empty, ours = (
        [statistics.median(column) for column in zip(*runs, strict=True)] for runs in times.values()
    )
    for n, clock in enumerate(("elapsed", "processor time")):
        print(
            f"first paint, {clock}: {ours[n] * 1000:.0f} ms, "
            f"{ours[n] / empty[n]:.2f}× an empty app's {empty[n] * 1000:.0f} ms"
        )


def settle(terminal):
    seen = -1
    while seen != len(terminal.arrivals):
        seen = len(terminal.arrivals)
        time.sleep(QUIET_SECONDS)


def time_keys(terminal, name, *keys):
    """From the key to the first byte of its answer, and to the last."""
    first, last, used = [], [], processor_seconds(terminal)
    for number in range(PRESSES):
        terminal.forget()
        pressed = time.perf_counter()
        terminal.press(keys[number % len(keys)])
        terminal.wait_for(" ", 15)
        settle(terminal)
        first.append((terminal.arrivals[0] - pressed) * 1000)
        last.append((terminal.arrivals[-1] - pressed) * 1000)
    used = (processor_seconds(terminal) - used) / PRESSES * 1000
    medians = "".join(f"{statistics.median(times):9.0f}" for times in (first, last))
    print(f"{name:34}{medians}{max(first):9.0f}{used:11.0f}")


def go(terminal, keys, expected=" "):
    terminal.forget()
    terminal.press(keys)
    terminal.wait_for(expected, 180)
    settle(terminal)


def keys(terminal, lsearch, site):
    long_page = site.page("".join(SECTION.format(n=n) for n in range(1500)), "/long", "Long")
    controls = "".join(f"<button>Button {n}</button>" for n in range(3000))
    read = lsearch("read", long_page, "--format", "markdown", "--timeout", 180_000)
    lsearch("open", site.page(controls, "/controls", "Controls"))
    lsearch("snapshot", "--limit", 3000, "--timeout", 180_000)
    terminal.wait_for("6 Elements•")
    settle(terminal)
    print(f"\nA page of {len(read['page']['markdown']):,} characters; medians in ms")
    print(f"{'key':34}{'first':>9}{'last':>9}{'slowest':>9}{'processor':>11}")
    time_keys(terminal, "Activity: up", UP)
    time_keys(terminal, "Activity: to either end", HOME, END)
    go(terminal, "f")
    time_keys(terminal, "Activity: filter", "7", "3", BACKSPACE, BACKSPACE)
    go(terminal, "\r6")
    time_keys(terminal, "Elements: down", DOWN)
    time_keys(terminal, "Elements: page down", PAGE_DOWN)
    go(terminal, "f")
    time_keys(terminal, "Elements: filter", "7", "3", BACKSPACE, BACKSPACE)
    go(terminal, "\r5")
    time_keys(terminal, "Page: down", DOWN)
    time_keys(terminal, "Page: page down", PAGE_DOWN)
    time_keys(terminal, "Page: to either end", END, HOME)
    go(terminal, "f")
    time_keys(terminal, "Page: find", "7", "3", BACKSPACE, BACKSPACE)
    go(terminal, "\r")
    time_keys(terminal, "another pane", "6", "9", "5")
    time_keys(terminal, "the palette, and back", "\x10", "\x1b[27u")
    go(terminal, "2")
    time_keys(terminal, "Tabs: another preview", DOWN, UP)


def idle(terminal):
    before = processor_seconds(terminal)
    time.sleep(IDLE_SECONDS)
    print(f"\nidle: {(processor_seconds(terminal) - before) / IDLE_SECONDS:.2%} of a core")


def fill_journal(folder):
    store = Database(folder)
    entry = {"time": "2026-01-01T12:00:00.000Z", "session": "earlier", "source": "cli", "ms": 20}
    entry |= {"action": "click", "url": None, "outcome": "ok", "command": "", "message": None}
    entry |= no_details()
    for number in range(10_000):
        store.add_entry({**entry, "summary": f'click button "Row {number}" on example.com'})
    store.close()


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        site, lsearch = Site(), Lsearch(Path(folder, "home"))
        chrome = start_chrome(confined_chromium(folder), Path(folder, "profile"))
        try:
            fill_journal(lsearch.config)
            lsearch("connect", chrome.port)
            if "keys" not in sys.argv:
                first_paint(lsearch)
            if "start" not in sys.argv:
                with Terminal([PROGRAM], lsearch.env) as terminal:
                    terminal.wait_for("Row 9999")
                    keys(terminal, lsearch, site)
                    idle(terminal)
        finally:
            lsearch.close()
            chrome.kill()
            site.close()


if __name__ == "__main__":
    main()
