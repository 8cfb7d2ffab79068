"""The lock for what takes long to use: a tab, or a browser's one focus."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError


class Turns:
    """A queue for each key. A thread may take its own turn again, and a deadline can give up."""

    def __init__(self, busy: str | None = None) -> None:
        self._busy = busy  # With this, running out of time is `browser_busy`.
        self._changed = threading.Condition()
        self._queues: dict[Hashable, list[int]] = {}

    @contextmanager
    def held(self, deadline: Deadline, key: Hashable = None) -> Iterator[bool]:
        """Yields whether another thread had to be waited for."""
        thread = threading.get_ident()
        with self._changed:
            (queue := self._queues.setdefault(key, [])).append(thread)
            waits = queue[0] != thread
        try:
            self._wait(queue, thread, deadline)
            yield waits
        finally:
            with self._changed:
                del queue[-1 - queue[::-1].index(thread)]
                if not queue:
                    del self._queues[key]
                self._changed.notify_all()

    def _wait(self, queue: list[int], thread: int, deadline: Deadline) -> None:
        try:
            with self._changed:
                deadline.wait_for(
                    self._changed, lambda: queue[0] == thread, "waiting for another tab"
                )
        except LsearchError as error:
            if self._busy and error.code == "timeout":
                raise LsearchError("browser_busy", self._busy) from None
            raise
