"""The requests that a tab has under way, which tell whether its page has more to show."""

import time
from collections.abc import Hashable

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.logs import MAX_EXCHANGES
from lsearch_tui.browser.tab import Tab

FETCHES = ("fetch", "xhr")
_LONG_POLL_SECONDS = 5.0


class OpenRequests:
    """Only event handlers change this. Kinds are those of `Exchange`; times are monotonic."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._open: dict[Hashable, tuple[float, str, bool]] = {}
        self.last_begun: dict[str, float] = {}  # by kind

    def begin(self, request: Hashable, kind: str, *, in_top_frame: bool) -> None:
        self._open[request] = time.monotonic(), kind, in_top_frame
        self.last_begun[kind] = time.monotonic()
        if len(self._open) > MAX_EXCHANGES:
            del self._open[next(iter(self._open))]

    def end(self, request: Hashable) -> None:
        self._open.pop(request, None)

    def clear(self) -> None:
        self._open.clear()

    def any_since(self, since: float, kinds: tuple[str, ...], *, top_only: bool = False) -> bool:
        with self._tab.changed:
            return any(
                began >= since and kind in kinds and (in_top_frame or not top_only)
                for began, kind, in_top_frame in self._open.values()
            )

    def wait(self, deadline: Deadline) -> bool:
        """As `Page.wait_for_requests`."""
        since = time.monotonic() - _LONG_POLL_SECONDS

        def busy() -> bool:
            return self.any_since(since, (*FETCHES, "script"), top_only=True)

        if were_any := busy():
            self._tab.wait_briefly(lambda: not busy() or self._tab.dialog, deadline)
        return were_any
