"""Keeping one navigation from turning into a download, which would land in the person's folder."""

import base64
import re

from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp.connection import Params, Reply, succeeded
from lsearch_tui.browser.cdp.interception import (
    Hook,
    Interceptor,
    abort,
    is_redirect,
    response_headers,
)
from lsearch_tui.browser.cdp.tab import Session
from lsearch_tui.browser.page import Loaded

_SNIFFED_TYPES = ("", "text/plain", "unknown/unknown", "application/unknown", "*/*")
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SHOWN_ANYWAY = (b"\xff\xfe", b"\xfe\xff", b"%PDF", b"\x89PNG", b"GIF8", b"\xff\xd8")
_SNIFFED_BYTES = 1024
_MAX_READ_BYTES = 10_000_000


def _looks_binary(body: Params) -> bool:
    text = body["body"][: _SNIFFED_BYTES * 4 // 3 // 4 * 4]
    start = base64.b64decode(text) if body["base64Encoded"] else text.encode()
    return bool(_BINARY.search(start)) and not start.startswith(_SHOWN_ANYWAY)


class FileGuard:
    """`file` is set if the top frame's response was refused for being one."""

    def __init__(self, tab: str, interceptor: Interceptor) -> None:
        self._tab, self._interceptor = tab, interceptor
        self.hook = Hook("Response", self._on_response, "Document")
        self.file: Loaded | None = None

    def _on_response(self, session: Session, paused: Params) -> bool:
        if paused.get("frameId") != self._tab or is_redirect(paused):
            return False
        status, headers = paused.get("responseStatusCode", 0), response_headers(paused)
        kind, size = downloads.mime_type(headers), headers.get("content-length", "")

        def decide(is_file: bool) -> None:
            if is_file:
                self.file = Loaded(paused["request"]["url"], status, kind, is_download=True)
                abort(session, paused)
            else:
                session.send("Fetch.continueRequest", requestId=paused["requestId"])
            # Left on, it would send all that the page loads through the browser's main thread.
            self._interceptor.remove(self.hook)

        def sniffed(reply: Reply) -> None:
            decide(succeeded(reply) and _looks_binary(reply.result()))

        is_file = downloads.is_download(status, headers)
        # Chrome judges these by their first bytes. A body of no stated length may never end.
        has_end = size.isdecimal() and int(size) <= _MAX_READ_BYTES
        if not is_file and status == 200 and kind in _SNIFFED_TYPES and has_end:
            reading = session.send("Fetch.getResponseBody", requestId=paused["requestId"])
            reading.add_done_callback(sniffed)
        else:
            decide(is_file)
        return True
