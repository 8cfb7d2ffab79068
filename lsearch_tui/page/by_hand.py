"""Noticing that a person has begun to work in a tab."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Frame, Page

_LOOK_EVERY = 0.2  # for new frames and documents
_MOST_FRAMES = 30


@contextmanager
def watching(page: Page, touched: threading.Event, seconds: float) -> Iterator[None]:
    """Set `touched` at the first real key or press in any frame. No agent may act meanwhile."""
    deadline = Deadline(seconds, ended := Cancellation())
    watched: set[Frame] = set()

    def watch(frame: Frame) -> None:
        with suppress(LsearchError):
            if frame.call("by-hand.next", deadline=deadline) is True:
                touched.set()
        watched.discard(frame)

    def watch_all() -> None:
        while deadline.remaining() and not (ended.error or touched.is_set()):
            with suppress(LsearchError):
                for frame in set(page.frames(deadline)[:_MOST_FRAMES]) - watched:
                    watched.add(frame)
                    threading.Thread(target=watch, args=(frame,), daemon=True).start()
            touched.wait(_LOOK_EVERY)

    threading.Thread(target=watch_all, daemon=True).start()
    try:
        yield
    finally:
        ended.cancel(LsearchError("cancelled", "Nobody is waited for now."))
