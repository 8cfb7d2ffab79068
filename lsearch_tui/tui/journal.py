"""The workbench's copy of the journal, kept so that no key has to search it whole."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lsearch_tui.storage.entries import Decision, Entry, Send

KEPT = 10_000


def local_time(entry: Entry) -> datetime:
    return datetime.fromisoformat(entry["time"]).astimezone()


def stamp(seconds: float) -> str:
    """A time as entries have it, which sorts as text."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def is_agents(entry: Entry) -> bool:
    return entry["source"] != "workbench"


def decisions(entry: Entry) -> list[Decision]:
    return [*entry["approvals"], *filter(None, (send["approval"] for send in entry["sends"]))]


def sends_of(entries: Iterable[Entry]) -> list[tuple[Entry, Send]]:
    return [(entry, send) for entry in entries for send in entry["sends"]]


def count_sent(entries: Iterable[Entry]) -> int:
    return sum(send["times"] for _, send in sends_of(entries) if send["fate"] == "sent")


class JournalCopy:
    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}  # by id, the oldest first
        self.sending: dict[int, Entry] = {}  # those that have sends
        self.running: dict[int, Entry] = {}
        self.latest: dict[str, Entry] = {}  # by agent; the last one acted last
        self.version = 0  # counts up with every change
        self._numbers: dict[str, list[int]] = {}  # by session, in order
        self._heard: set[int] = set()

    def _keep(self, entry: Entry) -> None:
        number, session = entry["id"], entry["session"]
        if number not in self.entries:
            insort(self._numbers.setdefault(session, []), number)
        self.entries[number] = entry
        if entry["sends"]:
            self.sending[number] = entry
        self.running.pop(number, None)
        if is_agents(entry):
            if entry["outcome"] == "running":
                self.running[number] = entry
            if number >= self.latest.get(session, entry)["id"]:
                self.latest.pop(session, None)
                self.latest[session] = entry

    def hear(self, entry: Entry) -> None:
        self._keep(entry)
        self._heard.add(entry["id"])
        self._changed()

    def begin_loading(self) -> None:
        self._heard.clear()

    def load(self, entries: Iterable[Entry]) -> None:
        """What has been heard since the loading began is newer than these."""
        for entry in entries:
            if entry["id"] not in self._heard:
                self._keep(entry)
        self.entries = dict(sorted(self.entries.items()))
        self.latest = dict(sorted(self.latest.items(), key=lambda pair: pair[1]["id"]))
        self._changed()

    def _changed(self) -> None:
        self.version += 1
        while len(self.entries) > KEPT:
            dropped = self.entries.pop(oldest := next(iter(self.entries)))
            self._numbers[dropped["session"]].remove(oldest)
            self.sending.pop(oldest, None)
            self._heard.discard(oldest)

    def doing(self, session: str) -> Entry | None:
        """The command that an agent is in the middle of."""
        return next((it for it in self.running.values() if it["session"] == session), None)

    def steps_of(self, session: str, most: int, before: int | None = None) -> list[Entry]:
        """The newest first."""
        numbers = self._numbers.get(session, [])
        end = len(numbers) if before is None else bisect_left(numbers, before)
        return [self.entries[it] for it in reversed(numbers[max(0, end - most) : end])]

    def sending_by(self, session: str) -> list[Entry]:
        return [it for _, it in sorted(self.sending.items()) if it["session"] == session]

    def between(self, since: float, until: float) -> list[Entry]:
        """What agents have done."""
        start, end = stamp(since), stamp(until)
        return [it for it in self.entries.values() if start <= it["time"] <= end and is_agents(it)]
