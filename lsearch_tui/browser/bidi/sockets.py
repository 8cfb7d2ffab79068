"""A tab's WebSockets. Firefox shows each handshake, but no frame and no close."""

from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json, succeeded


class Sockets:
    def __init__(self, tab: BidiTab) -> None:
        self._tab = tab
        self.are_held = False  # Input may be what opens one, so its handshake is for the hook.
        self.are_known = False  # The document is younger than the subscription to its requests.
        self._open: set[str] = set()
        self._leaving: set[str] = set()  # A later one may be the next document's.
        tab.subscribe(
            {
                "navigationStarted": self._on_started,
                "navigationCommitted": self._on_committed,
                "fetchError": lambda event: self._open.discard(event["request"]["request"]),
            }
        )

    @property
    def any_open(self) -> bool:
        return bool(self._open)

    def add(self, request: str) -> None:
        self._open.add(request)

    def _on_started(self, event: Json) -> None:
        if event["context"] == self._tab.id:
            self._leaving = set(self._open)

    def _on_committed(self, event: Json) -> None:
        if event["context"] == self._tab.id:
            self._open -= self._leaving
            self.are_held = self.are_held and event["url"] == "about:blank"
            self.are_known |= bool(self._tab.subscription and succeeded(self._tab.subscription))
