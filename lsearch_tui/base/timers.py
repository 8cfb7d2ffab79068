"""Doing something later, without keeping the process alive for it."""

import threading
from collections.abc import Callable


def call_later(seconds: float, work: Callable[[], object]) -> None:
    timer = threading.Timer(seconds, work)
    timer.daemon = True
    timer.start()
