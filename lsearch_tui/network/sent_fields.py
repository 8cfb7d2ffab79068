"""What a request would send, as named fields, whatever its encoding."""

import email.parser
import email.policy
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lsearch_tui.base.text import from_json, to_json

_MAX_DEPTH = 12
_FORM = re.compile(r"[\w.%\[\]$:+*-]+=[^&\s]*(&[\w.%\[\]$:+*-]*(=[^&\s]*)?)*")


@dataclass(frozen=True)
class SentField:
    name: str  # "order.items[0].size"
    value: str
    is_opaque: bool = False  # `value` only describes it, as for a file
    digest: int = 0  # of such a file

    @property
    def short_name(self) -> str:
        named = (it for it in reversed(re.split(r"[.\[\]]", self.name)) if it and not it.isdigit())
        return next(named, self.name)


def parsed_json(text: str) -> Any:
    """An object or a list, or else None."""
    with suppress(ValueError, RecursionError):
        if text.lstrip()[:1] in ("{", "["):
            return from_json(text)
    return None


def _flattened(name: str, value: Any, depth: int = 0) -> Iterator[SentField]:
    inner = (parsed_json(value) or value) if isinstance(value, str) else value
    if depth < _MAX_DEPTH and inner and isinstance(inner, dict):
        for key, item in inner.items():
            yield from _flattened(f"{name}.{key}" if name else key, item, depth + 1)
    elif depth < _MAX_DEPTH and inner and isinstance(inner, list):
        for index, item in enumerate(inner):
            yield from _flattened(f"{name}[{index}]", item, depth + 1)
    else:
        yield SentField(name or "body", value if isinstance(value, str) else to_json(value))


def _in_form(text: str) -> Iterator[SentField]:
    for name, value in parse_qsl(text, keep_blank_values=True):
        yield from _flattened(name, value)


def _opaque(name: str, data: bytes) -> SentField:
    mark = hashlib.sha256(data).hexdigest()[:8]
    return SentField(name, f"{len(data):,} bytes that are not text (#{mark})", True)


def _text_of(data: bytes) -> str | None:
    text = data.decode(errors="replace")
    return None if re.search(r"[\x00-\x08\x0e-\x1f]", text) else text


def _in_multipart(body: bytes, content_type: str) -> Iterator[SentField]:
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    for part in email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + body).walk():
        if not isinstance(data := part.get_payload(decode=True), bytes):
            continue
        name = str(part.get_param("name", "body", "content-disposition"))
        if (file := part.get_filename()) is not None:
            yield SentField(name, f"the file {file}" if file else "", True, hash(data))
        else:
            text = _text_of(data)
            yield from [_opaque(name, data)] if text is None else _flattened(name, text)


def body_fields(body: bytes | None, content_type: str) -> list[SentField]:
    if body is None:
        return [SentField("body", "something that the browser does not show", True)]
    if content_type.lower().startswith("multipart/"):
        return list(_in_multipart(body, content_type)) or [_opaque("body", body)]
    if (text := _text_of(body)) is None:
        return [_opaque("body", body)]
    is_form = "urlencoded" in content_type.lower() or _FORM.fullmatch(text[:2000].rstrip("%"))
    if is_form and parsed_json(text) is None:
        return list(_in_form(text))
    return list(_flattened("", text)) if text else []


def query_fields(url: str) -> list[SentField]:
    """Without a bare timestamp, which only keeps caches away."""
    fields = _in_form(urlsplit(url).query)
    return [it for it in fields if it.value or not re.fullmatch(r"\d{13}", it.name)]
