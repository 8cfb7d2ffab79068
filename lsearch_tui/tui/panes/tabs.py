"""Tabs: every open tab, and whose it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import take_over, wording
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.dialogs.picker import Confirm
from lsearch_tui.tui.panes.pane import FILTER, ListPane, ReadRequested
from lsearch_tui.tui.state import NOTHING, PERSON, Subject
from lsearch_tui.tui.text import MUTED, WARNING, Line, Span, crop, hint, spread
from lsearch_tui.tui.wording import count, title_of

if TYPE_CHECKING:
    from lsearch_tui.core.overview import Tab


class TabsPane(ListPane["Tab"]):
    NAME, NUMBER = "Tabs", 2
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use", "use", tooltip="Work in this tab, and read it"),
        Binding("n", "new", "new", tooltip="Open a tab"),
        Binding("x", "close", "close", tooltip="Close the tab"),
        Binding("v", "app.pane('View')", "view", tooltip="Watch it in the View pane"),
        Binding(
            "b", "send('focus')", "bring forward", tooltip="Bring it to the front in the browser"
        ),
        Binding(
            "a", "send('grant')", "grant to agents", tooltip="Let agents use this tab of yours"
        ),
        Binding("t", "send('revoke')", "take back", tooltip="Take it back from agents"),
        FILTER,
    ]

    def state_changed(self) -> None:
        # The browser lists them in an order that changes, and rows must stay where they are.
        place = {tab["targetId"]: number for number, tab in enumerate(self.rows.items)}
        tabs = sorted(self.state.tabs, key=lambda tab: place.get(tab["targetId"], len(place)))
        self.show(self.matching((f"{tab['title']} {tab['url']}".casefold(), tab) for tab in tabs))

    def when_empty(self) -> list[Line]:
        return [hint("No tab matches." if self.filter_text else "No tabs. `n` opens one.")]

    def when_disconnected(self) -> list[Line]:
        return [wording.next_step(self.state)]

    def wanted_rows(self) -> int:
        return len(self.state.tabs) + self.is_filtering

    def subject(self) -> Subject:
        return Subject("tab", it["targetId"]) if (it := self.rows.selected) else NOTHING

    def summary(self) -> Line:
        return hint(count(len(self.rows.items), "tab")) if self.rows.items else []

    def identify(self, item: Tab) -> object:
        return item["targetId"]

    def draw(self, item: Tab, width: int) -> list[Line]:
        state, owner = self.state, item["session"]
        workers = state.workers_in(item)
        mark = Span("● ", state.colour(workers[0])) if workers else Span("○ ", MUTED)
        whose = [state.who(owner)] if owner else [Span("granted" * item["granted"], WARNING)]
        if "dialog" in item:
            mark = Span("! ", f"bold {WARNING}")
        page = [
            mark,
            *crop([Span(title_of(item))], width // 2),
            Span(f"  {wording.site(item['url'])}", MUTED),
        ]
        return [
            spread(
                page if item["title"] != item["url"] else page[:2],
                crop(whose, width * 2 // 5),
                width,
            )
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        tab = self.rows.selected
        if parameters in (("grant",), ("revoke",)):
            return bool(tab and not tab["session"] and tab["granted"] == ("revoke" in parameters))
        return self.state.connected and (action in ("new", "filter") or tab is not None)

    @work
    async def action_use(self) -> None:
        if not (tab := self.rows.selected):
            return
        # Working in an agent's tab unawares would move its page from under it.
        agent = tab["session"] not in (PERSON, self.state.acting_as) and tab["session"]
        if agent and not await take_over.offer(self.app, agent):
            return
        with self.app.reporting_errors(), self.app.keys.held():
            await self.app.call("tabs use", {"id": tab["targetId"]})
            self.post_message(ReadRequested())

    def action_new(self) -> None:
        async def open_tab(answers: Answers) -> object:
            return await self.app.call("tabs new", {"url": answers["url"].strip() or None})

        field = FormField("url", "Address", placeholder="example.com")
        self.app.push_screen(Form("New tab", [field], open_tab))

    @work
    async def action_close(self) -> None:
        if not (tab := self.rows.selected):
            return
        whose = self.state.who(tab["session"]) if tab["session"] else Span("you")
        question = Confirm(
            "Close this tab?", [Span(title_of(tab), "bold")], [Span("Opened by ", MUTED), whose]
        )
        agreed = True if tab["session"] == PERSON else await question.ask()
        if agreed:
            await self.app.attempt("tabs close", {"id": tab["targetId"]})

    @work
    async def action_send(self, verb: str) -> None:
        if tab := self.rows.selected:
            await self.app.attempt(f"tabs {verb}", {"id": tab["targetId"]})
