"""Taking a download from one tab, before the browser's own download manager sees it.

The browser's download settings belong to a whole profile, so they are never touched. Without
them it sends no `Browser.downloadWillBegin`, so the deprecated `Page` event stays in use.
"""

import base64
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp.capture import CHUNK_BYTES, read_stream
from lsearch_tui.browser.cdp.file_guard import is_linked
from lsearch_tui.browser.cdp.frames import CdpFrame
from lsearch_tui.browser.cdp.interception import Intercept, abort, is_redirect, response_headers
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import FRAMES, TargetSession
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.failures import MAX_FILE_BYTES, too_large_a_file
from lsearch_tui.browser.page import File, Request
from lsearch_tui.browser.scripts import module_function

_ARMED_MS = 3_600_000


class DownloadCapture:
    """`caught` is the first file to appear, as a function that reads it."""

    def __init__(self, page: PageParts) -> None:
        self._page, self._tab = page, page.tab
        self._cleanup = ExitStack()
        self._popups: list[PageParts] = []
        self._link_name: str | None = None  # once a link with `download` has been followed
        self.caught: Callable[[Deadline], File] | None = None
        self.announced: File | None = None

    @contextmanager
    def active(self, deadline: Deadline) -> Iterator["DownloadCapture"]:
        page = self._page
        with self._cleanup as cleanup:
            self._intercept(page)
            handlers = {"popup": self._on_popup, "Page.windowOpen": self._on_window}
            cleanup.enter_context(self._tab.subscribed(handlers))
            for frame in page.tree.known():
                with suppress(LsearchError):
                    self._listen_in(frame, deadline.within(1) if frame.parent else deadline)
            yield self

    def _catch(self, name: str, url: str, read: Callable[[Deadline], File]) -> None:
        with self._tab.changed:
            if not self.caught:
                self.caught, self.announced = read, File(name, b"", url)
                self._tab.changed.notify_all()

    def _intercept(self, page: PageParts) -> None:
        def on_response(session: TargetSession, paused: Json) -> bool:
            return self._on_response(page, session, paused)

        def on_missed(_: TargetSession, params: Json) -> None:
            self._catch_by_address(params["url"], params["suggestedFilename"])

        intercept = Intercept("Response", on_response, "Document", FRAMES)
        self._cleanup.enter_context(page.interceptor.during(intercept, first=True))
        self._cleanup.enter_context(page.tab.subscribed({"Page.downloadWillBegin": on_missed}))

    def _on_popup(self, _: TargetSession, params: Json) -> None:
        if popup := params.get("page"):
            self._popups.append(popup)
            self._intercept(popup)

    def _on_window(self, _: TargetSession, params: Json) -> None:
        if params["url"].startswith("blob:"):
            self._catch_by_address(params["url"], "")

    def _on_response(self, page: PageParts, session: TargetSession, paused: Json) -> bool:
        url, headers = paused["request"]["url"], response_headers(paused)
        code = paused.get("responseStatusCode", 0)
        opened = downloads.is_download(code, headers) or downloads.is_viewed_file(code, headers)
        if self.caught or is_redirect(paused) or not (is_linked(paused) or opened):
            return False
        status = paused.get("responseStatusCode") or paused["responseErrorReason"]
        self._cleanup.callback(abort, session, paused)
        if page is not self._page:
            self._cleanup.callback(page.tab.close)

        def read(deadline: Deadline) -> File:
            if not (isinstance(status, int) and 200 <= status < 300):
                raise LsearchError("download_failed", f"The download failed ({status}).")
            size = headers.get("content-length", "")
            if size.isdecimal() and int(size) > MAX_FILE_BYTES:
                raise too_large_a_file()
            try:
                taking = session.send(
                    "Fetch.takeResponseBodyAsStream", requestId=paused["requestId"]
                )
                stream = deadline.result(taking, "waiting for the download")["stream"]
                data = read_stream(session, stream, deadline)
            except Refused as error:
                raise LsearchError("download_failed", f"It broke off: {error.reason}") from None
            if size.isdecimal() and "content-encoding" not in headers and len(data) < int(size):
                raise LsearchError("download_failed", f"Only {len(data)} of {size} bytes came.")
            return File(downloads.file_name(url, headers, self._link_name or ""), data, url)

        self._catch(downloads.file_name(url, headers, self._link_name or ""), url, read)
        return True

    def _listen_in(self, frame: CdpFrame, deadline: Deadline) -> None:
        def on_file(reply: Reply) -> None:
            if not (found := succeeded(reply) and reply.result()["result"].get("value")):
                return
            if "size" in found:
                name = name_of_made_file(found)
                self._catch(name, found["url"], lambda it: _read_blob(frame, found, it))
            else:
                self._link_name = found["name"]

        with frame.world(deadline) as world:
            self._cleanup.callback(world.begin, module_function("download.stop"), [])
            waiting = world.begin(module_function("download.next"), [{"value": _ARMED_MS}])
            waiting.add_done_callback(on_file)
            world.call("() => {}", [], deadline)  # Input could overtake the call before this.

    def _catch_by_address(self, url: str, name: str) -> None:
        def read(deadline: Deadline) -> File:
            if url.startswith("http"):
                response = self._page.fetch(Request(url), deadline)
                if response.status >= 400:
                    raise LsearchError("download_failed", f"It failed ({response.status}).")
                return File(name, response.body, url)
            found = self._page.main.call("download.open", url, deadline=deadline)
            return _read_blob(self._page.main, found | {"name": name}, deadline)

        self._catch(name, url, read)

    def is_coming(self) -> bool:
        leaving = any(it.navigator.leaving for it in (self._page, *self._popups))
        return leaving or self._link_name is not None


def name_of_made_file(found: Json) -> str:
    return downloads.file_name(found["url"], {"content-type": found["type"]}, found["name"])


def _read_blob(frame: CdpFrame, found: Json, deadline: Deadline) -> File:
    if found["size"] > MAX_FILE_BYTES:
        raise too_large_a_file()
    data = bytearray()
    for start in range(0, found["size"], CHUNK_BYTES):
        chunk = frame.call("download.read", start, CHUNK_BYTES, deadline=deadline)
        data += base64.b64decode(chunk)
    return File(name_of_made_file(found), bytes(data), found["url"])
