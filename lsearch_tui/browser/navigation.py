"""Where a tab's top frame is in loading. Each driver's navigator keeps this current."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.downloads import is_too_long_to_show
from lsearch_tui.browser.failures import copy_of, net_error
from lsearch_tui.browser.page import Frame, Loaded
from lsearch_tui.browser.tab import Tab

LOAD_GRACE = 2.0  # how long a parsed page's images and frames are waited for
PARSE_GRACE = 5.0  # how long a page that shows text is waited for while its parser is held up
ENDING_GRACE = 0.1  # how long after its load event a page may yet announce a meta refresh
MAX_DOCUMENTS = 20  # in one chain of redirects by script
_PROMPTED = re.compile(r"(?i)(^|[,\s])(basic|digest|ntlm|negotiate)\b")


@dataclass
class Visit:
    """One navigation of the top frame, and then the document that it brought."""

    id: str | None = None
    method: str = "GET"
    from_history: bool = False
    is_early: bool = False  # It set out before the document that it replaces was parsed.
    sent: bool = False
    status: int | None = None
    mime_type: str = ""
    vary: str = ""
    size: int = 0  # of the body so far
    asks_password: bool = False
    error: str = ""
    saving: bool = False
    failed: bool = False
    parsed: bool = False
    stalled: bool = False  # It shows text, and is no longer waited for.
    loaded: bool = False
    is_ending: bool = False  # It has had its load event, but the tab is still loading.

    def note_challenge(self, headers: Mapping[str, str]) -> None:
        """Whether the response is one for which a browser asks its user for a password."""
        wanted = "proxy-authenticate" if self.status == 407 else "www-authenticate"
        offered = " ".join(value for name, value in headers.items() if name.lower() == wanted)
        self.asks_password = self.status in (401, 407) and bool(_PROMPTED.search(offered))


class Navigator(ABC):
    redirect_loop: str  # the browser's name for that failure

    def __init__(self, tab: Tab, main: Frame) -> None:
        self._tab, self._main = tab, main
        self._what = f"waiting for the page in tab {tab.id} to load"
        self.document = Visit(parsed=True, loaded=True)
        self.commits = 0  # new documents
        self.moves = 0  # new documents, and new addresses for the same one

    @property
    @abstractmethod
    def leaving(self) -> bool: ...

    @abstractmethod
    def _begin_blank(self) -> None:
        """Set out for about:blank, without waiting."""

    def _commit(self, document: Visit) -> None:
        self.document = document
        self.commits += 1
        self.moves += 1

    def _on_loaded(self, *_: object) -> None:
        self.document.parsed = self.document.loaded = True

    def _asks_to_stay(self) -> bool:
        return bool(self._tab.dialog and self._tab.dialog.type == "beforeunload")

    def failure(self) -> LsearchError | None:
        """Why the tab shows an error page, if it does and no server chose the status."""
        if self.document.failed and (self.document.status or 0) < 400:
            return net_error(self._main.url, self.document.error or "net::ERR_FAILED")
        return None

    def wait_until_loaded(
        self,
        deadline: Deadline,
        *,
        until_parsed: bool = False,
        unless: Callable[[], object] = lambda: False,
    ) -> None:
        """Follow the tab until it rests on a document, or a dialog stops it."""
        tab, first = self._tab, self.commits

        def interrupted() -> bool:
            return bool(
                tab.dialog or unless() or tab.crashed or self.commits - first > MAX_DOCUMENTS
            )

        def parsed() -> bool:
            document = self.document
            return interrupted() or ((document.parsed or document.stalled) and not self.leaving)

        grace, what = min(PARSE_GRACE, deadline.remaining() / 3), self._what
        while True:
            while not tab.wait_briefly(parsed, deadline.within(grace)):
                deadline.check(what)
                what = self._look_at_stall(deadline.within(grace)) or what
            if not (until_parsed or self.document.stalled):
                tab.wait_briefly(
                    lambda: self.document.loaded or not parsed() or interrupted(),
                    deadline.within(min(LOAD_GRACE, deadline.remaining() / 2)),
                )
                tab.wait_briefly(
                    lambda: not (self.document.is_ending and parsed()),
                    deadline.within(ENDING_GRACE),
                )
            with tab.changed:
                if parsed():
                    break
        if tab.crashed:
            raise tab.crash_error()
        if self.commits - first > MAX_DOCUMENTS:
            error = net_error(self._main.url, self.redirect_loop)
            self._begin_blank()
            raise error

    def _look_at_stall(self, deadline: Deadline) -> str | None:
        """Note whether the document shows text. Returns what a blank one is waiting for."""
        document, script = self.document, None
        if not self.leaving:
            with suppress(LsearchError):
                document.stalled, script = self._main.call("whole-page.stall", deadline=deadline)
        return script and f"waiting for the script {script}, before which the page shows nothing"

    def _arrive(self, deadline: Deadline, until_parsed: bool = False) -> Loaded:
        def is_huge() -> bool:  # It did not say how long it is, or it came packed.
            return is_too_long_to_show(self.document.mime_type, self.document.size)

        self.wait_until_loaded(deadline, until_parsed=until_parsed, unless=is_huge)
        if is_huge():
            file = Loaded(self._main.url, self.document.status, self.document.mime_type, True)
            commits = self.commits
            self._begin_blank()
            self._tab.wait(lambda: self.commits != commits, deadline, self._what)
            return file
        if failure := self._tab.refusal or self.failure():
            raise copy_of(failure)
        return Loaded(self._main.url, self.document.status, self.document.mime_type)
