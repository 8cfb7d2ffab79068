"""Agents: what each is for, what it is doing, and whether it needs the person."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import entry_lines, take_over, wording
from lsearch_tui.tui.dialogs.picker import Confirm, Menu, MenuItem
from lsearch_tui.tui.journal import count_sent
from lsearch_tui.tui.panes.pane import STEERING, ListPane, ReadRequested
from lsearch_tui.tui.state import NOTHING, Subject
from lsearch_tui.tui.text import MUTED, WARNING, Line, Span, fit, hint, joined, spread

if TYPE_CHECKING:
    from lsearch_tui.core.overview import SessionView


class AgentsPane(ListPane["SessionView"]):
    NAME, NUMBER, NEEDS_BROWSER = "Agents", 3, False
    BINDINGS: ClassVar[list[BindingType]] = [
        *STEERING,
        Binding("enter", "take_over", "take over", tooltip="Act in its session, or hand that back"),
        Binding("x", "end", "end", tooltip="End its session, its task or an approval"),
        Binding("b", "app.block", show=False, tooltip="Block a site"),
    ]
    lines_each = 2

    def height_of(self, item: SessionView) -> int:
        return self.lines_each

    def state_changed(self) -> None:
        self.show(agents := self.state.agents)
        names = [it["name"] for it in agents]
        if not self.is_current and (watched := self.state.agent_of(self.state.subject)) in names:
            self.rows.place_cursor(names.index(watched))

    def subject(self) -> Subject:
        return Subject("agent", it["name"]) if (it := self.rows.selected) else NOTHING

    def steered(self) -> str | None:
        return self.rows.selected["name"] if self.rows.selected else None

    def when_empty(self) -> list[Line]:
        return [hint("No agent yet." if self.state.status else "")]

    def summary(self) -> Line:
        agents = len(self.rows.items)
        if (unseen := agents - self.room.height // self.lines_each) <= 0:
            return []
        return hint(f"{unseen:,} more: `{'↑ ↓' if self.is_current else '3'}`")

    def identify(self, item: SessionView) -> object:
        return item["name"]

    def draw(self, item: SessionView, width: int) -> list[Line]:
        state, name = self.state, item["name"]
        last = state.journal.doing(name) or state.journal.latest.get(name)
        doing = entry_lines.step(last) if last else hint("nothing done yet")
        sent = count_sent(state.journal.sending_by(name))
        marks = [
            [Span("✉", WARNING)] if item["unread"] else [],
            [Span(f"↑{sent:,}", entry_lines.SENT)] if sent else [],
            [entry_lines.agent_state(state, name)],
        ]
        who = [Span("● ", state.colour(name)), *fit([state.who(name)], state.name_width), Span(" ")]
        right = [Span(" "), *joined(marks, Span(" "))]
        if self.lines_each == 1:
            return [spread([*who, *doing], right, width)]
        tab = state.tab_of(name)
        about = [Span(wording.title_of(tab), MUTED)] if tab else []
        about = [Span(item["task"]["words"])] if item["task"] else about
        muted = [doing[0], *(Span(it.text, MUTED) for it in doing[1:])]
        return [spread([*who, *about], right, width), [Span("  "), *muted]]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.rows.selected) and super().check_action(action, parameters)

    @work
    async def action_take_over(self) -> None:
        if not (name := self.steered()):
            return
        if name == self.state.acting_as:
            await take_over.end(self.app)
        elif await take_over.offer(self.app, name):
            self.post_message(ReadRequested())

    @work
    async def action_end(self) -> None:
        if not (session := self.rows.selected):
            return
        name, who = session["name"], [self.state.who(session["name"])]
        options: list[MenuItem[tuple[str, dict[str, object]]]] = [
            MenuItem(("approvals revoke", {"id": it["id"]}), "An approval", it["action"])
            for it in self.state.standing
            if it["session"] == name
        ]
        if task := session["task"]:
            options.append(MenuItem(("task end", {"name": name}), "Its task", task["words"]))
        options.append(MenuItem(("sessions close", {"name": name}), "Its session", "and its tabs"))
        if len(options) > 1:
            chosen = await Menu("End what?", options, text=[who]).ask()
        else:
            is_sure = await Confirm("Close this session and its tabs?", who).ask()
            chosen = options[0].value if is_sure else None
        if chosen:
            await self.app.attempt(*chosen)
