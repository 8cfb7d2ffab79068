"""Activity: the journal, live."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, cast

from textual import work
from textual.binding import Binding, BindingType
from textual.message import Message

from lsearch_tui.supervision import story
from lsearch_tui.tui import entry_lines
from lsearch_tui.tui.journal import KEPT, is_agents
from lsearch_tui.tui.panes.pane import FILTER, STEERING, ListPane
from lsearch_tui.tui.state import NOTHING, Subject
from lsearch_tui.tui.text import Line, hint, joined

if TYPE_CHECKING:
    from lsearch_tui.actions.records import Journal
    from lsearch_tui.storage.entries import Entry

FIRST_PART = 200  # enough to fill the pane while the rest is on its way


def _words(entry: Entry) -> str:
    """Those that find it."""
    words = ["agent" if is_agents(entry) else "you", entry["session"], entry["action"]]
    words += [entry["summary"], entry["outcome"], entry["url"] or "", entry["why"] or ""]
    words += [story.outcome_words(entry)] if entry["outcome"] != "ok" else []
    words += [f"{story.send_words(it)} {it['fate']}" for it in entry["sends"]]
    return " ".join(words).casefold()


class ActivityPane(ListPane["Entry"]):
    NAME, NUMBER, NEEDS_BROWSER, TAIL = "Activity", 9, False, True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "toggle_sends", "sends only", tooltip="Show only what sends, or all again"),
        *STEERING,
        FILTER,
        Binding("enter", "details", "details", tooltip="Go into its preview"),
        Binding("c", "copy", "copy command"),
    ]

    class Loaded(Message):
        """The whole journal is here."""

    def __init__(self) -> None:
        super().__init__()
        self._only_sends = False
        self._listed_for: object = None
        self._described: dict[int, tuple[str, Entry]] = {}

    @work(exclusive=True)
    async def load(self) -> None:
        journal = self.state.journal
        with self.working("Reading the journal"):
            for limit in (FIRST_PART, KEPT):
                journal.begin_loading()
                reply = await self.app.call("journal", {"limit": limit}, {"session": None})
                journal.load(entries := cast("Journal", reply)["entries"])
                self.app.redraw()
                if len(entries) < limit:
                    break
            self.post_message(self.Loaded())

    def _searchable(self) -> dict[int, tuple[str, Entry]]:
        known = self._described
        self._described = {
            number: pair if (pair := known.get(number)) and pair[1] is it else (_words(it), it)
            for number, it in self.state.journal.entries.items()
        }
        return self._described

    async def action_filter(self) -> None:
        await super().action_filter()
        self._searchable()  # while the person reaches for the first key

    def state_changed(self) -> None:
        journal = self.state.journal
        if self._listed_for == (wanted := (journal.version, self._only_sends, self.filter_text)):
            self.rows.refresh()
            self.redraw()
            return
        self._listed_for, entries = wanted, list(journal.entries.values())
        if self.filter_text:
            entries = self.matching(self._searchable().values())
        self.show([it for it in entries if it["sends"]] if self._only_sends else entries)

    @property
    def is_live(self) -> bool:
        return self.rows.index is None or not self.rows.items

    def subject(self) -> Subject:
        if (entry := self.rows.selected) and not self.is_live:
            return Subject("entry", str(entry["id"]))
        return Subject("agent", name) if (name := self.state.agent) else NOTHING

    def steered(self) -> str | None:
        return self.state.agent_of(self.subject())

    def when_empty(self) -> list[Line]:
        if self.filter_text:
            return [hint("Nothing matches. `esc` clears the filter.")]
        if self._only_sends:
            return [hint("Nothing has been sent. `s` shows everything.")]
        return [hint("What agents do appears here.")]

    def summary(self) -> Line:
        total = len(self.state.journal.entries)
        return joined(
            [
                hint("sends only", entry_lines.SENT) if self._only_sends else [],
                hint(f"{len(self.rows.items):,} of {total:,}") if self.filter_text else [],
                hint("live" if self.is_live else "`end` back to live"),
            ]
        )

    def back_out(self) -> bool:
        if super().back_out():
            return True
        self.rows.select(None)
        return False

    def identify(self, item: Entry) -> object:
        return item["id"]

    def height_of(self, item: Entry) -> int:
        return entry_lines.height(item)

    def draw(self, item: Entry, width: int) -> list[Line]:
        name = entry_lines.name_column(self.state, item)
        return entry_lines.row(item, name, width)

    def action_toggle_sends(self) -> None:
        self._only_sends = not self._only_sends
        self.rows.select(None)
        self.state_changed()

    async def action_details(self) -> None:
        if self.rows.items:
            self.rows.select(len(self.rows.items) - 1 if self.is_live else self.rows.index)
            await self.app.run_action("pane('Preview')")

    def action_copy(self) -> None:
        if entry := self.rows.selected:
            self.app.copy(entry["command"])
