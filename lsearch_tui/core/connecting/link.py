"""One live connection to a browser, with its tabs and isolated contexts."""

import uuid
from collections.abc import Callable
from contextlib import suppress

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.turns import Turns
from lsearch_tui.browser.driver import Browser, Driver, Endpoint, Listener
from lsearch_tui.browser.page import Page
from lsearch_tui.core.connecting.tab_table import Projects, TabTable
from lsearch_tui.core.sessions import Session
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.send_log import SendLog

PARTING_SECONDS = 2.0


class BrowserLink:
    browser: Browser

    def __init__(self, driver: Driver, endpoint: Endpoint, tabs: TabTable) -> None:
        self.driver, self.endpoint, self.tabs = driver, endpoint, tabs
        self.lost = Cancellation()
        self.turns = Turns(busy="Another command is using that tab.")
        self._contexts: dict[str, str] = {}  # isolated session → its browser context
        self._run = uuid.uuid4().hex

    def connect(
        self,
        events: Events,
        sends: SendLog,
        closed: Callable[[LsearchError], None],
        deadline: Deadline,
    ) -> None:
        def forget(tab: str) -> None:
            self.tabs.forget(tab)
            sends.forget(tab)

        listener = Listener(
            closed=closed,
            tabs_changed=lambda: events.changed("tabs"),
            tab_opened=self.tabs.adopt,
            tab_closed=forget,
            dialog_changed=lambda tab: events.changed("tabs"),
            wrote=sends.seen,
        )
        self.browser = self.driver.connect(self.endpoint, listener, deadline)

    def disconnect(self) -> None:
        """Tabs that the next connection could not tell from the person's are closed first."""
        deadline = Deadline(PARTING_SECONDS)
        for tab, holding in () if self.browser.keeps_tab_ids else self.tabs.all().items():
            if holding.owner:
                with suppress(LsearchError):
                    self.browser.close_tab(tab, deadline)
        self.browser.disconnect()

    def context_of(self, session: Session) -> str | None:
        """None for the profile's own; for an isolated session with no tab yet, a name of none."""
        return self._contexts.get(session.name, "") if session.isolated else None

    def scope(self, session: Session) -> str:
        """The same only for callers that share one run of one browser, and its cookies."""
        return self._run + (session.identity if session.isolated else "")

    def open_tab(self, session: Session, projects: Projects, deadline: Deadline) -> Page:
        if session.isolated:
            with self.turns.held(deadline, ("context", session.name)):
                if session.name not in self._contexts:
                    self._contexts[session.name] = self.browser.new_context(deadline)
        page = self.browser.new_tab(deadline, self.context_of(session))
        self.tabs.own(page.id, session.name, projects)
        return page

    def clear_out(self, session: str, deadline: Deadline) -> int:
        """Close the tabs that a session opened, and its context. Returns how many tabs."""
        tabs = [tab for tab, holding in self.tabs.all().items() if holding.owner == session]
        for tab in tabs:
            with suppress(LsearchError):  # It may have closed by itself.
                self.browser.close_tab(tab, deadline)
        self.tabs.end_session(session)
        if context := self._contexts.pop(session, None):
            self.browser.close_context(context, deadline)
        return len(tabs)
