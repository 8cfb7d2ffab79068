"""A connected WebKit. Each of its tabs is a window, since a hidden page takes no input."""

import re
import threading
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.driver import Browser, Endpoint, Listener
from lsearch_tui.browser.failures import no_such_tab
from lsearch_tui.browser.page import TabInfo, unsupported
from lsearch_tui.browser.webkit import commands
from lsearch_tui.browser.webkit.client import WebDriverClient
from lsearch_tui.browser.webkit.page import OTHERS, WebKitPage

_LOOK_EVERY = 1.0  # for windows that came or went, and for the browser's end
_PATIENCE = 5.0
_PARTING_SECONDS = 2.0


def _with_new_session(endpoint: Endpoint, deadline: Deadline) -> Endpoint:
    parts = urlsplit(endpoint.url)
    try:
        session = commands.new_session(endpoint, None, deadline)["sessionId"]
    except commands.Refused as error:
        raise LsearchError(
            "browser_busy" if "Maximum number" in error.reason else "browser_start_failed",
            error.message,
            "Ask the person to restart WebKitWebDriver, with a display for its browser.",
        ) from None
    path = f"{parts.path.rstrip('/')}/session/{session}"
    return replace(endpoint, url=parts._replace(path=path).geturl())


class WebKitBrowser(Browser):
    product = "WebKitGTK"

    def __init__(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> None:
        self._pages: dict[str, WebKitPage] = {}
        self._owns_session = not re.search(r"/session/[^/]+$", urlsplit(endpoint.url).path)
        self.client = WebDriverClient(
            _with_new_session(endpoint, deadline) if self._owns_session else endpoint
        )
        self.refresh(deadline)
        self.client.listener = listener
        threading.Thread(target=self._keep_looking, name="webkit-watcher", daemon=True).start()

    def _keep_looking(self) -> None:
        life = self.client.life
        while not life.error:
            with suppress(LsearchError):
                Deadline(_PATIENCE, life).pause(_LOOK_EVERY, "")
                self.refresh(Deadline(_PATIENCE, life))

    def refresh(self, deadline: Deadline) -> None:
        """A window that lsearch did not make is taken for a popup of the last one to get input."""
        with self.client.turns.held(deadline):
            windows = self.client.get("/window/handles", deadline)
            gone = self._pages.keys() - set(windows)
            new = [window for window in windows if window not in self._pages]
            for window in gone:
                del self._pages[window]
                self.client.listener.tab_closed(window)
            for window in new:
                self._pages[window] = page = WebKitPage(self, self.client, window, self.refresh)
                if opener := self._pages.get(self.client.last_acted or ""):
                    opener.popups.append(page.main)
                    self.client.listener.tab_opened(window, opener.id)
        if gone or new:
            self.client.listener.tabs_changed()

    def _known(self, tab: str, deadline: Deadline) -> WebKitPage:
        self.refresh(deadline)
        if tab not in self._pages:
            raise no_such_tab(tab)
        return self._pages[tab]

    def tabs(self, deadline: Deadline) -> list[TabInfo]:
        self.refresh(deadline)
        return [page.main.described(deadline) for page in list(self._pages.values())]

    def new_tab(self, deadline: Deadline, context: str | None = None) -> WebKitPage:
        with self.client.turns.held(deadline):
            self.refresh(deadline)
            # The command needs a current window, though it makes no use of it.
            current = self._pages.get(self.client.window or "") or next(iter(self._pages.values()))
            with current.main.turn(deadline):
                window = self.client.post("/window/new", deadline, type="window")["handle"]
            self._pages[window] = page = WebKitPage(self, self.client, window, self.refresh)
        self.client.listener.tabs_changed()
        return page

    def page(self, tab: str, deadline: Deadline) -> WebKitPage:
        page = self._known(tab, deadline)
        page.main.described(deadline)
        return page

    def close_tab(self, tab: str, deadline: Deadline) -> None:
        page = self._known(tab, deadline)
        if len(self._pages) == 1:  # Closing the last window would end the session.
            self.new_tab(deadline)
        with page.main.turn(deadline):
            if self.client.look_for_dialog(deadline):
                self.client.post("/alert/dismiss", deadline)
            self.client.send("DELETE", "/window", None, deadline)
            self.client.window = self.client.dialog = None
        while tab in self._pages:
            self.refresh(deadline)

    def focus_tab(self, tab: str, deadline: Deadline) -> None:
        with self._known(tab, deadline).main.turn(deadline):
            self.client.post("/window", deadline, handle=tab)

    def ping(self, deadline: Deadline) -> None:
        self.client.get("/window/handles", deadline)

    def new_context(self, deadline: Deadline) -> str:
        raise unsupported("keep isolated sessions", OTHERS)

    def check_enforceable(self, rules: SiteRules) -> None:
        if rules.restrictive:
            raise unsupported("enforce site rules", OTHERS)

    def disconnect(self) -> None:
        self.client.close(LsearchError("browser_disconnected", "The browser was disconnected."))
        if self._owns_session:  # Nobody could find it again, and it would bar the next one.
            with suppress(LsearchError):
                commands.command(
                    self.client.endpoint, "DELETE", "", None, Deadline(_PARTING_SECONDS)
                )

    def quit(self, deadline: Deadline) -> None:
        try:
            self.client.send("DELETE", "", None, deadline)
        except LsearchError as error:
            if error.code != "browser_disconnected":
                raise
        self.client.close(LsearchError("browser_disconnected", "The browser was closed."))
