"""The panes: where each stands, which one is in use, and what the work area shows."""

import asyncio
import time
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Size
from textual.widget import Widget

from lsearch_tui.helper.messages import EntryEvent
from lsearch_tui.tui import sizes
from lsearch_tui.tui.panes.activity import ActivityPane
from lsearch_tui.tui.panes.agents import AgentsPane
from lsearch_tui.tui.panes.connection import ConnectionPane
from lsearch_tui.tui.panes.cookies import CookiesPane
from lsearch_tui.tui.panes.elements import ElementsPane
from lsearch_tui.tui.panes.page import PagePane
from lsearch_tui.tui.panes.pane import ListPane, Pane, ReadRequested, WorkPane, shared_title
from lsearch_tui.tui.panes.policy import PolicyPane
from lsearch_tui.tui.panes.preview import PreviewPane
from lsearch_tui.tui.panes.search import SearchPane
from lsearch_tui.tui.panes.tabs import TabsPane
from lsearch_tui.tui.panes.view import ViewPane
from lsearch_tui.tui.state import Subject, WorkbenchState

SEEN_SECONDS = 1.0  # The key that ends an absence must not also close its summary.


class PaneLayout(Container):
    def __init__(self, state: WorkbenchState) -> None:
        super().__init__()
        self.state = state
        self.connection, self.policy = ConnectionPane(), PolicyPane()
        self.tabs, self.agents, self.activity = TabsPane(), AgentsPane(), ActivityPane()
        self.preview, self.search, self.page = PreviewPane(), SearchPane(), PagePane()
        self.elements, self.cookies, self.view = ElementsPane(), CookiesPane(), ViewPane()
        self.guide = self.connection.guide
        self.small: list[ListPane[Any]] = [self.connection, self.tabs, self.agents, self.policy]
        self.lists: list[ListPane[Any]] = [*self.small, self.activity]
        self.work: list[WorkPane] = [self.preview, self.search, self.page]
        self.work += [self.elements, self.cookies, self.view]
        self.all: list[Pane] = [*self.lists, *self.work]
        self._top = Horizontal(self.connection, self.policy, id="top")
        self._side = Vertical(self._top, self.tabs, self.agents, self.activity, id="side")
        self._main = Vertical(self.preview, id="main")
        self.front: WorkPane = self.preview  # the one that the work area shows
        self.current: Pane = self.activity  # the one that has the focus, or had it last
        self.leading: ListPane[Any] = self.activity  # the list whose selection is previewed
        self.is_zoomed = False
        self._sized_for = Size()
        self._card: Subject | None = None  # one whose page is on show
        self._card_has_focus = False
        self._agents_results: dict[WorkPane, tuple[object, str]] = {}
        self._connection_was = state.connection
        for pane in self.work:
            pane.neighbours = self.work
        self.place_panes()

    def compose(self) -> ComposeResult:
        yield from (self._side, self._main)

    async def fill(self) -> None:
        """Mount what the first paint did without: the hidden panes, and what is in every pane."""
        await self._main.mount(self.guide, *self.work[1:])
        self.guide.label(shared_title(self.work, None), [])
        await asyncio.gather(*(pane.fill() for pane in self.all))

    def named(self, name: str) -> Pane:
        return next(pane for pane in self.all if name == pane.NAME)

    def pane_for(self, action: str) -> WorkPane | None:
        """Where an action's result is shown."""
        return next((pane for pane in self.work if action in pane.SHOWS), None)

    def note(self, event: EntryEvent) -> None:
        entry, result = event["entry"], event.get("result")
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
        while self.state.following and self._agents_results:
            pane = next(iter(self._agents_results))
            pane.present(*self._agents_results.pop(pane))
        self.state.subject = self._subject()
        for listed in self.lists:
            listed.state_changed()
        self.place_panes()
        for pane in self.work:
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
            self.turn_to(self.activity, keep_summary=True)

    def _subject(self) -> Subject:
        if self._card and self.state.approval(self._card.key):
            return self._card
        absence = self.state.absence
        return Subject("away") if absence and absence.is_open else self.leading.subject()

    def _choose_front(self) -> WorkPane:
        if isinstance(self.current, WorkPane) and not self._card_has_focus:
            return self.current
        state, (kind, name) = self.state, self.state.subject
        is_live = state.following and self.leading is self.activity and kind == "agent"
        if not (is_live and (last := state.journal.latest.get(name))):
            return self.preview
        # What an agent finds outside its work tab is in no preview.
        pane, tab = self.pane_for(last["action"]), state.tab_of(name)
        page = self.page.page
        is_elsewhere = pane is self.search or (
            pane is self.page and page and not (tab and tab["url"] == page["finalUrl"])
        )
        return pane if pane and is_elsewhere and pane.owner == name else self.preview

    def place_panes(self) -> None:
        state = self.state
        state.subject = self._subject()
        self.front = self._choose_front()
        is_guided = self.current is self.connection and state.subject.kind not in ("away", "card")
        self.guide.display = is_guided or bool(state.consent_ends and self.current in self.lists)
        for one in self.work:
            one.display = one is self.front and not self.guide.display
        self.front.fresh &= not self.front.display
        self._size_lists()

    def _size_lists(self) -> None:
        height, current = self.size.height or self.app.size.height - 3, self.current.NAME.lower()
        width = self.app.size.width
        wanted = sizes.Heights(**{it.NAME.lower(): it.wanted_rows() for it in self.small})
        is_narrow, lines_each = self.app.has_class("narrow"), 1
        if self.is_zoomed:
            heights = sizes.Heights(**{current: height} if self.current in self.lists else {})
            lines_each = 2
        elif is_narrow:
            shown = self.leading if self.current is self.preview else self.current
            name = shown.NAME.lower() if shown in self.small else "agents"
            is_summary = self.state.subject.kind == "away" and self.current is self.activity
            heights = sizes.in_a_stack(wanted, name, "preview" if is_summary else current, height)
        else:
            heights, lines_each = sizes.in_a_column(wanted, current, height)
        if lines_each != self.agents.lines_each:
            self.agents.lines_each = lines_each
            self.agents.show(self.state.agents)
        side = width if is_narrow or self.is_zoomed else _side_width(width)
        top = max(heights.connection, heights.policy)
        below = top + heights.tabs + heights.agents + heights.activity
        self._side.styles.width = side
        self._main.display = not (self.is_zoomed and self.current in self.lists)
        _resize(self._top, top)
        _resize(self._side, below)
        for pane in self.lists:
            pane.neighbours = self.small if is_narrow and pane in self.small else ()
            _resize(pane, rows := getattr(heights, pane.NAME.lower()))
            shares = pane.parent is self._top and heights.connection and heights.policy
            pane.give_room(Size((side // 2 if shares else side) - 2, max(rows - 2, 0)))
        room = Size(width, height - below) if side == width else Size(width - side, height)
        for work in self.work:
            work.give_room(Size(room.width - 2, max(room.height - 2, 0)))

    @property
    def card_width(self) -> int:
        """That of the work area, as far as a card can be read in it."""
        width = self.app.size.width
        return width if self.app.has_class("narrow") else max(80, width - _side_width(width))

    def _refit(self) -> None:
        if self.size != self._sized_for:
            self._sized_for = self.size
            self.place_panes()

    def show_preview(self) -> None:
        """After a change of what is selected."""
        self.place_panes()
        self.front.state_changed()
        if self.front is not self.preview:
            self.preview.state_changed()

    def on_rows_moved(self) -> None:
        if self.current in self.lists:
            self._card = None
            self._close_summary(SEEN_SECONDS)
            self.show_preview()

    def on_input_changed(self) -> None:
        self.show_preview()

    def _close_summary(self, if_older: float = 0) -> bool:
        absence = self.state.absence
        if not (absence and absence.is_open and time.time() - absence.opened_at >= if_older):
            return False
        if self.preview.display and self.state.subject.kind == "away":
            absence.is_open = False
            self.app.call_later(self.preview.app.redraw)
        return not absence.is_open

    def show_card(self, number: int | None, *, has_focus: bool) -> None:
        """Have the work area show a card's page, or stop."""
        card = None if number is None else Subject("card", str(number))
        if (card, has_focus) != (self._card, self._card_has_focus):
            self._card, self._card_has_focus = card, has_focus
            self.show_preview()

    def zoom(self) -> None:
        self.is_zoomed = not self.is_zoomed
        self.place_panes()

    def turn_to(self, pane: Pane, *, refresh: bool = True, keep_summary: bool = False) -> None:
        if pane is not self.preview and not keep_summary:
            self._close_summary(SEEN_SECONDS)
        self._make_current(pane)
        self.screen.set_focus(pane, scroll_visible=False)
        self._focus_moved(pane)
        if refresh:
            pane.shown()

    def _make_current(self, pane: Pane) -> None:
        if pane is self.current:
            return
        before, self.current = self.current, pane
        before.is_current, pane.is_current = False, True
        if isinstance(pane, ListPane) and pane in self.lists:
            self.leading, self._card = pane, None
        self.show_preview()
        if before is self.view:
            before.state_changed()
        if self.guide.display or before is self.connection:
            self.connection.redraw()

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_moved)
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self._refit())

    def _focus_moved(self, focused: Widget | None) -> None:
        holders = focused.ancestors_with_self if focused else []
        for pane in self.all:
            pane.light(pane in holders)
            if pane in holders:
                self._make_current(pane)

    def on_read_requested(self, request: ReadRequested) -> None:
        self.turn_to(self.page, refresh=False)
        self.page.open(request.url)

    def submit(self, text: str, is_address: bool) -> None:
        """What the person entered in the bar."""
        self.turn_to(self.page if is_address else self.search, refresh=False)
        (self.page.open if is_address else self.search.search)(text)

    def back_out(self) -> None:
        if self._close_summary() and self.current is not self.preview:
            return
        if self.current.back_out():
            return
        if self.is_zoomed:
            self.zoom()
        elif self.current is self.page:
            self.turn_to(self.search)
        elif self.current in self.work:
            self.turn_to(self.leading)


def _side_width(width: int) -> int:
    return min(width * 22 // 100, 45) * 2


def _resize(widget: Widget, rows: int) -> None:
    widget.display = bool(rows)
    if rows:
        widget.styles.height = rows
