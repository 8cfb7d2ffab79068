"""Where a tab's top frame is in loading, and taking it somewhere else."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp import recovery
from lsearch_tui.browser.cdp.connection import Params, Reply, succeeded
from lsearch_tui.browser.cdp.file_guard import FileGuard
from lsearch_tui.browser.cdp.frames import FrameTree
from lsearch_tui.browser.cdp.interception import (
    Hook,
    Interceptor,
    abort,
    response_headers,
)
from lsearch_tui.browser.cdp.tab import Session, Tab
from lsearch_tui.browser.failures import copy_of, net_error, would_resend
from lsearch_tui.browser.page import Loaded

_ABORTED = "net::ERR_ABORTED"
_NOT_IN_PLACE = {"loaderId", "errorText"}  # in the answer to a navigation
LOAD_GRACE = 2.0  # how long a parsed page's images and frames are waited for
MAX_DOCUMENTS = 20  # in one chain of redirects by script


@dataclass
class _Request:
    """What the network has said about one of the top frame's navigations."""

    loader: str = ""
    url: str = ""
    from_history: bool = False
    sent: bool = False
    status: int | None = None
    error: str = ""
    saving: bool = False


@dataclass(frozen=True)
class _Attempt:
    """A navigation that we asked for, and how things stood just before."""

    commits: int
    moves: int
    earlier: _Request
    reply: Reply


@dataclass
class _Document:
    request: _Request = field(default_factory=_Request)
    mime_type: str = ""
    failed: bool = False
    parsed: bool = True
    loaded: bool = True


class Navigator:
    def __init__(
        self, tab: Tab, frames: FrameTree, interceptor: Interceptor, guard: FileGuard
    ) -> None:
        self._guard = guard
        self._tab, self._frames, self._interceptor = tab, frames, interceptor
        self._request = _Request()
        self._scheduled = False  # The page has said that it is about to leave.
        self._schedules = 0
        self._started = False  # The browser is fetching the next document.
        self._asking_to_stay = False
        self.document = _Document()
        self.has_begun = False  # Some server has answered for this tab.
        self.commits = 0  # new documents
        self.moves = 0  # new documents, and new addresses for the same one
        self.refusal: LsearchError | None = None  # why the site rules stopped the last navigation
        of_top_frame: dict[str, Callable[[Params], None]] = {
            "Page.frameScheduledNavigation": self._on_scheduled,
            "Page.frameRequestedNavigation": self._on_requested,
            "Page.frameClearedScheduledNavigation": self._on_cleared,
            "Page.frameStartedNavigating": self._on_started,
            "Page.navigatedWithinDocument": self._on_moved,
            "Page.frameStoppedLoading": self._on_stopped,
            "Page.downloadWillBegin": self._on_download,
            "fileRefused": self._on_download,
            "Network.requestWillBeSent": self._on_request,
            "Network.responseReceived": self._on_response,
        }
        tab.subscribe({event: self._if_top(handle) for event, handle in of_top_frame.items()})
        tab.subscribe(
            {
                "Page.frameNavigated": self._on_committed,
                "Page.domContentEventFired": self._on_parsed,
                "Page.loadEventFired": self._on_loaded,
                "Page.javascriptDialogOpening": self._on_dialog,
                "Page.javascriptDialogClosed": self._on_dialog_closed,
                "Network.loadingFailed": self._on_failed,
            }
        )

    def _if_top(self, handle: Callable[[Params], None]) -> Callable[[Session, Params], None]:
        return lambda _, params: handle(params) if params.get("frameId") == self._tab.id else None

    @property
    def leaving(self) -> bool:
        return self._scheduled or self._started

    def _on_scheduled(self, params: Params) -> None:
        if not params["delay"]:
            self._schedule(params["url"])

    def _on_requested(self, params: Params) -> None:
        if params["disposition"] == "currentTab":
            self._schedule(params["url"])

    def _on_cleared(self, _: Params) -> None:
        """The page has given up or handed over. If the latter, the browser says so a moment on."""
        schedules = self._schedules

        def clear(_: Reply) -> None:
            with self._tab.changed:
                self._scheduled = self._scheduled and schedules != self._schedules
                self._tab.changed.notify_all()

        def ask_browser(_: Reply) -> None:
            self._tab.connection.send("Browser.getVersion", {}).add_done_callback(clear)

        # The hand-over is through once the page, and then the browser, have answered something.
        self._tab.session.send("Runtime.getIsolateId").add_done_callback(ask_browser)

    def _schedule(self, url: str) -> None:
        if not url.startswith("javascript:"):
            self._scheduled = True
            self._schedules += 1

    def _on_started(self, params: Params) -> None:
        if "samedocument" not in params["navigationType"].lower():
            self._started = True
            from_history = params["navigationType"].startswith("history")
            self._request = _Request(params["loaderId"], params["url"], from_history)

    def _on_request(self, params: Params) -> None:
        if params["requestId"] == self._request.loader:
            self._request.sent = True

    def _on_response(self, params: Params) -> None:
        self.has_begun = True
        if params["requestId"] == self._request.loader:
            response = params["response"]
            self._request.status = response["status"] if response["url"][:4] == "http" else None

    def _on_failed(self, _: Session, params: Params) -> None:
        if params["requestId"] == self._request.loader:
            self._request.error = params["errorText"]
            if params.get("canceled"):
                self._started = self._scheduled = False

    def _on_download(self, _: Params) -> None:
        self._request.saving = True
        self._scheduled = False

    def _on_committed(self, _: Session, params: Params) -> None:
        frame = params["frame"]
        if frame["id"] == self._tab.id:
            whole = params.get("type") == "BackForwardCacheRestore"
            expected = whole or frame["loaderId"] == self._request.loader
            request = self._request if expected else _Request()
            failed = "unreachableUrl" in frame
            self.document = _Document(request, frame["mimeType"], failed, whole, whole)
            self._scheduled = False
            self._started = self._started and not expected
            self.commits += 1
            self.moves += 1

    def _on_moved(self, _: Params) -> None:
        self._scheduled = False
        self.moves += 1

    def _on_parsed(self, session: Session, _: Params) -> None:
        if session is self._tab.session:
            self.document.parsed = True

    def _on_loaded(self, session: Session, _: Params) -> None:
        if session is self._tab.session:
            self.document.parsed = self.document.loaded = True

    def _on_stopped(self, _: Params) -> None:
        self.document.parsed = self.document.loaded = True
        # A page restored from memory stops loading before it is announced.
        self._started = self._started and self._request.from_history

    def _on_dialog(self, _: Session, params: Params) -> None:
        self._asking_to_stay = params["type"] == "beforeunload"

    def _on_dialog_closed(self, _: Session, params: Params) -> None:
        if self._asking_to_stay and not params["result"]:
            self._scheduled = self._started = False

    def failure(self) -> LsearchError | None:
        """Why the tab shows an error page, if it does and no server chose the status."""
        request = self.document.request
        if not self.document.failed or (request.status or 0) >= 400:
            return None
        return net_error(self._frames.main.url, request.error or "net::ERR_FAILED")

    @property
    def ended_in_file(self) -> bool:
        """Whether the last navigation got a body but no document."""
        request = self._request
        return request is not self.document.request and request.status not in (None, 204, 205)

    def wait_until_loaded(
        self,
        deadline: Deadline,
        *,
        until_parsed: bool = False,
        unless: Callable[[], object] = lambda: False,
    ) -> None:
        """Follow the tab until it rests on a document, or a dialog stops it."""
        tab, first = self._tab, self.commits

        def interrupted() -> bool:
            return (
                bool(tab.dialog or unless())
                or tab.session.crashed
                or self.commits - first > MAX_DOCUMENTS
            )

        def parsed() -> bool:
            return interrupted() or (self.document.parsed and not self.leaving)

        while True:
            tab.wait(parsed, deadline, f"waiting for the page in tab {tab.id} to load")
            if not until_parsed:
                tab.wait_briefly(
                    lambda: self.document.loaded or not parsed() or interrupted(),
                    deadline.within(min(LOAD_GRACE, deadline.remaining() / 2)),
                )
            with tab.changed:
                if parsed():
                    break
        if tab.session.crashed:
            raise tab.crash_error()
        if self.commits - first > MAX_DOCUMENTS:
            tab.session.send("Page.navigate", url="about:blank")
            raise net_error(self._frames.main.url, "net::ERR_TOO_MANY_REDIRECTS")

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        return self._go("Page.navigate", {"url": url}, url, deadline, until_parsed)

    def reload(self, deadline: Deadline) -> None:
        def refuse_forms(session: Session, paused: Params) -> bool:
            is_ours = paused.get("frameId") == self._tab.id and self.commits == commits
            if not is_ours or paused["request"]["method"] == "GET":
                return False
            self.refusal = would_resend()
            abort(session, paused)
            return True

        commits = self.commits
        with self._interceptor.hooked(Hook("Request", refuse_forms, "Document")):
            self._go("Page.reload", {}, self._frames.main.url, deadline)

    def traverse(self, steps: int, rules: SiteRules, deadline: Deadline) -> None:
        history = self._tab.ask_browser("Page.getNavigationHistory", deadline)
        if 0 <= (index := history["currentIndex"] + steps) < len(history["entries"]):
            entry = history["entries"][index]
            if rules.restrictive:  # A page restored from memory makes no request to refuse.
                rules.check(entry["url"])
            self._go(
                "Page.navigateToHistoryEntry", {"entryId": entry["id"]}, entry["url"], deadline
            )

    def _go(
        self, method: str, params: Params, url: str, deadline: Deadline, until_parsed: bool = False
    ) -> Loaded:
        with self._guard.on():
            return self._load(method, params, url, deadline, until_parsed)

    def _load(
        self, method: str, params: Params, url: str, deadline: Deadline, until_parsed: bool
    ) -> Loaded:
        tab = self._tab
        files: list[Params] = []
        refusals = {"fileRefused": self._if_top(files.append)}
        if self.leaving:
            tab.session.send("Page.stopLoading")
        with recovery.freed(tab, deadline), tab.subscribed(refusals):
            with tab.changed:
                self.refusal = None
                attempt = _Attempt(
                    self.commits, self.moves, self._request, tab.session.send(method, **params)
                )
            self._wait_until_answered(attempt, deadline)
        if not self._has_moved(attempt):
            if files:
                file, kind = files[0], downloads.mime_type(response_headers(files[0]))
                return Loaded(file["request"]["url"], file.get("responseStatusCode"), kind, True)
            tab.check_usable()
            if self.refusal:
                raise copy_of(self.refusal)
            answer = attempt.reply.result()
            if answer.get("isDownload"):  # It was not recognised, so the guard cancels it.
                tab.wait_briefly(
                    lambda: self._request.saving, deadline.within(recovery.STUCK_AFTER)
                )
                return Loaded(url, self._request.status, is_download=True)
            raise net_error(url, answer.get("errorText") or self._request.error or _ABORTED)
        self.wait_until_loaded(deadline, until_parsed=until_parsed)
        if failure := self.refusal or self.failure():
            raise copy_of(failure)
        return Loaded(self._frames.main.url, self.document.request.status, self.document.mime_type)

    def _has_moved(self, attempt: _Attempt) -> bool:
        if self.commits != attempt.commits:
            return True
        # The old page may rewrite its own address at any time, which is no sign of ours.
        accepted = succeeded(attempt.reply) and not attempt.reply.result().keys() & _NOT_IN_PLACE
        return accepted and self.moves != attempt.moves and self._request is attempt.earlier

    def _wait_until_answered(self, attempt: _Attempt, deadline: Deadline) -> None:
        """Wait until the tab has moved, or it is clear that it will not."""
        tab, reply = self._tab, attempt.reply

        def answered() -> object:
            if self._has_moved(attempt) or (tab.dialog and tab.dialog.type == "beforeunload"):
                return True
            if not succeeded(reply):
                return reply.done()
            aborted = reply.result().get("errorText") == _ABORTED
            return aborted or (self._request is not attempt.earlier and not self._started)

        def is_held() -> bool:
            """Before the request and after the response, only the old page can be in the way."""
            asked = self._request is not attempt.earlier and self._request.sent
            return not asked or (succeeded(reply) and "loaderId" in reply.result())

        reply.add_done_callback(tab.wake)
        was_held = False
        try:
            while not tab.wait_briefly(answered, deadline.within(recovery.STUCK_AFTER)):
                deadline.check(f"waiting for the page in tab {tab.id} to load")
                if was_held and is_held():
                    tab.session.send("Runtime.terminateExecution")
                was_held = is_held()
        except LsearchError:
            tab.session.send("Page.stopLoading")  # The tab answers nothing while it waits.
            raise
