"""Hiding a secret wherever it turns up, once its value is known."""

import base64
import html
import json
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, quote_plus

from lsearch_tui.base.redact import REDACTED

SHORTEST = 4  # Hiding shorter values amid text would garble it, and point them out.
_LONGEST_WORD = 14
_NAMES_SOMETHING_ELSE = re.compile(
    r"""(?<![a-z])(user_?name|user|name|login|role|type|class|id)(="?|": ?")\Z""", re.IGNORECASE
)


def is_common(value: str) -> bool:
    """Whether ordinary text could well have this too: one word, or a short number."""
    if value.isalpha():
        return len(value) <= _LONGEST_WORD and (value[1:].islower() or value.isupper())
    return len(value) < 6 and not (re.search(r"\d", value) and re.search(r"[^\W\d]", value))


def _groupings(value: str) -> set[str]:
    """A card's number is shown in groups, however it was typed."""
    if not re.fullmatch(r"\d{13,19}", digits := re.sub("[ -]", "", value)):
        return set()
    groups = (re.findall(r"\d{1,4}", digits), [digits[:4], digits[4:10], digits[10:]])
    return {gap.join(parts) for parts in groups for gap in ("", " ", "-")}


def _spellings(value: str) -> set[str]:
    """The ways in which a page commonly hands a value back."""
    data = value.encode(errors="replace")
    return {
        *_groupings(value),
        value,
        " ".join(value.split()) or value,
        quote(data, safe=""),
        quote(data, safe="!*'()"),
        quote_plus(data),
        html.escape(value),
        html.escape(value, quote=False),
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
        base64.b64encode(data).decode().rstrip("="),
    }


def _unless_named(found: re.Match[str]) -> str:
    """In `user=admin`, hiding the name would tell that it is the password too."""
    before = found.string[max(0, found.start() - 16) : found.start()]
    return found[0] if _NAMES_SOMETHING_ELSE.search(before) else REDACTED


class KnownValues:
    """`anywhere` are hidden amid any text, and `alone` only as a whole string or field's value."""

    def __init__(self, anywhere: Iterable[str] = (), alone: Iterable[str] = ()) -> None:
        patterns: dict[str, str | None] = {}
        anywhere = set(anywhere)
        for value in anywhere.union(alone):
            for spelling in (
                _spellings(value) if len(value) >= SHORTEST - 1 and "\0" not in value else ()
            ):
                text = re.escape(spelling)
                if len(value) < SHORTEST or (value not in anywhere and is_common(spelling)):
                    patterns[spelling] = rf"""(?<![^"'=\0\n]){text}(?![^"'&;\0\r\n])(?!":)"""
                elif is_common(spelling) or (spelling.isdigit() and len(spelling) < 10):
                    patterns[spelling] = rf"(?:(?<![\w<])|(?<=%\w\w)|(?<=\\n)){text}(?!\w)"
                else:
                    patterns[spelling] = None
        self._patterns = sorted(patterns.items(), key=lambda it: -len(it[0]))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def hide(self, text: str) -> str:
        for spelling, pattern in self._patterns:
            if pattern is None:
                text = text.replace(spelling, REDACTED)
            elif spelling in text:
                text = re.sub(pattern, _unless_named, text)
        return text


def map_strings(data: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {key: map_strings(item, change) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return [map_strings(item, change) for item in data]
    return data
