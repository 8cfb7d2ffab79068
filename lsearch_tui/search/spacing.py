"""Keeping requests to one site apart, whichever sessions make them."""

import math
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError


def seconds_asked(retry_after: str) -> float:
    """The wait in a Retry-After header, which is a number or a date. 0 if it is neither."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError, OSError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0.0


class Spacing:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turns: dict[str, float] = {}
        self._reopens: dict[str, float] = {}

    def hold_off(self, site: str, seconds: float) -> None:
        """Give no turn for this long, even to those who already wait for one."""
        with self._lock:
            self._reopens[site] = max(self._reopens.get(site, 0.0), time.monotonic() + seconds)

    def wait(self, site: str, seconds: float, deadline: Deadline) -> None:
        """Take the next turn. A request that could not keep its turn does not hold one."""
        with self._lock:
            now, reopens = time.monotonic(), self._reopens.get(site, 0.0)
            delay = max(now, reopens, self._turns.get(site, -math.inf) + seconds) - now
            if delay <= deadline.remaining():
                self._turns[site] = now + delay
        if delay > deadline.remaining():
            raise LsearchError("timeout", f"There is no time left to wait for a turn at {site}.")
        if delay:
            deadline.pause(delay, f"waiting for a turn at {site}")
        if self._reopens.get(site, 0.0) > now + delay and self._reopens[site] != reopens:
            self.wait(site, seconds, deadline)
