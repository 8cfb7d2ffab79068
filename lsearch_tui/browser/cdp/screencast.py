"""A background tab is given frames only during a screencast."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from lsearch_tui.base.timers import call_later
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json

LINGER_SECONDS = 0.5  # Starting costs a frame, and the next command often follows at once.


class Screencast:
    def __init__(self, tab: CdpTab) -> None:
        self._tab = tab
        self._users = self._documents = 0
        self._is_on = self._is_stop_due = False
        self._last_used = 0.0
        tab.subscribe({"Page.frameNavigated": self._on_navigated})

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._tab.changed:
            self._users += 1
            documents = self._documents
            if not self._is_on:
                self._is_on = True
                self._tab.send(
                    "Page.startScreencast", format="jpeg", quality=0, maxWidth=16, maxHeight=16
                )
        try:
            yield
        finally:
            with self._tab.changed:
                self._users -= 1
                self._last_used = time.monotonic()
                if documents != self._documents:  # A new document needs a new one.
                    self._stop()
                elif not self._is_stop_due:
                    self._stop_after(LINGER_SECONDS)

    def _stop_after(self, seconds: float) -> None:
        self._is_stop_due = True
        call_later(seconds, self._stop_if_idle)

    def _stop_if_idle(self) -> None:
        with self._tab.changed:
            self._is_stop_due = False
            if (left := self._last_used + LINGER_SECONDS - time.monotonic()) > 0:
                self._stop_after(left)
            else:
                self._stop()

    def _on_navigated(self, _: TargetSession, params: Json) -> None:
        if params["frame"]["id"] == self._tab.id:
            self._documents += 1
            self._stop()

    def _stop(self) -> None:
        if self._is_on and not self._users:
            self._is_on = False
            self._tab.send("Page.stopScreencast")
