"""Keeping requests to one site apart, whichever sessions make them."""

import math
import threading
import time

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError


class Spacing:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turns: dict[str, float] = {}

    def wait(self, site: str, seconds: float, deadline: Deadline) -> None:
        """Take the next turn. A request that could not keep its turn does not hold one."""
        with self._lock:
            now = time.monotonic()
            delay = max(0.0, self._turns.get(site, -math.inf) + seconds - now)
            if delay <= deadline.remaining():
                self._turns[site] = now + delay
        if delay > deadline.remaining():
            raise LsearchError("timeout", f"There is no time left to wait for a turn at {site}.")
        if delay:
            deadline.pause(delay, f"waiting for a turn at {site}")
