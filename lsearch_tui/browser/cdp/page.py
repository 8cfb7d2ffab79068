"""A tab, as the driver interface presents it. The work is done by the parts assembled here."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.cdp import capture, cookies, emulation, evaluation, requests
from lsearch_tui.browser.cdp.console import ConsoleLog
from lsearch_tui.browser.cdp.frames import CdpFrame
from lsearch_tui.browser.cdp.input import PageInput
from lsearch_tui.browser.cdp.interception import Intercept
from lsearch_tui.browser.cdp.network import NetworkLog
from lsearch_tui.browser.cdp.popups import PopupHolder
from lsearch_tui.browser.cdp.restrictions import Restrictions
from lsearch_tui.browser.cdp.screencast import Screencast
from lsearch_tui.browser.cdp.sockets import OpenSockets
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.cdp.watch import watching
from lsearch_tui.browser.connection import Json, Refused, Reply
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Log
from lsearch_tui.browser.page import (
    Frame,
    Heading,
    Loaded,
    Request,
    Response,
    Screen,
    Shot,
    TabInfo,
    Watch,
)
from lsearch_tui.browser.request_hook import RequestHook, Sender, UnheldRoute
from lsearch_tui.browser.requests import Trace
from lsearch_tui.browser.tab import Handlers

_CLAIM_SECONDS = 5


class CdpPage(PageInput):
    def __init__(
        self,
        browser: Browser,
        tab: CdpTab,
        popup_holder: PopupHolder,
        tabs: Mapping[str, TabInfo],
        is_mac: bool,
        free_workers: Mapping[str, str],
        sockets: OpenSockets,
    ) -> None:
        super().__init__(browser, tab, popup_holder)
        self._tabs, self.is_mac, self._free_workers = tabs, is_mac, free_workers
        self._network = NetworkLog(tab, self.open_requests)
        self._console = ConsoleLog(tab)
        self.restrictions = Restrictions(self, tabs, sockets)
        self._focused = False
        self._screencast = Screencast(tab)
        self._unopened: deque[tuple[float, str]] = deque(maxlen=20)
        tab.subscribe(
            {
                "Page.frameRequestedNavigation": self._on_requested,
                "Page.windowOpen": lambda _, params: tab.emit("window", params),
            }
        )
        tab.start()

    def _on_requested(self, _: TargetSession, params: Json) -> None:
        if params["disposition"] in ("newTab", "newWindow"):
            self._unopened.append((time.monotonic(), params["url"]))
            self.tab.emit("window", params)

    def _sender(self) -> Sender:
        # The old page's `pagehide` comes between the response and the commit.
        return replace(super()._sender(), document=self.navigator.commits + self.navigator.is_due)

    def claims(self, url: str) -> bool:
        """Whether a new tab with no opener is one that a middle click here has just asked for."""
        for asked in list(self._unopened):
            if asked[1] == url and time.monotonic() - asked[0] < _CLAIM_SECONDS:
                self._unopened.remove(asked)
                return True
        return False

    def adopt(self) -> None:
        """From now on lsearch works in this tab, so what happens in it is worth keeping."""
        self.adopted = True
        self._emulate_focus()
        self._keep_logs()

    def _keep_logs(self) -> None:
        self._network.keep()
        self._console.keep()

    def _emulate_focus(self) -> None:
        # It stays on: a blur between two commands would close the menu that the first opened.
        if not self._focused:
            self._focused = True
            self.tab.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def frames(self, deadline: Deadline) -> list[Frame]:
        return list(self.tree.all(deadline))

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        self.adopt()
        # A page that is kept for Back keeps its poll too, and six of those use up a host's lines.
        if self.open_requests.are_only_polls():
            self.tab.send("Page.stopLoading")
        return self.navigator.navigate(url, deadline, until_parsed=until_parsed)

    def keeping_files(self) -> AbstractContextManager[list[Response]]:
        return self.file_guard.keeping()

    def traverse(self, steps: int, deadline: Deadline) -> None:
        self.navigator.traverse(steps, self.filter.rules, deadline)

    def reload(self, deadline: Deadline) -> None:
        self.adopt()
        self.navigator.reload(deadline)

    def evaluate(self, expression: str, deadline: Deadline) -> Any:
        return self._scripted(lambda: evaluation.evaluate(self.tab, expression, deadline), deadline)

    def evaluate_on(self, frame: Frame, expression: str, deadline: Deadline) -> Any:
        assert isinstance(frame, CdpFrame)
        return self._scripted(lambda: evaluation.evaluate_on(frame, expression, deadline), deadline)

    def emulate(self, screen: Screen, deadline: Deadline) -> None:
        emulation.emulate(self.tab, screen, deadline)

    def _scripted(self, run: Callable[[], Any], deadline: Deadline) -> Any:
        commits = self.navigator.commits
        with self.file_guard.on_with_popups(deadline):
            value = run()
            # The next command should meet the page that the script led to.
            if self.navigator.leaving or self.navigator.commits != commits:
                with suppress(LsearchError):
                    self.navigator.wait_until_loaded(deadline.within(deadline.remaining() / 2))
        return value

    def heading(self, deadline: Deadline) -> Heading:
        # The browser knows, and is not busy painting the page that has just loaded.
        try:
            history = self.tab.ask_browser("Page.getNavigationHistory", deadline)
        except Refused:
            return super().heading(deadline)
        title = history["entries"][history["currentIndex"]]["title"]
        document = self.navigator.document
        state = "complete" if document.loaded else "interactive" if document.parsed else "loading"
        return {"url": self.url, "title": title, "readyState": state}

    def _awake(self, deadline: Deadline) -> AbstractContextManager[None]:
        self._emulate_focus()
        return self._screencast.running()

    def _watch(self, keep_download: bool, deadline: Deadline) -> AbstractContextManager[Watch]:
        self._network.keep()
        return watching(self, self._tabs, keep_download, deadline)

    def _send_dialog_answer(self, accept: bool, text: str) -> Reply:
        return self.tab.send("Page.handleJavaScriptDialog", accept=accept, promptText=text)

    def screenshot(self, shot: Shot, deadline: Deadline) -> bytes:
        with self.awake(deadline):
            return capture.screenshot(self.tab, self.main, shot, deadline)

    def pdf(self, deadline: Deadline) -> bytes:
        return capture.pdf(self.tab, deadline)

    def mhtml(self, deadline: Deadline) -> bytes:
        return capture.mhtml(self.tab, deadline)

    def _stand_for(self, request: Request, deadline: Deadline) -> None:
        with requests.beginning_on_arrival(self, request, deadline):
            requests.stand_at(self, origin_of(request.url), deadline)

    def _tracing(self, url: str, trace: Trace) -> Handlers:
        return requests.tracing(url, trace)

    def _declining_logins(self) -> AbstractContextManager[list[Reply]]:
        declining = Intercept("Request", lambda *_: False, "XHR", declines_login=True)
        return self.interceptor.during(declining)

    def cookies(self, url: str, deadline: Deadline) -> list[dict[str, Any]]:
        return cookies.sent_to(self.tab, url, deadline)

    def cookies_ahead(self, url: str) -> Callable[[Deadline], list[dict[str, Any]]]:
        if not self._is_at(url):
            return super().cookies_ahead(url)
        return cookies.of_own_origin(self.tab, url)

    def set_cookie(self, name: str, value: str, url: str, deadline: Deadline) -> None:
        cookies.set_value(self.tab, name, value, url, deadline)

    def delete_cookie(self, name: str, url: str, deadline: Deadline) -> None:
        cookies.delete(self.tab, name, url, deadline)

    def console(self) -> Log[ConsoleMessage]:
        self._keep_logs()
        return self._console.read()

    def network(self) -> Log[Exchange]:
        self._keep_logs()
        return self._network.read()

    def requests_of_document(self) -> list[Exchange]:
        self._keep_logs()
        return self._network.of_document()

    def response_body(self, exchange: int, deadline: Deadline) -> bytes | None:
        return self._network.body(exchange, deadline)

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        self.file_guard.keep_on()
        self._filter_by(rules, self.filter.hook, deadline)

    def expect_input(self, deadline: Deadline, *, is_allowed: bool = False) -> UnheldRoute | None:
        route = self.restrictions.expect_input(deadline, is_allowed=is_allowed)
        return route or ("worker" if self.has_free_worker() else None)

    def has_free_worker(self) -> bool:
        origins = {origin_of(frame.url) for frame in self.tree.known()}
        return not origins.isdisjoint(list(self._free_workers.values()))

    def _filter_by(self, rules: SiteRules, hook: RequestHook | None, deadline: Deadline) -> None:
        self.restrictions.restrict(rules, hook, deadline)
