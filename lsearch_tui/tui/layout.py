"""The nine panes: where each stands, which one is in use, and what follows the agents."""

import asyncio

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widget import Widget

from lsearch_tui.helper.messages import EntryEvent
from lsearch_tui.tui.panes.activity import ActivityPane
from lsearch_tui.tui.panes.agents import AgentsPane
from lsearch_tui.tui.panes.connection import ConnectionPane
from lsearch_tui.tui.panes.cookies import CookiesPane
from lsearch_tui.tui.panes.elements import ElementsPane
from lsearch_tui.tui.panes.page import PagePane
from lsearch_tui.tui.panes.pane import Pane, ReadRequested, WorkPane, work_area_title
from lsearch_tui.tui.panes.search import SearchPane
from lsearch_tui.tui.panes.tabs import TabsPane
from lsearch_tui.tui.panes.view import ViewPane
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.text import content


class PaneLayout(Container):
    def __init__(self, state: WorkbenchState) -> None:
        super().__init__()
        self.state = state
        self.connection, self.tabs, self.agents = ConnectionPane(), TabsPane(), AgentsPane()
        self.search, self.page, self.elements = SearchPane(), PagePane(), ElementsPane()
        self.cookies, self.view, self.activity = CookiesPane(), ViewPane(), ActivityPane()
        self.guide = self.connection.guide
        self.side: list[Pane] = [self.connection, self.tabs, self.agents]
        self.work: list[WorkPane] = [self.search, self.page, self.elements, self.cookies, self.view]
        self.all: list[Pane] = [*self.side, *self.work, self.activity]
        self.front = self.work[0]  # the one that the work area shows
        self.current = self.all[-1]  # the one that has the focus, or had it last
        self._agents_results: dict[WorkPane, tuple[object, str]] = {}
        self._connection_was = state.connection
        for pane in self.work:
            pane.neighbours = self.work
        self.place_panes()

    def compose(self) -> ComposeResult:
        yield Container(*self.side, id="side")
        yield Vertical(self.search, self.activity, id="main")

    async def fill(self) -> None:
        """Mount what the first paint did without: the hidden panes, and what is in every pane."""
        await self.get_child_by_id("main").mount(self.guide, *self.work[1:], after=self.search)
        self.guide.border_title = content([work_area_title(self.work, None)])
        await asyncio.gather(*(pane.fill() for pane in self.all))

    def pane_for(self, action: str) -> WorkPane | None:
        """Where an action's result is shown."""
        return next((pane for pane in self.work if action in pane.SHOWS), None)

    def note(self, event: EntryEvent) -> None:
        entry, result = event["entry"], event.get("result")
        self.activity.add(entry)
        shows = "look" if result and "look" in result else entry["action"]
        if result and entry["source"] != "workbench" and (pane := self.pane_for(shows)):
            self._agents_results.pop(pane, None)
            self._agents_results[pane] = result, entry["session"]
        if entry["outcome"] != "ok":
            return
        if entry["action"] in ("cookies set", "cookies delete") and self.cookies.display:
            self.cookies.action_load()
        elif entry["action"].startswith("profile"):
            self.connection.survey()

    def redraw(self) -> None:
        self._lead()
        self._follow()
        self.place_panes()
        for pane in self.all:
            pane.state_changed()

    def _lead(self) -> None:
        """Lead to the Connection pane if there is no browser at first, and away once there is."""
        before, self._connection_was = self._connection_was, self.state.connection
        if before == "starting" != self.state.connection and not self.state.connected:
            if self.screen.focused is self.activity:
                self.turn_to(self.connection)
        elif before != self.state.connection and self.state.connected:
            self.on_connection_pane_connected()

    def on_connection_pane_connected(self) -> None:
        if self.screen.focused is self.connection:
            self.turn_to(self.activity)

    def _follow(self) -> None:
        """Show what agents got, but never take a pane away from under the person."""
        while self.state.following and self._agents_results:
            pane = next(iter(self._agents_results))
            pane.present(*self._agents_results.pop(pane))
            if self.current is not self.front and self.front is not self.view:
                self.front = pane

    def place_panes(self) -> None:
        asking = self.state.consent_ends and self.current is not self.front
        self.guide.display = bool(asking) or self.current is self.connection
        for one in self.work:
            one.display = one is self.front and not self.guide.display
        self.front.fresh &= not self.front.display
        # Restyling is slow, so these are set only where the layout depends on them.
        aside, zoomed = self.current in self.side, self.has_class("zoomed")
        matters = zoomed or (aside and self.is_attached and self.app.has_class("narrow"))
        for pane in self.all:
            pane.set_class(matters and pane is self.current, "current")
        self.set_class(matters and aside, "aside")

    def zoom(self) -> None:
        self.toggle_class("zoomed")
        self.place_panes()

    def turn_to(self, pane: Pane, *, refresh: bool = True) -> None:
        self._make_current(pane)
        self.screen.set_focus(pane, scroll_visible=False)
        self._focus_moved(pane)
        if refresh:
            pane.shown()

    def _make_current(self, pane: Pane) -> None:
        if pane is not self.current:
            before, self.current = self.current, pane
            before.is_current, pane.is_current = False, True
            self.front = pane if isinstance(pane, WorkPane) else self.front
            self.place_panes()
            self.front.state_changed()
            if self.guide.display or before is self.connection:
                self.connection.redraw()

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_moved)

    def _focus_moved(self, focused: Widget | None) -> None:
        holders = focused.ancestors_with_self if focused else []
        for pane in self.all:
            pane.mark_focused(pane in holders)
            if pane in holders:
                self._make_current(pane)

    def on_read_requested(self, request: ReadRequested) -> None:
        self.turn_to(self.page, refresh=False)
        self.page.open(request.url)

    def on_tabs_pane_view_requested(self, request: TabsPane.ViewRequested) -> None:
        self.view.pinned = request.tab
        self.turn_to(self.view)

    def submit(self, text: str, is_address: bool) -> None:
        """What the person entered in the bar."""
        self.turn_to(self.page if is_address else self.search, refresh=False)
        (self.page.open if is_address else self.search.search)(text)

    def back_out(self) -> None:
        if self.current.back_out():
            return
        if self.has_class("zoomed"):
            self.zoom()
        elif self.current is self.page:
            self.turn_to(self.search)
