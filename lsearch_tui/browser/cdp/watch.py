"""Noting what a piece of input sets off, without making input that sets off nothing wait."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp import reveal
from lsearch_tui.browser.cdp.catcher import Catcher
from lsearch_tui.browser.cdp.connection import Params, Reply, succeeded
from lsearch_tui.browser.cdp.front_tab import undo_popup_focus
from lsearch_tui.browser.cdp.interception import response_headers
from lsearch_tui.browser.cdp.tab import Handler, Session
from lsearch_tui.browser.failures import copy_of
from lsearch_tui.browser.page import File, Followed, Frame, TabInfo, Watch

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

_NEXT_TASK = "new Promise((done) => setTimeout(done))"
_PATIENCE = 1.0  # for signs that may lead nowhere, such as a popup that the browser blocks
_FETCH_PATIENCE = 0.5  # for a page that asks its server before it acts
_OTHER_PROCESS_PATIENCE = 0.1


@contextmanager
def watching(page: "CdpPage", deadline: Deadline, *, keep_download: bool) -> Iterator[Watch]:
    page.navigator.refusal = None
    with ExitStack() as cleanup:
        cleanup.enter_context(page.file_guard.on_with_popups(deadline))
        catcher = cleanup.enter_context(Catcher(page).armed(deadline)) if keep_download else None
        watch = _Watch(page, catcher)
        cleanup.enter_context(page.tab.subscribed(watch.handlers))
        for session in page.tab.frame_sessions():
            # A file dialog would open on the person's screen, where no agent can answer it.
            intercepting = session.send("Page.setInterceptFileChooserDialog", enabled=True)
            if session is page.tab.session:
                page.tab.readying = intercepting
            cleanup.callback(session.send, "Page.setInterceptFileChooserDialog", enabled=False)
        for frame in page.tree.known():
            frame.begin("settle.begin")
        yield watch


class _Watch(Watch):
    def __init__(self, page: "CdpPage", catcher: Catcher | None) -> None:
        self._page, self._tab, self._navigator = page, page.tab, page.navigator
        self._catcher = catcher
        self._commits, self._url = self._navigator.commits, page.url
        self._windows: list[str] = []
        self._popups: list[str] = []
        self._opening: list[CdpPage] = []
        self._file_popups: set[str] = set()
        self._fetches: set[str] = set()
        self._fetched = False
        self._loading_frames: set[str] = set()
        self._download: File | None = None
        self._download_asked = False
        self._download_state = ""  # of one that the browser has begun to save
        self._refused: Params | None = None
        self._link_name = ""
        self._chooser: Params | None = None
        self.handlers: dict[str, Handler] = {
            "window": lambda _, params: self._windows.append(params["url"]),
            "popup": lambda _, params: self._on_popup(params),
            "fileRefused": self._on_refused,
            "Page.downloadWillBegin": self._on_download,
            "Page.downloadProgress": self._on_progress,
            "Page.fileChooserOpened": self._on_chooser,
            "Page.frameRequestedNavigation": self._on_requested,
            "Page.frameStoppedLoading": self._on_frame_done,
            "Page.navigatedWithinDocument": self._on_frame_done,
            "Page.frameDetached": self._on_frame_done,
            "Network.requestWillBeSent": self._on_request,
            "Network.loadingFinished": self._on_request_done,
            "Network.loadingFailed": self._on_request_done,
        }

    def _on_popup(self, params: Params) -> None:
        self._popups.append(params["id"])
        has_address = any(url.startswith("http") for url in self._windows)
        if popup := params.get("page"):
            events = ("Page.downloadWillBegin", "Page.downloadProgress")
            popup.tab.subscribe({event: self.handlers[event] for event in events})
        if popup and has_address:
            # The rules may yet refuse it, or it may be a file.
            self._opening.append(popup)
            popup.tab.subscribe({"Network.responseReceived": lambda *_: self._tab.wake()})

    def _on_refused(self, _: Session, paused: Params) -> None:
        self._refused = paused
        self._file_popups.add(paused.get("popup", ""))
        self._loading_frames.discard(paused["frameId"])

    def _on_download(self, _: Session, params: Params) -> None:
        self._download = File(params["suggestedFilename"], b"", params["url"])
        self._download_state = "inProgress"
        self._loading_frames.discard(params["frameId"])

    def _on_progress(self, _: Session, params: Params) -> None:
        if self._download_state == "inProgress":
            self._download_state = params["state"]
            self._tab.wake()

    def _file(self) -> File | None:
        # Chrome announces a link's refused download too, under a name that lacks its type.
        if self._download_state == "completed" or not self._refused:
            return self._download
        url, headers = self._refused["request"]["url"], response_headers(self._refused)
        return File(downloads.file_name(url, headers, self._link_name), b"", url)

    def _on_chooser(self, _: Session, params: Params) -> None:
        self._chooser = params

    def _on_requested(self, _: Session, params: Params) -> None:
        inner = params["frameId"] != self._tab.id and params["reason"] != "initialFrameNavigation"
        if params["disposition"] == "download":
            self._download_asked = True
        elif inner and params["disposition"] == "currentTab" and params["url"].startswith("http"):
            self._loading_frames.add(params["frameId"])

    def _on_frame_done(self, _: Session, params: Params) -> None:
        self._loading_frames.discard(params["frameId"])

    def _on_request(self, _: Session, params: Params) -> None:
        if params.get("type") in ("Fetch", "XHR") and self._navigator.commits == self._commits:
            self._fetches.add(params["requestId"])
            self._fetched = True

    def _on_request_done(self, _: Session, params: Params) -> None:
        self._fetches.discard(params["requestId"])

    def _caught(self) -> File | None:
        return self._catcher.announced if self._catcher else None

    def _moving(self) -> bool:
        return self._navigator.leaving or self._navigator.commits != self._commits

    def _decided(self) -> object:
        return self._moving() or self._tab.dialog or self._caught()

    def _let_handlers_finish(self, deadline: Deadline) -> None:
        """A reply from the page's next task comes after every event that the input caused."""
        tab, main = self._tab, self._page.main
        others = [frame.begin("settle.downloadAsked") for frame in self._page.tree.known()[1:]]
        top = main.begin("settle.downloadAsked") or tab.session.send(
            "Runtime.evaluate", expression=_NEXT_TASK, awaitPromise=True
        )
        replies = [top, *filter(None, others)]
        for reply in replies:
            reply.add_done_callback(self._on_handlers_done)
        tab.wait_briefly(lambda: self._decided() or top.done(), deadline.within(_PATIENCE))
        tab.wait_briefly(
            lambda: self._decided() or all(it.done() for it in replies),
            deadline.within(_OTHER_PROCESS_PATIENCE),
        )

    def _on_handlers_done(self, reply: Reply) -> None:
        if asked := succeeded(reply) and reply.result()["result"].get("value"):
            self._download_asked, self._link_name = True, asked["name"]
            if "type" in asked:  # The page made the file, and the guard refused it.
                name = downloads.file_name(
                    asked["url"], {"content-type": asked["type"]}, asked["name"]
                )
                self._download = File(name, b"", asked["url"])
        self._tab.wake()

    def settle(self, deadline: Deadline) -> Followed:
        followed = Followed()
        try:
            self._wait_for_results(followed, deadline)
        except LsearchError as error:
            if error.code != "target_not_found":  # A button may well close its own window.
                raise
        if self._navigator.commits != self._commits or self._page.url != self._url:
            followed.navigated_to = self._page.url
        if refusal := self._navigator.refusal:
            followed.navigation_error = copy_of(refusal)
        followed.dialog, followed.download = self._tab.dialog, self._caught() or self._file()
        followed.download_saved = self._download_state == "completed"
        if not self._caught():
            followed.new_tabs = self._new_tabs()
        return followed

    def _wait_for_results(self, followed: Followed, deadline: Deadline) -> None:
        tab, navigator = self._tab, self._navigator
        self._let_handlers_finish(deadline)
        if self._fetched and tab.wait_briefly(
            lambda: self._decided() or not self._fetches, deadline.within(_FETCH_PATIENCE)
        ):
            self._let_handlers_finish(deadline)
        if self._moving():
            try:
                navigator.wait_until_loaded(deadline, unless=self._caught)
                if navigator.commits != self._commits:
                    followed.navigation_error = navigator.failure()
            except LsearchError as error:
                if error.code not in ("timeout", "protocol_error"):
                    raise
                followed.navigation_error = error
            if not followed.navigation_error and navigator.commits == self._commits:
                self._download_asked |= navigator.ended_in_file
        tab.wait_briefly(self._all_shown, deadline.within(_PATIENCE))
        followed.file_chooser = self._chooser_frame(deadline)
        if self._popups:
            with suppress(LsearchError):
                undo_popup_focus(tab.connection, tab.id, deadline.within(_PATIENCE))

    def _all_shown(self) -> object:
        frames_done = not self._loading_frames or self._moving()
        tabs_done = len(self._popups) >= len(self._windows) and all(
            it.navigator.has_begun or it.id in self._file_popups for it in self._opening
        )
        download_done = self._download_state != "inProgress" and (
            self._file() or not self._download_asked
        )
        stopped = self._tab.dialog or self._caught() or self._navigator.refusal
        return stopped or (frames_done and tabs_done and download_done)

    def _new_tabs(self) -> list[TabInfo]:
        """A tab that has yet to load is described by the address that it was opened for."""
        tabs = []
        for position, popup in enumerate(self._popups):
            refused = any(it.id == popup and it.navigator.refusal for it in self._opening)
            refused |= popup in self._file_popups
            if not refused and (tab := self._page.browser.known_tab(popup)):
                asked = self._windows[position] if position < len(self._windows) else tab.url
                tabs.append(replace(tab, url=asked) if tab.url in ("", "about:blank") else tab)
        return tabs

    def _chooser_frame(self, deadline: Deadline) -> Frame | None:
        asked = self._chooser or {}
        if "backendNodeId" in asked and (frame := self._page.tree.get(asked["frameId"])):
            with suppress(LsearchError), frame.world(deadline) as world:
                reveal.as_handle(world, asked["backendNodeId"], deadline)
                return frame
        return None

    def file_chooser(self, deadline: Deadline) -> Frame | None:
        self._tab.wait_briefly(lambda: self._chooser or self._tab.dialog, deadline)
        return self._chooser_frame(deadline)

    def download(self, deadline: Deadline) -> File:
        return self._catcher.file(deadline) if self._catcher else super().download(deadline)
