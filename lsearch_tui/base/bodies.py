"""A web body as text: the one decoder for reading, requests, logs and recordings."""

import re
from email.message import Message

import webencodings

_TEXT_ENDINGS = ("json", "jsonl", "xml", "javascript", "yaml", "toml", "x-sh", "urlencoded")
_XML_LABEL = re.compile(rb"<\?xml[^>]{0,80}encoding=.([\w-]+)")


def is_text(content_type: str) -> bool:
    kind = content_type.partition(";")[0].strip().lower()
    return kind.startswith("text/") or kind.endswith(_TEXT_ENDINGS)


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
