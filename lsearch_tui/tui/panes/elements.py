"""Elements: a page's controls within its text, and acting on them."""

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
from lsearch_tui.tui.panes.element_rows import Row, drawn, name_of, rows_of_look
from lsearch_tui.tui.panes.pane import FILTER, ListPane, WorkPane
from lsearch_tui.tui.text import BOLD, GOOD, WARNING, Line, Span, hint, joined, spread
from lsearch_tui.tui.wording import count, site

if TYPE_CHECKING:
    from lsearch_tui.actions.snapshot import Listing
    from lsearch_tui.page.consequences import Consequences
    from lsearch_tui.page.look import Look
    from lsearch_tui.page.snapshot import Element

MOST_TOKENS = 250_000
_USUAL_HEIGHT = 12  # until it has been shown
_LABELS = {"value": "Text", "secret": "Secret's name", "files": "File", "text": "Words"}
_LABELS |= {"at": "X,Y from its top left", "by": "Right,down", "path": "Points: X,Y X,Y"}


def _named(element: Element) -> str:
    return f'{element["role"]} "{name_of(element)[:60]}"'


def _words(it: Element) -> str:
    return f"{it['ref']} {it['role']} {name_of(it)} {it['text']} {it.get('context', '')}".casefold()


class ElementsPane(ListPane[Row], WorkPane):
    NAME, NUMBER, SHOWS = "Elements", 6, ("look", "snapshot")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("A", "dialog('accept')", "accept dialog", tooltip="Accept the page's dialog"),
        Binding("X", "dialog('dismiss')", "dismiss dialog", tooltip="Dismiss the page's dialog"),
        Binding("enter", "act", "click or fill", tooltip="Click, fill, select or check it"),
        Binding("a", "choose_action", "actions", tooltip="List all that can be done to it"),
        Binding("space", "click", show=False),
        FILTER,
        Binding("r", "snapshot", "look again", tooltip="Look at your tab again"),
        Binding("c", "copy", "copy command"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self._acting = asyncio.Lock()
        self._look: Look | None = None
        self._every: list[Row] = []
        self._controls: list[Element] = []
        self._searchable: list[tuple[str, Row]] | None = None
        self._width = self._column = 0

    def present(self, result: object, session: str) -> None:
        super().present(result, session)
        before, shown = self.listing, cast("dict[str, Listing]", result)
        self._look = cast("Look | None", shown.get("look"))
        self.listing = shown.get("snapshot") or shown["look"]
        self._lay_out()
        if moved_on := not before or before["url"] != self.listing["url"]:
            self.clear_filter()
        self._show_rows(from_top=moved_on)

    def _lay_out(self) -> None:
        elements = self.listing.get("elements", []) if self.listing else []
        self._width = self.room.width - 4
        if self._look:
            self._every = rows_of_look(self._look["text"], elements, self._width)
        else:
            self._every = [Row(None, [it]) for it in elements]
        self._controls = list(
            {it["ref"]: it for row in self._every for it in row.controls}.values()
        )
        self._searchable = None

    def _filtered(self) -> list[Row]:
        """Each control by itself, so that Enter acts on it, and then the text."""
        if self._searchable is None:
            self._searchable = [(_words(it), Row(None, [it])) for it in self._controls]
            texts = (row for row in self._every if row.line and not row.controls)
            self._searchable += [
                ("".join(it.text for it in row.line or ()).casefold(), row) for row in texts
            ]
        return self.matching(self._searchable)

    def _show_rows(self, *, from_top: bool) -> None:
        self.show(self._filtered() if self.filter_text else self._every, from_top=from_top)
        if from_top:
            self._column = 0
            first = self._next_with_controls(-1, 1)
            if first and self.rows.items:
                self.rows.select(first)

    def state_changed(self) -> None:
        super().state_changed()
        if self._look and self.display and self.room.width - 4 != self._width:
            self._lay_out()
            self._show_rows(from_top=False)

    def filter_changed(self) -> None:
        self._show_rows(from_top=bool(self.filter_text))

    @property
    def chosen(self) -> Element | None:
        row = self.rows.selected
        return (
            row.controls[min(self._column, len(row.controls) - 1)] if row and row.controls else None
        )

    def _next_with_controls(self, index: int, step: int) -> int | None:
        """Within a screenful, so that no text is leapt over unseen."""
        rows = self.rows.items
        near = range(index + step, index + step * max(self.rows.size.height, _USUAL_HEIGHT), step)
        return next((n for n in near if 0 <= n < len(rows) and rows[n].controls), None)

    def action_move(self, where: str) -> None:
        """Up and down go from control to control, along a row too."""
        step, row, index = (
            {"up": -1, "down": 1}.get(where),
            self.rows.selected,
            self.rows.index or 0,
        )
        if step and row and 0 <= self._column + step < len(row.controls):
            self._column += step
            self.rows.select(index)
        elif step and (following := self._next_with_controls(index, step)) is not None:
            self._column = 0 if step > 0 else len(self.rows.items[following].controls) - 1
            self.rows.select(following)
        else:
            self._column = 0
            self.rows.move(where)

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
                await self._look_again()

    async def _look_again(self) -> None:
        whole = {"max_tokens": MOST_TOKENS, "elements": True}
        self.present(await self.app.call("look", whole), self.state.acting_as)

    def _dialog(self, session: str = "") -> dict[str, str] | None:
        tab = self.state.tab_of(session or self.owner or self.state.watched)
        return tab.get("dialog") if tab else None

    def when_empty(self) -> list[Line]:
        if self.filter_text:
            return [hint("Nothing matches. `esc` clears the filter.")]
        if self.listing:
            return [[Span("Nothing here can be clicked or filled.")], hint("`r` looks again.")]
        return [
            hint("Open a page with `/`, and its text and controls are shown here.", ""),
            hint("What an agent looks at shows here too."),
        ]

    def heading(self) -> list[Line]:
        lines = []
        if listing := self.listing:
            page = [Span(listing["title"][:200], BOLD), Span(f"  {site(listing['url'])}", GOOD)]
            lines += [spread(page, self.credit(), self.room.width - 2), []]
        if dialog := self._dialog():
            asks = f"! The page's {dialog['type']}: "
            keys = hint("  `A` accepts it, and `X` dismisses it.")
            lines += [[Span(asks, f"bold {WARNING}"), Span(dialog["message"][:500])], keys, []]
        return lines

    def summary(self) -> Line:
        if not (listing := self.listing):
            return []
        total = listing.get("total", len(self._controls))
        shown = (
            sum(bool(it.controls) for it in self.rows.items)
            if self.filter_text
            else len(self._controls)
        )
        parts = [hint(("" if shown == total else f"{shown:,} of ") + count(total, "element"))]
        if unread := listing.get("unreadFrames"):
            parts.insert(0, hint(f"{count(len(unread), 'frame')} unread", WARNING))
        return joined(parts)

    def identify(self, item: Row) -> object:
        return item.controls[0]["ref"] if item.controls else [it.text for it in item.line or ()]

    def draw(self, item: Row, width: int) -> list[Line]:
        chosen = self.chosen if item is self.rows.selected and self.rows.active else None
        return [drawn(item, width, chosen, with_context=bool(self.filter_text or not self._look))]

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
        if options and chosen.action == "select" and len(options) >= element.get("optionCount", 1):
            return await Picker(title, [MenuItem(text, text) for text in options]).ask()
        if chosen.asks == "destination":
            others = [other for other in self._controls if other is not element]
            others.sort(key=lambda other: not other.get("dropZone"))
            return await Picker(
                title, [MenuItem(o["ref"], _named(o), o["ref"]) for o in others]
            ).ask()
        secret = element.get("type") == "password" and chosen.asks == "value"
        label = _LABELS.get(chosen.asks, chosen.asks.title())
        label = "Save as" if chosen.action == "download" else label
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
                for sent in followed.get("sent", ()):
                    if (sent["status"] or 0) >= 400:
                        self.app.tell(
                            f"{site(sent['url'])} refused that, with status {sent['status']}."
                        )
                if "dialog" not in followed:
                    await self._look_again()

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
        if element := self.chosen:
            self._do(element, actions_for(element)[0])

    def action_click(self) -> None:
        if element := self.chosen:
            self._do(element, CLICK)

    def action_choose_action(self) -> None:
        if element := self.chosen:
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
        if element := self.chosen:
            chosen = actions_for(element)[0]
            params = {"element": element["ref"], **chosen.params}
            if chosen.asks:
                many = chosen.action in ("select", "upload")
                params[chosen.asks] = [chosen.asks.upper()] if many else chosen.asks.upper()
            self.app.copy_command(chosen.action, params)
