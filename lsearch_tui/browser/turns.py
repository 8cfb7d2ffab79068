"""A lock for what a whole browser has only one of, such as its focus."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lsearch_tui.base.deadline import Deadline


class Turns:
    """Taken in the order of asking. Its holder may take it again, and a deadline can give up."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: list[int] = []

    @contextmanager
    def held(self, deadline: Deadline) -> Iterator[None]:
        thread = threading.get_ident()
        try:
            with self._changed:
                self._queue.append(thread)
                deadline.wait_for(
                    self._changed, lambda: self._queue[0] == thread, "waiting for another tab"
                )
            yield
        finally:
            with self._changed:
                del self._queue[-1 - self._queue[::-1].index(thread)]
                self._changed.notify_all()
