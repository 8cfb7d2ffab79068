"""A tab, as the driver interface presents it. The work is done by the parts assembled here."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.cdp import capture, evaluation, requests
from lsearch_tui.browser.cdp.camera import Camera
from lsearch_tui.browser.cdp.connection import Params, Refused
from lsearch_tui.browser.cdp.console import ConsoleLog
from lsearch_tui.browser.cdp.fence import Fence
from lsearch_tui.browser.cdp.file_guard import FileGuard
from lsearch_tui.browser.cdp.frames import CdpFrame, FrameTree
from lsearch_tui.browser.cdp.input import Input
from lsearch_tui.browser.cdp.interception import Interceptor
from lsearch_tui.browser.cdp.navigation import Navigator
from lsearch_tui.browser.cdp.network import NetworkLog
from lsearch_tui.browser.cdp.tab import Session, Tab
from lsearch_tui.browser.cdp.watch import watching
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Log
from lsearch_tui.browser.page import (
    Box,
    Button,
    Dialog,
    Frame,
    Heading,
    Key,
    Loaded,
    Modifier,
    Page,
    Point,
    Response,
    Watch,
)
from lsearch_tui.browser.requests import Request

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.browser import CdpBrowser

_CLOSING_SECONDS = 5
_CLAIM_SECONDS = 5
_PREPARING_SECONDS = 30  # for a watch outside `awake`
_awake_until: ContextVar[Deadline | None] = ContextVar("awake_until", default=None)


class CdpPage(Page):
    def __init__(
        self, browser: "CdpBrowser", tab: Tab, dialog_changed: Callable[[str], None]
    ) -> None:
        self.id, self.browser, self.tab = tab.id, browser, tab
        self.tree = FrameTree(tab)
        self.interceptor = Interceptor(tab)
        self.file_guard = FileGuard(tab, self.interceptor, browser.gate)
        self.navigator = Navigator(tab, self.tree, self.interceptor, self.file_guard)
        self._network = NetworkLog(tab)
        self._console = ConsoleLog(tab)
        self.fence = Fence(self)
        self._input = Input(tab, is_mac=browser.is_mac)
        self.adopted = self._focused = False
        self._camera = Camera(tab)
        tab.subscribe(
            {
                "Page.javascriptDialogOpening": lambda *_: dialog_changed(self.id),
                "Page.javascriptDialogClosed": lambda *_: dialog_changed(self.id),
            }
        )
        self._unopened: deque[tuple[float, str]] = deque(maxlen=20)
        tab.subscribe(
            {
                "Page.frameRequestedNavigation": self._on_requested,
                "Page.windowOpen": lambda _, params: tab.emit("window", params),
            }
        )
        tab.start()

    def _on_requested(self, _: Session, params: Params) -> None:
        if params["disposition"] in ("newTab", "newWindow"):
            self._unopened.append((time.monotonic(), params["url"]))
            self.tab.emit("window", params)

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
            self.tab.session.send("Emulation.setFocusEmulationEnabled", enabled=True)

    @contextmanager
    def sibling(self, deadline: Deadline) -> Iterator["CdpPage"]:
        """A temporary tab with the same cookies and rules."""
        page = self.browser.new_tab(deadline, self.tab.info.context)
        try:
            page.restrict(self.fence.rules, deadline)
            yield page
        finally:
            with suppress(LsearchError):
                self.browser.close_tab(page.id, Deadline(_CLOSING_SECONDS))

    @property
    def url(self) -> str:
        return self.tree.main.url

    @property
    def dialog(self) -> Dialog | None:
        return self.tab.dialog

    @property
    def main(self) -> CdpFrame:
        return self.tree.main

    def frames(self, deadline: Deadline) -> list[Frame]:
        return list(self.tree.all(deadline))

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        self.adopt()
        return self.navigator.navigate(url, deadline, until_parsed=until_parsed)

    def traverse(self, steps: int, deadline: Deadline) -> None:
        self.navigator.traverse(steps, self.fence.rules, deadline)

    def reload(self, deadline: Deadline) -> None:
        self.adopt()
        self.navigator.reload(deadline)

    def evaluate(self, expression: str, deadline: Deadline) -> Any:
        commits = self.navigator.commits
        with self.file_guard.on_with_popups(deadline):
            value = evaluation.evaluate(self.tab, expression, deadline)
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
        title, document = (
            history["entries"][history["currentIndex"]]["title"],
            self.navigator.document,
        )
        state = "complete" if document.loaded else "interactive" if document.parsed else "loading"
        return {"url": self.url, "title": title, "readyState": state}

    def wait_for_requests(self, deadline: Deadline) -> bool:
        return self._network.wait_for_requests(deadline)

    @contextmanager
    def awake(self, deadline: Deadline) -> Iterator[None]:
        self._emulate_focus()
        token = _awake_until.set(deadline)
        try:
            with self._camera.rolling():
                yield
        finally:
            _awake_until.reset(token)

    def watch(self, *, keep_download: bool = False) -> AbstractContextManager[Watch]:
        deadline = _awake_until.get() or Deadline(_PREPARING_SECONDS)
        return watching(self, deadline, keep_download=keep_download)

    def move_mouse(self, point: Point, deadline: Deadline) -> None:
        self._input.move(point, deadline)

    def click(
        self,
        point: Point,
        deadline: Deadline,
        *,
        button: Button = "left",
        count: int = 1,
        modifiers: Sequence[Modifier] = (),
    ) -> None:
        self._input.click(point, deadline, button, count, modifiers)

    def drag(self, path: Sequence[Point], deadline: Deadline) -> None:
        self._input.drag(path, deadline)

    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        self._input.press(key, deadline, modifiers)

    def insert_text(self, text: str, deadline: Deadline) -> None:
        self._input.insert_text(text, deadline)

    def answer_dialog(self, accept: bool, text: str | None, deadline: Deadline) -> None:
        dialog = self.dialog
        typed = text if text is not None else dialog.default if dialog else ""
        try:
            self.tab.ask_browser(
                "Page.handleJavaScriptDialog", deadline, accept=accept, promptText=typed
            )
        except Refused:
            raise LsearchError("no_dialog", "The page shows no dialog.") from None
        self.tab.wait(
            lambda: not dialog or self.dialog is not dialog, deadline, "closing the dialog"
        )

    def screenshot(
        self,
        deadline: Deadline,
        *,
        area: Box | None = None,
        full_page: bool = False,
        jpeg_quality: int | None = None,
    ) -> bytes:
        with self.awake(deadline):
            return capture.screenshot(self.tab, deadline, area, full_page, jpeg_quality)

    def pdf(self, deadline: Deadline) -> bytes:
        return capture.pdf(self.tab, deadline)

    def mhtml(self, deadline: Deadline) -> bytes:
        return capture.mhtml(self.tab, deadline)

    def fetch(
        self,
        url: str,
        deadline: Deadline,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: str | None = None,
        max_bytes: int = 50_000_000,
    ) -> Response:
        request = Request(url, method.upper(), headers or {}, body, max_bytes)
        return requests.fetch(self, request, deadline)

    def redirect_of(self, url: str, deadline: Deadline) -> str | None:
        try:
            return requests.send(self, Request(url, "GET", {}, None, None), deadline)[1]
        except LsearchError as error:
            if error.code != "javascript_error":
                raise
            return None

    def cookies(self, url: str, deadline: Deadline) -> list[dict[str, Any]]:
        return list(self.tab.ask_browser("Network.getCookies", deadline, urls=[url])["cookies"])

    def set_cookie(self, name: str, value: str, url: str, deadline: Deadline) -> None:
        done = self.tab.ask_browser("Network.setCookie", deadline, name=name, value=value, url=url)
        if not done.get("success", True):
            raise LsearchError("protocol_error", "The browser refused that cookie.")

    def delete_cookie(self, name: str, url: str, deadline: Deadline) -> None:
        for cookie in self.cookies(url, deadline):
            if cookie["name"] == name:
                keys = ("name", "domain", "path", "partitionKey")
                which = {key: cookie[key] for key in keys if key in cookie}
                self.tab.ask_browser("Network.deleteCookies", deadline, **which)

    def console(self) -> Log[ConsoleMessage]:
        self._keep_logs()
        return self._console.read()

    def network(self) -> Log[Exchange]:
        self._keep_logs()
        return self._network.read()

    def response_body(self, exchange: int, deadline: Deadline) -> bytes | None:
        return self._network.body(exchange, deadline)

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        self.file_guard.keep_on()
        self.fence.restrict(rules, deadline)
