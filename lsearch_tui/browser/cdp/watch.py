"""What Chromium's events say that a piece of input has set off."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp import reveal
from lsearch_tui.browser.cdp.download_capture import DownloadCapture, name_of_made_file
from lsearch_tui.browser.cdp.input import PageInput
from lsearch_tui.browser.cdp.interception import response_headers
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.cdp.world import TOO_EARLY
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.open_requests import FETCHES
from lsearch_tui.browser.page import File, Followed, Frame, MouseClick, TabInfo, Watch
from lsearch_tui.browser.tab import Handlers
from lsearch_tui.browser.watch import PATIENCE, EventWatch

_NEXT_TASK = "new Promise((done) => setTimeout(done))"
_OTHER_PROCESS_PATIENCE = 0.1
_TELLING = (*FETCHES, "ping", "script", "document", "message")


@contextmanager
def watching(
    page: PageInput, tabs: Mapping[str, TabInfo], keep_download: bool, deadline: Deadline
) -> Iterator[Watch]:
    with ExitStack() as cleanup:
        cleanup.enter_context(page.file_guard.on_with_popups(deadline))
        capture = (
            cleanup.enter_context(DownloadCapture(page).active(deadline)) if keep_download else None
        )
        watch = _Watch(page, tabs, capture)
        cleanup.enter_context(page.tab.subscribed(watch.handlers))
        cleanup.enter_context(page.readiness.held())
        yield watch


class _Watch(EventWatch):
    _page: PageInput
    _tab: CdpTab

    def __init__(
        self, page: PageInput, tabs: Mapping[str, TabInfo], capture: DownloadCapture | None
    ) -> None:
        super().__init__(page)
        self._tabs, self._capture = tabs, capture
        self._windows: list[str] = []
        self._popups: list[str] = []
        self._opening: list[PageParts] = []
        self._file_popups: set[str] = set()
        self._download: File | None = None
        self._download_asked = False
        self._download_state = ""  # of one that the browser has begun to save
        self._refused: Json | None = None
        self._link_name = ""
        self._await_click: Callable[[Deadline], None] | None = None
        self.handlers: Handlers = {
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
        }

    def _on_popup(self, params: Json) -> None:
        self._popups.append(params["id"])
        has_address = any(url.startswith("http") for url in self._windows)
        if popup := params.get("page"):
            events = ("Page.downloadWillBegin", "Page.downloadProgress")
            popup.tab.subscribe({event: self.handlers[event] for event in events})
        if popup and has_address:
            # The rules may yet refuse it, or it may be a file.
            self._opening.append(popup)
            popup.tab.subscribe({"Network.responseReceived": lambda *_: self._tab.wake()})

    def _on_refused(self, _: TargetSession, paused: Json) -> None:
        self._refused = paused
        self._file_popups.add(paused.get("popup", ""))
        self._loading_frames.discard(paused["frameId"])

    def _on_download(self, _: TargetSession, params: Json) -> None:
        self._download = File(params["suggestedFilename"], b"", params["url"])
        self._download_state = "inProgress"
        self._loading_frames.discard(params["frameId"])

    def _on_progress(self, _: TargetSession, params: Json) -> None:
        if self._download_state == "inProgress":
            self._download_state = params["state"]
            self._tab.wake()

    def _file(self) -> File | None:
        # Chrome announces a link's refused download too, under a name that lacks its type.
        if self._download_state == "completed" or not self._refused:
            return self._download
        url, headers = self._refused["request"]["url"], response_headers(self._refused)
        return File(downloads.file_name(url, headers, self._link_name), b"", url)

    def _on_requested(self, _: TargetSession, params: Json) -> None:
        inner = params["frameId"] != self._tab.id and params["reason"] != "initialFrameNavigation"
        if params["disposition"] == "download":
            self._download_asked = True
        elif inner and params["disposition"] == "currentTab" and params["url"].startswith("http"):
            self._loading_frames.add(params["frameId"])

    def _on_frame_done(self, _: TargetSession, params: Json) -> None:
        self._loading_frames.discard(params["frameId"])

    def _caught(self) -> File | None:
        return self._capture.announced if self._capture else None

    def _decided(self) -> object:
        return super()._decided() or self._caught()

    def is_quiet(self) -> bool:
        with self._tab.changed:
            signs = self._windows, self._popups, self._chooser, self._loading_frames, self._file()
            has_moved = self._decided() or self._page.url != self._url
            return not (has_moved or any(signs) or self._has_requested(_TELLING))

    def click_ahead(self, click: MouseClick, deadline: Deadline) -> bool:
        if self._page.is_far and click == MouseClick(click.point):
            self._await_click = self._page.click_ahead(click, deadline)
        return bool(self._await_click)

    def _ask_top(self) -> Reply:
        return self._page.main.begin("settle.downloadAsked") or self._tab.send(
            "Runtime.evaluate", expression=_NEXT_TASK, awaitPromise=True
        )

    def _let_handlers_finish(self, deadline: Deadline) -> None:
        """A reply from the page's next task comes after every event that the input caused."""
        tab, top = self._tab, self._ask_top()
        if await_click := self._await_click:
            self._await_click = None
            await_click(deadline)
        others = [frame.begin("settle.downloadAsked") for frame in self._page.tree.known()[1:]]
        replies = [top, *filter(None, others)]
        for reply in replies:
            reply.add_done_callback(self._on_handlers_done)
        tab.wait_briefly(lambda: self._decided() or top.done(), deadline.within(PATIENCE))
        tab.wait_briefly(
            lambda: self._decided() or all(it.done() for it in replies),
            deadline.within(_OTHER_PROCESS_PATIENCE),
        )
        if await_click and succeeded(top) and top.result()["result"].get("value") == TOO_EARLY:
            self._let_handlers_finish(deadline)

    def _on_handlers_done(self, reply: Reply) -> None:
        if asked := succeeded(reply) and reply.result()["result"].get("value"):
            self._download_asked, self._link_name = True, asked["name"]
            if "type" in asked:  # The page made the file, and the guard refused it.
                self._download = File(name_of_made_file(asked), b"", asked["url"])
        self._tab.wake()

    def _add_files_and_tabs(self, followed: Followed) -> None:
        followed.download = self._caught() or self._file()
        followed.download_saved = self._download_state == "completed"
        followed.new_tabs = [] if self._caught() else self._new_tabs()

    def _wait_for_outcome(self, followed: Followed, deadline: Deadline) -> None:
        tab = self._tab
        if self._moving():
            followed.navigation_error = self._load(deadline, self._caught)
            if not followed.navigation_error and not self._has_new_document():
                self._download_asked |= self._page.navigator.ended_in_file
        tab.wait_briefly(self._all_shown, deadline.within(PATIENCE))
        if self._popups:
            with suppress(LsearchError):
                self._page.popup_holder.undo_focus(tab.id, deadline.within(PATIENCE))

    def _all_shown(self) -> object:
        frames_done = not self._loading_frames or self._moving()
        tabs_done = len(self._popups) >= len(self._windows) and all(
            it.navigator.has_begun or it.id in self._file_popups for it in self._opening
        )
        download_done = self._download_state != "inProgress" and (
            self._file() or not self._download_asked
        )
        stopped = self._tab.dialog or self._caught() or self._tab.refusal
        return stopped or (frames_done and tabs_done and download_done)

    def _new_tabs(self) -> list[TabInfo]:
        """A tab that has yet to load is described by the address that it was opened for."""
        tabs = []
        for position, popup in enumerate(self._popups):
            refused = any(it.id == popup and it.tab.refusal for it in self._opening)
            refused |= popup in self._file_popups
            if not refused and (tab := self._tabs.get(popup)):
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
        if not (capture := self._capture):
            return super().download(deadline)
        tab = self._tab
        tab.wait_briefly(lambda: capture.caught or tab.dialog or tab.refusal, deadline)
        if not capture.caught:
            self._no_download(is_coming=capture.is_coming())
        return capture.caught(deadline)
