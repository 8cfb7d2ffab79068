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
    while found := _PLACE.match(rest) or _STATE.match(rest):
        places += map(_unquoted, found.groups())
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
    return Words(None, head["role"], name, bool(head["guess"]), tuple(places))


def written(role: str, name: str, guess: str, place: str) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    named = f"~{quoted(guess)}" if guess and not name else quoted(name)
    return f"{role} {named} in {quoted(place)}" if place.strip("… ") else f"{role} {named}"


def for_again(given: str | None, said: str | None) -> str | None:
    """Words for a target that was found as `said`. An agent's own have left out what may change."""
    own = parse(given) if given else None
    return given if own and own.ref is None else said
