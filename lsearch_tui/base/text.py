"""Untrusted text: keeping it valid, short and harmless to a terminal."""

import json
import re
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_BIDI_MARKS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # They reorder the text around them.
# C0 and C1 controls but tab and newline.
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f{_BIDI_MARKS}]")
_RAW_CONTROL_IN_JSON = re.compile(f"[\x7f-\x9f{_BIDI_MARKS}]")
# Scripts that are written without spaces, or join their particles on: Thai, kana, Han, Hangul.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = rf"(?P<run>[{_UNSPACED}]+)|[^\W_{_UNSPACED}]+"


def well_formed(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot carry."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    """Text that a terminal will only show. Tabs and newlines stay."""
    return _CONTROL.sub("", well_formed(text))


def one_line(text: str, limit: int | None = None) -> str:
    """Printable text on one line, cut with an ellipsis past `limit` characters."""
    line = " ".join(text.split())
    line = line if line.isprintable() else printable(line)
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def count_tokens(text: str) -> int:
    return -(-len(text) // 4)


def from_json(source: str | bytes) -> Any:
    """Parse JSON, leaving no lone surrogate in any string."""
    text = source.decode(errors="replace") if isinstance(source, bytes) else source
    value = json.loads(text)
    if _ESCAPED_SURROGATE.search(text):
        return json.loads(well_formed(json.dumps(value, ensure_ascii=False)))
    return value


def to_json(value: Any, *, pretty: bool = False) -> str:
    """JSON with sorted keys that is valid UTF-8 and safe to print."""
    text = json.dumps(
        value,
        ensure_ascii=False,
        sort_keys=True,
        indent=2 if pretty else None,
        separators=None if pretty else (",", ":"),
    )
    if text.isascii() and "\x7f" not in text:
        return text
    return _RAW_CONTROL_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", well_formed(text))
