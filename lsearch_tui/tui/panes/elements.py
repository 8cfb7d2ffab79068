"""Elements: a page's controls, and acting on them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.dialogs.form import Form, Question, as_given
from lsearch_tui.tui.dialogs.picker import Menu, Option, Picker
from lsearch_tui.tui.panes.element_moves import CLICK, Move, moves_for
from lsearch_tui.tui.panes.pane import FILTER, ListPane
from lsearch_tui.tui.panes.work import WorkPane
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.text import (
    BOLD,
    GOOD,
    MUTED,
    PRIMARY,
    WARNING,
    Line,
    Span,
    count,
    fit,
    hint,
    joined,
    site,
    spread,
)

MOST_ELEMENTS = 10_000
_STATES = ("checked", "selected", "pressed", "expanded", "disabled", "readonly", "required")
_LABELS = {"value": "Text", "secret": "Secret's name", "files": "File", "path": "Save as"}


def _named(element: Json) -> str:
    return f'{element["role"]} "{(element["name"] or element["text"])[:60]}"'


class ElementsPane(ListPane[Json], WorkPane):
    NAME, NUMBER = "Elements", 6
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("A", "dialog('accept')", "accept dialog", tooltip="Accept the page's dialog"),
        Binding("X", "dialog('dismiss')", "dismiss dialog", tooltip="Dismiss the page's dialog"),
        Binding("enter", "act", "click or fill", tooltip="Click, fill, select or check it"),
        Binding("a", "choose_move", "actions", tooltip="List all that can be done to it"),
        Binding("space", "click", show=False),
        FILTER,
        Binding("r", "snapshot", "snapshot", tooltip="Take a new snapshot of your tab"),
        Binding("c", "copy", "copy command"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.listing: Json = {}
        self._searchable: list[tuple[str, Json]] = []

    def present(self, result: Json, session: str) -> None:
        super().present(result, session)
        before, self.listing = self.listing, result["snapshot"]
        self._searchable = [
            (f"{e['ref']} {e['role']} {e['name']} {e['text']} {e.get('context', '')}".casefold(), e)
            for e in self.listing["elements"]
        ]
        if moved_on := before.get("url") != self.listing["url"]:
            self.clear_filter()
        self._list(from_top=moved_on)

    def _list(self, *, from_top: bool) -> None:
        found = self._searchable
        for word in self.wanted.casefold().split():
            found = [pair for pair in found if word in pair[0]]
        self.rows.show([element for _, element in found], from_top=from_top)
        self.redraw()

    def wanted_changed(self) -> None:
        self._list(from_top=bool(self.wanted))

    def shown(self) -> None:
        watching_an_agent = self.scene.following and self.credit()
        if self.scene.tab_of(self.scene.seat) and not (self.busy or watching_an_agent):
            self._take()

    def action_snapshot(self) -> None:
        self.board.take_the_wheel()
        self._take()

    @work(exclusive=True)
    async def _take(self) -> None:
        if not self._dialog(self.scene.seat):
            with self.working("Looking"):
                await self._look()

    async def _look(self) -> None:
        self.present(await self.bench.call("snapshot", {"limit": MOST_ELEMENTS}), self.scene.seat)

    def _dialog(self, session: str = "") -> dict[str, str] | None:
        tab = self.scene.tab_of(session or self.owner or self.scene.watched)
        return tab.get("dialog") if tab else None

    def when_empty(self) -> list[Line]:
        if self.wanted:
            return [hint("Nothing matches. `esc` clears the filter.")]
        if self.listing:
            return [[Span("Nothing here can be clicked or filled.")], hint("`r` looks again.")]
        return [
            hint("Open a page with `/`, and its buttons and fields are listed here.", ""),
            hint("An agent's snapshots show here too."),
        ]

    def heading(self) -> list[Line]:
        lines = []
        if listing := self.listing:
            page = [Span(listing["title"][:200], BOLD), Span(f"  {site(listing['url'])}", GOOD)]
            lines += [spread(page, self.credit(), self.size.width - 2), []]
        if dialog := self._dialog():
            asks = f"! The page's {dialog['type']}: "
            keys = hint("  `A` accepts it, and `X` dismisses it.")
            lines += [[Span(asks, f"bold {WARNING}"), Span(dialog["message"][:500])], keys, []]
        return lines

    def summary(self) -> Line:
        if not (listing := self.listing):
            return []
        shown, total = len(self.rows.items), listing["total"]
        parts = [hint(("" if shown == total else f"{shown:,} of ") + count(total, "element"))]
        if unread := listing.get("unreadFrames"):
            parts.insert(0, hint(f"{count(len(unread), 'frame')} unread", WARNING))
        return joined(parts)

    def identify(self, item: Json) -> Hashable:
        return str(item["ref"])

    def draw(self, item: Json, width: int) -> list[Line]:
        line = [*fit([Span(item["ref"], "$accent")], 7), *fit([Span(item["role"], PRIMARY)], 11)]
        line.append(Span(f" {item['name'] or item['text']}", MUTED if item.get("disabled") else ""))
        if item["value"] and "checked" not in item:
            line += [Span(" = ", MUTED), Span(item["value"], GOOD)]
        if context := item.get("context"):
            line.append(Span(f"  in {context}", MUTED))
        elif item["href"]:
            line.append(Span(f"  → {site(item['href'])}", MUTED))
        states = [state for state in _STATES if item.get(state)]
        states += ["unchecked"] * (item.get("checked") is False)
        return [spread(line, [Span(" ".join(states), MUTED)], width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "dialog":
            return self._dialog() is not None
        return action == "snapshot" or bool(self.rows.items or self.wanted)

    async def _may_act(self) -> bool:
        """An agent's refs mean something only in its session."""
        owner = self.owner or self.scene.watched
        return owner == self.scene.seat or await self.bench.take_over.offer(owner)

    async def _asked(self, move: Move, element: Json) -> object:
        """What the person gives for the move's parameter, or None if they back out."""
        ask, title = self.app.push_screen_wait, f"{move.label.rstrip('…')} {_named(element)}"
        if move.action == "select" and len(element.get("options", ())) >= element.get(
            "optionCount", 1
        ):
            return await ask(Picker(title, [Option(text, text) for text in element["options"]]))
        if move.action == "drag":
            others = [other for _, other in self._searchable if other is not element]
            others.sort(key=lambda other: not other.get("dropZone"))
            return await ask(Picker(title, [Option(o["ref"], _named(o), o["ref"]) for o in others]))
        secret = element.get("type") == "password" and move.asks == "value"
        label = _LABELS.get(move.asks, move.asks.title())
        answers = await ask(Form(title, [Question("it", label, secret=secret)], as_given))
        return answers and answers["it"]

    async def _perform(self, action: str, params: Json) -> None:
        self.board.take_the_wheel()
        with self.working("Acting"):
            followed = (await self.bench.call(action, params)).get("result", {})
            for tab in followed.get("newTabs", ()):
                self.bench.tell(f"It opened a tab on {site(tab['url'])}. Press 2 for the tabs.")
            if "dialog" not in followed:
                await self._look()

    @work(group="acting")
    async def _do(self, element: Json, move: Move | None) -> None:
        if self.busy == "Acting" or not await self._may_act():
            return
        options = [Option(one, one.label) for one in moves_for(element)]
        if move := move or await self.app.push_screen_wait(Menu(_named(element), options)):
            params = {"element": element["ref"], **move.params}
            if move.asks:
                params[move.asks] = await self._asked(move, element)
            if None not in params.values():
                await self._perform(move.action, params)

    def action_act(self) -> None:
        if element := self.rows.selected:
            self._do(element, moves_for(element)[0])

    def action_click(self) -> None:
        if element := self.rows.selected:
            self._do(element, CLICK)

    def action_choose_move(self) -> None:
        if element := self.rows.selected:
            self._do(element, None)

    @work(group="acting")
    async def action_dialog(self, answer: str) -> None:
        if not ((dialog := self._dialog()) and await self._may_act()):
            return
        params: Json | None = {}
        if answer == "accept" and dialog["type"] == "prompt":
            question = Question("text", "Answer", dialog["message"][:500], dialog["default"])
            params = await self.app.push_screen_wait(Form("The page asks", [question], as_given))
        if params is not None:
            await self._perform(f"dialog {answer}", params)

    def action_copy(self) -> None:
        if element := self.rows.selected:
            move = moves_for(element)[0]
            params = {"element": element["ref"], **move.params}
            if move.asks:
                many = move.action in ("select", "upload")
                params[move.asks] = [move.asks.upper()] if many else move.asks.upper()
            self.bench.copy_command(move.action, params)
