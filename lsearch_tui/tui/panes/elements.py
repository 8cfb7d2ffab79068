"""Elements: a page's controls, and acting on them."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, cast

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import take_over
from lsearch_tui.tui.dialogs.form import Form, FormField, as_given
from lsearch_tui.tui.dialogs.picker import Menu, MenuItem, Picker
from lsearch_tui.tui.panes.element_actions import CLICK, ElementAction, actions_for
from lsearch_tui.tui.panes.pane import FILTER, ListPane, WorkPane
from lsearch_tui.tui.text import BOLD, GOOD, MUTED, WARNING, Line, Span, fit, hint, joined, spread
from lsearch_tui.tui.wording import count, site

if TYPE_CHECKING:
    from lsearch_tui.actions.snapshot import Listing, Snapshot
    from lsearch_tui.page.consequences import Consequences
    from lsearch_tui.page.snapshot import Element

MOST_ELEMENTS = 10_000
_STATES = ("checked", "selected", "pressed", "expanded", "disabled", "readonly", "required")
_LABELS = {"value": "Text", "secret": "Secret's name", "files": "File", "path": "Save as"}


def _named(element: Element) -> str:
    return f'{element["role"]} "{(element["name"] or element["text"])[:60]}"'


class ElementsPane(ListPane["Element"], WorkPane):
    NAME, NUMBER, SHOWS = "Elements", 6, ("snapshot",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("A", "dialog('accept')", "accept dialog", tooltip="Accept the page's dialog"),
        Binding("X", "dialog('dismiss')", "dismiss dialog", tooltip="Dismiss the page's dialog"),
        Binding("enter", "act", "click or fill", tooltip="Click, fill, select or check it"),
        Binding("a", "choose_action", "actions", tooltip="List all that can be done to it"),
        Binding("space", "click", show=False),
        FILTER,
        Binding("r", "snapshot", "snapshot", tooltip="Take a new snapshot of your tab"),
        Binding("c", "copy", "copy command"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self._acting = asyncio.Lock()
        self._searchable: list[tuple[str, Element]] = []

    def present(self, result: object, session: str) -> None:
        super().present(result, session)
        before, self.listing = self.listing, cast("Snapshot", result)["snapshot"]
        self._searchable = [
            (f"{e['ref']} {e['role']} {e['name']} {e['text']} {e.get('context', '')}".casefold(), e)
            for e in self.listing["elements"]
        ]
        if moved_on := not before or before["url"] != self.listing["url"]:
            self.clear_filter()
        self.show(self.matching(self._searchable), from_top=moved_on)

    def filter_changed(self) -> None:
        self.show(self.matching(self._searchable), from_top=bool(self.filter_text))

    def shown(self) -> None:
        watching_an_agent = self.state.following and self.credit()
        if self.state.tab_of(self.state.acting_as) and not (self.busy or watching_an_agent):
            self._take()

    def action_snapshot(self) -> None:
        self.state.following = False
        self._take()

    @work(exclusive=True)
    async def _take(self) -> None:
        if not self._dialog(self.state.acting_as):
            with self.working("Looking"):
                await self._look()

    async def _look(self) -> None:
        self.present(
            await self.app.call("snapshot", {"limit": MOST_ELEMENTS}), self.state.acting_as
        )

    def _dialog(self, session: str = "") -> dict[str, str] | None:
        tab = self.state.tab_of(session or self.owner or self.state.watched)
        return tab.get("dialog") if tab else None

    def when_empty(self) -> list[Line]:
        if self.filter_text:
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

    def identify(self, item: Element) -> object:
        return str(item["ref"])

    def draw(self, item: Element, width: int) -> list[Line]:
        line = [*fit([Span(item["ref"], "$accent")], 7), *fit([Span(item["role"], "$primary")], 11)]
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
        return action == "snapshot" or bool(self.rows.items or self.filter_text)

    async def _may_act(self) -> bool:
        """An agent's refs mean something only in its session."""
        owner = self.owner or self.state.watched
        return owner == self.state.acting_as or await take_over.offer(self.app, owner)

    async def _asked(self, chosen: ElementAction, element: Element) -> object:
        """What the person gives for the action's parameter, or None if they back out."""
        title = f"{chosen.label.rstrip('…')} {_named(element)}"
        options = element.get("options", [])
        if chosen.action == "select" and len(options) >= element.get("optionCount", 1):
            return await Picker(title, [MenuItem(text, text) for text in options]).ask()
        if chosen.action == "drag":
            others = [other for _, other in self._searchable if other is not element]
            others.sort(key=lambda other: not other.get("dropZone"))
            return await Picker(
                title, [MenuItem(o["ref"], _named(o), o["ref"]) for o in others]
            ).ask()
        secret = element.get("type") == "password" and chosen.asks == "value"
        label = _LABELS.get(chosen.asks, chosen.asks.title())
        answers = await Form(title, [FormField("it", label, secret=secret)], as_given).ask()
        return answers and answers["it"]

    async def _perform(self, action: str, params: Mapping[str, object]) -> None:
        self.state.following = False
        async with self._acting:
            with self.working("Acting"):
                reply = cast("dict[str, Consequences]", await self.app.call(action, params))
                followed = reply.get("result", {})
                for tab in followed.get("newTabs", ()):
                    self.app.tell(f"It opened a tab on {site(tab['url'])}. Press 2 for the tabs.")
                if "dialog" not in followed:
                    await self._look()

    @work(group="acting")
    async def _do(self, element: Element, chosen: ElementAction | None) -> None:
        # A click is not repeated by an impatient key, but what is typed must get its dialog.
        repeated = self._acting.locked() and chosen and not chosen.asks
        if repeated or not await self._may_act():
            return
        options = [MenuItem(one, one.label) for one in actions_for(element)]
        if chosen := chosen or await Menu(_named(element), options).ask():
            params = {"element": element["ref"], **chosen.params}
            if chosen.asks:
                params[chosen.asks] = await self._asked(chosen, element)
            if None not in params.values():
                await self._perform(chosen.action, params)

    def action_act(self) -> None:
        if element := self.rows.selected:
            self._do(element, actions_for(element)[0])

    def action_click(self) -> None:
        if element := self.rows.selected:
            self._do(element, CLICK)

    def action_choose_action(self) -> None:
        if element := self.rows.selected:
            self._do(element, None)

    @work(group="acting")
    async def action_dialog(self, answer: str) -> None:
        if not ((dialog := self._dialog()) and await self._may_act()):
            return
        params: Mapping[str, object] | None = {}
        if answer == "accept" and dialog["type"] == "prompt":
            field = FormField("text", "Answer", dialog["message"][:500], dialog["default"])
            params = await Form("The page asks", [field], as_given).ask()
        if params is not None:
            await self._perform(f"dialog {answer}", params)

    def action_copy(self) -> None:
        if element := self.rows.selected:
            chosen = actions_for(element)[0]
            params = {"element": element["ref"], **chosen.params}
            if chosen.asks:
                many = chosen.action in ("select", "upload")
                params[chosen.asks] = [chosen.asks.upper()] if many else chosen.asks.upper()
            self.app.copy_command(chosen.action, params)
