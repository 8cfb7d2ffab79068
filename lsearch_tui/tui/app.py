"""The workbench: its screen, and the keys that work everywhere."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual import events, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.filter import NoColor
from textual.geometry import Size
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.reactive import Reactive
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui import palette, theming, wording
from lsearch_tui.tui.attention import Attention
from lsearch_tui.tui.board import Board
from lsearch_tui.tui.bridge import Json, in_thread
from lsearch_tui.tui.contact import Contact
from lsearch_tui.tui.dialogs import help
from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.keyboard import Keyboard
from lsearch_tui.tui.run import ShowCaption
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.take_over import TakeOver
from lsearch_tui.tui.text import hint
from lsearch_tui.tui.widgets.address_bar import AddressBar
from lsearch_tui.tui.widgets.card import Card
from lsearch_tui.tui.widgets.status_line import KeyBar, StatusLine
from lsearch_tui.tui.widgets.words import Words

WIDE, TALL = 110, 32
FRAME_SECONDS = 0.05  # Events that come closer together than this are drawn once.
_PANES = "Connection Tabs Agents Search Page Elements Cookies View Activity"


def _key(key: str, action: str, tooltip: str, short: str = "") -> Binding:
    return Binding(key, action, short, show=bool(short), tooltip=tooltip)


class _Home(Screen[None]):
    # Textual would draw the whole screen again whenever the focus moves.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)


class Workbench(App[None]):
    TITLE = "lsearch"
    CSS_PATH = "workbench.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Dialog Field, Dialog Choice, Dialog VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("slash", "address", "Search, or open an address"),
        _key("z", "zoom", "Zoom the pane", "zoom"),
        _key("F", "toggle_follow", "Follow agents, or stop", "follow"),
        _key("m", "mode", "Choose what agents may do", "mode"),
        _key("q", "quit", "Quit (agents carry on)", "quit"),
        _key("D", "disconnect", "Disconnect at once", "disconnect"),
        _key("R", "reconnect", "Reconnect the chosen browser", "reconnect"),
        _key("p", "toggle_pause", "Pause or resume agents", "pause"),
        _key("exclamation_mark", "attend", "Answer a waiting approval"),
        _key("H", "hand_back", "Hand back to the agent"),
        _key("T", "choose_theme", "Choose a theme"),
        _key("ctrl+p", "palette", "Every action", "actions"),
        _key("question_mark", "keys", "Show the keys", "help"),
        *(_key(str(n), f"pane({n})", f"Go to {name}") for n, name in enumerate(_PANES.split(), 1)),
        Binding("escape", "back_out", show=False),
        Binding("ctrl+c", "interrupt", show=False),
    ]

    @dataclass
    class Captioned(Message):
        text: str

    def __init__(
        self,
        client: HelperClient,
        on_ready: Callable[[ShowCaption], object] | None = None,
        graphics: Graphics | None = None,
    ) -> None:
        super().__init__()
        self.scene = Scene(Graphics("UnicodeImage") if self.no_color else graphics or Graphics())
        self.after_first_paint: Callable[[], object] = lambda: None
        self.contact = Contact(self, client, self._supervising, self._hear)
        self.call, self.attempt = self.contact.call, self.contact.attempt
        self.attention, self.take_over = Attention(self), TakeOver(self)
        self.themes = theming.load(client.folder)
        for theme in self.themes.by_name.values():
            self.register_theme(theme)
        self.theme = self.themes.chosen
        self.keyboard = Keyboard(super().on_event)
        self.crash: Exception | None = None
        self._when_supervising = on_ready
        self._next_frame: Timer | None = None
        self._next_second: Timer | None = None

    def get_default_screen(self) -> Screen[None]:
        return _Home()

    def compose(self) -> ComposeResult:
        self._fit(self.size)
        self.status, self.bar, self.board = StatusLine(self.scene), AddressBar(), Board(self.scene)
        self._banner, self._caption = Words(id="banner"), Words(id="caption")
        yield from (self.status, self.bar, self._banner, self.board, self._caption, KeyBar())

    def on_mount(self) -> None:
        if self.no_color:  # Textual would only turn the colours grey.
            self._filters[:] = [NoColor()]
            self.add_class("colourless")
        for complaint in self.themes.complaints:
            self.tell(complaint, "warning")
        self.screen.set_focus(self.board.current)
        self.screen_change_signal.subscribe(self, lambda _: self.call_later(self.attention.offer))
        self.call_after_refresh(self._painted)

    async def _painted(self) -> None:
        self.after_first_paint()
        await self.board.fill()
        self.contact.open()
        self.run_worker(self.keyboard.run())

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.put(event)
        else:
            await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or getattr(error, "error", error)  # A worker wraps its error.
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual's report of a crash shows local variables, which may hold secrets."""

    def _supervising(self) -> None:
        self.board.activity.action_load()
        self.board.connection.survey()
        self.run_worker(in_thread(palette.catalogue))
        self.run_worker(in_thread(self.scene.graphics.load))
        ready, self._when_supervising = self._when_supervising, None
        if ready:
            ready(self.caption)

    def _hear(self, event: Json) -> None:
        if self._is_leaving:
            return
        self.scene.hear(event)
        if event["type"] == "entry":
            self.board.note(event["entry"], event.get("result"))
        elif event["type"] == "lagged":
            self.board.activity.action_load()
        self._next_frame = self._next_frame or self.set_timer(FRAME_SECONDS, self.redraw)

    @property
    def _is_leaving(self) -> bool:
        return self._exit or not (self.is_running and self.board.is_attached)

    def redraw(self) -> None:
        if self._is_leaving:
            return
        self._next_frame = None
        self.board.redraw()
        self.attention.update()
        self._banner.show(self.attention.banner())
        self.status.refresh()
        self.refresh_bindings()
        if self._next_second:
            self._next_second.stop()
        self._next_second = self.set_timer(1, self.redraw) if self.scene.consent_ends else None

    def _fit(self, size: Size) -> None:
        self.set_class(size.width < WIDE, "narrow")
        self.set_class(size.height < TALL, "short")
        self.set_class(size.height >= TALL, "tall")

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)
        self.board.place_panes()

    def tell(self, words: str, severity: SeverityLevel = "information") -> None:
        self.notify(one_line(words, 400), severity=severity, markup=False)

    def report(self, error: LsearchError) -> None:
        self.tell(f"✗ {one_line(error.message, 280)} {wording.advice(error)}", "error")

    def ring(self, desktop_notice: str) -> None:
        self.bell()
        if self._driver and not self.is_headless:
            self._driver.write(desktop_notice)

    def caption(self, text: str) -> None:
        """Show a line or two above the footer, with keys in backticks. Safe from any thread."""
        self.post_message(self.Captioned(text))

    def on_workbench_captioned(self, message: Captioned) -> None:
        self._caption.show([hint(line, "") for line in message.text.splitlines()])

    def copy(self, command: str) -> None:
        self.copy_to_clipboard(command)
        self.tell(f"Copied: {command}")

    def copy_command(self, action: str, params: Json) -> None:
        self.copy(palette.command_for(action, params))

    def on_descendant_focus(self) -> None:
        self.attention.offer()

    async def on_click(self, event: events.Click) -> None:
        """A span's action belongs to the nearest widget that has one of that name."""
        if action := event.style.meta.get("action"):
            for node in self.get_widget_at(*event.screen_offset)[0].ancestors_with_self:
                if "." in action or hasattr(node, f"action_{action.partition('(')[0]}"):
                    await self.run_action(action, node)
                    return

    def on_address_bar_entered(self, event: AddressBar.Entered) -> None:
        (self.board.read if event.is_address else self.board.search_for)(event.text)

    def on_card_set_aside(self) -> None:
        self.attention.set_aside()

    @work
    async def on_card_answered(self, answer: Card.Answered) -> None:
        await self.attempt(answer.action, answer.params)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "reconnect" or self.board.connection.way_back() is not None

    def action_pane(self, number: int) -> None:
        self.attention.look_away()
        self.board.turn_to(self.board.panes[number - 1])

    def action_address(self) -> None:
        self.attention.look_away()
        self.screen.set_focus(self.bar.field)

    def action_zoom(self) -> None:
        self.board.zoom()

    def action_back_out(self) -> None:
        if self.bar.has_focus_within:
            self.screen.set_focus(self.board.current)
        else:
            self.board.back_out()

    def action_interrupt(self) -> None:
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
        else:
            self.exit()

    def action_keys(self) -> None:
        self.attention.look_away()
        self.push_screen(help.keys(self, self.board.panes, self.board.current))

    @work(exclusive=True, group="palette")
    async def action_palette(self) -> None:
        self.attention.look_away()
        await palette.open_palette(self)

    @work
    async def action_choose_theme(self) -> None:
        self.attention.look_away()
        await palette.choose_theme(self)

    def action_mode(self) -> None:
        self.attention.look_away()
        self.board.agents.choose("mode")

    def action_toggle_follow(self) -> None:
        self.scene.following = not self.scene.following
        self.tell("Following agents." if self.scene.following else "No longer following agents.")
        self.redraw()

    @work
    async def action_toggle_pause(self) -> None:
        await self.attempt("resume" if self.scene.paused else "pause")

    @work
    async def action_disconnect(self) -> None:
        await self.attempt("disconnect")

    def action_reconnect(self) -> None:
        self.board.connection.connect(self.board.connection.way_back())

    def action_attend(self) -> None:
        self.attention.bring_back()

    @work
    async def action_hand_back(self) -> None:
        await self.take_over.end()
