"""Preview: whatever is selected in a list, shown whole."""

from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui.panes.pane import STEERING, WorkPane
from lsearch_tui.tui.previews import away, records, rules
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.state import NOTHING
from lsearch_tui.tui.text import Line, hint
from lsearch_tui.tui.widgets.line_view import ScrollingLines
from lsearch_tui.tui.widgets.rows import MOVES


class PreviewPane(WorkPane):
    NAME, NUMBER, NEEDS_BROWSER = "Preview", None, False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "app.attend", "back to the card"),
        *STEERING,
        Binding("b", "raise", "bring forward", tooltip="Bring its tab to the front in the browser"),
        Binding("c", "copy", "copy command"),
        Binding("space", "move('page_down')", show=False),
        *MOVES,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.body = self.lines = ScrollingLines()
        self.tab: str | None = None  # whose text is on show
        self._shown = NOTHING

    def _sheet(self) -> Sheet:
        state, (kind, key) = self.state, self.state.subject
        sheet = Sheet(max(self.room.width - 3, 30), self.room.height)
        if kind == "away" and state.absence:
            away.away(sheet, state, state.absence)
        elif kind == "card" and (approval := state.approval(key)):
            records.card(sheet, state, approval)
        elif kind == "entry" and (entry := state.journal.entries.get(int(key))):
            records.action(sheet, state, entry)
        elif kind == "tab" and (tab := state.tab(key)):
            records.tab(sheet, state, tab)
        elif kind == "agent":
            records.agent(sheet, state, key)
        elif kind == "policy":
            rules.policy(sheet, state)
        else:
            rules.no_agent(sheet, state)
        return sheet

    def state_changed(self) -> None:
        self.tab = None
        if self.display and self.body.is_attached:
            sheet, before, self._shown = self._sheet(), self._shown, self.state.subject
            self.tab = sheet.tab
            self.lines.write(sheet.lines, from_top=before != self._shown)
        self.app.texts.watch(self, self.tab)
        self.redraw()

    def summary(self) -> Line:
        is_long = self.lines.length > self.room.height
        return hint("`J` `K` scroll") if is_long and not self.is_current else []

    def steered(self) -> str | None:
        return self.state.agent_of(self.state.subject)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        needs = {"raise": self.tab, "copy": self.state.subject.kind == "entry"}
        return bool(needs.get(action, True)) and super().check_action(action, parameters)

    def action_move(self, where: str) -> None:
        self.lines.move(where)

    def action_copy(self) -> None:
        if entry := self.state.journal.entries.get(int(self.state.subject.key)):
            self.app.copy(entry["command"])

    @work
    async def action_raise(self) -> None:
        await self.app.attempt("tabs focus", {"id": self.tab})
