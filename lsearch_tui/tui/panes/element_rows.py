"""A look or a snapshot as rows of the Elements pane."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from lsearch_tui.tui.text import (
    BOLD,
    GOOD,
    MUTED,
    WARNING,
    Line,
    Span,
    fit,
    run_on,
    spread,
    width_of,
    wrap,
)
from lsearch_tui.tui.wording import site

if TYPE_CHECKING:
    from lsearch_tui.page.snapshot import Element

_STATES = (
    "checked",
    "selected",
    "pressed",
    "expanded",
    "disabled",
    "readonly",
    "required",
    "invalid",
)
_TOGGLES = ("checkbox", "radio", "switch")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_CONTROL = re.compile(rf"^(@e\d+ .*)|\[(@e\d+ (?:{_QUOTED}|\[(?:{_QUOTED}|[^]\"])*\]|[^]\"])*)\]")
_WORD = re.compile(rf"(\w+=|~)?({_QUOTED}|\[(?:{_QUOTED}|[^]\"])*\]|\S+)")


class Row(NamedTuple):
    """Text with the controls that stand in it, or one control with no `line`."""

    line: Line | None
    controls: Sequence[Element]


class _ControlSpan(Span):
    __slots__ = ("element",)

    def __init__(self, text: str, style: str, element: Element) -> None:
        super().__init__(text, style)
        self.element = element

    def saying(self, text: str) -> Span:
        return _ControlSpan(text, self.style, self.element)


def _as_printed(words: str) -> Element:
    """An agent's look has no more of a control than its line says."""
    ref, role, *rest = words.split(" ", 2)
    found: dict[str, object] = {"ref": ref, "role": role, "name": "", "text": "", "tag": ""}
    found |= {"href": None, "value": None}
    if role in _TOGGLES:
        found["checked"] = False
    for key, word in _WORD.findall("".join(rest)):
        if word.startswith('"'):
            found[{"": "name", "~": "guessedName"}.get(key, key[:-1])] = json.loads(word)
        elif key == "type=" or (not key and word in _STATES):
            found[key[:-1] or word] = word if key else True
    return cast("Element", found)


def name_of(element: Element) -> str:
    guess = element.get("guessedName")
    return f"{guess}?" if guess else element["name"] or element["text"]


def _inline(element: Element) -> Line:
    label = name_of(element)[:60] if element["role"] != "row" else ""
    if element["role"] in _TOGGLES:
        label = f"{'☑' if element.get('checked') else '☐'} {label}"
    elif element["value"]:
        label += f" = {element['value'][:40]}"
    text = f"{element['ref']} {label or element['role']}".replace(" ", "\u00a0", 1)
    return [_ControlSpan(text, MUTED if element.get("disabled") else "$accent", element)]


def _rows_of(text: str, known: Mapping[str, Element], width: int) -> Iterator[Row]:
    style = BOLD if text.startswith("#") else WARNING if text.startswith("Alert:") else ""
    pieces: list[Line] = []
    for number, part in enumerate(_CONTROL.split(text)):
        if part and number % 3 == 0:
            pieces.append([Span(part.replace("\\@e", "@e"), style)])
        elif part:
            element = known.get(part.partition(" ")[0]) or _as_printed(part)
            if number % 3 == 1:
                yield Row(None, [element])
                return
            pieces.append(_inline(element))
    line = run_on(pieces)
    for part in [line] if width_of(line) <= width else wrap(line, width):
        controls = {it.element["ref"]: it.element for it in part if isinstance(it, _ControlSpan)}
        yield Row(part, list(controls.values()))


def rows_of_look(text: str, elements: Sequence[Element], width: int) -> list[Row]:
    """Without its first line, since the pane's heading names the page."""
    known = {it["ref"]: it for it in elements}
    heading, _, body = text.partition("\n\n")
    remarks = [it for it in heading.split("\n")[1:] if re.match("The page|A dialog|Shown", it)]
    rows = [Row([Span(re.sub(r" (Screens|Focus).*", "", it), WARNING)], ()) for it in remarks]
    return rows + [row for line in body.split("\n") for row in _rows_of(line, known, width)]


def _alone(item: Element, width: int, *, with_context: bool) -> Line:
    line = [*fit([Span(item["ref"], "$accent")], 7), *fit([Span(item["role"], "$primary")], 11)]
    line.append(Span(f" {name_of(item)}", MUTED if item.get("disabled") else ""))
    if item["value"] and "checked" not in item:
        line += [Span(" = ", MUTED), Span(item["value"], GOOD)]
    if error := item.get("error"):
        line.append(Span(f"  {error}", WARNING))
    elif with_context and (context := item.get("context")):
        line.append(Span(f"  in {context}", MUTED))
    elif item["href"]:
        line.append(Span(f"  → {site(item['href'])}", MUTED))
    states = [state for state in _STATES if item.get(state)]
    states += ["unchecked"] * (item.get("checked") is False)
    return spread(line, [Span(" ".join(states), MUTED)], width)


def drawn(row: Row, width: int, chosen: Element | None, *, with_context: bool) -> Line:
    if row.line is None:
        return _alone(row.controls[0], width, with_context=with_context)
    return [
        Span(it.text, "bold reverse $accent")
        if isinstance(it, _ControlSpan) and it.element is chosen
        else it
        for it in row.line
    ]
