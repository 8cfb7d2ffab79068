"""Everything that outlives a request, for one config folder. The helper hosts one of these."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import DebuggingAddress, SiteRules
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.caller import DEFAULT_APPROVAL_TIMEOUT_MS
from lsearch_tui.core.connecting.connection import Connection
from lsearch_tui.core.connecting.link import BrowserLink
from lsearch_tui.core.sessions import Sessions
from lsearch_tui.storage import local_search
from lsearch_tui.storage.config import interpret_config
from lsearch_tui.storage.database import Database
from lsearch_tui.storage.entries import Entry
from lsearch_tui.storage.state import StateFile
from lsearch_tui.storage.toml_file import TomlFile
from lsearch_tui.supervision.approvals import Approvals
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.held import Terms
from lsearch_tui.supervision.messages import Messages
from lsearch_tui.supervision.outbox import Outbox
from lsearch_tui.supervision.policy import Policy, policy_of
from lsearch_tui.supervision.private_text import PrivateText
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.send_log import SendLog
from lsearch_tui.supervision.settings import Settings, project_rules
from lsearch_tui.supervision.supervisor import Supervisor
from lsearch_tui.supervision.tasks import Tasks

MEMORY_SECONDS = 3600.0


class Hub:
    def __init__(self, folder: Path, *, is_helper: bool = False) -> None:
        self.folder = folder
        self.helper_pid = os.getpid() if is_helper else None
        self._lock_file = folder / "helper.lock"
        self._held = os.stat(self._lock_file) if is_helper else None
        self.config = TomlFile(folder / "config.toml", interpret_config)
        self.state = StateFile(folder)
        self.database = Database(folder)
        self.vault = Vault()
        self.events = Events()
        self.sessions = Sessions(self.state, self.events)
        self.supervisor = Supervisor(self.state, self.events)
        self.tasks = Tasks(self.state, self.events)
        self.approvals = Approvals(
            self.events, self.vault, self.tasks, lambda: self.supervisor.workbench_is_open
        )
        self.private_text = PrivateText()
        self.messages = Messages(self.state, self.events)
        self.sends = SendLog(self.database, self.events, self.vault, self.tasks)
        self.outbox = Outbox(self.approvals, self.tasks, self.private_text, self.sends)
        self.connection = Connection(
            self.state, self.events, self.sends, self._take_up_tabs, self._on_lost
        )
        self._migrated, self._lost_at = False, 0.0
        self._mode: tuple[str | None, str] = (None, "allow")  # as chosen, and in force

    def carry_over(self) -> None:
        """Adopt what Local-Search saved, before anything relies on the policy or the choice."""
        if not self._migrated:
            local_search.import_local_search(self.folder, self.state, self.config)
            self._migrated = True

    def settings(self, cwd: str = "") -> Settings:
        self.carry_over()
        if not self.has_its_folder:
            raise LsearchError("browser_disconnected", f"{self.folder} was deleted or replaced.")
        endpoints = (DebuggingAddress.of(link.endpoint.url) for link in self.connection.links())
        state = self.state.read()
        personal = self.config.read().values_for(state.active)
        self._follow_mode(Policy.of(personal, state.logins_in(state.active)))
        return Settings(
            personal,
            cwd,
            SiteRules(debugging=tuple(filter(None, endpoints))),
            state.logins_in(state.active),
        )

    def _follow_mode(self, policy: Policy) -> None:
        """A change of mode ends standing approvals. One that frees agents ends refusals too."""
        earlier, self._mode = self._mode, (policy.chosen_mode, policy.mode)
        if earlier != self._mode:
            self.approvals.revoke()
            if policy.mode == "allow":
                self.approvals.refused = ()
                self.private_text.forget()
                self.outbox.forget()

    def entries(self, limit: int, session: str | None, since: str = "") -> list[Entry]:
        if not self.helper_pid:  # None is running, so whatever one left under way has ended.
            self.database.mark_interrupted()
        return self.database.entries(limit, session, since)

    def policy_for(self, profile: str | None) -> Policy:
        return policy_of(self.config.read(), self.state.read(), profile)

    @property
    def has_its_folder(self) -> bool:
        """Without it a helper has lost its rules, and nobody can reach it to stop it."""
        with suppress(OSError):
            return not self._held or os.path.samestat(self._held, os.stat(self._lock_file))
        return False

    def _on_lost(self) -> None:
        self._lost_at = time.monotonic()
        self.approvals.revoke()

    @property
    def is_still_needed(self) -> bool:
        """Or an agent could shed refusals and private text by asking the person to reconnect."""
        knows_any = self.outbox.has_refusals or self.private_text.sites
        with suppress(LsearchError):
            if knows_any and time.monotonic() - self._lost_at < MEMORY_SECONDS:
                return self.supervisor.guards_everyday
        return False

    def _take_up_tabs(self, link: BrowserLink, deadline: Deadline) -> None:
        """Give sessions their tabs back, under the rules. One whose rules are lost is closed."""
        open_tabs = link.browser.tabs(deadline) if self.connection.saved_tabs.tabs else []
        for tab, owned in link.tabs.left_open(open_tabs).items():
            rules = self.settings().policy.rules
            try:
                projects = {path: project_rules(path) for path in owned["projects"]}
                link.tabs.own(tab, self.sessions.get(owned["session"]).name, projects)
                if link.tabs[tab].is_agents:
                    self.restrict(link, link.browser.page(tab, deadline), rules, deadline)
            except LsearchError as error:
                deadline.check("taking up the agents' tabs")
                if error.code != "target_not_found":
                    link.browser.close_tab(tab, deadline)

    def _terms_now(self, tab: str, session: str) -> Terms:
        """Those of the agent that last worked in a tab, or in another of its session's."""
        known = self.outbox.terms_in(tab, session) or Terms(
            session, "cli", "allow", DEFAULT_APPROVAL_TIMEOUT_MS / 1000
        )
        policy = self.settings(known.cwd).policy
        return replace(known, mode=policy.mode_for(known.source, has_logins=known.has_logins))

    def restrict(
        self,
        link: BrowserLink,
        page: Page,
        rules: SiteRules,
        deadline: Deadline,
        terms: Terms | None = None,
    ) -> None:
        """Hold an agent's tab to `rules`, to its projects' rules, and to the mode and its task."""
        terms = terms or self._terms_now(page.id, link.tabs[page.id].owner or "")
        self.outbox.set_terms(page.id, terms)
        if link.browser.holds_requests:
            is_held = terms.session in self.tasks.read() or terms.mode != "allow"
            page.hook_requests(self.outbox.hook if is_held else None, deadline)
        rules = reduce(SiteRules.tightened_by, link.tabs[page.id].projects.values(), rules)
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
            for tab in (tab for tab, it in link.tabs.all().items() if it.is_agents):
                with suppress(LsearchError):  # Its next command tries again, and reports.
                    self.restrict(link, link.browser.page(tab, deadline), rules, deadline)

    def close_session(self, name: str, deadline: Deadline) -> int:
        closed = sum(link.clear_out(name, deadline) for link in self.connection.links())
        self.connection.saved_tabs.loaded().work_in(name, None)
        self.approvals.revoke(session=name)
        self.database.drop_baselines(name)
        self.messages.take(name)
        self.supervisor.forget_handoff(name)
        if self.supervisor.is_paused_by_name(name):
            self.supervisor.pause_by_name(name, is_paused=False)
        self.sessions.forget(name)
        return closed
