"""What Firefox's events, and js/omens.js, say that a piece of input has set off."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.bidi.frames import BidiFrame
from lsearch_tui.browser.bidi.interception import headers_of
from lsearch_tui.browser.bidi.parts import PageParts
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.failures import MAX_FILE_BYTES, too_large_a_file
from lsearch_tui.browser.page import File, Followed, Frame, Request, Watch, unsupported
from lsearch_tui.browser.scripts import module_function
from lsearch_tui.browser.tab import Handlers
from lsearch_tui.browser.watch import PATIENCE, EventWatch

_ARMING_SECONDS = 2.0


@contextmanager
def watching(page: PageParts, keep_download: bool, deadline: Deadline) -> Iterator[Watch]:
    if keep_download and not page.firefox.shares_disk:
        raise unsupported("hand over downloads from another machine")
    watch = _Watch(page, keep_download)
    guard = page.file_guard
    guarding = guard.on() if keep_download else guard.refusing(deadline)
    with page.tab.subscribed(watch.handlers), guarding:
        guard.taking = keep_download
        arming = deadline.within(_ARMING_SECONDS)
        for frame in watch.frames():
            with suppress(LsearchError):
                frame.call("omens.begin", deadline=arming)
        try:
            yield watch
        finally:
            page.expects_tab = guard.taking = False
            for frame in watch.frames():
                with suppress(LsearchError):
                    frame.begin(module_function("omens.end"), [], Deadline(0))


class _Watch(EventWatch):
    _page: PageParts

    def __init__(self, page: PageParts, keep_download: bool) -> None:
        super().__init__(page)
        self._keeps = keep_download
        self._signs: set[str] = set()
        self._started = False
        self._popups: list[PageParts] = []
        self._download: Json | None = None
        self._saved: Json | None = None
        self._refused: File | None = None
        self._asking_frame: BidiFrame | None = None
        self.handlers: Handlers = {
            "popup": lambda event: self._popups.append(event["page"]),
            "navigationStarted": self._on_started,
            "domContentLoaded": self._on_frame_done,
            "navigationFailed": self._on_frame_done,
            "contextDestroyed": self._on_frame_done,
            "downloadWillBegin": self._on_download,
            "fileRefused": self._on_refused,
            "downloadEnd": self._on_saved,
            "fileDialogOpened": self._on_chooser,
        }

    def _on_started(self, event: Json) -> None:
        self._started = True
        if event["context"] != self._tab.id and event["url"].startswith("http"):
            self._loading_frames.add(event["context"])

    def _on_frame_done(self, event: Json) -> None:
        self._loading_frames.discard(event["context"])

    def _on_download(self, event: Json) -> None:
        self._download = self._download or event
        self._on_frame_done(event)

    def _on_refused(self, paused: Json) -> None:
        url, headers = paused["response"]["url"], headers_of(paused["response"])
        self._refused = File(downloads.file_name(url, headers), b"", url)
        self._on_frame_done(paused)

    def _on_saved(self, event: Json) -> None:
        if self._download and event["url"] == self._download["url"]:
            self._saved = event

    def frames(self) -> list[BidiFrame]:
        """Those that the input can have been aimed at."""
        every = list(self._page.tree.by_id.values())
        return [frame for frame in every if frame.has_scripts or not frame.parent]

    def _decided(self) -> object:
        return super()._decided() or self._download or self._popups

    def _let_handlers_finish(self, deadline: Deadline) -> None:
        patience = deadline.within(PATIENCE)
        for frame in [] if self._decided() else self.frames():
            with suppress(LsearchError):  # It has moved on, or is blocked: events will tell.
                signs = set(frame.call("omens.read", deadline=patience))
                self._signs |= signs - {"chooser"}
                self._asking_frame = frame if "chooser" in signs else self._asking_frame
        if not self._decided():
            self._page.holding.catch_up(patience)

    def _all_shown(self) -> object:
        if self._tab.dialog or self._tab.refusal:
            return True
        opened = self._download or all(
            it.url != "about:blank" or it.tab.failure for it in self._popups
        )
        came = self._started or self._download or self._popups or self._page.url != self._url
        frames_done = not self._loading_frames or self._moving()
        return opened and frames_done and (came or not self._signs)

    def _wait_for_outcome(self, followed: Followed, deadline: Deadline) -> None:
        self._tab.wait_briefly(self._all_shown, deadline.within(PATIENCE))
        if self._moving():
            followed.navigation_error = self._load(deadline, lambda: False)
        if self._download and not self._keeps:  # A small file is gone before the answer is given.
            self._tab.wait_briefly(lambda: self._saved, deadline.within(PATIENCE))

    def _add_files_and_tabs(self, followed: Followed) -> None:
        followed.download = self._refused
        if found := self._download:
            followed.download = File(found["suggestedFilename"], b"", found["url"])
            followed.download_saved = not self._page.firefox.shares_disk
        followed.new_tabs = [
            it.info()
            for it in self._popups
            if not (it.tab.failure or (self._download and self._download["context"] == it.id))
        ]

    def _chooser_frame(self, deadline: Deadline) -> BidiFrame | None:
        asked = self._chooser
        if asked and (frame := self._page.tree.by_id.get(asked["context"])):
            with suppress(LsearchError):
                frame.tell("setHandle", [], [asked["element"]], deadline)
                return frame
        return self._asking_frame

    def file_chooser(self, deadline: Deadline) -> Frame | None:
        while deadline.remaining() and not self._asking_frame:
            if self._tab.wait_briefly(
                lambda: self._chooser or self._decided(), deadline.within(0.05)
            ):
                break
            self._let_handlers_finish(deadline)
        return self._chooser_frame(deadline)

    def _viewer(self) -> PageParts | None:
        """A tab that the input left showing a file, such as a PDF, instead of saving it."""
        moved = [self._page] if self._has_new_document() else []
        for page in (*moved, *self._popups):
            document = page.navigator.document
            if downloads.is_viewed_file(document.status or 0, {"content-type": document.mime_type}):
                return page
        return None

    def download(self, deadline: Deadline) -> File:
        if not self._keeps:
            return super().download(deadline)
        tab = self._tab
        tab.wait_briefly(
            lambda: self._download or self._viewer() or tab.dialog or tab.refusal, deadline
        )
        if begun := self._download:
            saved = tab.wait(lambda: self._saved, deadline, "waiting for the download")
            if not saved or not saved.get("filepath"):
                raise LsearchError("download_failed", "The download broke off.")
            data = _take(Path(saved["filepath"]))
            return File(begun["suggestedFilename"], data, begun["url"])
        if not (viewer := self._viewer()):
            pages, kinds = (self._page, *self._popups), ("document", "other")
            self._no_download(
                is_coming=any(it.open_requests.any_since(self._began, kinds) for it in pages)
            )
        return self._fetch_shown(viewer, deadline)

    def _fetch_shown(self, viewer: PageParts, deadline: Deadline) -> File:
        url = viewer.url
        with self._page.sibling(deadline) as other:
            response = other.fetch(Request(url, max_bytes=MAX_FILE_BYTES), deadline)
        if viewer is self._page:
            viewer.traverse(-1, deadline)
        else:
            viewer.browser.close_tab(viewer.id, deadline)
        if response.status != 200:
            raise LsearchError("download_failed", f"The download failed ({response.status}).")
        return File(downloads.file_name(url, response.headers), response.body, url)


def _take(path: Path) -> bytes:
    """Firefox's download settings are the person's, so the file is taken from where it landed."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large_a_file()
        return path.read_bytes()
    except OSError as error:
        raise LsearchError("download_failed", f"Cannot read the saved file: {error}") from None
    finally:
        with suppress(OSError):
            os.unlink(path)
