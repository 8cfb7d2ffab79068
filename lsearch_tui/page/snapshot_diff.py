"""Choosing what a snapshot shows: by scope, by text, by change and by number."""

from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from lsearch_tui.page.snapshot import Element, PageElements

# Where an element is, and what stands around it, change without the element doing so.
_INCIDENTAL = dict.fromkeys(("bounds", "context", "focused", "selector"))


class Removed(TypedDict):
    ref: str
    role: str
    name: str


class Seen(NamedTuple):
    role: str
    name: str
    state: int
    is_extra: bool


Baseline = dict[str, Seen]


@dataclass
class ShownElements:
    elements: list[Element]
    removed: list[Removed]
    total: int
    baseline: Baseline


def _seen(element: Element, is_extra: bool) -> Seen:
    # The page script gives the keys in a fixed order.
    state = {**_INCIDENTAL, **element, **_INCIDENTAL, "options": tuple(element.get("options", ()))}
    return Seen(element["role"], element["name"], hash((*state, *state.values())), is_extra)


def _mentions(element: Element, wanted: str) -> bool:
    parts = (element["name"], element["text"], element.get("context"), element["value"])
    return any(part and wanted in part.casefold() for part in parts) or wanted == element["role"]


def select(
    snapshot: PageElements, match: str | None, limit: int, since: Baseline | None, everything: bool
) -> ShownElements:
    """With `since`, only what differs from that baseline; the rest of a cut list stays news."""
    now = {each["ref"]: _seen(each, each["ref"] in snapshot.extras) for each in snapshot.elements}
    wanted = " ".join((match or "").split()).casefold()
    chosen = [
        element
        for element in snapshot.elements
        if element["ref"] not in snapshot.outside and (not wanted or _mentions(element, wanted))
    ]
    if since is None:
        return ShownElements(chosen[:limit], [], len(chosen), now)

    changed = [each for each in chosen if since.get(each["ref"]) != now[each["ref"]]]
    removed: list[Removed] = [
        {"ref": ref, "role": seen.role, "name": seen.name}
        for ref, seen in since.items()
        if ref not in now and (everything or not seen.is_extra) and wanted in seen.name.casefold()
    ]
    for element in changed:
        element["change"] = "changed" if element["ref"] in since else "added"
    for element in changed[limit:]:
        if earlier := since.get(element["ref"]):
            now[element["ref"]] = earlier
        else:
            del now[element["ref"]]
    shown = changed[:limit]
    return ShownElements(shown, removed[: limit - len(shown)], len(changed) + len(removed), now)
