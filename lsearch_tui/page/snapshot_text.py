"""A snapshot as text: a short line for each element."""

from collections.abc import Mapping
from json.encoder import encode_basestring
from typing import Any

from lsearch_tui.base.text import one_line

MAX_OPTIONS = 12
_FLAGS = (
    *("disabled", "readonly", "required", "invalid", "busy", "focused", "inert", "multiple"),
    *("clickable", "hoverable", "draggable", "dropZone", "scrollable"),
)
# The word for a state that is on, and for one that is off.
_STATES = {
    "checked": ("checked", ""),
    "pressed": ("pressed", ""),
    "selected": ("selected", ""),
    "expanded": ("expanded", "collapsed"),
}
_VALUED = ("popup", "current", "sort", "level", "min", "max")
_REMARKS = {"placeholder": 120, "description": 200, "error": 1000}  # with their most characters
_STATE_KEYS = frozenset((*_FLAGS, *_STATES, *_VALUED, *_REMARKS, "options"))
_SIGNS = {"added": "+ ", "changed": "~ ", "moved": "↕ ", None: ""}


def _quoted(text: str, limit: int = 120) -> str:
    return encode_basestring(one_line(text, limit))


def _states(element: Mapping[str, Any]) -> list[str]:
    words: list[str] = []
    for key, (on, off) in _STATES.items():
        if key in element:
            words.append("mixed" if element[key] == "mixed" else on if element[key] else off)
    words += filter(element.__contains__, _FLAGS)
    for key in filter(element.__contains__, _VALUED):
        words.append(key if element[key] is True else f"{key}={element[key]}")
    for key in filter(element.__contains__, _REMARKS):
        words.append(f"{key}={_quoted(element[key], _REMARKS[key])}")
    if options := element.get("options"):
        more = element.get("optionCount", len(options)) - MAX_OPTIONS
        listed = [_quoted(option, 40) for option in options[:MAX_OPTIONS]]
        words.append(f"options=[{', '.join([*listed, f'+{more}'] if more > 0 else listed)}]")
    return words


def line(element: Mapping[str, Any], *, with_context: bool = True) -> str:
    words = [_SIGNS[element.get("change")] + element["ref"], element["role"]]
    if element["name"]:
        words.append(_quoted(element["name"]))
    if "guessedName" in element:
        words.append("~" + _quoted(element["guessedName"]))
    if "type" in element and element["type"] not in ("submit", "button"):
        words.append(f"type={element['type']}")
    value = element["text"] if "options" in element else element.get("value")
    if value and value != element["name"] and "checked" not in element:
        words.append(f"value={_quoted(value)}")
    if not _STATE_KEYS.isdisjoint(element):
        words += _states(element)
    if with_context and "context" in element:
        words.append(f"in {_quoted(element['context'])}")
    return " ".join(filter(None, words))


def as_text(listing: Mapping[str, Any], for_more: str) -> str:
    """`for_more` says, in a face's own words, how to see what is left out."""
    lines = [line(element) for element in listing["elements"]]
    lines += (f"- {line(element)}" for element in listing.get("removed", ()))
    if len(lines) < listing["total"]:
        lines.append(f"({len(lines)} of {listing['total']} shown; {for_more})")
    if not lines:
        lines.append("(no changes)" if "removed" in listing else "(no elements)")
    if "stoppedAt" in listing:
        lines.append(f"(the search stopped at {listing['stoppedAt']})")
    for frame in listing.get("unreadFrames", ()):
        lines.append(f"(frame {_quoted(frame['url'])} not read: {one_line(frame['reason'])})")
    return "\n".join(lines)
