"""A tab's text as a person reads it: controls are drawn, and have no refs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.tui import wording
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.text import BOLD, GOOD, MUTED, WARNING, Line, Span, hint, width_of, wrap

if TYPE_CHECKING:
    from lsearch_tui.core.tab_text import Control, TabText

MOST_ROWS = 400
_TOGGLES = ("checkbox", "switch", "menuitemcheckbox")
_FIELDS = ("textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider")
_MARGIN = Span("│ ", "$border")  # so that nothing a page says can pass for the preview's own
_typeset: Bounded[tuple[int, int], list[Line]] = Bounded(32)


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
    first, style = parts[0] if parts else "", ""
    if isinstance(first, str) and first.startswith("#") and first.lstrip("#").startswith(" "):
        parts, style = [first.lstrip("# "), *parts[1:]], BOLD
    elif isinstance(first, str) and first.startswith("Alert:"):
        style = WARNING
    spans = ([Span(it, style)] if isinstance(it, str) else _control(it) for it in parts)
    return [span for some in spans for span in some]


def _rows(text: TabText, width: int) -> list[Line]:
    """Links and buttons that follow one another share a line, or a menu would fill the pane."""
    rows: list[Line] = []
    is_flowing = False
    for parts in text["lines"]:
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


def add_text(sheet: Sheet, state: WorkbenchState, target: str) -> None:
    """It says so when the text is not the page's as it is now."""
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
    if (key := (text["stamp"], sheet.width)) not in _typeset:
        _typeset[key] = _rows(text, sheet.width - 2)
    sheet.lines += _typeset[key] or [hint("This page has no text.")]
    if text["isCut"]:
        sheet.add([hint("This is the part from its window on. The page has more.")])


def add_page(sheet: Sheet, state: WorkbenchState, target: str | None) -> None:
    if tab := state.tab(target):
        sheet.section(wording.title_of(tab)[:60], [Span(wording.site(tab["url"]), GOOD)])
        add_text(sheet, state, tab["targetId"])
