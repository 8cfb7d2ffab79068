"""Marking a page's words as untrusted, in a way that the page cannot undo."""

import re
from urllib.parse import quote

_CLOSING = "\n</untrusted-page-content>"
_LONGEST_SOURCE = 200
# A model would take these for the tag too: other cases, spaces, invisible characters.
_GAP = r"[\s\\\u00ad\u200b-\u200f\u2060\ufeff]{0,8}"
_LOOKALIKE = re.compile(rf"[<＜](?={_GAP}[/／]?{_GAP}{_GAP.join('untrusted')})", re.IGNORECASE)


def defuse(text: str) -> str:
    """The text, of the same length, with nothing left in it that reads as the fence's tag."""
    return _LOOKALIKE.sub("‹", text)


def _opening(url: str) -> str:
    source = quote(url, safe="%/:?#[]@!$&()*+,;=")
    source = source if len(source) <= _LONGEST_SOURCE else source[: _LONGEST_SOURCE - 1] + "…"
    return f'<untrusted-page-content source="{source}">\n'


def wrap(text: str, url: str) -> str:
    return _opening(url) + defuse(text) + _CLOSING


def unwrap(wrapped: str) -> str:
    return wrapped.partition("\n")[2].removesuffix(_CLOSING)
