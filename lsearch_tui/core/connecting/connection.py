"""The chosen browser's connection, and any that --cdp adds. A lost one is never remade unasked."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypeVar

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.driver import Driver, Endpoint
from lsearch_tui.core.connecting.link import Link, Locks
from lsearch_tui.core.connecting.tab_record import TabRecord
from lsearch_tui.core.events import Events
from lsearch_tui.core.stored.state import Choice, StateFile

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
        on_dialled: Callable[[Link, Deadline], None],
        on_lost: Callable[[Link, LsearchError], None],
    ) -> None:
        self._state, self._events = state, events
        self._on_dialled, self._on_lost = on_dialled, on_lost
        self.record = TabRecord(state.path.parent)
        self._lock = threading.RLock()
        self._dialling = Locks()
        self._overrides: dict[str, Link] = {}  # by the address that --cdp gave
        self._attempt: tuple[Hashable, Future[Any], Cancellation] | None = None
        self.chosen: Link | None = None
        self.consent_ends: float | None = None  # Unix time, while the browser's dialog is up
        self.on_idle: Callable[[], None] = lambda: None

    def links(self) -> list[Link]:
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

    def known(self, endpoint: Endpoint) -> Link | None:
        same = (link for link in self.links() if link.endpoint.url == endpoint.url)
        return next((link for link in same if link.endpoint.headers == endpoint.headers), None)

    def dial(self, driver: Driver, endpoint: Endpoint, deadline: Deadline) -> Link:
        """A live link to the endpoint: the one already held, if it answers."""
        if link := self.known(endpoint):
            with suppress(LsearchError):
                link.browser.ping(deadline.within(PING_SECONDS))
                return link
            deadline.check("reaching the browser")
            self.drop(link, "The browser stopped answering.")
        link = Link(driver, endpoint, self._events, self.record)
        listener = replace(link.listener(), closed=lambda error: self._forget(link, error))
        if endpoint.asks_consent:
            self.consent_ends = time.time() + deadline.remaining()
            self._events.changed("state")
        try:
            link.connect(listener, deadline)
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

    def choose(self, link: Link, profile: str, choice: Choice) -> None:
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
            if link.lost:
                raise link.lost
            earlier, self.chosen = self.chosen, link
        if earlier and earlier is not link:
            self.drop(earlier, "The person switched to another browser.")
        self._events.changed("state", "tabs")

    def override(self, address: str, reach: Callable[[], Link], deadline: Deadline) -> Link:
        if link := self._overrides.get(address):
            return link
        with self._dialling.held(address, object(), deadline):
            link = self._overrides.get(address) or reach()
            with self._lock:
                if link.lost:
                    raise link.lost
                self._overrides[address] = link
            return link

    def drop(self, link: Link, why: str) -> None:
        self._forget(link, LsearchError("browser_disconnected", why))
        link.browser.disconnect()

    def drop_all(self) -> None:
        why = "The browser was disconnected."
        if attempt := self._attempt:
            attempt[2].cancel(LsearchError("browser_disconnected", why))
        for link in self.links():
            self.drop(link, why)

    def _forget(self, link: Link, error: LsearchError) -> None:
        with self._lock:
            link.lost = error
            self.chosen = None if self.chosen is link else self.chosen
            self._overrides = {k: v for k, v in self._overrides.items() if v is not link}
        self._on_lost(link, error)
        self._events.changed("state", "tabs")
        self.on_idle()
