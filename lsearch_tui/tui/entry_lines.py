"""The journal's entries and sends as lines, the same in every pane."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lsearch_tui.base.text import one_line
from lsearch_tui.supervision import story
from lsearch_tui.tui.journal import decisions, is_agents, local_time
from lsearch_tui.tui.state import LONGEST_NAME, WorkbenchState
from lsearch_tui.tui.text import (
    BAD,
    BOLD,
    GOOD,
    MUTED,
    WARNING,
    Line,
    Span,
    crop,
    fit,
    spread,
    width_of,
)

if TYPE_CHECKING:
    from lsearch_tui.storage.entries import Decision, Entry, Send

MOST_SENDS = 3  # under a row
SENT = "bold $primary"
_FATES = {
    "sent": Span(" ↑ SENT ", f"reverse {SENT}"),
    "waiting": Span(" ⚑ HELD ", f"bold reverse {WARNING}"),
    "failed": Span(" ? SEND ", f"bold reverse {BAD}"),
}
_KEPT_BACK = Span(" ⊘ NOT SENT", f"bold {WARNING}")


def clock(entry: Entry) -> Span:
    return Span(f"{local_time(entry):%H:%M} ", MUTED)


def sign(entry: Entry) -> Span:
    """How an action went."""
    if entry["outcome"] in story.REFUSALS:
        return Span("⊘", WARNING)
    if entry["outcome"] != "running":
        return Span("✓", GOOD) if entry["outcome"] == "ok" else Span("✗", BAD)
    is_asking = any(it["answer"] == "waiting" for it in decisions(entry))
    return Span("⚑", WARNING) if is_asking else Span("▸", "$primary")


def who(state: WorkbenchState, entry: Entry) -> Line:
    name = state.who(entry["session"])
    if is_agents(entry) or name.text == "you":
        return [name]
    return [Span("you as " if entry["url"] else "you → ", BOLD), name]


def step(entry: Entry) -> Line:
    return [sign(entry), Span(" " if is_agents(entry) else " you: ", BOLD), Span(entry["summary"])]


def own_words(why: str) -> Line:
    """Nothing has checked them, so they never look like the workbench's."""
    return [Span("it says ", MUTED), Span(f"“{one_line(why, 1000)}”", "italic")]


def decision(it: Decision) -> Span:
    style = GOOD if it["answer"] == "allowed" else WARNING
    return Span(story.decision_words(it), style)


def failure(entry: Entry) -> Span:
    return sign(entry).saying(story.outcome_words(entry))


def send_line(send: Send) -> Line:
    badge = _FATES.get(send["fate"], _KEPT_BACK)
    return [badge, Span(f" {story.send_words(send)}", SENT if send["fate"] == "sent" else "")]


def send_row(send: Send, width: int) -> Line:
    """Its badge says most of what became of it."""
    fate, status = send["fate"], send["status"]
    end = Span({"sent": "", "waiting": "", "failed": "unsure"}.get(fate, fate), MUTED)
    if status:
        end = Span(f"answered {status}", BAD if status >= 400 else MUTED)
    line = send_line(send)
    is_crowded = status and status < 400 and width_of([*line, end]) >= width
    return spread(line, [] if is_crowded else [end], width)


def nothing_sent(entries: Iterable[Entry]) -> str:
    """In some browsers no request can be seen, and then none may be ruled out."""
    is_blind = any(it["url"] and it["outcome"] == "ok" and not it["sendsSeen"] for it in entries)
    return "sends not seen" if is_blind else "nothing sent"


def _has_note(entry: Entry) -> bool:
    return bool(entry["approvals"]) or not (entry["outcome"] in ("ok", "running") or entry["sends"])


def height(entry: Entry) -> int:
    """Of its `row`."""
    if entry["outcome"] == "ok" and not (entry["why"] or entry["sends"] or entry["approvals"]):
        return 1  # It is asked of ten thousand at a time.
    return 1 + bool(entry["why"]) + min(len(entry["sends"]), MOST_SENDS) + _has_note(entry)


def row(entry: Entry, name: Line, width: int) -> list[Line]:
    """An action, and under it why, what became of it and what it sent."""
    under: list[Line] = [own_words(entry["why"])] if entry["why"] else []
    if _has_note(entry):
        asked = entry["approvals"][-1] if entry["approvals"] else None
        has_failed = entry["outcome"] not in ("ok", "running")
        is_explained = asked and not (has_failed and asked["answer"] == "allowed")
        under.append([decision(asked) if asked and is_explained else failure(entry)])
    sends = entry["sends"]
    shown = sends if len(sends) <= MOST_SENDS else sends[: MOST_SENDS - 1]
    under += [send_row(it, width - 8) for it in shown]
    if rest := len(sends) - len(shown):
        under.append([Span(f"and {rest} more requests", MUTED)])
    first = [clock(entry), sign(entry), Span(" "), *name, Span(entry["summary"])]
    return [crop(first, width), *(crop([Span(" " * 8), *line], width) for line in under)]


def name_column(state: WorkbenchState, entry: Entry) -> Line:
    name = who(state, entry)
    width = max(state.name_width, min(width_of(name), LONGEST_NAME))
    return [*(name if len(name) > 1 else fit(name, width)), Span(" ")]


def agent_state(state: WorkbenchState, name: str) -> Span:
    if any(it["session"] == name for it in state.needs):
        return Span("⚑ needs you", f"bold {WARNING}")
    if name == state.acting_as:
        return Span("taken over", WARNING)
    session = state.session(name)
    if session and (session["paused"] or state.paused):
        return Span("‖ paused", WARNING)
    if state.journal.doing(name):
        return Span("working", "$primary")
    last = state.journal.latest.get(name)
    if not session:
        return Span("ended", MUTED)
    return Span(f"last at {local_time(last):%H:%M}" if last else "idle", MUTED)
