"""One live browser connection, and who holds which of its tabs."""

import threading
import uuid
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.driver import Browser, Driver, Endpoint, Listener
from lsearch_tui.browser.page import Page
from lsearch_tui.core.connecting.sessions import WORKBENCH, Session
from lsearch_tui.core.connecting.tab_record import Owned, TabRecord
from lsearch_tui.core.events import Events


class Locks:
    """A lock for each key, which its holder may take again and a deadline can give up on."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holders: dict[Hashable, object] = {}

    @contextmanager
    def held(self, key: Hashable, holder: object, deadline: Deadline) -> Iterator[bool]:
        """Yields whether another holder had to be waited for."""
        with self._changed:
            nested = self._holders.get(key) is holder
            waited = not nested and key in self._holders
            if not nested:
                self._wait(key, deadline)
                self._holders[key] = holder
        try:
            yield waited
        finally:
            if not nested:
                with self._changed:
                    del self._holders[key]
                    self._changed.notify_all()

    def _wait(self, key: Hashable, deadline: Deadline) -> None:
        try:
            deadline.wait_for(self._changed, lambda: key not in self._holders, "waiting")
        except LsearchError as error:
            if error.code != "timeout":
                raise
            raise LsearchError("browser_busy", "Another command is using that tab.") from None


class Link:
    browser: Browser

    def __init__(
        self, driver: Driver, endpoint: Endpoint, events: Events, record: TabRecord
    ) -> None:
        self.driver, self.endpoint = driver, endpoint
        self._events, self._record = events, record
        self.lost: LsearchError | None = None
        self.locks = Locks()
        self.owners: dict[str, str] = {}  # tab → the session that opened it
        self.projects: dict[str, dict[str, SiteRules]] = {}  # tab → the rules of each project file
        # (session, through --cdp) → tab. One that is lost stays, so that its agent is told.
        self.work_tabs = {(session, False): tab for session, tab in dict(record.work_tabs).items()}
        self.granted: set[str] = set()  # the person's tabs that agents may use
        self.admitted: set[tuple[str, str]] = set()  # (session, tab), allowed on being asked
        self.pages: dict[str, Page] = {}  # the tabs that commands have used
        self._contexts: dict[str, str] = {}  # isolated session → its browser context
        self._run = uuid.uuid4().hex

    def listener(self) -> Listener:
        return Listener(
            tabs_changed=lambda: self._events.changed("tabs"),
            tab_opened=self._adopt,
            tab_closed=self._forget,
            dialog_changed=lambda tab: self._events.changed("tabs"),
        )

    def own(self, tab: str, session: str, projects: dict[str, SiteRules]) -> None:
        self.owners[tab], self.projects[tab] = session, projects
        if session != WORKBENCH:
            self._record.own(tab, {"session": session, "projects": list(projects)})

    def work_in(self, seat: tuple[str, bool], tab: str | None) -> None:
        if tab:
            self.work_tabs[seat] = tab
        else:
            self.work_tabs.pop(seat, None)
        session, through_cdp = seat
        if session != WORKBENCH and not through_cdp:
            self._record.work_in(session, tab)
        self._events.changed("state")

    def recorded_tabs(self, deadline: Deadline) -> dict[str, Owned]:
        """Those that agents left open on an earlier connection, and what those have opened."""
        known, found = dict(self._record.tabs), {}
        tabs = self.browser.tabs(deadline) if known else []
        openers = {tab.id: tab.opener for tab in tabs}
        for tab in tabs:
            line: list[str] = [tab.id]
            while line[-1] not in known and (opener := openers.get(line[-1])) not in (None, *line):
                line.append(opener or "")
            if line[-1] in known:
                found[tab.id] = known[line[-1]]
        return found

    def _adopt(self, tab: str, opener: str) -> None:
        if owner := self.owners.get(opener):
            self.own(tab, owner, self.projects.get(opener, {}))

    def _forget(self, tab: str) -> None:
        for table in (self.owners, self.projects, self.pages):
            table.pop(tab, None)
        self._record.own(tab, None)
        self.take_back(tab)

    def take_back(self, tab: str) -> None:
        self.granted.discard(tab)
        self.admitted -= {pair for pair in list(self.admitted) if pair[1] == tab}

    def is_agents(self, tab: str) -> bool:
        return self.owners.get(tab, WORKBENCH) != WORKBENCH

    def context_of(self, session: Session) -> str | None:
        """None for the profile's own; for an isolated session with no tab yet, a name of none."""
        return self._contexts.get(session.name, "") if session.isolated else None

    def scope(self, session: Session) -> str:
        return self._run + (session.identity if session.isolated else "")

    def connect(self, listener: Listener, deadline: Deadline) -> None:
        self.browser = self.driver.connect(self.endpoint, listener, deadline)

    def open_tab(
        self, session: Session, projects: dict[str, SiteRules], deadline: Deadline
    ) -> Page:
        if session.isolated:
            with self.locks.held(("context", session.name), object(), deadline):
                if session.name not in self._contexts:
                    self._contexts[session.name] = self.browser.new_context(deadline)
        page = self.browser.new_tab(deadline, self.context_of(session))
        self.own(page.id, session.name, projects)
        return page

    def clear_out(self, session: str, deadline: Deadline) -> int:
        """Close the tabs that a session opened, and its context. Returns how many tabs."""
        tabs = [tab for tab, owner in list(self.owners.items()) if owner == session]
        for tab in tabs:
            with suppress(LsearchError):  # It may have closed by itself.
                self.browser.close_tab(tab, deadline)
        for through_cdp in (False, True):
            self.work_in((session, through_cdp), None)
        self.admitted -= {pair for pair in list(self.admitted) if pair[0] == session}
        if context := self._contexts.pop(session, None):
            self.browser.close_context(context, deadline)
        return len(tabs)
