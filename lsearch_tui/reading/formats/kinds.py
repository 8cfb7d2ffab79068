"""Which format a file has, and why one cannot be read. Cheap to import."""

import mimetypes
import re
from typing import Literal

from lsearch_tui.base import bodies
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line

Container = Literal["pdf", "zip", "ole"]

# What servers say of a file that they only want saved.
_UNTYPED = re.compile(r"|(application|binary)/(.*octet-?stream|.*download|binary|unknown)")
_DOCUMENT_TYPE = re.compile(r"pdf|officedocument|msword|excel|powerpoint|vnd\.ms-(word|office)")
_DOCUMENT_SUFFIX = re.compile(r"\.(pdf|(do[ct]|xl[st]|pp[ts]|pot)[xm]?)")
_TEXT_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".md": "text/markdown",
    ".tsv": "text/tab-separated-values",
    ".txt": "text/plain",
}
_ELSEWHERE = "Look for another copy of the document, or ask the person to open it."


def type_of(stated: str, suffix: str) -> str:
    """Windows labels a CSV file as Excel's, and many servers give no type at all."""
    is_vague = _UNTYPED.fullmatch(stated) or stated == "application/vnd.ms-excel"
    return _TEXT_TYPES.get(suffix, stated) if is_vague else stated


def may_be_readable(stated: str, suffix: str) -> bool:
    """Whether it is worth fetching. Only its first bytes can settle that."""
    if bodies.is_text(stated) or _DOCUMENT_TYPE.search(stated):
        return True
    if _DOCUMENT_SUFFIX.fullmatch(suffix):
        return True
    known = mimetypes.types_map.get(suffix, "text/plain")
    return bool(_UNTYPED.fullmatch(stated)) and bodies.is_text(known)


def container_of(body: bytes) -> Container | None:
    if body.startswith(b"PK\3\4"):
        return "zip"
    if body.startswith(b"\xd0\xcf\x11\xe0"):
        return "ole"
    # A server's script may have printed a warning first, which viewers pass over.
    return "pdf" if re.match(rb"(?s)\s*%PDF|.{0,1024}%PDF-\d\.\d\s+%[\x80-\xff]", body) else None


def unreadable(what: str, hint: str = _ELSEWHERE) -> LsearchError:
    return LsearchError("unsupported", f"This {what}.", hint)


def not_a_document(content_type: str) -> LsearchError:
    return LsearchError(
        "unsupported",
        f"That is a file ({one_line(content_type, 80) or 'of unknown type'}), not a page.",
        "Only pages, text, and PDF, .docx, .xlsx and .pptx files can be read. Nothing was saved.",
    )
