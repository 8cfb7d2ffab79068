"""Agents: the policy that binds them, their sessions, and what each is allowed for now."""

from __future__ import annotations

import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import wording
from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.dialogs.form import Answers, Form, Question
from lsearch_tui.tui.dialogs.picker import Confirm, Menu, Option
from lsearch_tui.tui.panes.pane import ListPane
from lsearch_tui.tui.scene import OWN
from lsearch_tui.tui.text import BAD, GOOD, MUTED, WARNING, Line, Span, count, hint, spread

CHOICES = {
    "mode": [
        Option("allow", "allow", "Agents act freely, and you see it all"),
        Option("ask", "ask", "You approve whatever could change something"),
        Option("read-only", "read-only", "Agents search and read, and no more"),
    ],
    "tabs": [
        Option("all", "all", "Agents may use your tabs too"),
        Option("own", "own", "Only the tabs that they open, or that you grant"),
    ],
}


@dataclass
class Item:
    kind: Literal["session", "standing", "mode", "tabs", "rule"]
    name: str
    left: Line
    right: Line


class AgentsPane(ListPane[Item]):
    NAME, NUMBER, NEEDS_BROWSER = "Agents", 3, False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "choose", tooltip="Take over the session, or change the setting"),
        Binding("x", "remove", "end", tooltip="End the session, the approval or the rule"),
        Binding("b", "block", "block a site"),
    ]

    def _doing(self, session: str) -> Line:
        scene = self.scene
        if any(one["session"] == session for one in [*scene.approvals, *scene.handoffs]):
            return [Span("⚑ needs you", WARNING)]
        if session == scene.seat:
            return [Span("taken over", WARNING)]
        entry = scene.latest.get(session)
        if entry and entry["outcome"] == "running":
            words = "held" if scene.paused else entry["action"]
            return [wording.outcome(entry), Span(f" {words}")]
        return hint("idle")

    def _sessions(self) -> list[Item]:
        scene, items = self.scene, []
        for session in scene.sessions:
            if (name := session["name"]) == OWN:
                continue
            left = [Span("● ", scene.colour(name)), scene.who(name)]
            left += [Span(" isolated" * session["isolated"], MUTED)]
            items.append(Item("session", name, left, self._doing(name)))
            for one in (one for one in scene.standing if one["session"] == name):
                left = [Span("  ✓ ", GOOD), Span(f"{one['action']} on {one['site']}")]
                until = time.strftime("to %H:%M", time.localtime(one["expiresAt"]))
                items.append(Item("standing", str(one["id"]), left, hint(until)))
        return items

    def _policy(self) -> list[Item]:
        if not (policy := self.scene.policy):
            return []
        items = [
            Item("mode", policy["mode"], hint("Mode"), [Span(policy["mode"])]),
            Item("tabs", policy["tabs"], hint("Tabs they may use"), [Span(policy["tabs"])]),
        ]
        rules = (("⊘ ", BAD, "blocked", policy["block"]), ("✓ ", GOOD, "allowed", policy["allow"]))
        for sign, style, words, sites in rules:
            items += [Item("rule", s, [Span(sign, style), Span(s)], hint(words)) for s in sites]
        return items

    def scene_changed(self) -> None:
        untouched = not (self.rows.active or self.rows.index)
        self.rows.show([*self._sessions(), *self._policy()], from_top=untouched)
        self.redraw()

    def when_empty(self) -> list[Line]:
        error = self.scene.status and self.scene.status.get("error")
        return [[Span(f"✗ {error['message']}", BAD)]] if error else [wording.connection(self.scene)]

    def summary(self) -> Line:
        agents = sum(session["name"] != OWN for session in self.scene.sessions)
        locked = " · locked" if self.scene.policy and self.scene.policy["locked"] else ""
        return hint((count(agents, "session") if agents else "none yet") + locked)

    def identify(self, item: Item) -> Hashable:
        return item.kind, item.kind in CHOICES or item.name

    def draw(self, item: Item, width: int) -> list[Line]:
        return [spread(item.left, item.right, width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        kind = self.rows.selected and self.rows.selected.kind
        suited = {"open": ("session", *CHOICES), "remove": ("session", "standing", "rule")}
        return action not in suited or kind in suited[action]

    @work
    async def choose(self, setting: Literal["mode", "tabs"]) -> None:
        options, now = CHOICES[setting], self.scene.policy and self.scene.policy[setting]
        start = next((n for n, option in enumerate(options) if option.value == now), 0)
        title = "What agents may do" if setting == "mode" else "Which tabs agents may use"
        if chosen := await self.app.push_screen_wait(Menu(title, options, start=start)):
            parameter = "mode" if setting == "mode" else "which"
            await self.bench.attempt(f"policy {setting}", {parameter: chosen})

    @work
    async def action_open(self) -> None:
        if not (item := self.rows.selected):
            return
        if item.kind == "mode" or item.kind == "tabs":
            self.choose(item.kind)
        elif item.name == self.scene.seat:
            await self.bench.take_over.end()
        elif await self.bench.take_over.offer(item.name):
            self.board.read(None)

    @work
    async def action_remove(self) -> None:
        if not (item := self.rows.selected):
            return
        ask = self.app.push_screen_wait
        if item.kind == "standing":
            await self.bench.attempt("approvals revoke", {"id": int(item.name)})
        elif item.kind == "rule":
            if await ask(Confirm("Remove this rule?", item.left)):
                await self.bench.attempt("policy remove", {"sites": [item.name]})
        elif await ask(Confirm("Close this session and its tabs?", item.left)):
            await self.bench.attempt("sessions close", {"name": item.name})

    def action_block(self) -> None:
        async def block(answers: Answers) -> Json:
            return await self.bench.call("policy block", {"sites": answers["sites"].split()})

        question = Question("sites", "Site", placeholder="bank.example, *.host or host/path")
        self.app.push_screen(Form("Keep agents away from a site", [question], block))
