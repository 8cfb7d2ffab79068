"""Letting a page notice that its requests are held no more, as when the helper is killed.

It would then retry a refused write, or send one that it had put off. So it has a request of our
own parked. That fails as soon as the debugger goes, and js/tripwire.js empties the page.
"""

from collections.abc import Callable

from lsearch_tui.base.timers import call_later
from lsearch_tui.browser.cdp import parking
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import TargetSession
from lsearch_tui.browser.connection import Json

ADDRESS = "https://held.invalid:1/"  # No name server knows the host, and Chrome bars the port.
_LOOK_SECONDS = 5.0


class Tripwire:
    def __init__(self, page: PageParts, is_needed: Callable[[], bool]) -> None:
        self._page, self._is_needed = page, is_needed
        self._is_laid = self._is_look_due = False
        self._parked: tuple[TargetSession, Json] | None = None

    def lay(self) -> None:
        """Nothing waits for this. It stays until it is not needed."""
        with self._page.tab.changed:
            if not self._is_laid and self._is_needed():
                self._page.tab.connection.fail_closed()
                self._is_laid = bool(self._page.main.begin("tripwire.lay", ADDRESS))
                self._look_later()

    def _look_later(self) -> None:
        if self._is_laid and not self._is_look_due:
            self._is_look_due = True
            call_later(_LOOK_SECONDS, self._look)

    def _look(self) -> None:
        with self._page.tab.changed:
            self._is_look_due = False
            if self._page.tab.failure or not self._is_needed():
                self.lift()
            self._look_later()

    def park(self, session: TargetSession, paused: Json) -> None:
        def arrived(_: Json) -> bool:
            self._answer()
            self._parked = session, paused
            if self._is_laid:
                self._page.main.begin("tripwire.arm")
            else:
                self._answer()
            return True

        parking.divert(self._page.interceptor, session, paused, arrived)

    def lift(self) -> None:
        self._is_laid = False
        self._answer()

    def _answer(self) -> None:
        """That leaves the page as it is."""
        if parked := self._parked:
            self._parked = None
            parking.answer(*parked, 204, {"Access-Control-Allow-Origin": "*"})
