"""Tasks: what a session said that it would do, and the sites that it is held to meanwhile."""

from contextlib import suppress
from dataclasses import dataclass

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site
from lsearch_tui.storage.state import StateFile
from lsearch_tui.supervision.events import Events


@dataclass(frozen=True)
class Task:
    words: str
    sites: tuple[Site, ...]

    def covers(self, url: str) -> bool:
        address = urls.parse(url.removeprefix("blob:"))
        if address and address.scheme in ("about", "chrome-error"):
            return True
        return address is not None and any(site.matches(address) for site in self.sites)


class Tasks:
    """They are saved, so that neither a disconnect nor closing the session lifts one."""

    def __init__(self, state: StateFile, events: Events) -> None:
        self._state, self._events = state, events
        self.last_read: dict[str, Task] = {}  # by session, for those who may not wait for a file

    def read(self) -> dict[str, Task]:
        self.last_read = {
            session: Task(saved["words"], tuple(map(Site.parse, saved["sites"])))
            for session, saved in self._state.read().tasks.items()
        }
        return self.last_read

    def current(self, session: str) -> Task | None:
        """For the record, which must go on though the state cannot be read."""
        with suppress(LsearchError):
            self.read()
        return self.last_read.get(session)

    def set(self, session: str, task: Task | None) -> None:
        with self._state.editing() as state:
            state.tasks.pop(session, None)
            if task:
                state.tasks[session] = {"words": task.words, "sites": list(map(str, task.sites))}
        self.read()
        self._events.changed("state")

    def add_site(self, session: str, url: str) -> None:
        if (task := self.read().get(session)) and url.startswith("http"):
            self.set(session, Task(task.words, (*task.sites, Site.parse(urls.site_of(url)))))
