"""Noting what a piece of input sets off, by looking before and after."""

from contextlib import suppress
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import DocumentGone, Followed, Watch
from lsearch_tui.browser.webkit.navigation import LOOK_EVERY

if TYPE_CHECKING:
    from lsearch_tui.browser.webkit.page import WebKitPage

_ARMING_SECONDS = 2.0
_PATIENCE = 1.0  # for signs that may lead nowhere


class WebKitWatch(Watch):
    def __init__(self, page: "WebKitPage") -> None:
        self._page, self._popups = page, len(page.popups)
        with suppress(LsearchError):
            page.main.call("omens.begin", deadline=Deadline(_ARMING_SECONDS))
        self._earlier, self._url = page.main.facts, page.url

    def __enter__(self) -> Watch:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(LsearchError):
            self._page.main.call("omens.end", deadline=Deadline(_PATIENCE))

    def _has_moved(self, deadline: Deadline) -> bool:
        now = self._page.navigator.look(deadline)
        return now["leaving"] or any(now[it] != self._earlier.get(it) for it in ("identity", "url"))

    def _wait_for_results(self, followed: Followed, deadline: Deadline) -> None:
        page, omens = self._page, ["leaving"]
        with suppress(DocumentGone):
            omens = page.main.call("omens.read", deadline=deadline)
        followed.file_chooser = page.main if "chooser" in omens else None
        patience = deadline.within(_PATIENCE if set(omens) - {"chooser"} else 0)
        while True:
            page.browser.refresh(deadline)
            if self._has_moved(deadline) or page.popups[self._popups :] or not patience.remaining():
                break
            deadline.pause(LOOK_EVERY, "waiting for the page to respond")
        now = page.navigator.follow(self._earlier, 0, deadline)
        if now["identity"] != self._earlier.get("identity"):
            followed.navigated_to = page.url
            followed.navigation_error = page.main.failure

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
        followed.new_tabs = [popup.described(deadline) for popup in page.popups[self._popups :]]
        return followed
