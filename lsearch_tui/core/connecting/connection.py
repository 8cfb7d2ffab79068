"""The chosen browser's connection, and any that --cdp adds. A lost one is never remade unasked."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Literal, TypeVar

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.turns import Turns
from lsearch_tui.browser.driver import Driver, Endpoint
from lsearch_tui.core.connecting.link import BrowserLink
from lsearch_tui.core.connecting.tab_table import TabTable
from lsearch_tui.storage.state import Choice, StateFile
from lsearch_tui.storage.tab_owners import TabOwners
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.send_log import SendLog

T = TypeVar("T")
ConnectionState = Literal[
    "unconfigured", "awaiting_approval", "connected", "denied", "disconnected"
]
PING_SECONDS = 3.0


class Connection:
    def __init__(
        self,
        state: StateFile,
        events: Events,
        sends: SendLog,
        on_dialled: Callable[[BrowserLink, Deadline], None],
        on_lost: Callable[[], object],
    ) -> None:
        self._state, self._events, self._sends = state, events, sends
        self._on_dialled, self._on_lost = on_dialled, on_lost
        self.saved_tabs = TabOwners(state.path.parent)
        self._lock = threading.RLock()
        self._dialling = Turns(busy="Another command is connecting that browser.")
        self._overrides: dict[str, BrowserLink] = {}  # by the address that --cdp gave
        self._attempt: tuple[Hashable, Future[Any], Cancellation] | None = None
        self.chosen: BrowserLink | None = None
        self.consent_ends: float | None = None  # Unix time, while the browser's dialog is up
        self.on_idle: Callable[[], None] = lambda: None

    def links(self) -> list[BrowserLink]:
        with self._lock:
            return list(dict.fromkeys(filter(None, [self.chosen, *self._overrides.values()])))

    @property
    def status(self) -> ConnectionState:
        if self.consent_ends:
            return "awaiting_approval"
        if self.chosen:
            return "connected"
        state = self._state.read()
        return "denied" if state.denied else "disconnected" if state.choice else "unconfigured"

    def attempt(self, goal: Hashable, work: Callable[[], T], deadline: Deadline) -> T:
        """One change of browser at a time. Callers with the same goal share one consent dialog."""
        with self._lock:
            if leading := self._attempt is None:
                self._attempt = (goal, Future(), deadline.cancellation)
            assert self._attempt
            current, outcome, _ = self._attempt
        if current != goal:
            raise LsearchError("browser_busy", "Another command is connecting a browser.")
        if leading:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            finally:
                self._attempt = None
        shared: T = deadline.result(outcome, "waiting for another command to connect")
        return shared

    def known(self, endpoint: Endpoint) -> BrowserLink | None:
        same = (link for link in self.links() if link.endpoint.url == endpoint.url)
        return next((link for link in same if link.endpoint.headers == endpoint.headers), None)

    def dial(self, driver: Driver, endpoint: Endpoint, deadline: Deadline) -> BrowserLink:
        """A live link to the endpoint: the one already held, if it answers."""
        if link := self.known(endpoint):
            with suppress(LsearchError):
                link.browser.ping(deadline.within(PING_SECONDS))
                return link
            deadline.check("reaching the browser")
            self.drop(link, "The browser stopped answering.")
        link = BrowserLink(driver, endpoint, TabTable(self.saved_tabs.loaded()))
        if endpoint.asks_consent:
            self.consent_ends = time.time() + deadline.remaining()
            self._events.changed("state")
        try:
            link.connect(self._events, self._sends, lambda it: self._forget(link, it), deadline)
        except LsearchError as error:
            if error.code == "browser_approval_denied" and not self.chosen:
                with self._state.editing() as state:
                    state.denied = True
            raise
        finally:
            self.consent_ends = None
            self._events.changed("state")
        try:
            self._on_dialled(link, deadline)
        except LsearchError:
            link.browser.disconnect()
            raise
        return link

    def choose(self, link: BrowserLink, profile: str, choice: Choice) -> None:
        """Save a verified connection as the person's choice, and let the earlier one go."""
        try:
            with self._state.editing() as state:
                state.active, state.denied = profile, False
                state.profiles[profile] = choice
        except LsearchError:
            if link not in self.links():
                link.browser.disconnect()
            raise
        with self._lock:
            if link.lost.error:
                raise link.lost.error
            earlier, self.chosen = self.chosen, link
        if earlier and earlier is not link:
            self.drop(earlier, "The person switched to another browser.")
        self._events.changed("state", "tabs")

    def override(
        self, address: str, reach: Callable[[], BrowserLink], deadline: Deadline
    ) -> BrowserLink:
        if link := self._overrides.get(address):
            return link
        with self._dialling.held(deadline, address):
            link = self._overrides.get(address) or reach()
            with self._lock:
                if link.lost.error:
                    raise link.lost.error
                self._overrides[address] = link
            return link

    def drop(self, link: BrowserLink, why: str) -> None:
        self._forget(link, LsearchError("browser_disconnected", why))
        link.disconnect()

    def drop_all(self) -> None:
        why = "The browser was disconnected."
        if attempt := self._attempt:
            attempt[2].cancel(LsearchError("browser_disconnected", why))
        for link in self.links():
            self.drop(link, why)

    def _forget(self, link: BrowserLink, error: LsearchError) -> None:
        link.lost.cancel(error)
        with self._lock:
            self.chosen = None if self.chosen is link else self.chosen
            self._overrides = {k: v for k, v in self._overrides.items() if v is not link}
        self._on_lost()
        self._events.changed("state", "tabs")
        self.on_idle()
