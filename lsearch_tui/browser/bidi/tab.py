"""One tab's events, and waiting on it. Its frames' events come here too."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.bidi.connection import Connection, Reply
from lsearch_tui.browser.failures import copy_of, dialog_open
from lsearch_tui.browser.logs import clipped
from lsearch_tui.browser.page import Dialog
from lsearch_tui.browser.w3c import Json

T = TypeVar("T")
Handlers = Mapping[str, Callable[[Json], object]]  # by the event's name, without its module


class Tab:
    """Handlers run on the reading thread, holding `changed`, which guards all of a page's state."""

    def __init__(self, connection: Connection, tab: str) -> None:
        self.id, self.connection = tab, connection
        self.changed = threading.Condition()
        self.dialog: Dialog | None = None
        self.failure: LsearchError | None = None
        self._handlers: list[Handlers] = [
            {"userPromptOpened": self._on_dialog, "userPromptClosed": self._on_dialog_closed}
        ]

    def _on_dialog(self, event: Json) -> None:
        message, default = clipped(event["message"]), clipped(event.get("defaultValue", ""))
        self.dialog = Dialog(event["type"], message, default)

    def _on_dialog_closed(self, _: Json) -> None:
        self.dialog = None

    def listen(self, handlers: Handlers) -> None:
        with self.changed:
            self._handlers = [*self._handlers, handlers]

    @contextmanager
    def listening(self, handlers: Handlers) -> Iterator[None]:
        self.listen(handlers)
        try:
            yield
        finally:
            with self.changed:
                self._handlers = [it for it in self._handlers if it is not handlers]

    def emit(self, name: str, event: Json) -> None:
        with self.changed:
            for handlers in self._handlers:
                if name in handlers:
                    handlers[name](event)
            self.changed.notify_all()

    def end(self, error: LsearchError) -> None:
        self.failure = self.failure or error
        self.emit("ended", {})

    def check_alive(self) -> None:
        if self.failure:
            raise copy_of(self.failure)

    def check_usable(self) -> None:
        self.check_alive()
        if dialog := self.dialog:
            raise dialog_open(dialog)

    def wait(self, ready: Callable[[], T], deadline: Deadline, what: str) -> T:
        """Wait until `ready()`, or until the tab or the browser is gone."""
        with self.changed:
            deadline.wait_for(self.changed, lambda: ready() or self.failure, what)
            if not (value := ready()):
                self.check_alive()
            return value

    def happens(self, ready: Callable[[], object], deadline: Deadline) -> bool:
        """Whether `ready()` comes true in time."""
        try:
            return bool(self.wait(ready, deadline, ""))
        except LsearchError as error:
            if error.code == "timeout":
                return False
            raise

    def send(self, method: str, /, **params: Any) -> Reply:
        """A command whose reply wakes whoever waits on this tab."""
        reply = self.connection.send(method, **params)
        reply.add_done_callback(lambda _: self.emit("replied", {}))
        return reply

    def result(self, reply: Reply, deadline: Deadline) -> Json:
        """The reply to a command that the page must answer, which a dialog keeps it from doing."""
        what = f"waiting for tab {self.id} to answer"
        while not reply.done():
            self.check_usable()
            self.wait(lambda: reply.done() or self.dialog, deadline, what)
        if reply.exception():
            self.check_alive()
        return reply.result()

    def call(self, method: str, deadline: Deadline, /, **params: Any) -> Json:
        self.check_usable()
        deadline.check_cancelled()
        return self.result(self.send(method, **params), deadline)
