"""Keeping a page's huge addresses and titles out of what lsearch reports."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

LONGEST_ADDRESS = 4000  # Signed and single-sign-on addresses fit. readable.js knows this too.
LONGEST_TITLE = 1000
_KEPT_OF_ADDRESS = 200  # A cut address leads nowhere, so it need only be recognised.
# What the caller asked for as data, and text that has a limit of its own.
_DATA = ("value", "html", "body", "requestBody", "base64", "records", "rows", "schema")
_WHOLE = frozenset((*_DATA, "command", "text", "markdown"))
_LISTS = (list, tuple)
_ADDRESS_KEY = re.compile(r"(url|href|redirectedFrom|location)$", re.IGNORECASE)
_SCHEME = r"(?:https?|wss?|ftp|file|blob|data|about|mailto|tel|javascript):"
_ADDRESS_IN_TEXT = re.compile(rf"(?<!\S)(?=\W{{0,3}}{_SCHEME})\S{{{LONGEST_ADDRESS + 1},}}")


def short_address(url: str) -> str:
    return url if len(url) <= LONGEST_ADDRESS else url[:_KEPT_OF_ADDRESS] + "…"


def shortened(value: Any, hide: Callable[[str], str] = str) -> Any:
    """JSON with its huge addresses and titles cut. `hide` is first: a cut could halve a secret."""
    return _shortened(value, cache(hide), "")  # A long list says the same words in every item.


def _shortened(value: Any, hide: Callable[[str], str], key: str) -> Any:
    if isinstance(value, dict):
        changed = dict(value)
        for name, it in value.items():
            if type(it) is str and len(hidden := hide(it)) <= LONGEST_TITLE:  # as nearly all are
                changed[name] = hidden
            elif it and type(it) is not int:
                changed[name] = _shortened(it, hide, key if key in _WHOLE else str(name))
        return changed
    if not isinstance(value, str):
        return [_shortened(it, hide, key) for it in value] if isinstance(value, _LISTS) else value
    if len(value := hide(value)) <= LONGEST_TITLE or key in _WHOLE:
        return value
    if key.endswith("title"):
        return value[: LONGEST_TITLE - 1] + "…"
    if _ADDRESS_KEY.search(key):
        return short_address(value)
    return _ADDRESS_IN_TEXT.sub(lambda found: short_address(found[0]), value)
