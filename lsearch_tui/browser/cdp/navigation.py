"""Following a tab's top frame by its events, and taking it somewhere else."""

from collections.abc import Callable
from dataclasses import dataclass

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp import recovery
from lsearch_tui.browser.cdp.file_guard import FileGuard
from lsearch_tui.browser.cdp.interception import Intercept, Interceptor, abort, response_headers
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.failures import copy_of, net_error, overtaken, would_resend
from lsearch_tui.browser.navigation import Navigator, Visit
from lsearch_tui.browser.page import Frame, Loaded

_ABORTED = "net::ERR_ABORTED"
_NOT_IN_PLACE = {"loaderId", "errorText"}  # in the answer to a navigation


@dataclass(frozen=True)
class _Attempt:
    """A navigation that we asked for, and how things stood just before."""

    commits: int
    moves: int
    earlier: Visit
    reply: Reply

    @property
    def answer(self) -> Json:
        return self.reply.result() if succeeded(self.reply) else {}


class CdpNavigator(Navigator):
    redirect_loop = "net::ERR_TOO_MANY_REDIRECTS"
    _tab: CdpTab

    def __init__(
        self, tab: CdpTab, main: Frame, interceptor: Interceptor, guard: FileGuard
    ) -> None:
        super().__init__(tab, main)
        self._interceptor, self._guard = interceptor, guard
        self._request = Visit()
        self._scheduled = False  # The page has said that it is about to leave.
        self._schedules = 0
        self._started = False  # The browser is fetching the next document.
        self._asking_to_stay = False
        self._has_asked = False  # The present document has asked to leave, now or earlier.
        self._stray: Visit | None = None  # the last that came early, and that no page asked for
        self.is_due = False  # The next document's response has come, where responses are paused.
        self.has_begun = False  # Some server has answered for this tab.
        of_top_frame: dict[str, Callable[[Json], None]] = {
            # "Scheduled" and "Cleared" are deprecated, but nothing else tells of a meta refresh
            # in time, or of a navigation that the page gave up.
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
            "Fetch.requestPaused": self._on_paused,
        }
        tab.subscribe({event: self._if_top(handle) for event, handle in of_top_frame.items()})
        tab.subscribe(
            {
                "Page.frameNavigated": self._on_committed,
                "Page.domContentEventFired": self._on_parsed,
                "Page.loadEventFired": self._on_load_event,
                "Page.javascriptDialogOpening": self._on_dialog,
                "Page.javascriptDialogClosed": self._on_dialog_closed,
                "Network.dataReceived": self._on_data,
                "Network.loadingFailed": self._on_failed,
            }
        )

    def _if_top(self, handle: Callable[[Json], None]) -> Callable[[TargetSession, Json], None]:
        return lambda _, params: handle(params) if params.get("frameId") == self._tab.id else None

    @property
    def leaving(self) -> bool:
        return self._scheduled or self._started

    def _on_scheduled(self, params: Json) -> None:
        if not params["delay"]:
            self._schedule(params["url"])

    def _on_requested(self, params: Json) -> None:
        if params["disposition"] == "currentTab":
            self._schedule(params["url"])

    def _on_cleared(self, _: Json) -> None:
        """The page has given up or handed over. If the latter, the browser says so a moment on."""
        schedules = self._schedules

        def clear(_: Reply) -> None:
            with self._tab.changed:
                self._scheduled = self._scheduled and schedules != self._schedules
                self._tab.changed.notify_all()

        def ask_browser(_: Reply) -> None:
            self._tab.connection.send("Browser.getVersion").add_done_callback(clear)

        # The hand-over is through once the page, and then the browser, have answered something.
        self._tab.send("Runtime.getIsolateId").add_done_callback(ask_browser)

    def _schedule(self, url: str) -> None:
        if not url.startswith("javascript:"):
            self._scheduled = self._has_asked = True
            self._schedules += 1

    def _on_started(self, params: Json) -> None:
        if "samedocument" not in params["navigationType"].lower():
            self._started = True
            from_history = params["navigationType"].startswith("history")
            self._request = Visit(params["loaderId"], from_history=from_history)
            self._request.is_early = not self.document.parsed

    def _on_request(self, params: Json) -> None:
        if params["requestId"] == self._request.id:
            self._request.sent, self._request.method = True, params["request"]["method"]

    def _on_response(self, params: Json) -> None:
        self.has_begun = True
        if params["requestId"] == self._request.id:
            response = params["response"]
            self._request.status = response["status"] if response["url"][:4] == "http" else None
            headers = response["headers"].items()
            self._request.vary = " ".join(text for name, text in headers if name.lower() == "vary")
            self._request.note_challenge(response["headers"])

    def _on_data(self, _: TargetSession, params: Json) -> None:
        if params["requestId"] == self._request.id:
            self._request.size += params["dataLength"]

    def _on_paused(self, params: Json) -> None:
        if params["resourceType"] == "Document":
            self.is_due = params.get("responseStatusCode") == 200

    def _on_failed(self, _: TargetSession, params: Json) -> None:
        if params["requestId"] == self._request.id:
            self._request.error, self.is_due = params["errorText"], False
            if params.get("canceled"):
                self._started = self._scheduled = False

    def _on_download(self, _: Json) -> None:
        self._request.saving, self.is_due = True, False
        self._scheduled = False

    def _on_committed(self, _: TargetSession, params: Json) -> None:
        frame = params["frame"]
        if frame["id"] == self._tab.id:
            whole = params.get("type") == "BackForwardCacheRestore"
            expected = whole or frame["loaderId"] == self._request.id
            visit = self._request if expected else Visit()
            visit.mime_type, visit.failed = frame["mimeType"], "unreachableUrl" in frame
            visit.parsed = visit.loaded = whole
            self._commit(visit)
            self.is_due = False
            self._scheduled = False
            self._started = self._started and not expected
            self._request.is_early |= self._started
            if visit.is_early and not self._has_asked:
                self._stray = visit
            self._has_asked = False

    def _on_moved(self, _: Json) -> None:
        self._scheduled = False
        self.moves += 1

    def _on_parsed(self, session: TargetSession, _: Json) -> None:
        if session is self._tab.session:
            self.document.parsed = True

    def _on_load_event(self, session: TargetSession, _: Json) -> None:
        if session is self._tab.session:
            self.document.is_ending = not self.document.loaded
            self._on_loaded()

    def _on_stopped(self, _: Json) -> None:
        self._on_loaded()
        self.document.is_ending = False
        # A page restored from memory stops loading before it is announced.
        self._started = self._started and self._request.from_history

    def _on_dialog(self, _: TargetSession, params: Json) -> None:
        self._asking_to_stay = params["type"] == "beforeunload"

    def _on_dialog_closed(self, _: TargetSession, params: Json) -> None:
        if self._asking_to_stay and not params["result"]:
            self._scheduled = self._started = False

    @property
    def ended_in_file(self) -> bool:
        """Whether the last navigation got a body but no document."""
        request = self._request
        return request is not self.document and request.status not in (None, 204, 205)

    def _begin_blank(self) -> None:
        self._tab.send("Page.navigate", url="about:blank")

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        return self._go("Page.navigate", {"url": url}, url, deadline, until_parsed)

    def reload(self, deadline: Deadline) -> None:
        def refuse_forms(session: TargetSession, paused: Json) -> bool:
            is_ours = paused.get("frameId") == self._tab.id and self.commits == commits
            if not is_ours or paused["request"]["method"] == "GET":
                return False
            self._tab.refusal = would_resend()
            abort(session, paused)
            return True

        commits = self.commits
        with self._interceptor.during(Intercept("Request", refuse_forms, "Document"), first=True):
            self._go("Page.reload", {}, self._main.url, deadline)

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
        self, method: str, params: Json, url: str, deadline: Deadline, until_parsed: bool = False
    ) -> Loaded:
        with self._guard.on():
            return self._load(method, params, url, deadline, until_parsed)

    def _load(
        self, method: str, params: Json, url: str, deadline: Deadline, until_parsed: bool
    ) -> Loaded:
        tab = self._tab
        files: list[Json] = []
        refusals = {"fileRefused": self._if_top(files.append)}
        if self.leaving:
            tab.send("Page.stopLoading")
        with recovery.freed(tab, deadline), tab.subscribed(refusals):
            with tab.changed:
                self._tab.refusal = self._stray = None
                attempt = _Attempt(
                    self.commits, self.moves, self._request, tab.send(method, **params)
                )
            self._wait_until_answered(attempt, deadline)
        if not self._has_moved(attempt):
            if files:
                file, kind = files[0], downloads.mime_type(response_headers(files[0]))
                return Loaded(file["request"]["url"], file.get("responseStatusCode"), kind, True)
            tab.check_usable()
            if self._tab.refusal:
                raise copy_of(self._tab.refusal)
            answer = attempt.reply.result()
            if answer.get("isDownload"):  # It was not recognised, so the guard cancels it.
                tab.wait_briefly(
                    lambda: self._request.saving, deadline.within(recovery.STUCK_AFTER)
                )
                return Loaded(url, self._request.status, is_download=True)
            raise net_error(url, answer.get("errorText") or self._request.error or _ABORTED)
        loaded = self._arrive(deadline, until_parsed)
        if loaded.url != url and self._was_overtaken(attempt):
            raise overtaken(url)
        return loaded

    def _was_overtaken(self, attempt: _Attempt) -> bool:
        """The old page may set out just as ours commits. Chrome follows it, but names no cause."""
        stray, ours = self._stray, attempt.answer.get("loaderId")
        return stray is not None and stray.id != ours and self.commits > attempt.commits + 1

    def _has_moved(self, attempt: _Attempt) -> bool:
        if self.commits != attempt.commits:  # The old page may have been on its way already.
            return attempt.reply.done() and attempt.answer.get("errorText") != _ABORTED
        # The old page may rewrite its own address at any time, which is no sign of ours.
        accepted = succeeded(attempt.reply) and not attempt.answer.keys() & _NOT_IN_PLACE
        return accepted and self.moves != attempt.moves and self._request is attempt.earlier

    def _wait_until_answered(self, attempt: _Attempt, deadline: Deadline) -> None:
        """Wait until the tab has moved, or it is clear that it will not."""
        tab, reply = self._tab, attempt.reply

        def answered() -> object:
            if self._has_moved(attempt) or self._asks_to_stay():
                return True
            if not succeeded(reply):
                return reply.done()
            aborted = attempt.answer.get("errorText") == _ABORTED
            return aborted or (self._request is not attempt.earlier and not self._started)

        def is_held() -> bool:
            """Before the request and after the response, only the old page can be in the way."""
            asked = self._request is not attempt.earlier and self._request.sent
            return not asked or "loaderId" in attempt.answer

        reply.add_done_callback(tab.wake)
        was_held = False
        try:
            while not tab.wait_briefly(answered, deadline.within(recovery.STUCK_AFTER)):
                deadline.check(self._what)
                if was_held and is_held():
                    tab.send("Runtime.terminateExecution")
                was_held = is_held()
        except LsearchError:
            tab.send("Page.stopLoading")  # The tab answers nothing while it waits.
            raise
