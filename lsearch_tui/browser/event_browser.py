"""What the browsers of all drivers with events do alike."""

import threading
from typing import Generic, TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.connection import Connection, Reply, succeeded
from lsearch_tui.browser.driver import Browser, Listener
from lsearch_tui.browser.event_page import EventPage
from lsearch_tui.browser.logs import SeenWrite

P = TypeVar("P", bound=EventPage)

PARTING_SECONDS = 1.5


class EventBrowser(Browser, Generic[P]):
    def __init__(self, connection: Connection) -> None:
        self._listener = Listener()  # The caller hears nothing until it has a browser.
        self._changed = threading.Condition()  # guards the tables of tabs
        self._pages: dict[str, P] = {}
        self.connection = connection
        connection.on_close = self._on_close

    def tell_of_write(self, tabs: tuple[str, ...], write: SeenWrite) -> None:
        self._listener.wrote(tabs, write)

    def _on_close(self, error: LsearchError) -> None:
        with self._changed:
            pages, self._pages = self._pages, {}
            listener, self._listener = self._listener, Listener()
            self._changed.notify_all()
        for page in pages.values():
            page.tab.end(error)
        listener.closed(error)

    def _close_when_created(self, created: Reply, method: str) -> None:
        """For a tab that nobody else knows of, whenever it comes."""
        send = self.connection.send
        created.add_done_callback(lambda it: succeeded(it) and send(method, **it.result()))

    def _exit(self, method: str, deadline: Deadline) -> None:
        self.connection.send(method)
        with self._changed:
            what = "waiting for the browser to exit"
            deadline.wait_for(self._changed, lambda: self.connection.failure, what)
