"""Temporary tabs that work side by side, and are all closed at the end."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page
from lsearch_tui.core.call import Call

T = TypeVar("T")
WIDTH = 6  # as many connections as a browser opens to one host


class TabPool:
    """Tabs are opened as needed and used again, but never after a failure in them."""

    def __init__(self, call: Call, width: int = WIDTH) -> None:
        self._call = call
        self._workers = ThreadPoolExecutor(width, thread_name_prefix="tab-pool")
        self._lock = threading.Lock()
        self._open: list[Page] = []
        self._idle: list[Page] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            pages = list(self._open)
        self._workers.shutdown(wait=False, cancel_futures=True)
        # Closing a tab also ends whatever still waits on it.
        with ThreadPoolExecutor(len(pages) or 1) as closers:
            closers.map(self._discard, pages)
        self._workers.shutdown()

    def submit(self, work: Callable[[Page], T]) -> Future[T]:
        """`work` must end by the call's deadline, so that waiting for the future does too."""
        return self._workers.submit(self._run, work)

    def prepare(self, count: int) -> None:
        """Open tabs ahead of the work, while something else loads."""
        for _ in range(count):
            self._workers.submit(lambda: self._idle.append(self._new()))

    def _run(self, work: Callable[[Page], T]) -> T:
        self._call.deadline.check("before its turn came")
        page = self._take()
        try:
            outcome = work(page)
        except BaseException:
            self._discard(page)
            raise
        self._idle.append(page)
        return outcome

    def _take(self) -> Page:
        with self._lock:
            page = self._idle.pop() if self._idle else None
        if page and page.dialog:
            self._discard(page)
            return self._take()
        return page or self._new()

    def _new(self) -> Page:
        page = self._call.tabs.new()
        with self._lock:
            self._open.append(page)
            closed = self._closed
        if closed:
            self._discard(page)
            raise LsearchError("cancelled", "The command has ended.")
        return page

    def _discard(self, page: Page) -> None:
        with self._lock:
            if page not in self._open:
                return
            self._open.remove(page)
        self._call.tabs.discard(page)
