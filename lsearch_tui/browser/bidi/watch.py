"""Noting what a piece of input sets off, without making input that sets off nothing wait."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.bidi.frames import BidiFrame, module_function
from lsearch_tui.browser.bidi.interception import headers_of
from lsearch_tui.browser.failures import MAX_FILE_BYTES, copy_of, too_large_a_file
from lsearch_tui.browser.page import File, Followed, Frame, Watch, unsupported
from lsearch_tui.browser.w3c import Json

if TYPE_CHECKING:
    from lsearch_tui.browser.bidi.page import BidiPage

_ARMING_SECONDS = 2.0
_HOOKING_SECONDS = 30.0
_PATIENCE = 1.0  # for signs that may lead nowhere
_FETCH_PATIENCE = 0.5  # for a page that asks its server before it acts


@contextmanager
def watching(page: "BidiPage", *, keep_download: bool) -> Iterator[Watch]:
    if keep_download and not page.browser.shares_disk:
        raise unsupported("hand over downloads from another machine")
    page.interceptor.refusal = None
    watch = _Watch(page, keep_download)
    guard = page.file_guard
    guarding = guard.on() if keep_download else guard.refusing(Deadline(_HOOKING_SECONDS))
    with page.tab.listening(watch.handlers), guarding:
        guard.taking = keep_download
        arming = Deadline(_ARMING_SECONDS)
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


class _Watch(Watch):
    def __init__(self, page: "BidiPage", keep_download: bool) -> None:
        self._page, self._tab, self._navigator = page, page.tab, page.navigator
        self._keeps = keep_download
        self._began, self._commits, self._url = time.time(), self._navigator.commits, page.url
        self._omens: set[str] = set()
        self._started = False
        self._popups: list[BidiPage] = []
        self._loading_frames: set[str] = set()
        self._download: Json | None = None
        self._saved: Json | None = None
        self._refused: File | None = None
        self._chooser: Json | None = None  # one that the page's script could not see coming
        self._asking_frame: BidiFrame | None = None
        self.handlers = {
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

    def _on_chooser(self, event: Json) -> None:
        self._chooser = event

    def frames(self) -> list[BidiFrame]:
        """Those that the input can have been aimed at."""
        every = list(self._page.tree.by_id.values())
        return [frame for frame in every if frame.has_scripts or not frame.parent]

    def _moving(self) -> bool:
        return bool(self._navigator.pending) or self._navigator.commits != self._commits

    def _decided(self) -> object:
        return self._moving() or self._tab.dialog or self._download or self._popups

    def _let_handlers_finish(self, deadline: Deadline) -> None:
        patience = deadline.within(_PATIENCE)
        for frame in [] if self._decided() else self.frames():
            with suppress(LsearchError):  # It has moved on, or is blocked: events will tell.
                omens = set(frame.call("omens.read", deadline=patience))
                self._omens |= omens - {"chooser"}
                self._asking_frame = frame if "chooser" in omens else self._asking_frame

    def _all_shown(self) -> object:
        if self._tab.dialog or self._page.interceptor.refusal:
            return True
        opened = self._download or all(it.url != "about:blank" for it in self._popups)
        came = self._started or self._download or self._popups or self._page.url != self._url
        frames_done = not self._loading_frames or self._moving()
        return opened and frames_done and (came or not self._omens)

    def _wait_for_results(self, followed: Followed, deadline: Deadline) -> None:
        tab, navigator, traffic = self._tab, self._navigator, self._page.traffic

        def fetching() -> bool:
            return traffic.unfinished(self._began, ("fetch", "xhr"))

        self._let_handlers_finish(deadline)
        if fetching():
            tab.happens(lambda: self._decided() or not fetching(), deadline.within(_FETCH_PATIENCE))
            self._let_handlers_finish(deadline)
        tab.happens(self._all_shown, deadline.within(_PATIENCE))
        if self._moving():
            try:
                navigator.wait_until_loaded(deadline)
            except LsearchError as error:
                if error.code not in ("timeout", "protocol_error"):
                    raise
                followed.navigation_error = error
            if navigator.commits != self._commits:
                followed.navigation_error = followed.navigation_error or navigator.failure()
        if self._download and not self._keeps:  # A small file is gone before the answer is given.
            tab.happens(lambda: self._saved, deadline.within(_PATIENCE))
        followed.file_chooser = self._chooser_frame(deadline)

    def settle(self, deadline: Deadline) -> Followed:
        page, followed = self._page, Followed()
        try:
            self._wait_for_results(followed, deadline)
        except LsearchError as error:
            if error.code != "target_not_found":  # A button may well close its own window.
                raise
        if self._navigator.commits != self._commits or page.url != self._url:
            followed.navigated_to = page.url
        if refusal := page.interceptor.refusal:
            followed.navigation_error = copy_of(refusal)
        followed.download = self._refused
        if found := self._download:
            followed.download = File(found["suggestedFilename"], b"", found["url"])
            followed.download_saved = not page.browser.shares_disk
        followed.dialog = page.dialog
        followed.new_tabs = [
            it.info()
            for it in self._popups
            if not (it.tab.failure or (self._download and self._download["context"] == it.id))
        ]
        return followed

    def _chooser_frame(self, deadline: Deadline) -> BidiFrame | None:
        asked = self._chooser
        if asked and (frame := self._page.tree.by_id.get(asked["context"])):
            with suppress(LsearchError):
                frame.tell("setHandle", [], [asked["element"]], deadline)
                return frame
        return self._asking_frame

    def file_chooser(self, deadline: Deadline) -> Frame | None:
        while deadline.remaining() and not self._asking_frame:
            if self._tab.happens(lambda: self._chooser or self._decided(), deadline.within(0.05)):
                break
            self._let_handlers_finish(deadline)
        return self._chooser_frame(deadline)

    def _viewer(self) -> "BidiPage | None":
        """A tab that the input left showing a file, such as a PDF, instead of saving it."""
        moved = [self._page] if self._navigator.commits != self._commits else []
        for page in (*moved, *self._popups):
            document = page.navigator.document
            if downloads.is_viewed_file(document.status or 0, {"content-type": document.mime_type}):
                return page
        return None

    def download(self, deadline: Deadline) -> File:
        if not self._keeps:
            return super().download(deadline)
        tab, interceptor = self._tab, self._page.interceptor
        tab.happens(
            lambda: self._download or self._viewer() or tab.dialog or interceptor.refusal, deadline
        )
        if begun := self._download:
            saved = tab.wait(lambda: self._saved, deadline, "waiting for the download")
            if not saved or not saved.get("filepath"):
                raise LsearchError("download_failed", "The download broke off.")
            data = _take(Path(saved["filepath"]))
            return File(begun["suggestedFilename"], data, begun["url"])
        if viewer := self._viewer():
            return self._fetch_shown(viewer, deadline)
        tab.check_usable()
        if interceptor.refusal:
            raise copy_of(interceptor.refusal)
        if any(
            it.traffic.unfinished(self._began, ("document", "other"))
            for it in (self._page, *self._popups)
        ):
            raise LsearchError("timeout", "Timed out waiting for the download to begin.")
        raise LsearchError("download_failed", "No download began.")

    def _fetch_shown(self, viewer: "BidiPage", deadline: Deadline) -> File:
        url = viewer.url
        with self._page.sibling(deadline) as other:
            response = other.fetch(url, deadline, max_bytes=MAX_FILE_BYTES)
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
