"""A web body as text: the one decoder for reading, requests, logs and recordings."""

import re
from email.message import Message

import webencodings

_TEXT_ENDINGS = ("json", "jsonl", "xml", "javascript", "yaml", "toml", "x-sh", "urlencoded")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")
_XML_LABEL = re.compile(rb"<\?xml[^>]{0,80}encoding=.([\w-]+)")


def is_text(content_type: str) -> bool:
    kind = content_type.partition(";")[0].strip().lower()
    return kind.startswith("text/") or kind.endswith(_TEXT_ENDINGS)


def as_text(body: bytes, content_type: str) -> str | None:
    """None for a body that neither says that it is text nor survives being taken for it."""
    text = decode(body, charset_of(content_type))
    is_plain = text.encode() == body and not _BINARY.search(body)
    return text if is_text(content_type) or is_plain else None


def charset_of(content_type: str) -> str | None:
    header = Message()
    header["content-type"] = content_type
    return header.get_content_charset()


def decode(body: bytes, charset: str | None) -> str:
    """By its byte order mark, or the label of its header or XML declaration. Else it is UTF-8."""
    declared = _XML_LABEL.match(body)
    label = charset or (declared[1].decode() if declared else "")
    text: str = webencodings.decode(body, webencodings.lookup(label) or webencodings.UTF8)[0]
    return text
