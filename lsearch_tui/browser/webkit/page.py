"""A WebKit window, as the driver interface presents a tab."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser import w3c
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.page import (
    Dialog,
    DocumentGone,
    Frame,
    Key,
    Loaded,
    Modifier,
    MouseClick,
    Page,
    Point,
    Request,
    Response,
    Shot,
    Watch,
    unsupported,
)
from lsearch_tui.browser.requests import send_request
from lsearch_tui.browser.webkit.client import WebDriverClient
from lsearch_tui.browser.webkit.commands import Refused
from lsearch_tui.browser.webkit.frames import WebKitFrame
from lsearch_tui.browser.webkit.navigation import WebKitNavigator
from lsearch_tui.browser.webkit.watch import WebKitWatch

OTHERS = "Chrome and Firefox"
_DOUBLE_CLICK_SECONDS, _DOUBLE_CLICK_PIXELS = 0.55, 10


class WebKitPage(Page):
    isolates_scripts = False

    def __init__(
        self,
        browser: Browser,
        client: WebDriverClient,
        window: str,
        refresh: Callable[[Deadline], None],
    ) -> None:
        self.id, self.browser, self._client, self._refresh = window, browser, client, refresh
        self._main = WebKitFrame(client, window, window)
        self.navigator = WebKitNavigator(client, self._main)
        self.popups: list[WebKitFrame] = []  # their top frames
        self._last_click: tuple[Point, float] = (0, 0), -math.inf
        self._input_at = -math.inf

    @property
    def url(self) -> str:
        return self._main.url

    @property
    def dialog(self) -> Dialog | None:
        return self._client.dialog if self._client.window == self.id else None

    @property
    def main(self) -> WebKitFrame:
        return self._main

    def frames(self, deadline: Deadline) -> list[Frame]:
        return [self._main, *self._main.descendants(deadline)]

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        try:
            return self.navigator.go("/url", url, deadline, until_parsed=until_parsed)
        finally:
            self._client.listener.tabs_changed()

    def traverse(self, steps: int, deadline: Deadline) -> None:
        self.navigator.go("/back" if steps < 0 else "/forward", None, deadline)

    def reload(self, deadline: Deadline) -> None:
        self.navigator.reload(deadline)

    def evaluate(self, expression: str, deadline: Deadline) -> Any:
        try:
            return self._main.evaluate(expression, deadline)
        except DocumentGone:
            raise w3c.script_cut_short() from None

    def evaluate_on(self, frame: Frame, expression: str, deadline: Deadline) -> Any:
        assert isinstance(frame, WebKitFrame)
        try:
            return frame.evaluate(expression, deadline, on_handle=True)
        except DocumentGone:
            raise w3c.script_cut_short() from None

    @contextmanager
    def watch(self, *, keep_download: bool = False) -> Iterator[Watch]:
        if keep_download:
            raise unsupported("hand over downloads", OTHERS)
        try:
            with WebKitWatch(self, self.navigator, self.popups, self._refresh) as watch:
                yield watch
        finally:
            self._input_at = time.monotonic()

    def is_requesting(self, *, lately: float = 0) -> bool:
        """Requests cannot be seen here, so only input counts."""
        return time.monotonic() - self._input_at < lately

    def _perform(self, actions: list[Json], deadline: Deadline) -> None:
        with self._main.turn(deadline):
            # Input to a hidden page never returns, and no input at all is accepted after it.
            if not self._main.call("delivery.isInFront", deadline=deadline):
                raise unsupported("act in a tab that another one hides", OTHERS)
            self._client.last_acted = self.id
            try:
                self._client.post("/actions", deadline, actions=actions)
                self._client.look_for_dialog(deadline)
            except LsearchError as error:
                # Input may well open a dialog, replace its document or close its tab.
                left = isinstance(error, DocumentGone)
                if not left and error.code not in ("dialog_open", "target_not_found"):
                    raise

    def move_mouse(self, point: Point, deadline: Deadline) -> None:
        # WebKit tells two clicks from a double click by the time between them alone.
        if math.dist(point, self._last_click[0]) < _DOUBLE_CLICK_PIXELS:
            rest = self._last_click[1] + _DOUBLE_CLICK_SECONDS - time.monotonic()
            deadline.pause(max(0, rest), "waiting to click again")
        self._perform(w3c.mouse(w3c.move(point)), deadline)

    def click(self, click: MouseClick, deadline: Deadline) -> None:
        self._perform(w3c.clicking(click.point, click), deadline)
        self._last_click = click.point, time.monotonic()

    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        self._perform(w3c.pressing(key, modifiers), deadline)

    def insert_text(self, text: str, deadline: Deadline) -> None:
        if keys := w3c.typing(text):
            return self._perform(keys, deadline)
        frames, frame = {it.id: it for it in self.frames(deadline)}, self._main
        while (found := frame.call("delivery.focusedFrame", deadline=deadline)) and found["id"]:
            frame = frames[found["id"]]  # type: ignore[assignment]
        frame.call("delivery.insertText", text, deadline=deadline)
        return None

    def answer_dialog(self, accept: bool, text: str | None, deadline: Deadline) -> None:
        with self._main.turn(deadline):
            if not self._client.look_for_dialog(deadline):
                raise LsearchError("no_dialog", "The page shows no dialog.")
            if accept and text is not None:
                try:
                    self._client.post("/alert/text", deadline, text=text)
                except Refused:
                    raise LsearchError("invalid_argument", "This dialog takes no text.") from None
            self._client.post("/alert/accept" if accept else "/alert/dismiss", deadline)
            self._client.look_for_dialog(deadline)

    def screenshot(self, shot: Shot, deadline: Deadline) -> bytes:
        from lsearch_tui.browser.webkit.capture import screenshot

        return screenshot(self._client, self._main, shot, deadline)

    def pdf(self, deadline: Deadline) -> bytes:
        raise unsupported("print to PDF", OTHERS)

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        self.browser.check_enforceable(rules)

    def _stand_at(self, url: str, deadline: Deadline) -> None:
        """WebDriver cannot make up a page, so the origin's most harmless one is loaded."""
        if origin_of(self._main.look(deadline)["url"]) != (origin := origin_of(url)):
            self.navigate(f"{origin}/robots.txt", deadline, until_parsed=True)
        if origin_of(self._main.facts["url"]) != origin:
            raise unsupported("reach this site's cookies from another site's page", OTHERS)

    def fetch(self, request: Request, deadline: Deadline) -> Response:
        self._stand_at(request.url, deadline)
        response = send_request(self._main, request, deadline)
        assert response, "a followed redirect ends in a response"
        return response

    @contextmanager
    def _turn_at(self, url: str, deadline: Deadline) -> Iterator[None]:
        """WebDriver reaches only the cookies of the address that a tab shows."""
        if self._main.look(deadline)["url"].partition("#")[0] == url.partition("#")[0]:
            with self._main.turn(deadline):
                yield
            return
        with self.browser.temporary_tab(deadline) as other:
            assert isinstance(other, WebKitPage)
            other._stand_at(url, deadline)
            other.main.run("(url) => history.replaceState(null, '', url)", url, deadline)
            with other.main.turn(deadline):
                yield

    def _cookies_here(self, deadline: Deadline) -> list[dict[str, Any]]:
        return [w3c.cookie_view(it, it["value"]) for it in self._client.get("/cookie", deadline)]

    def cookies(self, url: str, deadline: Deadline) -> list[dict[str, Any]]:
        if not url.startswith("http"):
            return []
        with self._turn_at(url, deadline):
            return self._cookies_here(deadline)

    def set_cookie(self, name: str, value: str, url: str, deadline: Deadline) -> None:
        new = w3c.new_cookie(name, url)
        with self._turn_at(url, deadline):
            stored = self._client.get("/cookie", deadline)
            for cookie in [w3c.attributes_of(it) for it in stored if it["name"] == name] or [new]:
                if not cookie["domain"].startswith("."):
                    del cookie["domain"]  # Naming it would extend the cookie to subdomains.
                self._client.post("/cookie", deadline, cookie=cookie | {"value": value})
            w3c.check_kept(self._cookies_here(deadline), name, value)

    def delete_cookie(self, name: str, url: str, deadline: Deadline) -> None:
        with self._turn_at(url, deadline):
            self._client.send("DELETE", f"/cookie/{quote(name, safe='')}", None, deadline)
