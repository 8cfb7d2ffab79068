"""States, errors and numbers, in words for the person. No state rests on colour alone."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.text import BAD, GOOD, MUTED, WARNING, Line, Span, hint

if TYPE_CHECKING:
    from lsearch_tui.core.overview import Tab

MODES = {"existing": "everyday browser", "managed": "separate profile", "endpoint": "endpoint"}
_STATES = {
    "starting": ("◌ Starting", MUTED),
    "no_helper": ("✗ Helper stopped", BAD),
    "unconfigured": ("○ No browser yet", WARNING),
    "awaiting_approval": ("◔ Waiting for Allow", WARNING),
    "connected": ("● Connected", GOOD),
    "denied": ("✗ Refused in Chrome", BAD),
    "disconnected": ("○ Disconnected", BAD),
}
CHOICES = {
    "mode": {
        "allow": "Agents act freely, and you see it all",
        "ask-to-send": "You approve what is sent, and nothing else",
        "ask": "You approve whatever could change something",
        "read-only": "Agents search and read, and no more",
    },
    "tabs": {
        "all": "Agents may use your tabs too",
        "own": "Only the tabs that they open, or that you grant",
    },
}
# The errors' own hints speak to agents.
_ADVICE = {
    "browser_not_configured": "Press 1 and choose a browser.",
    "browser_disconnected": "Press R to reconnect.",
    "browser_approval_timeout": "Connect again, and choose Allow in Chrome's dialog.",
    "browser_approval_denied": "Connect again if you change your mind.",
    "site_blocked": "Press 0 to change the blocked sites.",
    "dialog_open": "Press 6 to answer it.",
    "stale_ref": "Press r to look again.",
    "element_not_found": "Press r to look again.",
    "target_not_found": "Press 2 for the open tabs.",
    "timeout": "Try again.",
}


def advice(error: LsearchError) -> str:
    meant_for_agents = "the person" in error.hint.lower() or "`lsearch " in error.hint
    return _ADVICE.get(error.code, "" if meant_for_agents else error.hint)


def failure(error: LsearchError) -> list[Line]:
    return [[Span(f"✗ {error.message}", BAD)], [Span(advice(error), MUTED)]]


def time_left(ends: float) -> str:
    minutes, seconds = divmod(max(0, round(ends - time.time())), 60)
    return f"{minutes}:{seconds:02}"


def connection(state: WorkbenchState) -> Line:
    words, style = _STATES[state.connection]
    if ends := state.consent_ends:
        words, style = _STATES["awaiting_approval"]
        words += f" {time_left(ends)}"
    return [Span(words, f"bold {style}")]


def browser(state: WorkbenchState) -> str:
    """ "Chrome/156.0.8078.73" is "Chrome 156"."""
    product = (state.status and state.status["browser"]) or ""
    name, _, version = product.removeprefix("Headless").partition("/")
    return f"{name} {version.partition('.')[0]}".strip()


def browser_kind(state: WorkbenchState) -> str:
    return MODES.get((state.status and state.status["mode"]) or "", "")


def next_step(state: WorkbenchState) -> Line:
    """Towards having a browser."""
    if state.consent_ends or state.connection == "awaiting_approval":
        return hint("Choose Allow in Chrome's dialog.")
    steps = {"starting": "", "unconfigured": "Press `1` to choose a browser."}
    return hint(steps.get(state.connection, "Press `R` to reconnect."))


def without_browser(state: WorkbenchState) -> list[Line]:
    """What a pane says while there is no browser."""
    return [connection(state), next_step(state)]


def duration(milliseconds: int) -> str:
    return f"{milliseconds} ms" if milliseconds < 1000 else f"{milliseconds / 1000:.1f} s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def site(url: str) -> str:
    """An address without its scheme."""
    return re.sub(r"^https?://(www\.)?", "", url[:500]).removesuffix("/")


def title_of(tab: Tab) -> str:
    return tab["title"][:300] or site(tab["url"]) or "New tab"


def facts(**labelled: str | None) -> list[Line]:
    """A line for each, with the labels in a column. Empty ones are left out."""
    return [
        [Span(f"{'' if number else label:9}", MUTED), Span(line)]
        for label, text in labelled.items()
        for number, line in enumerate(text.split("\n") if text else ())
    ]
