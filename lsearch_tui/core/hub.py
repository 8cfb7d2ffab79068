"""Everything that outlives a request, for one config folder. The helper hosts one of these."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.core.connecting.connection import Connection
from lsearch_tui.core.connecting.link import Link
from lsearch_tui.core.connecting.sessions import Sessions
from lsearch_tui.core.events import Events
from lsearch_tui.core.stored import migration
from lsearch_tui.core.stored.settings import (
    PROJECT_FILE,
    Settings,
    interpret_config,
    interpret_project,
)
from lsearch_tui.core.stored.state import StateFile
from lsearch_tui.core.stored.store import Store
from lsearch_tui.core.stored.toml_file import TomlFile
from lsearch_tui.core.supervising.approvals import Approvals
from lsearch_tui.core.supervising.secrets import Vault
from lsearch_tui.core.supervising.supervision import Supervision

if TYPE_CHECKING:
    from lsearch_tui.core.call import Call


@lru_cache(maxsize=32)
def _project_file(path: str) -> TomlFile[dict[str, Any]]:
    return TomlFile(Path(path), interpret_project)


def find_project_file(cwd: str) -> str | None:
    """The nearest .lsearch.toml at or above a folder."""
    while cwd:
        if os.path.isfile(path := os.path.join(cwd, PROJECT_FILE)):
            return path
        cwd = parent if (parent := os.path.dirname(cwd)) != cwd else ""
    return None


class Hub:
    def __init__(self, folder: Path, *, is_helper: bool = False) -> None:
        self.folder = folder
        self.helper_pid = os.getpid() if is_helper else None
        self.config = TomlFile(folder / "config.toml", interpret_config)
        self.state = StateFile(folder)
        self.store = Store(folder)
        self.vault = Vault()
        self.events = Events()
        self.sessions = Sessions(self.state, self.events)
        self.supervision = Supervision(self.state, self.events)
        self.approvals = Approvals(self.events)
        self.connection = Connection(self.state, self.events, self._fail_calls_on)
        self._calls: set[Call] = set()
        self._migrated = False

    def carry_over(self) -> None:
        """Adopt what Local-Search saved, before anything relies on the policy or the choice."""
        if not self._migrated:
            migration.import_local_search(self.folder, self.state, self.config)
            self._migrated = True

    def settings(self, cwd: str = "") -> Settings:
        self.carry_over()
        project = find_project_file(cwd)
        return Settings(
            self.config.read().values_for(self.state.read().active),
            _project_file(project).read() if project else {},
        )

    @contextmanager
    def running(self, call: "Call") -> Iterator[None]:
        self._calls.add(call)
        try:
            yield
        finally:
            self._calls.discard(call)

    def _fail_calls_on(self, link: Link, error: LsearchError) -> None:
        for call in list(self._calls):
            if call.effect.uses_browser and call.link_in_use is link:
                call.caller.cancellation.cancel(error)
        self.approvals.revoke()

    def enforce_policy(self, deadline: Deadline) -> None:
        """Bring every agent's tab under the rules at once, not at its next command."""
        rules = self.settings().policy.rules
        for link in self.connection.links():
            for tab in filter(link.is_agents, list(link.owners)):
                with suppress(LsearchError):  # Its next command tries again, and reports.
                    link.browser.page(tab, deadline).restrict(rules, deadline)

    def close_session(self, name: str, deadline: Deadline) -> int:
        closed = sum(link.clear_out(name, deadline) for link in self.connection.links())
        self.approvals.revoke(session=name)
        self.store.drop_baselines(name)
        self.sessions.forget(name)
        return closed
