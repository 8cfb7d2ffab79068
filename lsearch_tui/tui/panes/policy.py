"""Policy: the mode, the sites, and what has been allowed without asking."""

import time
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import wording
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.dialogs.picker import Confirm, Menu, MenuItem
from lsearch_tui.tui.panes.pane import ListPane
from lsearch_tui.tui.state import Subject
from lsearch_tui.tui.text import BAD, GOOD, Line, Span, hint, spread


@dataclass
class PolicyRow:
    kind: Literal["mode", "tabs", "standing", "rule"]
    name: str
    left: Line
    right: Line


class PolicyPane(ListPane[PolicyRow]):
    NAME, NUMBER, NEEDS_BROWSER = "Policy", 0, False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "change", "change", tooltip="Change the setting"),
        Binding("x", "remove", "remove", tooltip="Remove the rule, or end the approval"),
        Binding("b", "app.block", "block a site"),
    ]

    def _listed(self) -> list[PolicyRow]:
        if not (policy := self.state.policy):
            return []
        items = [
            PolicyRow("mode", "", hint("Mode"), [Span(policy["mode"])]),
            PolicyRow("tabs", "", hint("Their tabs"), [Span(policy["tabs"])]),
        ]
        for one in self.state.standing:
            left = [Span("✓ ", GOOD), Span(f"{one['action']} on {one['site']}")]
            until = time.strftime("to %H:%M", time.localtime(one["expiresAt"]))
            items.append(PolicyRow("standing", str(one["id"]), left, hint(until)))
        rules = (("⊘ ", BAD, "blocked", policy["block"]), ("✓ ", GOOD, "allowed", policy["allow"]))
        for sign, style, words, sites in rules:
            items += [
                PolicyRow("rule", s, [Span(sign, style), Span(s)], hint(words)) for s in sites
            ]
        return items

    def state_changed(self) -> None:
        self.show(self._listed())

    def subject(self) -> Subject:
        return Subject("policy")

    def when_empty(self) -> list[Line]:
        return [hint("It cannot be read." if self.state.status else "")]

    def summary(self) -> Line:
        return hint("locked") if self.state.policy and self.state.policy["locked"] else []

    def identify(self, item: PolicyRow) -> object:
        return item.kind, item.name

    def draw(self, item: PolicyRow, width: int) -> list[Line]:
        is_squeezed = item.kind == "rule" and width < 28  # Its sign says as much.
        return [spread(item.left, [] if is_squeezed else item.right, width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        kind = self.rows.selected and self.rows.selected.kind
        suited = {"change": ("mode", "tabs"), "remove": ("standing", "rule")}
        return action not in suited or kind in suited[action]

    @work
    async def choose(self, setting: Literal["mode", "tabs"]) -> None:
        now = self.state.policy and self.state.policy[setting]
        options = [MenuItem(name, name, words) for name, words in wording.CHOICES[setting].items()]
        start = next((n for n, option in enumerate(options) if option.value == now), 0)
        title = "What agents may do" if setting == "mode" else "Which tabs agents may use"
        if chosen := await Menu(title, options, start=start).ask():
            parameter = "mode" if setting == "mode" else "which"
            await self.app.attempt(f"policy {setting}", {parameter: chosen})

    def action_change(self) -> None:
        if (item := self.rows.selected) and (item.kind == "mode" or item.kind == "tabs"):
            self.choose(item.kind)

    @work
    async def action_remove(self) -> None:
        if not (item := self.rows.selected):
            return
        if item.kind == "standing":
            await self.app.attempt("approvals revoke", {"id": int(item.name)})
        elif await Confirm("Remove this rule?", item.left).ask():
            await self.app.attempt("policy remove", {"sites": [item.name]})

    def block(self) -> None:
        async def submit(answers: Answers) -> object:
            return await self.app.call("policy block", {"sites": answers["sites"].split()})

        field = FormField("sites", "Site", placeholder="bank.example, *.host or host/path")
        self.app.push_screen(Form("Keep agents away from a site", [field], submit))
