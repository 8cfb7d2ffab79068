"""A tab's text and controls together, across its frames."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from lsearch_tui.base.redact import shown_address
from lsearch_tui.base.text import one_line, printable
from lsearch_tui.page import snapshot_text
from lsearch_tui.page.look_budget import Choice, TextLine, choose
from lsearch_tui.page.snapshot import FOR_A_LOOK, Element, PageElements, Part

_LIKE_A_REF = re.compile(r"(?<!\w)@(?=e\d)")
_SAID_ELSEWHERE = frozenset(("focused", *FOR_A_LOOK))
_MOST_PASSED = 5


class Look(TypedDict):
    url: str
    title: str
    text: str
    truncated: bool
    nextOffset: NotRequired[int]
    busy: NotRequired[bool]
    elements: NotRequired[list[Element]]


def _control(element: Mapping[str, Any]) -> str:
    """Without what its line or the heading says already."""
    if _SAID_ELSEWHERE.isdisjoint(element):
        return snapshot_text.line(element, with_context=False)
    shown = {key: value for key, value in element.items() if key != "focused"}
    if "isDescribedInSight" in element:
        del shown["description"]
    if "isUnnamed" in element:
        shown["name"] = ""
        shown.pop("guessedName", None)
    if "hasLines" in element:
        shown["value"] = None
    return snapshot_text.line(shown, with_context=False) + " value:" * ("hasLines" in element)


def _text(text: str) -> str:
    text = text if text.isprintable() else printable(text)
    return _LIKE_A_REF.sub(r"\\@", text) if "@e" in text else text


def words_of(parts: Sequence[Part], hide: Callable[[str], str]) -> list[str]:
    """A control that shares its line is in brackets, and no page's text passes for one."""
    around = "{}" if len(parts) == 1 else "[{}]"
    return [
        _text(hide(part)) if isinstance(part, str) else around.format(hide(_control(part)))
        for part in parts
    ]


def _heading(taken: PageElements, url: str, title: str, *, is_busy: bool) -> str:
    place, facts = taken.place, []
    status = f" HTTP {place['status']}" if (place["status"] or 0) >= 400 else ""
    if is_busy:
        facts.append("The page is still working.")
    if place["isBlocked"]:
        facts.append("A dialog blocks the rest of the page.")
    elif any(screens >= 0.05 for screens in place["screens"]):
        facts.append("Screens above: {:.1f}, below: {:.1f}.".format(*place["screens"]))
    if focused := [it["ref"] for it in taken.elements if it.get("focused")]:
        facts.append(f"Focus: {focused[-1]}.")
    if taken.cut:
        facts.append(f"Only the first {taken.cut} were read.")
    lines = [f"{one_line(title, 120)} <{one_line(url, 200)}>{status}".lstrip(), " ".join(facts)]
    return "\n".join(filter(None, lines))


def as_look(
    taken: PageElements, choice: Choice, hide: Callable[[str], str], *, is_requesting: bool
) -> Look:
    """`hide` comes before any cut, which could halve a secret."""
    url, title = shown_address(hide(taken.url)), hide(taken.title)
    is_busy = taken.is_busy or is_requesting
    passed = [f"Shown, and gone: {''.join(words_of([it], hide))}" for it in taken.passed]
    heading = "\n".join([_heading(taken, url, title, is_busy=is_busy), *passed[-_MOST_PASSED:]])
    lines = [
        TextLine(
            words_of(it.parts, hide), [not isinstance(p, str) for p in it.parts], it.seen, it.rank
        )
        for it in taken.lines
    ]
    chosen = choose(lines, choice, spent=len(heading) + 2)
    look: Look = {
        "url": url,
        "title": title,
        "text": f"{heading}\n\n{chosen.text}",
        "truncated": chosen.is_cut or bool(taken.cut),
    }
    if chosen.next_offset is not None:
        look["nextOffset"] = chosen.next_offset
    if is_busy:
        look["busy"] = True
    return look
