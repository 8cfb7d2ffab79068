"""The workbench: its screen, and the keys that work everywhere."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.console import Console
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.filter import LineFilter, NoColor
from textual.geometry import Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget

from lsearch_tui.helper.client import HelperClient
from lsearch_tui.helper.messages import Event
from lsearch_tui.tui import helper_events, palette, steering, take_over
from lsearch_tui.tui.alerts import Alerts
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs import help
from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.layout import PaneLayout
from lsearch_tui.tui.state import Absence
from lsearch_tui.tui.threads import in_thread
from lsearch_tui.tui.widgets.address_bar import AddressBar
from lsearch_tui.tui.widgets.status_line import KeyBar, StatusLine
from lsearch_tui.tui.widgets.text_lines import TextLines

if TYPE_CHECKING:
    from lsearch_tui.storage.entries import Entry

WIDE = 110
MOST_READ = 16  # agents' tabs, as the workbench opens
FRAME_SECONDS = 0.05  # Events that come closer together than this are drawn once.
_PANES = "Policy Connection Tabs Agents Search Page Elements Cookies View Activity"


def _key(key: str, action: str, tooltip: str, short: str = "") -> Binding:
    return Binding(key, action, short, show=bool(short), tooltip=tooltip)


class _MainScreen(Screen[None]):
    # Textual would draw the whole screen again whenever the focus moves.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)


class Workbench(BaseApp):
    TITLE = "lsearch"
    CSS_PATH = "workbench.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = ".box TextInput, .box ChoiceInput, .box VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("slash", "address", "Search, or open an address"),
        _key("z", "zoom", "Zoom the pane", "zoom"),
        _key("F", "toggle_follow", "Follow agents, or stop", "follow"),
        _key("m", "mode", "Choose what agents may do", "mode"),
        _key("q", "quit", "Quit (agents carry on)", "quit"),
        _key("D", "disconnect", "Disconnect at once"),
        _key("R", "reconnect", "Reconnect the chosen browser", "reconnect"),
        _key("p", "toggle_pause", "Pause or resume agents"),
        _key("exclamation_mark", "attend", "Answer a waiting approval"),
        _key("H", "hand_back", "Hand back to the agent"),
        _key("N", "decline", "Decline what an agent asks you to do"),
        _key("W", "away", "Show what happened while you were away"),
        _key("J", "scroll_preview('page_down')", "Scroll the preview down"),
        _key("K", "scroll_preview('page_up')", "Scroll the preview up"),
        _key("T", "choose_theme", "Choose a theme"),
        _key("ctrl+p", "palette", "Every action", "actions"),
        _key("question_mark", "keys", "Show the keys"),
        *(_key(str(n), f"pane({it!r})", f"Go to {it}") for n, it in enumerate(_PANES.split())),
        Binding("escape", "back_out", show=False),
        Binding("ctrl+c", "interrupt", show=False),
    ]

    def __init__(
        self,
        client: HelperClient,
        on_ready: Callable[["Workbench"], object] | None = None,
        graphics: Graphics | None = None,
    ) -> None:
        super().__init__(client)
        self.state.graphics = graphics if graphics and not self.no_color else Graphics()
        self.after_first_paint: Callable[[], object] = lambda: None
        self.crash: BaseException | None = None
        # Textual's report of a crash shows local variables, which may hold secrets.
        self.error_console = Console(quiet=True)
        self._colourless = [NoColor()]  # Textual would only turn the colours grey.
        self._when_supervising = on_ready
        self._left_at: float | None = self.presence.left_before()  # until that has been told of
        self._opened_at = time.time()
        self._next_frame: Timer | None = None
        self._next_second: Timer | None = None

    def get_default_screen(self) -> Screen[None]:
        return _MainScreen()

    def compose(self) -> ComposeResult:
        self._fit(self.size)
        self.status, self.panes = StatusLine(self.state), PaneLayout(self.state)
        self.bar = AddressBar(self.panes.submit)
        self.alerts = Alerts(self, self.panes)
        self._banner = TextLines(id="banner")
        yield from (self.status, self.bar, self._banner, self.panes)
        yield KeyBar(self.state)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return self._colourless if self.no_color else ()  # No theme has ANSI colours.

    def bell(self) -> None:
        """Textual rings while it handles a crash, and offers the error in no other way."""
        if self.return_code and not self.crash:
            self.crash = sys.exception()
        super().bell()

    def on_mount(self) -> None:
        self.set_class(self.no_color, "colourless")
        for complaint in self.themes.complaints:
            self.tell(complaint, "warning")
        self.screen.set_focus(self.panes.current)
        self.screen_change_signal.subscribe(self, lambda _: self.call_later(self.alerts.offer))
        self.call_after_refresh(self._painted)

    async def _painted(self) -> None:
        self.after_first_paint()
        await self.panes.fill()
        self._follow_helper(replace=False)
        self.run_worker(self.keys.run())
        self.run_worker(self.texts.run())

    def on_unmount(self) -> None:
        if self._left_at is None:
            self.presence.save()

    @work(exclusive=True, group="helper")
    async def _follow_helper(self, *, replace: bool) -> None:
        await helper_events.follow(self, self._supervising, self._hear, replace=replace)
        self.panes.turn_to(self.panes.connection)

    def on_connection_pane_helper_wanted(self) -> None:
        self._follow_helper(replace=True)

    def _supervising(self) -> None:
        self.panes.activity.load()
        self.panes.connection.survey()
        self.run_worker(in_thread(palette.catalogue))
        self.run_worker(in_thread(self.state.graphics.load))
        ready, self._when_supervising = self._when_supervising, None
        if ready:
            ready(self)

    def _hear(self, event: Event) -> None:
        if self._is_leaving:
            return
        self.state.hear(event)
        if event["type"] == "entry":
            self.panes.note(event)
            self._read_tab_after(event["entry"])
        elif event["type"] == "lagged":
            self.panes.activity.load()
        self._next_frame = self._next_frame or self.set_timer(FRAME_SECONDS, self.redraw)

    def _read_tab_after(self, entry: "Entry") -> None:
        session = self.state.session(entry["session"])
        if entry["outcome"] != "running" and entry["url"] and session and session["targetId"]:
            self.texts.refresh(session["targetId"])

    def show_text(self) -> None:
        if not self._is_leaving:
            self.panes.front.state_changed()

    def on_activity_pane_loaded(self) -> None:
        since, self._left_at = self._left_at, None
        if since is not None:
            self.welcome_back(since, self._opened_at)  # What began later, the person has seen.
            for tab in [it["targetId"] for it in self.state.agents if it["targetId"]][-MOST_READ:]:
                self.texts.refresh(tab)

    def welcome_back(self, since: float, until: float) -> None:
        if (earlier := self.state.absence) and earlier.is_open:
            since = min(since, earlier.since)
        entries = self.state.journal.between(since, until)
        if any(it["url"] or it["sends"] or it["approvals"] for it in entries):
            self.state.absence = Absence(since, entries)
            self.redraw()

    def action_away(self) -> None:
        if not (absence := self.state.absence):
            self.tell("Nothing has happened while you were away.")
            return
        self.alerts.look_away()
        absence.is_open = True
        self.panes.show_card(None, has_focus=False)
        self.panes.turn_to(self.panes.preview)
        self.redraw()

    @property
    def _is_leaving(self) -> bool:
        return self.return_code is not None or not (self.is_running and self.panes.is_attached)

    def redraw(self) -> None:
        if self._is_leaving:
            return
        self._next_frame = None
        self.panes.redraw()
        self.alerts.update()
        self._banner.show(self.alerts.banner())
        self.status.refresh()
        self.refresh_bindings()
        if self._next_second:
            self._next_second.stop()
        self._next_second = self.set_timer(1, self.redraw) if self.state.consent_ends else None

    def _fit(self, size: Size) -> None:
        self.set_class(size.width < WIDE, "narrow")

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)
        self.call_later(self.redraw)

    def on_descendant_focus(self) -> None:
        self.alerts.offer()

    async def on_click(self, event: events.Click) -> None:
        """A span's action belongs to the nearest widget that has one of that name."""
        if action := event.style.meta.get("action"):
            for node in self.get_widget_at(*event.screen_offset)[0].ancestors_with_self:
                if "." in action or hasattr(node, f"action_{action.partition('(')[0]}"):
                    await self.run_action(action, node)
                    return

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "reconnect":
            return self.panes.connection.way_back() is not None
        needs = {"decline": self.state.handoffs, "attend": self.state.approvals}
        return bool(needs.get(action, True))

    def action_pane(self, name: str) -> None:
        self.alerts.look_away()
        self.panes.turn_to(self.panes.named(name))
        self._banner.show(self.alerts.banner())

    def action_scroll_preview(self, where: str) -> None:
        self.panes.preview.action_move(where)

    def action_address(self) -> None:
        self.alerts.look_away()
        self.screen.set_focus(self.bar.field)

    def action_zoom(self) -> None:
        self.panes.zoom()

    def action_back_out(self) -> None:
        if self.bar.has_focus_within:
            self.screen.set_focus(self.panes.current)
        elif self.state.subject.kind == "card" and not self.alerts.card:
            self.action_attend()
        else:
            self.panes.back_out()

    def action_interrupt(self) -> None:
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
        else:
            self.exit()

    def action_keys(self) -> None:
        self.alerts.look_away()
        self.push_screen(help.keys(self, self.panes.all, self.panes.current))

    @work(exclusive=True, group="palette")
    async def action_palette(self) -> None:
        self.alerts.look_away()
        await palette.open_palette(self, self.panes)

    @work
    async def action_choose_theme(self) -> None:
        self.alerts.look_away()
        await palette.choose_theme(self)

    def action_mode(self) -> None:
        self.alerts.look_away()
        self.panes.policy.choose("mode")

    def action_block(self) -> None:
        self.panes.policy.block()

    @work
    async def action_decline(self) -> None:
        self.alerts.look_away()
        await steering.decline_handoff(self)

    def action_toggle_follow(self) -> None:
        self.state.following = not self.state.following
        self.tell("Following agents." if self.state.following else "No longer following agents.")
        self.redraw()

    @work
    async def action_toggle_pause(self) -> None:
        await self.attempt("resume" if self.state.paused else "pause")

    @work
    async def action_disconnect(self) -> None:
        await self.attempt("disconnect")

    def action_reconnect(self) -> None:
        self.panes.connection.connect(self.panes.connection.way_back())

    def action_attend(self) -> None:
        self.alerts.bring_back()

    @work
    async def action_hand_back(self) -> None:
        await take_over.end(self)
