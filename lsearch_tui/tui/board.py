"""The nine panes: where each stands, which one is in use, and what follows the agents."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widget import Widget

from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.panes.activity import ActivityPane
from lsearch_tui.tui.panes.agents import AgentsPane
from lsearch_tui.tui.panes.connection import ConnectionPane
from lsearch_tui.tui.panes.cookies import CookiesPane
from lsearch_tui.tui.panes.elements import ElementsPane
from lsearch_tui.tui.panes.guide import Guide
from lsearch_tui.tui.panes.page import PagePane
from lsearch_tui.tui.panes.pane import Pane
from lsearch_tui.tui.panes.search import SearchPane
from lsearch_tui.tui.panes.tabs import TabsPane
from lsearch_tui.tui.panes.view import ViewPane
from lsearch_tui.tui.panes.work import WorkPane
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.text import MUTED, Line, Span, content, joined

if TYPE_CHECKING:
    from lsearch_tui.core.stored.store import Entry


class Board(Container):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.connection, self.tabs = ConnectionPane(scene), TabsPane(scene)
        self.agents, self.activity = AgentsPane(scene), ActivityPane(scene)
        self.search, self.page = SearchPane(scene), PagePane(scene)
        self.elements, self.cookies = ElementsPane(scene), CookiesPane(scene)
        self.view, self.guide = ViewPane(scene), Guide(scene)
        self.side: list[Pane] = [self.connection, self.tabs, self.agents]
        self.work: list[WorkPane] = [self.search, self.page, self.elements, self.cookies, self.view]
        self.panes: list[Pane] = [*self.side, *self.work, self.activity]
        self.front = self.work[0]  # the one that the work area shows
        self.current = self.panes[-1]  # the one that has the focus, or had it last
        self._agents_results: dict[WorkPane, tuple[Json, str]] = {}
        self._state = scene.state
        self.place_panes()

    def compose(self) -> ComposeResult:
        yield Container(*self.side, id="side")
        yield Vertical(self.search, self.activity, id="main")

    async def fill(self) -> None:
        """Mount what the first paint did without: the hidden panes, and what is in every pane."""
        await self.get_child_by_id("main").mount(self.guide, *self.work[1:], after=self.search)
        self.guide.border_title = content([self.title_for(None)])
        await asyncio.gather(*(pane.fill() for pane in self.panes))

    def pane_for(self, action: str) -> WorkPane | None:
        """Where an action's result is shown."""
        shown_in = {"search": self.search, "read": self.page, "fetch": self.page}
        return self.elements if action == "snapshot" else shown_in.get(action)

    def note(self, entry: Entry, result: Json | None) -> None:
        self.activity.add(entry)
        if result and entry["source"] != "workbench" and (pane := self.pane_for(entry["action"])):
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
        for pane in self.panes:
            pane.scene_changed()

    def _lead(self) -> None:
        """Lead to the Connection pane if there is no browser at first, and away once there is."""
        before, self._state = self._state, self.scene.state
        if before == "starting" != self._state and not self.scene.connected:
            if self.screen.focused is self.activity:
                self.turn_to(self.connection)
        elif before != self._state and self.scene.connected:
            self.leave_connection()

    def leave_connection(self) -> None:
        if self.screen.focused is self.connection:
            self.turn_to(self.activity)

    def _follow(self) -> None:
        """Show what agents got, but never take a pane away from under the person."""
        while self.scene.following and self._agents_results:
            pane = next(iter(self._agents_results))
            pane.present(*self._agents_results.pop(pane))
            if self.current is not self.front and self.front is not self.view:
                self.front = pane

    def place_panes(self) -> None:
        asking = self.scene.consent_ends and self.current is not self.front
        self.guide.display = bool(asking) or self.current is self.connection
        for one in self.work:
            one.display = one is self.front and not self.guide.display
        self.front.fresh &= not self.front.display
        # Restyling is slow, so these are set only where the layout depends on them.
        aside, zoomed = self.current in self.side, self.has_class("zoomed")
        matters = zoomed or (aside and self.is_attached and self.app.has_class("narrow"))
        for pane in self.panes:
            pane.set_class(matters and pane is self.current, "current")
        self.set_class(matters and aside, "aside")

    def zoom(self) -> None:
        self.toggle_class("zoomed")
        self.place_panes()

    def title_for(self, pane: Pane | None) -> Line:
        """A pane's number and name. In the work area, those of its neighbours too."""
        if pane and pane not in self.work:
            return [Span(f"{pane.NUMBER} {pane.NAME}")]
        names = []
        for one in self.work:
            name, go = f" {one.NUMBER} {one.NAME}", f"app.pane({one.NUMBER})"
            style = "reverse" if one is pane else f"not bold {MUTED}"
            names.append([Span(name + ("•" if one.fresh else " "), style, go)])
        return joined(names, Span(""))

    def turn_to(self, pane: Pane, *, refresh: bool = True) -> None:
        self._make_current(pane)
        self.screen.set_focus(pane, scroll_visible=False)
        self._focus_moved(pane)
        if refresh:
            pane.shown()

    def _make_current(self, pane: Pane) -> None:
        if pane is not self.current:
            before, self.current = self.current, pane
            self.front = pane if isinstance(pane, WorkPane) else self.front
            self.place_panes()
            self.front.scene_changed()
            if self.guide.display or before is self.connection:
                self.connection.redraw()

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_moved)

    def _focus_moved(self, focused: Widget | None) -> None:
        holders = focused.ancestors_with_self if focused else []
        for pane in self.panes:
            pane.mark_focused(pane in holders)
            if pane in holders:
                self._make_current(pane)

    def search_for(self, query: str) -> None:
        self.take_the_wheel()
        self.turn_to(self.search, refresh=False)
        self.search.search(query)

    def read(self, url: str | None) -> None:
        self.take_the_wheel()
        self.turn_to(self.page, refresh=False)
        self.page.read(url)

    def take_the_wheel(self) -> None:
        """The person is working, so agents' results no longer replace what is shown."""
        self.scene.following = False

    def back_out(self) -> None:
        if self.current.back_out():
            return
        if self.has_class("zoomed"):
            self.zoom()
        elif self.current is self.page:
            self.turn_to(self.search)
