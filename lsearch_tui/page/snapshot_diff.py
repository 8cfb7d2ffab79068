"""Choosing what a snapshot shows: by scope, by text, by change and by number."""

from bisect import bisect_left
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
    parts: tuple[str | None, ...] = (element["name"], element["text"], element["value"])
    parts += (element.get("context"), element.get("guessedName"))
    return any(part and wanted in part.casefold() for part in parts) or wanted == element["role"]


def _moved(before: list[str], after: list[str]) -> set[str]:
    """The fewest refs whose moving explains the new order."""
    places = {ref: place for place, ref in enumerate(before)}
    kept = [ref for ref in after if ref in places]
    ends: list[str] = []  # of the runs that kept their order, by length
    previous: dict[str, str | None] = {}
    for ref in kept:
        length = bisect_left(ends, places[ref], key=places.__getitem__)
        previous[ref] = ends[length - 1] if length else None
        ends[length : length + 1] = [ref]
    moved, still = set(kept), ends[-1] if ends else None
    while still:
        moved.remove(still)
        still = previous[still]
    return moved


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

    moved = _moved(list(since), list(now))
    changed = [it for it in chosen if it["ref"] in moved or since.get(it["ref"]) != now[it["ref"]]]
    removed: list[Removed] = [
        {"ref": ref, "role": seen.role, "name": seen.name}
        for ref, seen in since.items()
        if ref not in now and (everything or not seen.is_extra) and wanted in seen.name.casefold()
    ]
    for element in changed:
        earlier = since.get(element["ref"])
        is_same = earlier == now[element["ref"]]
        element["change"] = "moved" if is_same else "changed" if earlier else "added"
    for element in changed[limit:]:
        if earlier := since.get(element["ref"]):
            now[element["ref"]] = earlier
        else:
            del now[element["ref"]]
    shown = changed[:limit]
    return ShownElements(shown, removed[: limit - len(shown)], len(changed) + len(removed), now)
