"""Who holds which of a browser's tabs. Commands and the driver's threads share it."""

import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import Page, TabInfo
from lsearch_tui.catalogue.caller import WORKBENCH
from lsearch_tui.storage.tab_owners import Owned, TabOwners

Seat = tuple[str, bool]  # A session has one work tab, and another through --cdp.
Projects = Mapping[str, SiteRules]  # by the path of each project's file


@dataclass(frozen=True)
class Holding:
    owner: str | None = None  # the session that opened it
    projects: Projects = field(default_factory=dict)
    granted: bool = False  # It is the person's, and agents may use it.
    admitted: frozenset[str] = frozenset()  # the sessions that were allowed it on asking
    page: Page | None = None  # once a command has used it

    @property
    def is_agents(self) -> bool:
        return self.owner not in (None, WORKBENCH)


class TabTable:
    def __init__(self, saved: TabOwners) -> None:
        self._saved, self._lock = saved, threading.Lock()
        self._tabs: dict[str, Holding] = {}
        # One that is lost stays, so that its agent is told.
        self._work_tabs = {(session, False): tab for session, tab in dict(saved.work_tabs).items()}

    def __getitem__(self, tab: str) -> Holding:
        return self._tabs.get(tab) or Holding()

    def all(self) -> dict[str, Holding]:
        with self._lock:
            return dict(self._tabs)

    def change(self, tab: str, change: Callable[[Holding], Holding]) -> None:
        with self._lock:
            self._tabs[tab] = now = change(self[tab])
            if now.owner:
                self._saved.own(tab, {"session": now.owner, "projects": list(now.projects)})

    def own(self, tab: str, session: str, projects: Projects) -> None:
        self.change(tab, lambda it: replace(it, owner=session, projects=projects))

    def adopt(self, tab: str, opener: str) -> None:
        if owner := self[opener].owner:
            self.own(tab, owner, self[opener].projects)

    def grant(self, tab: str) -> None:
        self.change(tab, lambda it: replace(it, granted=True))

    def take_back(self, tab: str) -> None:
        self.change(tab, lambda it: replace(it, granted=False, admitted=frozenset()))

    def forget(self, tab: str) -> None:
        with self._lock:
            self._tabs.pop(tab, None)
            self._saved.own(tab, None)

    def work_tab(self, seat: Seat) -> str | None:
        return self._work_tabs.get(seat)

    def work_in(self, seat: Seat, tab: str | None) -> None:
        session, through_cdp = seat
        with self._lock:
            self._work_tabs.pop(seat, None)
            if tab:
                self._work_tabs[seat] = tab
            if session != WORKBENCH and not through_cdp:
                self._saved.work_in(session, tab)

    def end_session(self, session: str) -> None:
        for through_cdp in (False, True):
            self.work_in((session, through_cdp), None)
        for tab in self.all():
            self.change(tab, lambda it: replace(it, admitted=it.admitted - {session}))

    def left_open(self, open_tabs: Iterable[TabInfo]) -> dict[str, Owned]:
        """Those that were left open on an earlier connection, and what those have opened."""
        known, openers = dict(self._saved.tabs), {tab.id: tab.opener for tab in open_tabs}
        while born := {t: known[by] for t, by in openers.items() if by in known and t not in known}:
            known |= born
        return {tab: known[tab] for tab in openers if tab in known}
