"""Tabs: every open tab, and whose it is."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.dialogs.form import Answers, Form, Question
from lsearch_tui.tui.dialogs.picker import Confirm
from lsearch_tui.tui.panes.pane import FILTER, ListPane
from lsearch_tui.tui.scene import OWN
from lsearch_tui.tui.text import (
    MUTED,
    WARNING,
    Line,
    Span,
    count,
    crop,
    hint,
    mentions,
    site,
    spread,
)

if TYPE_CHECKING:
    from lsearch_tui.core.overview import Tab


def title_of(tab: Tab) -> str:
    return tab["title"][:300] or site(tab["url"]) or "New tab"


class TabsPane(ListPane["Tab"]):
    NAME, NUMBER = "Tabs", 2
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use", "use", tooltip="Work in this tab, and read it"),
        Binding("n", "new", "new", tooltip="Open a tab"),
        Binding("x", "close", "close", tooltip="Close the tab"),
        Binding("v", "view", "view", tooltip="Watch it in the View pane"),
        Binding(
            "b", "bring_forward", "bring forward", tooltip="Bring it to the front in the browser"
        ),
        Binding("a", "grant", "grant to agents", tooltip="Let agents use this tab of yours"),
        Binding("t", "revoke", "take back", tooltip="Take it back from agents"),
        FILTER,
    ]

    def scene_changed(self) -> None:
        # The browser lists them in an order that changes, and rows must stay where they are.
        place = {tab["targetId"]: number for number, tab in enumerate(self.rows.items)}
        tabs = sorted(self.scene.tabs, key=lambda tab: place.get(tab["targetId"], len(place)))
        self.rows.show([t for t in tabs if mentions(f"{t['title']} {t['url']}", self.wanted)])
        self.redraw()

    def when_empty(self) -> list[Line]:
        return [hint("No tab matches." if self.wanted else "No tabs. `n` opens one.")]

    def when_disconnected(self) -> list[Line]:
        return [hint("" if self.scene.state == "starting" else "Press `1` to connect.")]

    def summary(self) -> Line:
        return hint(count(len(self.rows.items), "tab")) if self.rows.items else []

    def identify(self, item: Tab) -> Hashable:
        return item["targetId"]

    def draw(self, item: Tab, width: int) -> list[Line]:
        scene, owner = self.scene, item["session"]
        workers = [s["name"] for s in scene.sessions if s["targetId"] == item["targetId"]]
        mark = Span("● ", scene.colour(workers[0])) if workers else Span("○ ", MUTED)
        whose = [scene.who(owner)] if owner else [Span("granted" * item["granted"], WARNING)]
        if "dialog" in item:
            mark = Span("! ", f"bold {WARNING}")
        return [spread([mark, Span(title_of(item))], crop(whose, width * 2 // 5), width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        tab = self.rows.selected
        if action in ("grant", "revoke"):
            return bool(tab and not tab["session"] and tab["granted"] == (action == "revoke"))
        return self.scene.connected and (action in ("new", "filter") or tab is not None)

    async def _on_selected(self, action: str) -> Json | None:
        tab = self.rows.selected
        return tab and await self.bench.attempt(action, {"id": tab["targetId"]})

    @work
    async def action_use(self) -> None:
        if not (tab := self.rows.selected):
            return
        # Working in an agent's tab unawares would move its page from under it.
        agent = tab["session"] not in (OWN, self.scene.seat) and tab["session"]
        if agent and not await self.bench.take_over.offer(agent):
            return
        if await self.bench.attempt("tabs use", {"id": tab["targetId"]}):
            self.board.read(None)

    def action_new(self) -> None:
        async def open_tab(answers: Answers) -> Json:
            return await self.bench.call("tabs new", {"url": answers["url"].strip() or None})

        question = Question("url", "Address", placeholder="example.com")
        self.app.push_screen(Form("New tab", [question], open_tab))

    @work
    async def action_close(self) -> None:
        if not (tab := self.rows.selected):
            return
        whose = self.scene.who(tab["session"]) if tab["session"] else Span("you")
        question = Confirm(
            "Close this tab?", [Span(title_of(tab), "bold")], [Span("Opened by ", MUTED), whose]
        )
        agreed = True if tab["session"] == OWN else await self.app.push_screen_wait(question)
        if agreed:
            await self.bench.attempt("tabs close", {"id": tab["targetId"]})

    def action_view(self) -> None:
        if tab := self.rows.selected:
            self.board.view.pinned = tab["targetId"]
            self.board.turn_to(self.board.view)

    @work
    async def action_bring_forward(self) -> None:
        await self._on_selected("tabs focus")

    @work
    async def action_grant(self) -> None:
        await self._on_selected("tabs grant")

    @work
    async def action_revoke(self) -> None:
        await self._on_selected("tabs revoke")
