"""Noting what a piece of input sets off."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import Params
from lsearch_tui.browser.cdp.tab import Session
from lsearch_tui.browser.page import File, Followed, TabInfo, Watch

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

_NEXT_TASK = "new Promise((done) => setTimeout(done))"
_PATIENCE = 1.0  # for signs that may lead nowhere, such as a popup that the browser blocks


class CdpWatch(Watch):
    def __init__(self, page: "CdpPage") -> None:
        self._page, self._tab, self._navigator = page, page.tab, page.navigator
        self._moves, self._url = self._navigator.moves, page.url
        self._commits = self._navigator.commits
        self._asked_for: list[str] = []
        self._popups: list[str] = []
        self._download: File | None = None

    @contextmanager
    def watching(self) -> Iterator["CdpWatch"]:
        self._navigator.refusal = None
        with self._tab.subscribed(
            {
                "Page.windowOpen": lambda _, params: self._asked_for.append(params["url"]),
                "popup": lambda _, params: self._popups.append(params["id"]),
                "Page.downloadWillBegin": self._on_download,
            }
        ):
            yield self

    def _on_download(self, _: Session, params: Params) -> None:
        self._download = File(params["suggestedFilename"], b"", params["url"])

    def settle(self, deadline: Deadline) -> Followed:
        tab, navigator = self._tab, self._navigator
        followed = Followed()
        flushed = tab.session.send("Runtime.evaluate", expression=_NEXT_TASK, awaitPromise=True)
        flushed.add_done_callback(tab.wake)
        tab.wait_briefly(
            lambda: flushed.done() or navigator.leaving or tab.dialog, deadline.within(_PATIENCE)
        )
        if navigator.leaving or navigator.commits != self._commits:
            try:
                navigator.wait_until_loaded(deadline)
                followed.navigation_error = navigator.failure()
            except LsearchError as error:
                if error.code not in ("timeout", "protocol_error"):
                    raise
                followed.navigation_error = error
        tab.wait_briefly(
            lambda: len(self._popups) >= len(self._asked_for), deadline.within(_PATIENCE)
        )
        if navigator.commits != self._commits or self._page.url != self._url:
            followed.navigated_to = self._page.url
        for popup, url in zip(self._popups, self._asked_for, strict=False):
            followed.new_tabs.append(TabInfo(popup, "", url))
        followed.dialog, followed.download = tab.dialog, self._download
        return followed
