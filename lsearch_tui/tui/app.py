"""The workbench's screen: its panes, the keys that work everywhere, and the helper's events."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import Any, ClassVar

from textual import events, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.filter import NoColor
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.helper import lifecycle
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui import bridge, palette, theming, wording
from lsearch_tui.tui.attention import Attention
from lsearch_tui.tui.bridge import Hear, Json
from lsearch_tui.tui.dialogs import help
from lsearch_tui.tui.dialogs.form import Form, Question, as_given
from lsearch_tui.tui.dialogs.picker import Menu, Option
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
from lsearch_tui.tui.scene import OWN, Scene
from lsearch_tui.tui.text import BAD, MUTED, Line, Span, hint, joined
from lsearch_tui.tui.widgets.address_bar import AddressBar
from lsearch_tui.tui.widgets.card import Card
from lsearch_tui.tui.widgets.status_line import KeyBar, StatusLine
from lsearch_tui.tui.widgets.words import Words

WIDE, TALL = 110, 32
FRAME_SECONDS = 0.03  # Events that come closer together than this are drawn once.
_PANES = (
    "Connection",
    "Tabs",
    "Agents",
    "Search",
    "Page",
    "Elements",
    "Cookies",
    "View",
    "Activity",
)


def _key(key: str, action: str, tooltip: str, short: str = "") -> Binding:
    return Binding(key, action, short, show=bool(short), tooltip=tooltip)


class Workbench(App[None]):
    TITLE = "lsearch"
    CSS_PATH = "workbench.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Dialog Field, Dialog Choice, Dialog VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("slash", "address", "Search, or open an address"),
        _key("q", "quit", "Quit (agents carry on)", "quit"),
        _key("z", "zoom", "Zoom the pane", "zoom"),
        _key("F", "toggle_follow", "Follow agents, or stop", "follow"),
        _key("m", "mode", "Choose what agents may do", "mode"),
        _key("D", "disconnect", "Disconnect at once", "disconnect"),
        _key("p", "toggle_pause", "Pause or resume agents", "pause"),
        _key("exclamation_mark", "attend", "Answer a waiting approval"),
        _key("H", "hand_back", "Hand back to the agent"),
        _key("T", "choose_theme", "Choose a theme"),
        _key("ctrl+p", "palette", "Every action", "actions"),
        _key("question_mark", "keys", "Show the keys", "help"),
        *(_key(str(n), f"pane({n})", f"Go to {name}") for n, name in enumerate(_PANES, 1)),
        Binding("escape", "back_out", show=False),
        Binding("ctrl+c", "interrupt", show=False),
    ]

    @dataclass
    class Captioned(Message):
        text: str

    def __init__(self, client: HelperClient) -> None:
        super().__init__()
        self.client, self.scene = client, Scene()
        self.themes = theming.load(client.folder)
        for theme in self.themes.by_name.values():
            self.register_theme(theme)
        self.theme = self.themes.chosen
        self.crash: Exception | None = None
        self.attention = Attention(self)
        self._agents_results: dict[WorkPane, tuple[Json, str]] = {}
        self._paused_to_take_over = self._arrived = False
        self._next_frame: Timer | None = None

    def compose(self) -> ComposeResult:
        scene = self.scene
        self.home: Screen[object] = self.screen
        self.connection, self.agents = ConnectionPane(scene), AgentsPane(scene)
        self.search, self.page = SearchPane(scene), PagePane(scene)
        self.elements, self.cookies = ElementsPane(scene), CookiesPane(scene)
        self.view, self.activity, self.guide = ViewPane(scene), ActivityPane(scene), Guide(scene)
        side: list[Pane] = [self.connection, TabsPane(scene), self.agents]
        self.work: list[WorkPane] = [self.search, self.page, self.elements, self.cookies, self.view]
        self.panes: list[Pane] = [*side, *self.work, self.activity]
        self.front, self.current = self.work[0], self.panes[-1]
        self._arrange()
        self._fit(self.size)
        self._status, self.bar = StatusLine(scene), AddressBar()
        self._banner, self._caption = Words(id="banner"), Words(id="caption")
        main = Vertical(self.guide, *self.work, self.activity, id="main")
        yield from (self._status, self.bar, self._banner)
        yield Container(Container(*side, id="side"), main, id="panes")
        yield from (self._caption, KeyBar())

    def on_mount(self) -> None:
        if self.no_color:  # Textual would only turn the colours grey.
            self._filters[:] = [NoColor()]
            self.add_class("colourless")
        for complaint in self.themes.complaints:
            self.tell(complaint, "warning")
        self.home.set_focus(self.activity)
        self.screen_change_signal.subscribe(self, lambda _: self.call_later(self.attention.offer))
        self.call_after_refresh(self.supervise)

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report prints local variables, which may hold secrets."""
        self.crash = self.crash or getattr(error, "error", error)
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        self._exit_renderables.clear()

    # The helper

    @work(exclusive=True, group="helper")
    async def supervise(self, *, replace_helper: bool = False) -> None:
        """Stay in touch with the helper. A new one is started if it dies, but never a browser."""
        hear, client = bridge.on_loop(self._hear), self.client
        while True:
            try:
                if replace_helper:
                    await bridge.in_thread(lambda: lifecycle.stop(client.folder))
                    replace_helper = False
                why = await bridge.listen(lambda end: client.supervise(hear, end), self._opened)
            except LsearchError as error:
                self.scene.lose_helper(error)
                self.redraw()
                if error.code == "supervisor_only" and await self._ask_passphrase(error):
                    continue
                self.turn_to(self.connection)
                return
            self.scene.lose_helper(why)
            self.tell("The helper stopped, and the browser is disconnected.", "error")
            self.redraw()
            await asyncio.sleep(0.2)  # A helper that dies as it starts must not spin the processor.

    async def _ask_passphrase(self, error: LsearchError) -> bool:
        wrong = [[Span(f"✗ {error.message}", BAD)]] if self.client.passphrase else []
        text = [hint("The policy is locked, so a workbench needs its passphrase.", ""), *wrong]
        form = Form("Locked", [Question("it", "Passphrase", secret=True)], as_given, text)
        if answers := await self.push_screen_wait(form):
            self.client.passphrase = answers["it"]
        else:
            self.exit()
        return answers is not None

    def _opened(self) -> None:
        self.activity.action_load()
        self.connection.survey()

    def _hear(self, event: Json) -> None:
        if not self.is_running or self._exit:
            return
        scene = self.scene
        if event["type"] == "state":
            vars(scene).update(event["state"], trouble=None)
        elif event["type"] == "tabs":
            scene.tabs = event["tabs"]
        elif event["type"] == "entry":
            self._note(event["entry"], event.get("result"))
        elif event["type"] == "lagged":
            self.activity.action_load()
        self._next_frame = self._next_frame or self.set_timer(FRAME_SECONDS, self.redraw)

    def _note(self, entry: Any, result: Json | None) -> None:
        self.scene.note(entry)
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

    async def call(
        self, action: str, params: Json | None = None, on_notice: Hear | None = None, **options: Any
    ) -> Json:
        """Run an action as the person, in the session that they are acting in."""
        if not self.scene.status and self.scene.trouble:
            raise self.scene.trouble
        seat = {} if self.scene.seat == OWN else {"session": self.scene.seat}
        return await bridge.call(self.client, action, params or {}, seat | options, on_notice)

    async def attempt(self, action: str, params: Json | None = None) -> Json | None:
        """As `call`, but a failure is shown to the person, and gives None."""
        try:
            return await self.call(action, params)
        except LsearchError as error:
            self.report(error)
            return None

    # Telling the person

    def tell(self, words: str, severity: Any = "information") -> None:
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

    async def copy_command(self, action: str, params: Json) -> None:
        self.copy(await palette.command_for(action, params))

    # Drawing

    def redraw(self) -> None:
        scene, self._next_frame = self.scene, None
        if scene.status and not self._arrived:
            self._arrived = True
            if not scene.connected and self.focused is self.activity:
                self.turn_to(self.connection)
        while scene.following and self._agents_results:
            pane = next(iter(self._agents_results))
            pane.present(*self._agents_results.pop(pane))
            if self.current is not self.front and self.front is not self.view:
                self.front = pane
        self._arrange()
        self.attention.update()
        self._banner.show(self.attention.banner())
        self._status.refresh()
        for one in self.panes:
            one.scene_changed()
        self.refresh_bindings()
        if scene.status and "approvalEndsAt" in scene.status:
            self._tick()

    @work(exclusive=True, group="countdown")
    async def _tick(self) -> None:
        await asyncio.sleep(1)
        self.redraw()

    def _arrange(self) -> None:
        """The work area shows one pane, or the guide while the person is connecting."""
        asking = bool(self.scene.status and "approvalEndsAt" in self.scene.status)
        self.guide.display = self.current is self.connection or (
            asking and self.current is not self.front
        )
        for pane in self.work:
            pane.display = pane is self.front and not self.guide.display
        self.front.fresh &= not self.front.display
        for one in self.panes:
            one.set_class(one is self.current, "current")
        self.home.set_class(self.current.NUMBER < self.work[0].NUMBER, "aside")

    def _fit(self, size: Size) -> None:
        self.set_class(size.width < WIDE, "narrow")
        self.set_class(size.height < TALL, "short")
        self.set_class(size.height >= TALL, "tall")

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def title_for(self, pane: Pane) -> Line:
        """A pane's number and name. In the work area, those of its neighbours too."""
        names = []
        for one in self.work if pane in self.work else [pane]:
            style, go = "" if one is pane else f"not bold {MUTED}", f"app.pane({one.NUMBER})"
            fresh = "•" * (isinstance(one, WorkPane) and one.fresh)
            marked = "reverse" if one is pane and pane in self.work else ""
            pad = " " * bool(marked)
            names.append([Span(f"{pad}{one.NUMBER} {one.NAME}{fresh}{pad}", style or marked, go)])
        return joined(names, Span("  "))

    def pane_for(self, action: str) -> WorkPane | None:
        shown_in = {"search": self.search, "read": self.page, "fetch": self.page}
        return self.elements if action == "snapshot" else shown_in.get(action)

    # Moving about

    def turn_to(self, pane: Pane, *, refresh: bool = True) -> None:
        if self.attention.card and self.attention.card.has_focus_within:
            self.attention.set_aside()
        self._make_current(pane)
        self.home.set_focus(pane)
        if refresh:
            pane.shown()

    def _make_current(self, pane: Pane) -> None:
        if pane is not self.current:
            self.current = pane
            self.front = pane if isinstance(pane, WorkPane) else self.front
            self._arrange()
            self.front.scene_changed()
            self.connection.redraw()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane) and event.widget is self.home.focused:
            self._make_current(event.widget)
        self.attention.offer()

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            for node in event.widget.ancestors_with_self if event.widget else ():
                if "." in action or hasattr(node, f"action_{action.partition('(')[0]}"):
                    await self.run_action(action, node)
                    return

    def settle(self) -> None:
        """Once connected, there is no more to do in the Connection pane."""
        if self.current is self.connection:
            self.turn_to(self.activity)

    def action_pane(self, number: int) -> None:
        self.turn_to(self.panes[number - 1])

    def action_address(self) -> None:
        if self.attention.card and self.attention.card.has_focus_within:
            self.attention.set_aside()
        self.home.set_focus(self.bar.field)

    def action_zoom(self) -> None:
        self.home.toggle_class("zoomed")

    def action_back_out(self) -> None:
        if self.bar.has_focus_within:
            self.home.set_focus(self.current)
        elif not self.current.back_out():
            if self.home.has_class("zoomed"):
                self.action_zoom()
            elif self.current is self.page:
                self.turn_to(self.search)

    def action_interrupt(self) -> None:
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
        else:
            self.exit()

    def action_keys(self) -> None:
        self.push_screen(help.keys(self, self.panes, self.current))

    @work(exclusive=True, group="palette")
    async def action_palette(self) -> None:
        await palette.open_palette(self)

    @work
    async def action_choose_theme(self) -> None:
        await palette.choose_theme(self)

    # The person's own work

    def take_the_wheel(self) -> None:
        """The person is working, so agents' results no longer replace what is shown."""
        self.scene.following = False
        self._status.refresh()

    def action_toggle_follow(self) -> None:
        self.scene.following = not self.scene.following
        self.tell("Following agents." if self.scene.following else "No longer following agents.")
        self.redraw()

    def search_for(self, query: str) -> None:
        self.take_the_wheel()
        self.turn_to(self.search, refresh=False)
        self.search.search(query)

    def read(self, url: str | None) -> None:
        self.take_the_wheel()
        self.turn_to(self.page, refresh=False)
        self.page.read(url)

    def on_address_bar_entered(self, event: AddressBar.Entered) -> None:
        (self.read if event.is_address else self.search_for)(event.text)

    # Governing

    @work
    async def action_toggle_pause(self) -> None:
        await self.attempt("resume" if self.scene.paused else "pause")

    @work
    async def action_disconnect(self) -> None:
        await self.attempt("disconnect")

    def action_mode(self) -> None:
        self.agents.choose("mode")

    def action_attend(self) -> None:
        self.attention.bring_back()

    def on_card_set_aside(self) -> None:
        self.attention.set_aside()

    @work
    async def on_card_answered(self, answer: Card.Answered) -> None:
        await self.attempt(answer.action, answer.params)

    async def offer_take_over(self, session: str) -> bool:
        if session == OWN:
            await self.hand_back()
            return True
        options = [Option(True, "Take over, and pause agents"), Option(False, "Take over only")]
        text = [[Span("You would act in the tab of "), self.scene.who(session), Span(".")]]
        pausing = await self.push_screen_wait(Menu("Take over this session?", options, text=text))
        if pausing and not self.scene.paused:
            self._paused_to_take_over = bool(await self.attempt("pause"))
        if pausing is not None:
            self.scene.seat = session
            self.redraw()
        return pausing is not None

    async def hand_back(self) -> None:
        """End a take-over, and any hand-off that an agent is waiting on."""
        self.scene.seat, self.scene.following = OWN, True
        if self._paused_to_take_over:
            self._paused_to_take_over = False
            await self.attempt("resume")
        elif self.scene.handoffs:
            await self.attempt("handoff done")
        self.redraw()

    @work
    async def action_hand_back(self) -> None:
        await self.hand_back()
