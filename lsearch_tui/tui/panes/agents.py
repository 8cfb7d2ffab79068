"""Agents: the policy that binds them, their sessions, and what each is allowed for now."""

import time
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import take_over, wording
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.dialogs.picker import Confirm, Menu, MenuItem
from lsearch_tui.tui.panes.pane import ListPane, ReadRequested
from lsearch_tui.tui.state import PERSON
from lsearch_tui.tui.text import BAD, GOOD, MUTED, WARNING, Line, Span, hint, spread

CHOICES = {
    "mode": [
        MenuItem("allow", "allow", "Agents act freely, and you see it all"),
        MenuItem("ask-to-send", "ask-to-send", "You approve what is sent, and nothing else"),
        MenuItem("ask", "ask", "You approve whatever could change something"),
        MenuItem("read-only", "read-only", "Agents search and read, and no more"),
    ],
    "tabs": [
        MenuItem("all", "all", "Agents may use your tabs too"),
        MenuItem("own", "own", "Only the tabs that they open, or that you grant"),
    ],
}


@dataclass
class AgentsRow:
    kind: Literal["session", "task", "standing", "mode", "tabs", "rule"]
    name: str
    left: Line
    right: Line


class AgentsPane(ListPane[AgentsRow]):
    NAME, NUMBER, NEEDS_BROWSER = "Agents", 3, False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "choose", tooltip="Take over the session, or change the setting"),
        Binding("x", "remove", "end", tooltip="End the session, task, approval or rule"),
        Binding("b", "block", "block a site"),
    ]

    def _doing(self, session: str) -> Line:
        state = self.state
        if any(one["session"] == session for one in [*state.approvals, *state.handoffs]):
            return [Span("⚑ needs you", WARNING)]
        if session == state.acting_as:
            return [Span("taken over", WARNING)]
        entry = state.latest.get(session)
        if entry and entry["outcome"] == "running":
            words = "held" if state.paused else entry["action"]
            return [wording.outcome(entry), Span(f" {words}")]
        return hint("idle")

    def _sessions(self) -> list[AgentsRow]:
        state, items = self.state, []
        for session in state.sessions:
            if (name := session["name"]) == PERSON:
                continue
            left = [Span("● ", state.colour(name)), state.who(name)]
            left += [Span(" isolated" * session["isolated"], MUTED)]
            items.append(AgentsRow("session", name, left, self._doing(name)))
            if task := session["task"]:
                items.append(
                    AgentsRow("task", name, [Span("  ▸ ", MUTED), Span(task["words"])], [])
                )
            for one in (one for one in state.standing if one["session"] == name):
                left = [Span("  ✓ ", GOOD), Span(f"{one['action']} on {one['site']}")]
                until = time.strftime("to %H:%M", time.localtime(one["expiresAt"]))
                items.append(AgentsRow("standing", str(one["id"]), left, hint(until)))
        return items

    def _policy(self) -> list[AgentsRow]:
        if not (policy := self.state.policy):
            return []
        items = [
            AgentsRow("mode", policy["mode"], hint("Mode"), [Span(policy["mode"])]),
            AgentsRow("tabs", policy["tabs"], hint("Tabs they may use"), [Span(policy["tabs"])]),
        ]
        rules = (("⊘ ", BAD, "blocked", policy["block"]), ("✓ ", GOOD, "allowed", policy["allow"]))
        for sign, style, words, sites in rules:
            items += [
                AgentsRow("rule", s, [Span(sign, style), Span(s)], hint(words)) for s in sites
            ]
        return items

    def state_changed(self) -> None:
        untouched = not (self.rows.active or self.rows.index)
        self.show([*self._sessions(), *self._policy()], from_top=untouched)

    def when_empty(self) -> list[Line]:
        error = self.state.status and self.state.status.get("error")
        return [[Span(f"✗ {error['message']}", BAD)]] if error else [wording.connection(self.state)]

    def summary(self) -> Line:
        agents = sum(session["name"] != PERSON for session in self.state.sessions)
        locked = " · locked" if self.state.policy and self.state.policy["locked"] else ""
        return hint((wording.count(agents, "session") if agents else "none yet") + locked)

    def identify(self, item: AgentsRow) -> object:
        return item.kind, item.kind in CHOICES or item.name

    def draw(self, item: AgentsRow, width: int) -> list[Line]:
        return [spread(item.left, item.right, width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        kind = self.rows.selected and self.rows.selected.kind
        suited = {"open": ("session", *CHOICES), "remove": ("session", "task", "standing", "rule")}
        return action not in suited or kind in suited[action]

    @work
    async def choose(self, setting: Literal["mode", "tabs"]) -> None:
        options, now = CHOICES[setting], self.state.policy and self.state.policy[setting]
        start = next((n for n, option in enumerate(options) if option.value == now), 0)
        title = "What agents may do" if setting == "mode" else "Which tabs agents may use"
        if chosen := await Menu(title, options, start=start).ask():
            parameter = "mode" if setting == "mode" else "which"
            await self.app.attempt(f"policy {setting}", {parameter: chosen})

    @work
    async def action_open(self) -> None:
        if not (item := self.rows.selected):
            return
        if item.kind == "mode" or item.kind == "tabs":
            self.choose(item.kind)
        elif item.name == self.state.acting_as:
            await take_over.end(self.app)
        elif await take_over.offer(self.app, item.name):
            self.post_message(ReadRequested())

    @work
    async def action_remove(self) -> None:
        if not (item := self.rows.selected):
            return
        if item.kind == "standing":
            await self.app.attempt("approvals revoke", {"id": int(item.name)})
        elif item.kind == "task":
            if await Confirm("End this task, and its bounds?", item.left).ask():
                await self.app.attempt("task end", {"name": item.name})
        elif item.kind == "rule":
            if await Confirm("Remove this rule?", item.left).ask():
                await self.app.attempt("policy remove", {"sites": [item.name]})
        elif await Confirm("Close this session and its tabs?", item.left).ask():
            await self.app.attempt("sessions close", {"name": item.name})

    def action_block(self) -> None:
        async def block(answers: Answers) -> object:
            return await self.app.call("policy block", {"sites": answers["sites"].split()})

        field = FormField("sites", "Site", placeholder="bank.example, *.host or host/path")
        self.app.push_screen(Form("Keep agents away from a site", [field], block))
