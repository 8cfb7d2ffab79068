"""Activity: the journal, live."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, ClassVar, cast

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import wording
from lsearch_tui.tui.dialogs.details import Details
from lsearch_tui.tui.panes.pane import FILTER, ListPane
from lsearch_tui.tui.text import BOLD, MUTED, Line, Span, fit, hint, spread

if TYPE_CHECKING:
    from lsearch_tui.actions.records import Journal
    from lsearch_tui.storage.entries import Entry

KEPT = 10_000
FIRST_PART = 200  # enough to fill the pane while the rest is on its way


def _local(entry: Entry) -> datetime:
    return datetime.fromisoformat(entry["time"]).astimezone()


class ActivityPane(ListPane["Entry"]):
    NAME, NUMBER, NEEDS_BROWSER, TAIL = "Activity", 9, False, True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "details", "details", tooltip="Show the details and the command"),
        FILTER,
        Binding("c", "copy", "copy command"),
        Binding("r", "load", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._entries: dict[int, tuple[str, Entry]] = {}  # by id, with the words that find it

    def add(self, entry: Entry) -> None:
        known = self._entries.get(entry["id"])
        if known is None or known[1]["outcome"] == "running":
            who = "you" if entry["source"] == "workbench" else "agent"
            words = (who, entry["session"], entry["action"], entry["summary"], entry["outcome"])
            self._entries[entry["id"]] = f"{' '.join(words)} {entry['url'] or ''}".casefold(), entry
        if len(self._entries) > KEPT:
            del self._entries[min(self._entries)]

    @work(exclusive=True)
    async def action_load(self) -> None:
        with self.working("Reading the journal"):
            for limit in (FIRST_PART, KEPT):
                reply = await self.app.call("journal", {"limit": limit}, {"session": None})
                entries = cast("Journal", reply)["entries"]
                for entry in entries:
                    self.add(entry)
                self._entries = dict(sorted(self._entries.items()))
                self.state_changed()
                if len(entries) < limit:
                    break

    def state_changed(self) -> None:
        self.show(self.matching(self._entries.values()))

    def when_empty(self) -> list[Line]:
        if self.filter_text:
            return [hint("Nothing matches. `esc` clears the filter.")]
        return [hint('What agents do appears here. Try `lsearch search "hello"` in another shell.')]

    def summary(self) -> Line:
        shown = f"{len(self.rows.items):,} of {len(self._entries):,} · " if self.filter_text else ""
        return hint(shown + ("live" if self.rows.index is None else "`end` back to live"))

    def back_out(self) -> bool:
        if super().back_out():
            return True
        self.rows.select(None)
        return False

    def identify(self, item: Entry) -> object:
        return item["id"]

    def _who(self, entry: Entry) -> Line:
        who = self.state.who(entry["session"])
        by_person = entry["source"] == "workbench" and who.text != "you"
        return [Span("you as " * by_person, BOLD), who]

    def draw(self, item: Entry, width: int) -> list[Line]:
        sign, outcome = wording.outcome(item), item["outcome"]
        words = {"ok": Span(wording.duration(item["ms"]), MUTED), "running": Span("…", MUTED)}
        left = [Span(f"{_local(item):%H:%M:%S} ", MUTED), sign, Span(" ")]
        left += [*fit(self._who(item), 10 if width < 100 else 14), Span(f" {item['summary']}")]
        return [spread(left, [words.get(outcome) or sign.saying(outcome)], width)]

    def action_details(self) -> None:
        if not (entry := self.rows.selected):
            return
        outcome = f"{entry['outcome']}, after {wording.duration(entry['ms'])}"
        lines = [
            [wording.outcome(entry), Span(" "), *self._who(entry), Span(f" {entry['summary']}")],
            [],
            *wording.facts(
                When=f"{_local(entry):%Y-%m-%d %H:%M:%S}",
                Through=entry["source"],
                Page=entry["url"],
                Outcome="running" if entry["outcome"] == "running" else outcome,
                Message=entry["message"],
            ),
            [],
            [Span("$ ", MUTED), Span(entry["command"], "$accent")],
        ]
        self.app.push_screen(Details(f"Action {entry['id']}", lines, entry["command"]))

    def action_copy(self) -> None:
        if entry := self.rows.selected:
            self.app.copy(entry["command"])
