"""Who opened which tab, on disk, so that agents' tabs are still theirs after a lost connection."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self, TypedDict, TypeVar

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole

T = TypeVar("T")
# A browser that was closed meanwhile never says that its tabs are gone.
MOST_TABS = 2000


class Owned(TypedDict):
    session: str
    projects: list[str]


class TabOwners:
    """A tab's id is unique among all browsers. Nothing here says what a tab shows."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / "run" / "tabs.json", threading.Lock()
        self.tabs: dict[str, Owned] = {}
        self.work_tabs: dict[str, str] = {}  # by session

    def loaded(self) -> Self:
        try:
            with self._lock, suppress(FileNotFoundError):
                if not (self.tabs or self.work_tabs):
                    self.tabs, self.work_tabs = map(dict, json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            message = f"{self._path} is damaged, so agents' tabs cannot be told from the person's."
            raise LsearchError("json_error", message, "Close those tabs, then delete it.") from None
        return self

    def own(self, tab: str, owned: Owned | None) -> None:
        self._set(self.tabs, tab, owned)

    def work_in(self, session: str, tab: str | None) -> None:
        self._set(self.work_tabs, session, tab)

    def _set(self, table: dict[str, T], key: str, value: T | None) -> None:
        with self._lock:
            if table.get(key) == value:
                return
            table.pop(key, None)
            if value is not None:
                table[key] = value
            if len(table) > MOST_TABS:
                del table[next(iter(table))]
            # With no room for this, agents are already stopped by having none for the journal.
            with suppress(OSError):
                data = json.dumps([self.tabs, self.work_tabs]).encode()
                write_whole(self._path, data, private=True)
