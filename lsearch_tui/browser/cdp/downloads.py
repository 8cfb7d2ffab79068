"""Files that a tab would save."""

import re

from lsearch_tui.browser.cdp.connection import Params
from lsearch_tui.browser.cdp.interception import is_redirect, response_headers

# What Chrome displays. It saves everything else.
_SHOWN = re.compile(
    r"text/(?!(x-)?(csv|calendar|vcalendar|vcard|vcf|tsv|rtf|ldif|qif|ofx|directory)$"
    r"|(comma|tab)-separated-values$).+"
    r"|image/(png|apng|p?jpe?g|gif|webp|avif|jxl|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon|x-png)"
    r"|(audio|video)/(mp4|mpeg|mp3|ogg|webm|wav|x-wav|flac|aac|x-m4a|x-m4v)"
    r"|application/(pdf|ogg|xml|(xhtml|rss|atom)\+xml|(.+\+)?json|(x-)?(java|ecma)script)"
    r"|multipart/x-mixed-replace|(application|unknown)/unknown|\*/\*|[^/]*"
)


def mime_type(paused: Params) -> str:
    return re.split("[;,]", response_headers(paused).get("content-type", ""))[0].strip().lower()


def is_download(paused: Params) -> bool:
    """Whether Chrome would save this response to a navigation, rather than show it."""
    status = paused.get("responseStatusCode", 0)
    if not 200 <= status < 300 or status in (204, 205) or is_redirect(paused):
        return False
    disposition = response_headers(paused).get("content-disposition", "")
    kind = disposition.partition(";")[0].strip().lower()
    attached = kind not in ("", "inline") and "=" not in kind
    return attached or not _SHOWN.fullmatch(mime_type(paused))
