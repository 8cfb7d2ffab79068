"""What the pages of all drivers with events do alike."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import replace
from typing import Self, cast

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser import requests
from lsearch_tui.browser.connection import Refused, Reply
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.logs import Write
from lsearch_tui.browser.navigation import Navigator
from lsearch_tui.browser.open_requests import OpenRequests
from lsearch_tui.browser.page import Delivery, Dialog, Page, Point, Request, Response, Watch
from lsearch_tui.browser.request_filter import RequestFilter
from lsearch_tui.browser.request_hook import RequestHook, Sender
from lsearch_tui.browser.requests import Trace
from lsearch_tui.browser.tab import Handlers, Tab

_EVENT_PATIENCE = 2.0  # The network's account of a request may trail the page's.
_PREPARING_SECONDS = 30.0  # for a watch outside `awake`
_awake_until: ContextVar[Deadline | None] = ContextVar("awake_until", default=None)


class EventPage(Page):
    navigator: Navigator

    def __init__(self, browser: Browser, tab: Tab, context: str | None) -> None:
        self.id, self.browser, self.tab, self.context = tab.id, browser, tab, context
        self.openers: tuple[str, ...] = ()  # of a popup, nearest first
        self.open_requests = OpenRequests(
            tab,
            lambda write: browser.tell_of_write((self.id, *self.openers), write),
            browser.long_polls,
        )
        self.filter = RequestFilter(tab, self._sender, self.open_requests.creator_of)

    @abstractmethod
    def _awake(self, deadline: Deadline) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _watch(self, keep_download: bool, deadline: Deadline) -> AbstractContextManager[Watch]: ...

    @abstractmethod
    def _send_dialog_answer(self, accept: bool, text: str) -> Reply: ...

    @abstractmethod
    def _filter_by(self, rules: SiteRules, hook: RequestHook | None, deadline: Deadline) -> None:
        """Set the filter, and pause whatever it must see."""

    @abstractmethod
    def _stand_for(self, request: Request, deadline: Deadline) -> None:
        """Put the tab on an empty page of its origin, if possible without a word to the server."""

    @abstractmethod
    def _tracing(self, url: str, trace: Trace) -> Handlers:
        """Handlers that fill in the trace of a script's request."""

    def _declining_logins(self) -> AbstractContextManager[list[Reply]]:
        """It is in force once the replies have come."""
        return nullcontext([])

    def _sender(self) -> Sender:
        return Sender((self.id, *self.openers), self.url, self.navigator.commits)

    @property
    def url(self) -> str:
        return self.main.url

    @property
    def dialog(self) -> Dialog | None:
        return self.tab.dialog

    @property
    def delivery(self) -> Delivery:
        visit = self.navigator.document
        varies = "accept" in visit.vary.lower().replace(",", " ").split()
        is_cut = bool(visit.error) and not visit.failed
        return Delivery(is_cut, varies, visit.method != "GET", visit.asks_password)

    def wait_for_requests(self, deadline: Deadline) -> bool:
        return self.open_requests.wait(deadline)

    def has_unanswered_request(self) -> bool:
        return bool(self.open_requests.awaited())

    def is_requesting(self, *, lately: float = 0) -> bool:
        return self.open_requests.is_working(lately=lately)

    def wait_for_work(self, deadline: Deadline) -> None:
        self.tab.wait_briefly(lambda: not self.is_requesting() or self.dialog, deadline)

    def take_writes(self) -> list[Write]:
        return self.open_requests.take_writes()

    @contextmanager
    def awake(self, deadline: Deadline) -> Iterator[None]:
        token = _awake_until.set(deadline)
        try:
            with self._awake(deadline):
                yield
        finally:
            _awake_until.reset(token)

    @contextmanager
    def watch(self, *, keep_download: bool = False) -> Iterator[Watch]:
        self.tab.refusal = None
        deadline = _awake_until.get() or Deadline(_PREPARING_SECONDS)
        with self.open_requests.during_input(), self._watch(keep_download, deadline) as watch:
            yield watch

    def drag(self, path: Sequence[Point], deadline: Deadline) -> None:
        self.drag_and_steer(path, (), deadline)

    def answer_dialog(self, accept: bool, text: str | None, deadline: Deadline) -> None:
        self.tab.check_alive()
        dialog, what = self.dialog, "closing the dialog"
        typed = text if text is not None else dialog.default if dialog else ""
        try:
            deadline.result(self._send_dialog_answer(accept, typed), what)
        except Refused:
            raise LsearchError("no_dialog", "The page shows no dialog.") from None
        self.tab.wait(lambda: not dialog or self.dialog is not dialog, deadline, what)

    def hook_requests(self, hook: RequestHook | None, deadline: Deadline) -> None:
        if hook != self.filter.hook:
            self._filter_by(self.filter.rules, hook, deadline)

    @contextmanager
    def sibling(self, deadline: Deadline) -> Iterator[Self]:
        """A temporary tab with the same cookies, rules and request hook."""
        with self.browser.temporary_tab(deadline, self.context) as page:
            cast(Self, page).openers = (self.id, *self.openers)
            page.restrict(self.filter.rules, deadline)
            page.hook_requests(self.filter.hook, deadline)
            yield cast(Self, page)

    def _is_at(self, url: str) -> bool:
        return origin_of(self.url) == origin_of(url) and not self.navigator.document.failed

    def fetch(self, request: Request, deadline: Deadline) -> Response:
        """Follow redirects one at a time, so that each meets the site rules and none meets CORS."""
        page, may_move = self, not self._is_at(request.url)
        with ExitStack() as cleanup:
            for step in range(requests.MAX_REDIRECTS + 1):
                rules = self.filter.rules
                # The person has just allowed this write, whatever other one they refused there.
                is_allowed = not step and request.method not in ("GET", "HEAD")
                (replace(rules, refused=()) if is_allowed else rules).check(request.url)
                if not (may_move or page._is_at(request.url)):
                    page, may_move = cleanup.enter_context(self.sibling(deadline)), True
                with page._declining_logins() as switching, page._traced(request) as (sent, trace):
                    if not page._is_at(request.url):
                        page._stand_for(sent, deadline)
                    for reply in switching:
                        page.tab.result(reply, deadline)
                    response, location = page._request_once(sent, trace, deadline)
                following = location and requests.redirected(request, response.status, location)
                if not following:
                    return response
                request = following
        loop = self.navigator.redirect_loop
        raise LsearchError("javascript_error", f"The request failed: {loop}.")

    def redirect_of(self, url: str, deadline: Deadline) -> str | None:
        try:
            with self._traced(Request(url, max_bytes=None)) as (request, trace):
                return self._request_once(request, trace, deadline)[1]
        except LsearchError as error:
            if error.code != "javascript_error":
                raise
            return None

    @contextmanager
    def _traced(self, request: Request) -> Iterator[tuple[Request, Trace]]:
        """With the request as the browser will spell it."""
        address, trace = urls.parse(request.url), Trace()
        request = replace(request, url=(address.href if address else request.url).partition("#")[0])
        with self.tab.subscribed(self._tracing(request.url, trace)):
            yield request, trace

    def _request_once(
        self, request: Request, trace: Trace, deadline: Deadline
    ) -> tuple[Response, str | None]:
        """The response, and where it redirects."""
        if response := requests.send_request(self.main, request, deadline, trace):
            return response, None
        what = "waiting to learn where the request was redirected"
        redirect = self.tab.wait(trace.redirect, deadline.within(_EVENT_PATIENCE), what)[0]
        # A script would not be shown the cookies either.
        headers = {name: value for name, value in redirect.headers.items() if name != "set-cookie"}
        return replace(redirect, headers=headers), requests.destination(redirect)
