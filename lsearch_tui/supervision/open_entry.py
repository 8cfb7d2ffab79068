"""A journal entry that can still change, since a send may outlive the action that set it off."""

import threading
import time
from collections.abc import Callable
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.storage.database import Database
from lsearch_tui.storage.entries import Decision, Entry, Send, no_details
from lsearch_tui.supervision.events import Events

MOST_SENDS = 50  # unlike ones, in an entry


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def new_entry(session: str, source: str, action: str, outcome: str = "running") -> Entry:
    return {
        "id": 0,
        "time": now(),
        "session": session,
        "source": source,
        "action": action,
        "summary": "",
        "url": None,
        "outcome": outcome,
        "ms": 0,
        "command": "",
        "message": None,
        **no_details(),
        "sendsSeen": True,
    }


def _kind(send: Send) -> str:
    return repr(send | {"time": ""})


def _counted(sends: list[Send]) -> list[Send]:
    """Like ones stand once. Past the limit, those that nobody was asked about are only counted."""
    kept: dict[str, Send] = {}
    for send in sends:
        is_asked = send["approval"] and send["approval"]["by"] != "standing"
        if len(kept) >= MOST_SENDS and _kind(send) not in kept and not is_asked:
            send = send | {"url": f"{send['site']}/…", "status": None, "fields": []}
        if (known := kept.get(key := _kind(send))) is None:
            kept[key] = send
        else:
            known["times"] += 1
    return list(kept.values())


class OpenEntry:
    """Any thread may add to its lists, and then `save`."""

    def __init__(self, entry: Entry, database: Database, events: Events) -> None:
        self.entry, self._database, self._events = entry, database, events
        self.decisions: list[Decision] = []
        self.sends: list[Callable[[], Send | None]] = []
        self.typed: dict[str, str] = {}  # the texts that are no secret, with their fields' labels
        self.ended_at: float | None = None
        self._lock, self._saved = threading.Lock(), entry.copy()

    def begin(self, patience: Deadline) -> None:
        self.entry["id"] = self._database.add_entry(self.entry, patience)

    def end(self, outcome: str, tokens: int = 0, result: dict[str, Any] | None = None) -> None:
        with self._lock:
            self.entry["outcome"], self.ended_at = outcome, time.monotonic()
            self._save(tokens, result)

    def save(self) -> None:
        """Write down and announce whatever has changed."""
        with self._lock:
            self._save()

    def _save(self, tokens: int = 0, result: dict[str, Any] | None = None) -> None:
        latest = self.entry.copy()
        latest["approvals"] = deepcopy(self.decisions)
        latest["sends"] = _counted([deepcopy(it) for told in list(self.sends) if (it := told())])
        if latest == self._saved:
            return
        # With no row yet, each saving would add one.
        if latest["id"] or (self.ended_at and self._saved["outcome"] == "running"):
            self._database.finish_entry(latest, tokens)
            self.entry["id"] = latest["id"]
        self._saved = latest
        self._events.publish(latest, result)

    def announce(self) -> None:
        with self._lock:
            self._saved = self.entry.copy()
            self._events.publish(self._saved)
