"""Noting what a piece of input sets off, by looking before and after."""

from collections.abc import Callable
from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import DocumentGone, Followed, Page, Watch
from lsearch_tui.browser.watch import PATIENCE
from lsearch_tui.browser.webkit.frames import WebKitFrame
from lsearch_tui.browser.webkit.navigation import LOOK_EVERY, WebKitNavigator

_ARMING_SECONDS = 2.0


class WebKitWatch(Watch):
    def __init__(
        self,
        page: Page,
        navigator: WebKitNavigator,
        popups: list[WebKitFrame],
        refresh: Callable[[Deadline], None],
    ) -> None:
        self._page, self._navigator, self._refresh = page, navigator, refresh
        self._popups, self._known = popups, len(popups)
        with suppress(LsearchError):
            page.main.call("omens.begin", deadline=Deadline(_ARMING_SECONDS))
        self._earlier, self._url = navigator.main.facts, page.url

    def __enter__(self) -> Watch:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(LsearchError):
            self._page.main.call("omens.end", deadline=Deadline(PATIENCE))

    def _has_moved(self, deadline: Deadline) -> bool:
        now = self._navigator.look(deadline)
        return now["leaving"] or any(now[it] != self._earlier.get(it) for it in ("identity", "url"))

    def _wait_for_results(self, followed: Followed, deadline: Deadline) -> None:
        page, signs = self._page, ["leaving"]
        with suppress(DocumentGone):
            signs = page.main.call("omens.read", deadline=deadline)
        followed.file_chooser = page.main if "chooser" in signs else None
        patience = deadline.within(PATIENCE if set(signs) - {"chooser"} else 0)
        while True:
            self._refresh(deadline)
            if self._has_moved(deadline) or self._popups[self._known :] or not patience.remaining():
                break
            deadline.pause(LOOK_EVERY, "waiting for the page to respond")
        now = self._navigator.follow(self._earlier, 0, deadline)
        if now["identity"] != self._earlier.get("identity"):
            followed.navigated_to = page.url
            followed.navigation_error = self._navigator.main.failure

    def settle(self, deadline: Deadline) -> Followed:
        page, followed = self._page, Followed()
        try:
            self._wait_for_results(followed, deadline)
        except LsearchError as error:
            if error.code in ("timeout", "protocol_error"):
                followed.navigation_error = error
            elif error.code not in ("dialog_open", "target_not_found"):
                raise
        if page.url != self._url:
            followed.navigated_to = page.url
        followed.dialog = page.dialog
        followed.new_tabs = [popup.described(deadline) for popup in self._popups[self._known :]]
        return followed
