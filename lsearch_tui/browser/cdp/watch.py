"""Noting what a piece of input sets off, without making input that sets off nothing wait."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp import reveal
from lsearch_tui.browser.cdp.catcher import Catcher
from lsearch_tui.browser.cdp.connection import Params, succeeded
from lsearch_tui.browser.cdp.front_tab import undo_popup_focus
from lsearch_tui.browser.cdp.tab import Session
from lsearch_tui.browser.failures import copy_of
from lsearch_tui.browser.page import File, Followed, Frame, TabInfo, Watch

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

_NEXT_TASK = "new Promise((done) => setTimeout(done))"
_PATIENCE = 1.0  # for signs that may lead nowhere, such as a popup that the browser blocks
_FETCH_PATIENCE = 0.5  # for a page that asks its server before it acts
_OTHER_PROCESS_PATIENCE = 0.1


@contextmanager
def watching(page: "CdpPage", *, keep_download: bool) -> Iterator[Watch]:
    page.navigator.refusal = None
    with ExitStack() as cleanup:
        catcher = cleanup.enter_context(Catcher(page).armed()) if keep_download else None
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
        self._fenced: list[CdpPage] = []
        self._fetches: set[str] = set()
        self._fetched = False
        self._loading_frames: set[str] = set()
        self._download: File | None = None
        self._download_asked = False
        self._chooser: Params | None = None
        self.handlers = {
            "window": lambda _, params: self._windows.append(params["url"]),
            "popup": lambda _, params: self._on_popup(params),
            "Page.downloadWillBegin": self._on_download,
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
        if (popup := params.get("page")) and has_address and self._page.fence.rules.restrictive:
            # The rules may yet refuse it.
            self._fenced.append(popup)
            popup.tab.subscribe({"Network.responseReceived": lambda *_: self._tab.wake()})

    def _on_download(self, _: Session, params: Params) -> None:
        self._download = File(params["suggestedFilename"], b"", params["url"][:2000])
        self._loading_frames.discard(params["frameId"])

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
            reply.add_done_callback(tab.wake)
        tab.wait_briefly(lambda: self._decided() or top.done(), deadline.within(_PATIENCE))
        tab.wait_briefly(
            lambda: self._decided() or all(it.done() for it in replies),
            deadline.within(_OTHER_PROCESS_PATIENCE),
        )
        values = (it.result()["result"].get("value") for it in replies if succeeded(it))
        self._download_asked |= any(values)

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
        followed.dialog, followed.download = self._tab.dialog, self._caught() or self._download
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
            popup.navigator.has_begun for popup in self._fenced
        )
        download_done = self._download or not self._download_asked
        stopped = self._tab.dialog or self._caught() or self._navigator.refusal
        return stopped or (frames_done and tabs_done and download_done)

    def _new_tabs(self) -> list[TabInfo]:
        """A tab that has yet to load is described by the address that it was opened for."""
        tabs = []
        for position, popup in enumerate(self._popups):
            refused = any(it.id == popup and it.navigator.refusal for it in self._fenced)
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
