"""One tab's events, and waiting on it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.connection import Connection, Json, Reply
from lsearch_tui.browser.failures import copy_of, dialog_open
from lsearch_tui.browser.page import Dialog

T = TypeVar("T")
Handlers = Mapping[str, Callable[..., object]]  # by event; each driver says what they are given


class Tab(ABC):
    """Handlers run on the reading thread, holding `changed`, which guards all of a page's state."""

    def __init__(self, connection: Connection, tab: str) -> None:
        self.id, self.connection = tab, connection
        self.changed = threading.Condition()
        self.dialog: Dialog | None = None
        self.crashed = False
        self.failure: LsearchError | None = None  # why the tab is gone
        self.refusal: LsearchError | None = None  # why lsearch stopped its last navigation
        self._handlers: dict[str, tuple[Callable[..., object], ...]] = {}

    @abstractmethod
    def send(self, method: str, /, **params: Any) -> Reply: ...

    @abstractmethod
    def end(self, error: LsearchError) -> None:
        """The tab, or its browser, is gone."""

    def subscribe(self, handlers: Handlers) -> None:
        with self.changed:
            for event, handler in handlers.items():
                self._handlers[event] = (*self._handlers.get(event, ()), handler)

    @contextmanager
    def subscribed(self, handlers: Handlers) -> Iterator[None]:
        self.subscribe(handlers)
        try:
            yield
        finally:
            with self.changed:
                for event, handler in handlers.items():
                    rest = (it for it in self._handlers.get(event, ()) if it is not handler)
                    self._handlers[event] = tuple(rest)

    def _notify(self, event: str, *details: object) -> None:
        with self.changed:
            for handler in self._handlers.get(event, ()):
                handler(*details)
            self.changed.notify_all()

    def _on_dialog_closed(self, *_: object) -> None:
        self.dialog = None

    def crash_error(self) -> LsearchError:
        return LsearchError("page_crashed", f"The page in tab {self.id} crashed.")

    def check_alive(self) -> None:
        if self.failure:
            raise copy_of(self.failure)

    def check_usable(self) -> None:
        """Raise whatever keeps the page from answering."""
        self.check_alive()
        if self.crashed:
            raise self.crash_error()
        if dialog := self.dialog:
            raise dialog_open(dialog)

    def wake(self, _: object = None) -> None:
        with self.changed:
            self.changed.notify_all()

    def wait(self, ready: Callable[[], T], deadline: Deadline, what: str) -> T:
        """Wait until `ready()`, or until the tab or the browser is gone."""

        def ready_or_gone() -> T:
            if not (value := ready()):
                self.check_alive()
            return value

        with self.changed:
            return deadline.wait_for(self.changed, ready_or_gone, what)

    def wait_briefly(self, ready: Callable[[], object], deadline: Deadline) -> bool:
        """Like `wait`, for when running out of time is an answer rather than a failure."""
        try:
            self.wait(ready, deadline, "")
        except LsearchError as error:
            if error.code != "timeout":
                raise
            return False
        return True

    def result(self, reply: Reply, deadline: Deadline, what: str = "") -> Json:
        """The reply to a call that the page must answer, which a dialog keeps it from doing."""
        reply.add_done_callback(self.wake)
        self.wait(
            lambda: reply.done() or self.dialog or self.crashed,
            deadline,
            what or f"waiting for tab {self.id} to answer",
        )
        if not reply.done():
            self.check_usable()
            return self.result(reply, deadline, what)
        if reply.exception():
            self.check_alive()
        return reply.result()

    def call(self, method: str, deadline: Deadline, /, **params: Any) -> Json:
        self.check_usable()
        deadline.check_cancelled()
        return self.result(self.send(method, **params), deadline)
