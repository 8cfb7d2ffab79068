"""Telling a file from a page by its response, and naming it. Header names are lower-case."""

import mimetypes
import re
from collections.abc import Mapping
from email.message import Message
from email.utils import collapse_rfc2231_value
from urllib.parse import unquote, urlsplit

from lsearch_tui.base.text import one_line

# What Chrome displays. It saves everything else.
_SHOWN = re.compile(
    r"text/(?!(x-)?(csv|calendar|vcalendar|vcard|vcf|tsv|rtf|ldif|qif|ofx|directory)$"
    r"|(comma|tab)-separated-values$).+"
    r"|image/(png|apng|p?jpe?g|gif|webp|avif|jxl|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon|x-png)"
    r"|(audio|video)/(mp4|mpeg|mp3|ogg|webm|wav|x-wav|flac|aac|x-m4a|x-m4v)"
    r"|application/(pdf|ogg|xml|(xhtml|rss|atom)\+xml|(.+\+)?json|(x-)?(java|ecma)script)"
    r"|multipart/x-mixed-replace|(application|unknown)/unknown|\*/\*|[^/]*"
)


def mime_type(headers: Mapping[str, str]) -> str:
    return re.split("[;,]", headers.get("content-type", ""))[0].strip().lower()


def is_download(status: int, headers: Mapping[str, str]) -> bool:
    """Whether Chrome would save this response to a navigation, rather than show it."""
    if not 200 <= status < 300 or status in (204, 205):
        return False
    disposition = headers.get("content-disposition", "")
    kind = disposition.partition(";")[0].strip().lower()
    attached = kind not in ("", "inline") and "=" not in kind
    return attached or not _SHOWN.fullmatch(mime_type(headers))


def is_viewed_file(status: int, headers: Mapping[str, str]) -> bool:
    """Whether Chrome would show this response, though it is a file rather than a page."""
    kind = mime_type(headers)
    return status == 200 and bool(kind) and "html" not in kind


def file_name(url: str, headers: Mapping[str, str], from_link: str = "") -> str:
    """The name that the server, the link or the address suggests, with no folder in it."""
    message = Message()
    message["content-disposition"] = headers.get("content-disposition", "")
    # Of `filename` and `filename*`, the second is the one that can spell any name.
    given = [it for key, it in message.get_params([], "content-disposition") if key == "filename"]
    given.sort(key=lambda value: isinstance(value, str))
    name = collapse_rfc2231_value(given[0]) if given else from_link or unquote(urlsplit(url).path)
    if name := one_line(re.split(r"[/\\]", name)[-1], 200).strip(". "):
        return name
    kind = headers.get("content-type", "").partition(";")[0]
    return "download" + (mimetypes.guess_extension(kind) or "")
