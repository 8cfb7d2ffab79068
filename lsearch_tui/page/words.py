"""A target in words, as `look` and `snapshot` print a control: `button "Delete" in "Bo Lind"`."""

import json
import re
from dataclasses import dataclass

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line, well_formed

_STRING = r'"(?:[^"\\]|\\.)*"' + r"|'[^']*'|“[^”]*”"
_LINE = re.compile(
    rf"""(?:(?P<at>@?)e(?P<ref>[0-9]{{1,15}})(?:\s+|$))?
    (?:(?!in\s+["'“])(?P<role>[A-Za-z][A-Za-z0-9-]*)(?:\s+|$))?
    (?:(?P<guess>~?)(?P<name>{_STRING}))?""",
    re.VERBOSE | re.DOTALL,
)
_PLACE = re.compile(rf"\s*in\s+({_STRING})", re.DOTALL)
_VALUE = rf"""{_STRING}|\[(?:{_STRING}|[^\]"'“])*\]|[^\s"'“]+"""
_STATE = re.compile(rf"\s*(?!in\b)(?:value:.*|(?:[\w-]+=|~)(?:{_VALUE})|[\w-]+(?=\s|$))", re.DOTALL)
_HINT = 'Write a role, a quoted name and perhaps a place: button "Delete" in "Bo Lind".'


@dataclass(frozen=True)
class Words:
    """A ref decides, if there is one. States are left out, since acting changes them."""

    ref: int | None = None
    role: str | None = None
    name: str | None = None
    is_guess: bool = False  # The name is lsearch's guess for a control that has none.
    places: tuple[str, ...] = ()
    is_exact: bool = False  # No part of a name or place will do, and the top document wins a tie.


def _unquoted(string: str) -> str:
    try:
        return well_formed(json.loads(string, strict=False)) if string[0] == '"' else string[1:-1]
    except ValueError:  # A backslash that escapes nothing is itself.
        return string[1:-1]


def parse(target: str) -> Words | None:
    """None for what may be a CSS selector, which has no string outside its brackets."""
    text = re.sub(r"^[-+~↕] (?=\[?@e)", "", target.strip())
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].strip()
    head = _LINE.match(text)
    assert head, "every part is optional"
    rest = text[head.end() :]
    places: list[str] = []
    is_exact = False
    while found := _PLACE.match(rest) or _STATE.match(rest):
        places += map(_unquoted, found.groups())
        is_exact |= found[0].strip() == "exact"
        rest = rest[found.end() :]
    name = _unquoted(head["name"]) if head["name"] else None
    is_worded = name is not None or bool(places)
    if head["ref"] and (head["at"] or is_worded or text == f"e{head['ref']}"):
        return Words(int(head["ref"]), head["role"], name, bool(head["guess"]))
    if not is_worded:
        return None
    if rest:
        problem = f"This part of the target is not understood: {one_line(rest, 60)}"
        raise LsearchError("invalid_argument", problem, _HINT)
    if not all(it.strip("… \t\n") for it in places) or not (head["role"] or (name or "").strip()):
        raise LsearchError("invalid_argument", "The target names nothing.", _HINT)
    return Words(None, head["role"], name, bool(head["guess"]), tuple(places), is_exact)


def written(words: Words) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    name = "" if words.name is None else "~" * words.is_guess + quoted(words.name)
    places = (f"in {quoted(it)}" for it in words.places if it.strip("… \t\n"))
    return " ".join(filter(None, [words.role, name, *places, "exact" * words.is_exact]))
