"""One request, as its action sees it: a deadline, tabs, the caller's files and the journal."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsearch_tui.base import places, urls
from lsearch_tui.base.cutting import shortened
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.elements import Refs
from lsearch_tui.browser.page import Page, unsupported
from lsearch_tui.core import own_files
from lsearch_tui.core.caller import DEFAULT_TIMEOUT_MS, Caller, Options
from lsearch_tui.core.catalogue import Action, Effect
from lsearch_tui.core.connecting import routing, tab_access
from lsearch_tui.core.connecting.link import Link
from lsearch_tui.core.connecting.sessions import WORKBENCH, Session
from lsearch_tui.core.stored.keyring_access import Keyring
from lsearch_tui.core.stored.settings import Settings
from lsearch_tui.core.supervising.policy import Policy
from lsearch_tui.core.supervising.secrets import Secret, fetch_secret

if TYPE_CHECKING:
    from lsearch_tui.core.hub import Hub

CLEAN_UP_SECONDS = 2.0


class Call:
    def __init__(
        self, hub: "Hub", caller: Caller, action: Action, given: Mapping[str, Any], options: Options
    ) -> None:
        self.hub, self.caller, self.action, self.options = hub, caller, action, options
        self.params = action.check(given, lambda key: self.settings[key])
        self.effect = Effect.INSPECTS  # until the gate has worked it out
        self.deadline = Deadline(self._timeout_ms() / 1000, caller.cancellation)
        self.link_in_use: Link | None = None
        # Once judged or shown for approval, the tab stays, whatever `tabs use` does meanwhile.
        self.held_to_tab: str | None = None
        self.has_begun = False  # it has had a tab's turn, so a pause lets it finish
        self._files: dict[str, bytes] = {}
        # For the journal:
        self.page_url: str | None = None
        self.subjects: dict[str, str] = {}
        self.disclosed: set[str] = set()
        hub.vault.note_userinfo(self.destination or "")

    def _timeout_ms(self) -> int:
        if chosen := self.options.timeout or self.action.timeout_ms:
            return chosen
        with suppress(LsearchError):  # `status` and `disconnect` must work with a damaged config.
            return self.settings["timeout"] or DEFAULT_TIMEOUT_MS
        return DEFAULT_TIMEOUT_MS

    # Settings and policy

    @cached_property
    def settings(self) -> Settings:
        """The config, under any project file of the caller's: `settings["search.engine"]`."""
        return self.hub.settings(self.caller.cwd)

    def reload_settings(self) -> None:
        self.settings = self.hub.settings(self.caller.cwd)

    @property
    def policy(self) -> Policy:
        return self.settings.policy

    @property
    def rules(self) -> SiteRules:
        """Where this caller may go. The person is held to nothing but the allowed schemes."""
        rules = self.policy.rules
        return SiteRules(files=rules.files) if self.caller.is_person else rules

    @property
    def changes_need_leave(self) -> bool:
        if self.policy.chosen_mode is None and self.caller.source == "mcp":
            return not (self.caller.throwaway or self.session.isolated)
        return self.policy.mode != "allow"

    def refuse_if_read_only(self) -> None:
        if self.effect.needs_consent and self.policy.mode == "read-only":
            raise LsearchError(
                "read_only", f"`{self.action.name}` is not allowed in read-only mode."
            )

    def check_url(self, typed: str) -> str:
        """The full address, or `site_blocked`. Parameters with `url=True` have had this done."""
        url = urls.complete(typed)
        self.rules.check(url)
        return url

    @property
    def destination(self) -> str | None:
        named = (self.params[p.name] for p in self.action.parameters if p.spec.url)
        return next((url for url in named if url), None)

    @property
    def named_tab(self) -> str | None:
        named = (self.params[p.name] for p in self.action.parameters if p.spec.tab)
        return next((tab for tab in named if tab), self.options.target)

    # The browser

    @cached_property
    def session(self) -> Session:
        return self.hub.sessions.for_caller(self.options.session, self.caller)

    @property
    def link(self) -> Link:
        self.link_in_use = self.link_in_use or routing.link_for(self)
        return self.link_in_use

    @property
    def browser(self) -> Browser:
        return self.link.browser

    @property
    def seat(self) -> tuple[str, bool]:
        """What a work tab is kept under. --cdp has its own, and leaves the saved one alone."""
        return self.session.name, bool(self.options.cdp)

    @property
    def work_tab_id(self) -> str | None:
        return self.named_tab or self.held_to_tab or self.link.work_tabs.get(self.seat)

    @property
    def refs(self) -> Refs:
        return self.session.refs

    @contextmanager
    def tab(self, *, leaving: bool = False, exclusive: bool = True) -> Iterator[Page]:
        """The work tab (or --target), which the policy lets this caller use.

        leaving: its page will not be read, so it may be on a blocked site. A URL parameter
            implies this.
        exclusive: other commands on this tab wait. Turn it off for long waits that only look.
        """
        with tab_access.work_tab(self, leaving or bool(self.destination), exclusive) as page:
            self.hub.vault.note_userinfo(page.url)
            yield page

    def new_tab(self) -> Page:
        """A blank background tab that stays open. The work tab stays what it was."""
        return tab_access.new_tab(self)

    @contextmanager
    def temporary_tab(self) -> Iterator[Page]:
        """A blank background tab that is closed whatever happens. Usable from any thread."""
        page = self.new_tab()
        try:
            yield page
        finally:
            self.discard(page)

    def discard(self, page: Page) -> None:
        """Close a tab of ours, even when the request is out of time or cancelled."""
        with suppress(LsearchError):
            self.browser.close_tab(page.id, Deadline(CLEAN_UP_SECONDS))

    # Time

    def allow(self, seconds: float) -> None:
        """Add time that the caller asked for apart from --timeout, as in `wait --ms`."""
        self.deadline.ends += seconds
        self.caller.expect(self.deadline.remaining())

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """Time spent waiting for a person does not count against --timeout."""
        began = time.monotonic()
        try:
            yield
        finally:
            self.allow(time.monotonic() - began)

    # The caller's side

    def read_file(self, path: str) -> bytes:
        """Read a file that the caller named, in the caller's process and only once."""
        if path not in self._files:
            self._refuse_own_file(path)
            self._files[path] = self.caller.errand("read", path, b"")
        return self._files[path]

    def write_file(self, path: str, data: bytes) -> int:
        """Write a file that the caller named, whole or not at all, and return its size."""
        self._refuse_own_file(path)
        data = self.hub.vault.scrub_bytes(data)
        self.caller.errand("write", path, data)
        return len(data)

    def _refuse_own_file(self, path: str) -> None:
        if not self.caller.is_person and own_files.includes(self.hub, self.caller.cwd, path):
            raise LsearchError(
                "invalid_argument",
                f"{one_line(path, 200)!r} holds lsearch's rules or a browser's logins.",
                "Name another file.",
            )

    def ask_privately(self, prompt: str, *, twice: bool = False) -> str:
        """A line from the caller's stdin, or from a hidden prompt, which may ask twice."""
        with self.clock_stopped():
            return self.caller.errand("prompt", prompt, b"twice" * twice).decode(errors="replace")

    def progress(self, message: str, done: int | None = None, total: int | None = None) -> None:
        self.announce("progress", {"message": message, "done": done, "total": total})

    def announce(self, kind: str, data: Mapping[str, Any]) -> None:
        """Tell the caller about part of the work while the rest goes on. Thread-safe."""
        self.caller.notify(shortened(self.hub.vault.scrub({**data, "type": kind})))

    # Stored data

    @property
    def cache_folder(self) -> Path:
        return Path(self.caller.cwd, places.cache_folder(self.caller.env))

    @property
    def cache_scope(self) -> str:
        """The same only for callers that share one run of one browser, and its cookies."""
        return self.link.scope(self.session)

    @property
    def baseline_owner(self) -> str:
        """What the person reads stays theirs, also while they work in an agent's session."""
        return WORKBENCH if self.caller.is_person else self.session.name

    # The journal and secrets

    def touched(self, parameter: str, role: str, name: str) -> None:
        """Say which element a parameter turned out to mean."""
        self.subjects[parameter] = f'{role} "{name}"' if name else role

    def disclose(self, parameter: str) -> None:
        """A private parameter turned out to be no secret, so the journal may show it."""
        self.disclosed.add(parameter)

    @property
    def keyring(self) -> Keyring:
        return Keyring(self.hub.folder, self.caller.env, self.deadline)

    def secret(self, name: str) -> Secret:
        return fetch_secret(self.keyring, name)

    def secret_entered(self, page: Page, secret: Secret) -> None:
        """Call before typing a secret: it is then scrubbed from results, and `eval` is refused."""
        if not page.isolates_scripts:  # The page could lie about its origin.
            raise unsupported("keep a stored secret from other origins", "Chrome and Firefox")
        self.hub.vault.mark_entered(page, secret, self.deadline)

    def refuse_if_holding_secret(self, page: Page) -> None:
        if not self.caller.is_person and self.hub.vault.is_held_by(page, self.deadline):
            raise LsearchError("secret_in_page", "This page holds a stored secret: no scripts.")

    def without_secrets(self, text: str) -> str:
        """Text with no stored secret, typed password or cookie value that lsearch has handled."""
        return self.hub.vault.scrub_record(text)
