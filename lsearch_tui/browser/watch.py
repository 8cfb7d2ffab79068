"""Noting what a piece of input sets off, without making input that sets off nothing wait."""

import time
from abc import abstractmethod
from collections.abc import Callable
from typing import NoReturn

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.event_page import EventPage
from lsearch_tui.browser.failures import copy_of
from lsearch_tui.browser.open_requests import FETCHES
from lsearch_tui.browser.page import Followed, Frame, Watch

PATIENCE = 1.0  # for signs that may lead nowhere, such as a popup that the browser blocks
_FETCH_PATIENCE = 0.5  # for a page that asks its server before it acts


class EventWatch(Watch):
    def __init__(self, page: EventPage) -> None:
        self._page, self._tab, self._navigator = page, page.tab, page.navigator
        self._commits, self._url = page.navigator.commits, page.url
        self._began = time.monotonic()
        # A beacon leads nowhere, but a hook must have seen it before the input is reported.
        self._awaited = (*FETCHES, "ping") if page.filter.hook else FETCHES
        self._loading_frames: set[str] = set()
        self._chooser: Json | None = None

    @abstractmethod
    def _let_handlers_finish(self, deadline: Deadline) -> None: ...

    @abstractmethod
    def _wait_for_outcome(self, followed: Followed, deadline: Deadline) -> None: ...

    @abstractmethod
    def _chooser_frame(self, deadline: Deadline) -> Frame | None: ...

    @abstractmethod
    def _add_files_and_tabs(self, followed: Followed) -> None: ...

    def _on_chooser(self, *details: Json) -> None:
        self._chooser = details[-1]

    def _has_new_document(self) -> bool:
        return self._navigator.commits != self._commits

    def _moving(self) -> bool:
        return self._navigator.leaving or self._has_new_document()

    def _has_requested(self, kinds: tuple[str, ...]) -> bool:
        begun = self._page.open_requests.last_begun
        return any(begun.get(kind, 0) >= self._began for kind in kinds)

    def _fetching(self) -> bool:
        return self._page.open_requests.any_since(self._began, self._awaited)

    def _decided(self) -> object:
        return self._moving() or self._tab.dialog

    def settle(self, deadline: Deadline) -> Followed:
        tab, followed = self._tab, Followed()
        try:
            self._let_handlers_finish(deadline)
            if self._has_requested(self._awaited) and not self._has_new_document():
                patience = deadline.within(_FETCH_PATIENCE)
                tab.wait_briefly(lambda: self._decided() or not self._fetching(), patience)
                self._let_handlers_finish(deadline)
            self._wait_for_outcome(followed, deadline)
            followed.file_chooser = self._chooser_frame(deadline)
        except LsearchError as error:
            if error.code != "target_not_found":  # A button may well close its own window.
                raise
        if self._has_new_document() or self._page.url != self._url:
            followed.navigated_to = self._page.url
        if tab.refusal:
            followed.navigation_error = copy_of(tab.refusal)
        followed.dialog = tab.dialog
        self._add_files_and_tabs(followed)
        return followed

    def _load(self, deadline: Deadline, unless: Callable[[], object]) -> LsearchError | None:
        """Wait for the navigation that the input began, and return its failure."""
        try:
            self._navigator.wait_until_loaded(deadline, unless=unless)
        except LsearchError as error:
            if error.code not in ("timeout", "protocol_error"):
                raise
            return error
        return self._navigator.failure() if self._has_new_document() else None

    def _no_download(self, *, is_coming: bool) -> NoReturn:
        self._tab.check_usable()
        if self._tab.refusal:
            raise copy_of(self._tab.refusal)
        if is_coming:
            raise LsearchError("timeout", "Timed out waiting for the download to begin.")
        raise LsearchError("download_failed", "No download began.")
