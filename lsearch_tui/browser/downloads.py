"""Telling a file from a page by its response, and naming it. Header names are lower-case."""

import mimetypes
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from lsearch_tui.base import bodies

_PARAMETER = re.compile(r';?\s*([^=;]*)=\s*(?:"((?:\\.|[^"\\])*)"?|([^;]*))|[^;]+')
# Extensions that Chrome corrects by the type, in an address. It leaves any that might be a program.
_HARMLESS = re.compile(r"txt|csv|json|pdf|jpe?g|png|gif|webp|bmp|tiff?|mp[34]|wav|ogg|webm", re.I)
_EXTENSIONS = {
    "application/octet-stream": "",
    "application/gzip": ".gz",
    "image/jpeg": ".jpeg",
}
_LONGEST_NAME = 255
MAX_SHOWN_TEXT_BYTES = 10_000_000  # A tab would be busy for minutes laying out much more.

# What Chrome displays. It saves everything else.
SHOWN = re.compile(
    r"text/(?!(x-)?(csv|calendar|vcalendar|vcard|vcf|tsv|rtf|ldif|qif|ofx|directory)$"
    r"|(comma|tab)-separated-values$).+"
    r"|image/(png|apng|p?jpe?g|gif|webp|avif|jxl|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon|x-png)"
    r"|(audio|video)/(mp4|mpeg|mp3|ogg|webm|wav|x-wav|flac|aac|x-m4a|x-m4v)"
    r"|application/(pdf|ogg|xml|signed-exchange|(xhtml|rss|atom)\+xml|(.+\+)?json|(x-)?(java|ecma)script)"
    r"|multipart/x-mixed-replace|(application|unknown)/unknown|\*/\*|[^/]*"
)


def mime_type(headers: Mapping[str, str]) -> str:
    return re.split("[;,]", headers.get("content-type", ""))[0].strip().lower()


def is_download(status: int, headers: Mapping[str, str]) -> bool:
    """Whether Chrome would save this response to a navigation, or could not show it in time."""
    if not 200 <= status < 300 or status in (204, 205):
        return False
    disposition = headers.get("content-disposition", "")
    kind = disposition.partition(";")[0].strip().lower()
    attached = kind not in ("", "inline") and "=" not in kind
    size = headers.get("content-length", "")[:20]
    is_huge = size.isdecimal() and is_too_long_to_show(mime_type(headers), int(size))
    return attached or is_huge or not SHOWN.fullmatch(mime_type(headers))


def is_too_long_to_show(kind: str, size: int) -> bool:
    return size > MAX_SHOWN_TEXT_BYTES and bodies.is_text(kind) and "html" not in kind


def is_viewed_file(status: int, headers: Mapping[str, str]) -> bool:
    """Whether Chrome would show this response, though it is a file rather than a page."""
    kind = mime_type(headers)
    return status == 200 and bool(kind) and "html" not in kind


def file_name(url: str, headers: Mapping[str, str], from_link: str = "") -> str:
    """The name that Chrome gives the file: the server's, else the link's, else the address's."""
    stated = _stated_name(headers.get("content-disposition", ""))
    name = stated or from_link
    if not name and not url.startswith("data:"):
        last = urlsplit(url).path.rpartition("/")[2].partition(";")[0]
        name = _text(unquote_to_bytes(last))
    name = _legal(name) or "download"
    kind = mime_type(headers)
    fitting = "" if stated else _EXTENSIONS.get(kind, mimetypes.guess_extension(kind))
    stem, dot, extension = name.rpartition(".")
    if fitting and not dot:
        name += fitting
    elif fitting and not from_link and _HARMLESS.fullmatch(extension):
        name = name if f".{extension}" in mimetypes.guess_all_extensions(kind) else stem + fitting
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 21]}…{name[-20:]}"


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _stated_name(disposition: str) -> str:
    """`filename*` can spell any name. In `filename`, servers use whatever once worked."""
    found = [(key.strip().lower(), *rest) for key, *rest in _PARAMETER.findall(disposition)]
    for key, _, bare in found:
        with suppress(ValueError, LookupError):
            charset, _, escaped = bare.strip().split("'")
            if key == "filename*" and escaped:
                return unquote(escaped, charset, "strict")
    for key, quoted, bare in found:
        name = re.sub(r"\\(.)", r"\1", quoted) or bare.strip()
        with suppress(ValueError, LookupError, HeaderParseError):
            if key == "filename" and name.isascii() and "=?" in name:
                return str(make_header(decode_header(name)))
            if key == "filename":
                return " ".join(map(_decoded_word, name.split(" ")))
    return ""


def _decoded_word(word: str) -> str:
    if word.isascii():
        return unquote(word, errors="strict")
    with suppress(UnicodeError):  # A header's bytes may reach us as Latin-1.
        return word.encode("latin-1").decode()
    return word


def _legal(name: str) -> str:
    name = "".join(
        "_" if it in '"*/:<>?\\|' or unicodedata.category(it) in ("Cc", "Cf", "Cs") else it
        for it in name.strip(".")
    )
    return re.sub(r"^[\s~]|[\s~]$", "_", name)
