"""A tab's text as a person reads it: controls are drawn, and have no refs."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.text import one_line
from lsearch_tui.tui import wording
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.text import (
    BOLD,
    GOOD,
    MUTED,
    WARNING,
    Line,
    Span,
    hint,
    run_on,
    width_of,
    wrap,
)

if TYPE_CHECKING:
    from lsearch_tui.core.tab_text import Control

MOST_ROWS = 400
_TOGGLES = ("checkbox", "switch", "menuitemcheckbox")
_FIELDS = ("textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider")
_MARGIN = Span("│ ", "$border")  # so that nothing a page says can pass for the preview's own
_typeset: Bounded[tuple[int, int, int], list[Line]] = Bounded(32)


def _control(it: Control) -> Line:
    name, role = it["name"][:120], it["role"]
    if role in _TOGGLES or role == "radio":
        signs = "○●" if role == "radio" else "☐☑"
        return [Span(f"{signs[bool(it.get('checked'))]} {name}")]
    if role in _FIELDS or it["value"]:
        box = Span(f" {it['value'] or '':12}▕", "bold on $selection")
        return [Span(f"{name} " * bool(name), MUTED), box]
    if not name:
        return []
    return [Span(f"[{name}]", "$primary")] if role == "button" else [Span(name, "$primary")]


def _line(parts: list[str | Control]) -> Line:
    runs = groupby(parts, lambda it: isinstance(it, str))  # One word may come in several pieces.
    parts = [it for is_text, run in runs for it in (["".join(map(str, run))] if is_text else run)]
    first, style = parts[0] if parts else "", ""
    if isinstance(first, str) and first.startswith("#") and first.lstrip("#").startswith(" "):
        parts, style = [first.lstrip("# "), *parts[1:]], BOLD
    elif isinstance(first, str) and first.startswith("Alert:"):
        style = WARNING
    return run_on([Span(it, style)] if isinstance(it, str) else _control(it) for it in parts)


def _rows(lines: list[list[str | Control]], width: int) -> list[Line]:
    """Links and buttons that follow one another share a line, or a menu would fill the pane."""
    rows: list[Line] = []
    is_flowing = False
    for parts in lines:
        if len(rows) >= MOST_ROWS:
            break
        line = _line(parts)
        flows = len(line) == 1 and not isinstance(parts[0], str)
        if flows and is_flowing and width_of(rows[-1]) + 2 + width_of(line) <= width:
            rows[-1] += [Span("  "), *line]
        elif line:
            rows += wrap(line, width)
        is_flowing = flows or (is_flowing and not line)
    return [[_MARGIN, *row] for row in rows[:MOST_ROWS]]


def add_text(sheet: Sheet, state: WorkbenchState, target: str, *, from_top: bool = False) -> None:
    """From the page's window on, unless `from_top`. It says so when the text may be old."""
    sheet.tab, tab, text = target, state.tab(target), state.texts.get(target)
    is_silent = target in state.silent_tabs
    is_held = any(it["targetId"] == target and it["request"] for it in state.approvals)
    if dialog := tab and tab.get("dialog"):
        asks = Span("! The page asks: ", f"bold {WARNING}")
        sheet.say([Span(dialog["message"][:500])], [asks], 3)
    elif is_silent and text:
        why = "before its form was held" if is_held else "before it stopped answering"
        sheet.add([hint(f"As it was {why}.")])
    elif is_silent:
        why = "while its form is held" if is_held else "just now"
        sheet.say(hint(f"The page cannot be read {why}. Look at it in the browser."))
    if not text:
        sheet.add([] if is_silent else [hint("◌ Reading…")])
        return
    first = 0 if from_top else text["above"]
    if (key := (text["stamp"], first, sheet.width)) not in _typeset:
        _typeset[key] = _rows(text["lines"][first:], sheet.width - 2)
    sheet.lines += _typeset[key] or [hint("This page has no text.")]
    if text["isCut"] or first or len(_typeset[key]) == MOST_ROWS:
        sheet.add([hint("The page has more than this.")])


def add_page(
    sheet: Sheet, state: WorkbenchState, target: str | None, *, from_top: bool = False
) -> None:
    if tab := state.tab(target):
        title = one_line(
            wording.title_of(tab), sheet.width // 2 - 6
        )  # It must leave the site in view.
        sheet.section(title, [Span(wording.site(tab["url"]), GOOD)])
        add_text(sheet, state, tab["targetId"], from_top=from_top)
