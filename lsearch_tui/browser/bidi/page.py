"""A tab, as the driver interface presents it. The work is done by the parts assembled here."""

import base64
import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser import scripts, w3c
from lsearch_tui.browser.bidi import cookies, requests
from lsearch_tui.browser.bidi.connection import Refused, Reply, succeeded
from lsearch_tui.browser.bidi.file_guard import FileGuard
from lsearch_tui.browser.bidi.frames import SANDBOX, BidiFrame, FrameTree, module_function
from lsearch_tui.browser.bidi.input import Input
from lsearch_tui.browser.bidi.interception import Interceptor
from lsearch_tui.browser.bidi.navigation import Navigator
from lsearch_tui.browser.bidi.tab import Tab
from lsearch_tui.browser.bidi.traffic import Traffic
from lsearch_tui.browser.bidi.watch import watching
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Log
from lsearch_tui.browser.page import (
    Box,
    Button,
    Dialog,
    DocumentGone,
    Frame,
    Key,
    Loaded,
    Modifier,
    Page,
    Point,
    Response,
    TabInfo,
    Watch,
)
from lsearch_tui.browser.requests import Request
from lsearch_tui.browser.w3c import Json

if TYPE_CHECKING:
    from lsearch_tui.browser.bidi.browser import BidiBrowser

_CLOSING_SECONDS = 5
_LOOK_EVERY = 0.02  # An add-on that is starting announces nothing.


class BidiPage(Page):
    def __init__(self, browser: "BidiBrowser", described: Json) -> None:
        self.id, self.browser = described["context"], browser
        self.container: str = described["userContext"]
        self.title = ""
        self.heading_for = ""  # the first address that it was sent to
        self.expects_tab = False  # A modified click opens a tab that names no opener.
        self.opener: BidiPage | None = None
        self.tab = tab = Tab(browser.connection, self.id)
        self.tree = FrameTree(tab, described, shares_disk=browser.shares_disk)
        self.interceptor = Interceptor(tab)
        self.file_guard = FileGuard(tab, self.interceptor, shares_disk=browser.shares_disk)
        self.navigator = Navigator(tab, self.tree.main, self.interceptor, self.file_guard)
        self.traffic = Traffic(tab)
        self._input = Input(self)
        self._subscribed: Reply | None = None
        self._preloads: list[Reply] = []
        self._fenced = SiteRules()  # the rules that the add-on has for this tab
        tab.listen({"navigationStarted": self._on_started, "ended": self._on_ended})

    def _on_started(self, event: Json) -> None:
        self.heading_for = self.heading_for or event["url"]

    def _on_ended(self, _: Json) -> None:
        send = self.browser.connection.send
        if self._subscribed and succeeded(self._subscribed):
            send("session.unsubscribe", subscriptions=[self._subscribed.result()["subscription"]])
        for added in filter(succeeded, self._preloads):
            send("script.removePreloadScript", **added.result())

    @property
    def attached(self) -> bool:
        return self._subscribed is not None

    def attach(self) -> Reply:
        """Begin hearing of the tab's requests and console, which no other tab's are."""
        with self.tab.changed:
            self._subscribed = self._subscribed or self.tab.send(
                "session.subscribe", events=["network", "log", "input"], contexts=[self.id]
            )
            return self._subscribed

    def adopt(self) -> list[Reply]:
        """The tab is lsearch's own, so its pages' listeners and closed roots may be noted."""
        if self.browser.headless:
            self.interceptor.decline_logins()
        channel = json.dumps(secrets.token_hex(8))
        halves = [
            (module_function("unveil.hear"), {"sandbox": SANDBOX}),
            (scripts.source("tattle"), {}),
        ]
        self._preloads = [
            self.tab.send(
                "script.addPreloadScript",
                functionDeclaration=f"() => (\n{source}\n)({channel})",
                contexts=[self.id],
                **world,
            )
            for source, world in halves
        ]
        return self._preloads

    def opened_by(self, opener: "BidiPage") -> None:
        self.opener, self._fenced = opener, opener._fenced
        self.attach()
        self.adopt()
        self.interceptor.hold_to(opener.interceptor.rules)

    def info(self) -> TabInfo:
        is_unborn = self.opener and self.url == "about:blank" and not self.navigator.commits
        url = (is_unborn and self.heading_for) or self.url
        context = self.container if self.container in self.browser.contexts else None
        return TabInfo(self.id, self.title, url, self.attached, context)

    @contextmanager
    def sibling(self, deadline: Deadline) -> Iterator["BidiPage"]:
        """A temporary tab with the same cookies and rules."""
        other = self.browser.new_tab(deadline, self.container)
        try:
            other.restrict(self.interceptor.rules, deadline)
            yield other
        finally:
            with suppress(LsearchError):
                self.browser.close_tab(other.id, Deadline(_CLOSING_SECONDS))

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        self.file_guard.for_good = True
        if paused := self.interceptor.hold_to(rules):
            deadline.result(paused, "waiting for Firefox to take the site rules")
        if rules == self._fenced or not (rules.restrictive or self._fenced.restrictive):
            self.interceptor.sealed = False
            return
        self.interceptor.sealed = rules.restrictive
        can_speak = not (self.dialog or self.main.failure)
        if can_speak and self.browser.fence.tell(self.main, rules, deadline):
            self._fenced, self.interceptor.sealed = rules, False

    def _unseal(self, deadline: Deadline) -> None:
        """A tab that the add-on could not hear from tries again from a blank page."""
        if self.interceptor.sealed and self.url != "about:blank":
            self.navigator.navigate("about:blank", deadline)
        while self.interceptor.sealed:
            deadline.pause(_LOOK_EVERY, "waiting for Firefox to take the site rules")
            self.restrict(self.interceptor.rules, deadline)

    @property
    def url(self) -> str:
        return self.main.url

    @property
    def dialog(self) -> Dialog | None:
        return self.tab.dialog

    @property
    def main(self) -> BidiFrame:
        return self.tree.main

    def frames(self, deadline: Deadline) -> list[Frame]:
        return list(self.tree.all(deadline))

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        self._unseal(deadline)
        return self.navigator.navigate(url, deadline, until_parsed=until_parsed)

    def traverse(self, steps: int, deadline: Deadline) -> None:
        self.navigator.traverse(steps, deadline)

    def reload(self, deadline: Deadline) -> None:
        if self.interceptor.sealed:
            self.navigate(self.url, deadline)
        else:
            self.navigator.reload(deadline)

    def evaluate(self, expression: str, deadline: Deadline) -> Any:
        try:
            with self.file_guard.on():
                return self.main.evaluate(expression, deadline)
        except DocumentGone:
            raise w3c.script_cut_short() from None

    def wait_for_requests(self, deadline: Deadline) -> bool:
        return self.traffic.wait_for_requests(deadline)

    def console(self) -> Log[ConsoleMessage]:
        return self.traffic.console()

    def network(self) -> Log[Exchange]:
        return self.traffic.network()

    def response_body(self, exchange: int, deadline: Deadline) -> bytes | None:
        return None

    @contextmanager
    def awake(self, deadline: Deadline) -> Iterator[None]:
        """The profile's settings keep background tabs awake, and input brings its tab forward."""
        if self.browser.headless and len(self.tree.by_id) > 1:
            with suppress(LsearchError):
                self.main.call("delivery.unpin", deadline=deadline)
        yield

    def watch(self, *, keep_download: bool = False) -> AbstractContextManager[Watch]:
        return watching(self, keep_download=keep_download)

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
        self.expects_tab = button == "middle" or bool(modifiers)
        self._input.click(point, deadline, button, count, modifiers)

    def drag(self, path: Sequence[Point], deadline: Deadline) -> None:
        self._input.drag(path, deadline)

    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        self.expects_tab = key.key == "Enter" and bool(modifiers)
        self._input.press(key, deadline, modifiers)

    def insert_text(self, text: str, deadline: Deadline) -> None:
        self._input.insert_text(text, deadline)

    def answer_dialog(self, accept: bool, text: str | None, deadline: Deadline) -> None:
        dialog = self.dialog
        try:
            self.browser.connection.call(
                "browsingContext.handleUserPrompt",
                deadline,
                context=self.id,
                accept=accept,
                userText=dialog.default if dialog and text is None else text or "",
            )
        except Refused:
            raise LsearchError("no_dialog", "The page shows no dialog.") from None
        self.tab.wait(lambda: not dialog or self.dialog is not dialog, deadline, "closing it")

    def screenshot(
        self,
        deadline: Deadline,
        *,
        area: Box | None = None,
        full_page: bool = False,
        jpeg_quality: int | None = None,
    ) -> bytes:
        params: Json = {"context": self.id}
        if jpeg_quality is not None:
            params["format"] = {"type": "image/jpeg", "quality": jpeg_quality / 100}
        if area or full_page:
            box = w3c.picture_box(self.main, area, jpeg_quality is not None, deadline)
            params |= {"origin": "document", "clip": {"type": "box", **vars(box)}}
        taken = self.tab.call("browsingContext.captureScreenshot", deadline, **params)
        return base64.b64decode(taken["data"])

    def pdf(self, deadline: Deadline) -> bytes:
        printed = self.tab.call("browsingContext.print", deadline, context=self.id, background=True)
        return base64.b64decode(printed["data"])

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
        asked = Request(url, method.upper(), headers or {}, body, max_bytes)
        return requests.fetch(self, asked, deadline)

    def redirect_of(self, url: str, deadline: Deadline) -> str | None:
        try:
            _, location = requests.send(self, Request(url, "GET", {}, None, None), deadline)
        except LsearchError as error:
            if error.code == "javascript_error":
                return None
            raise
        return location

    def cookies(self, url: str, deadline: Deadline) -> list[dict[str, Any]]:
        return cookies.sent_to(self, url, deadline)

    def set_cookie(self, name: str, value: str, url: str, deadline: Deadline) -> None:
        cookies.store(self, name, value, url, deadline)

    def delete_cookie(self, name: str, url: str, deadline: Deadline) -> None:
        cookies.delete(self, name, url, deadline)
