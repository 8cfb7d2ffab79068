"""Everything that outlives a request, for one config folder. The helper hosts one of these."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import DebuggingAddress, SiteRules
from lsearch_tui.browser.page import Page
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
    project_rules,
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


def project_files(cwd: str) -> list[str]:
    """Every .lsearch.toml at or above a folder, nearest first. One that is broken counts too."""
    folders = (Path(cwd), *Path(cwd).parents) if cwd else ()
    return [path for it in folders if os.path.lexists(path := os.path.join(it, PROJECT_FILE))]


def find_project_file(cwd: str) -> str | None:
    return next(iter(project_files(cwd)), None)


class Hub:
    def __init__(self, folder: Path, *, is_helper: bool = False) -> None:
        self.folder = folder
        self.helper_pid = os.getpid() if is_helper else None
        self._lock_file = folder / "helper.lock"
        self._held = os.stat(self._lock_file) if is_helper else None
        self.config = TomlFile(folder / "config.toml", interpret_config)
        self.state = StateFile(folder)
        self.store = Store(folder)
        self.vault = Vault()
        self.events = Events()
        self.sessions = Sessions(self.state, self.events)
        self.supervision = Supervision(self.state, self.events)
        self.approvals = Approvals(self.events)
        self.connection = Connection(
            self.state, self.events, self._take_up_tabs, self._fail_calls_on
        )
        self._calls: set[Call] = set()
        self._migrated = False

    def carry_over(self) -> None:
        """Adopt what Local-Search saved, before anything relies on the policy or the choice."""
        if not self._migrated:
            migration.import_local_search(self.folder, self.state, self.config)
            self._migrated = True

    def settings(self, cwd: str = "") -> Settings:
        self.carry_over()
        if not self.has_its_folder:
            raise LsearchError("browser_disconnected", f"{self.folder} was deleted or replaced.")
        endpoints = (DebuggingAddress.of(link.endpoint.url) for link in self.connection.links())
        personal = self.config.read().values_for(self.state.read().active)
        self.approvals.follow_mode(personal.get("policy.mode"))
        return Settings(
            personal,
            {path: _project_file(path).read() for path in project_files(cwd)},
            SiteRules(debugging=tuple(filter(None, endpoints))),
        )

    @property
    def has_its_folder(self) -> bool:
        """Without it a helper has lost its rules, and nobody can reach it to stop it."""
        with suppress(OSError):
            return not self._held or os.path.samestat(self._held, os.stat(self._lock_file))
        return False

    @contextmanager
    def running(self, call: "Call") -> Iterator[None]:
        self._calls.add(call)
        try:
            yield
        finally:
            self._calls.discard(call)

    def _take_up_tabs(self, link: Link, deadline: Deadline) -> None:
        """Give agents their tabs back, under the rules. One whose rules are lost is closed."""
        for tab, owned in link.recorded_tabs(deadline).items():
            rules = self.settings().policy.rules
            try:
                projects = {it: project_rules(_project_file(it).read()) for it in owned["projects"]}
                link.own(tab, self.sessions.get(owned["session"]).name, projects)
                page = link.browser.page(tab, deadline)
                self.restrict(link, page, rules, deadline)
            except LsearchError as error:
                deadline.check("taking up the agents' tabs")
                if error.code != "target_not_found":
                    link.browser.close_tab(tab, deadline)

    def _fail_calls_on(self, link: Link, error: LsearchError) -> None:
        for call in list(self._calls):
            if call.effect.uses_browser and call.link_in_use is link:
                call.caller.cancellation.cancel(error)
        self.approvals.revoke()

    def restrict(self, link: Link, page: Page, rules: SiteRules, deadline: Deadline) -> None:
        """Hold an agent's tab to `rules`, and to those of the projects that it works for."""
        rules = reduce(SiteRules.tightened_by, link.projects.get(page.id, {}).values(), rules)
        try:
            page.restrict(rules, deadline)
        except LsearchError as error:
            if error.code != "unsupported":
                raise
            # Without interception, these two still hold for the addresses that a command is given.
            page.restrict(replace(rules, refused=(), only_reading=False), deadline)

    def enforce_policy(self, deadline: Deadline) -> None:
        """Bring every agent's tab under the rules at once, not at its next command."""
        rules = replace(self.settings().policy.rules, refused=self.approvals.refused)
        for link in self.connection.links():
            for tab in filter(link.is_agents, list(link.owners)):
                with suppress(LsearchError):  # Its next command tries again, and reports.
                    self.restrict(link, link.browser.page(tab, deadline), rules, deadline)

    def close_session(self, name: str, deadline: Deadline) -> int:
        closed = sum(link.clear_out(name, deadline) for link in self.connection.links())
        self.connection.record.work_in(name, None)
        self.approvals.revoke(session=name)
        self.store.drop_baselines(name)
        self.sessions.forget(name)
        return closed
