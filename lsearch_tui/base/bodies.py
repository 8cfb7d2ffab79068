"""A web body as text: the one decoder for reading, requests, logs and recordings."""

import re
from email.message import Message

import webencodings

_TEXT_ENDINGS = ("json", "jsonl", "xml", "javascript", "yaml", "toml", "x-sh", "urlencoded")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")
_XML_LABEL = re.compile(rb"<\?xml[^>]{0,80}encoding\s*=\s*.([\w.:-]+)")
_OWN_LABELS = {
    "text/html": re.compile(
        rb"(?is)(?:(?><!--.*?-->)|(?!<!--).)*?<meta\s[^>]*charset\s*=[\s\"']*([\w.:-]+)"
    ),
    "text/css": re.compile(rb'@charset "([\w.:-]+)";'),
}
_LABEL_REACH = 1024
_WINDOWS_1252_BYTES = {
    ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(128, 160)
}


def is_text(content_type: str) -> bool:
    kind = content_type.partition(";")[0].strip().lower()
    return kind.startswith("text/") or kind.endswith(_TEXT_ENDINGS)


def as_text(body: bytes, content_type: str) -> str | None:
    """None for a body that neither says that it is text nor survives being taken for it."""
    text = decode(body, charset_of(content_type), content_type)
    is_plain = text.encode() == body and not _BINARY.search(body)
    return text if is_text(content_type) or is_plain else None


def charset_of(content_type: str) -> str | None:
    header = Message()
    header["content-type"] = content_type
    return header.get_content_charset()


def decode(body: bytes, charset: str | None, content_type: str = "") -> str:
    """By its byte order mark, its header's label or the one in its markup. Else it is UTF-8."""
    encoding = webencodings.lookup(charset or "") or _own_encoding(body, content_type)
    if encoding is webencodings.lookup("gbk"):  # Browsers read it as the larger set.
        encoding = webencodings.lookup("gb18030")
    text: str = webencodings.decode(body, encoding or webencodings.UTF8)[0]
    return text


def undo_guess(text: str) -> str:
    """A browser takes text with no label for windows-1252, though nearly all of it is UTF-8."""
    try:
        return text.translate(_WINDOWS_1252_BYTES).encode("latin-1").decode()
    except UnicodeError:
        return text


def _own_encoding(body: bytes, content_type: str) -> webencodings.Encoding | None:
    label = _OWN_LABELS.get(content_type.partition(";")[0].strip().lower(), _XML_LABEL)
    found = label.match(body[:_LABEL_REACH])
    name = found[1].decode().lower() if found else ""
    # A label that could be read as ASCII is not in UTF-16, whatever it says.
    return None if name.startswith("utf-16") else webencodings.lookup(name)
