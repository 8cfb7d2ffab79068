"""Writing a request down, and announcing it."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.redact import REDACTED, without_userinfo
from lsearch_tui.base.text import count_tokens
from lsearch_tui.catalogue import command_line, declarations
from lsearch_tui.catalogue.caller import Caller
from lsearch_tui.catalogue.declarations import Action, Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.storage.database import LOCK_SECONDS, Database, Entry
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.wording import Wording


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    json: str


def _governs(action: Action | None) -> bool:
    """Whether an action concerns lsearch itself, and names no page or tab."""
    if action is None or action.group not in ("Supervise", "Connect", "Set up"):
        return False
    uses_browser = isinstance(action.effect, Effect) and action.effect.uses_browser
    return not (uses_browser or any(p.spec.url or p.spec.tab for p in action.parameters))


def as_shown(caller: Caller, entry: Entry) -> Entry:
    """An agent learns that the person did something in the browser, but not what or where."""
    name, command = entry["action"], entry["command"]
    action, marked = declarations.actions().get(name), f"lsearch {name} {command_line.INCOMPLETE}"
    if entry["source"] == "workbench" and not (caller.is_person or _governs(action)):
        summary = f"{name} (the person's own)"
        return entry | {"summary": summary, "url": None, "command": marked, "message": None}
    # An older entry has its gaps unmarked, and may have lost a quote with them.
    is_outlined = action and any(p.spec.outline for p in action.parameters) and "…" in command
    if (is_outlined or REDACTED in command or command.endswith("…")) and not command.startswith(
        marked
    ):
        return entry | {"command": f"{marked} {command_line.quote(command)}"}
    return entry


class Record(Wording):
    """A request's journal entry. It is written first, so that no agent acts off the record."""

    def __init__(
        self, request: ActionRequest, vault: Vault, database: Database, events: Events
    ) -> None:
        super().__init__(request, vault)
        self._database, self._events, self._began = database, events, time.monotonic()
        self._entry = self._new_entry(request.action.name, "running")

    def _new_entry(self, action: str, outcome: str) -> Entry:
        caller = self._request.caller
        return {
            "id": 0,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "session": self._brief(self._request.options.session or caller.usual_session, 64),
            "source": caller.source,
            "action": action,
            "summary": "",
            "url": None,
            "outcome": outcome,
            "ms": 0,
            "command": "",
            "message": None,
        }

    def _describe(self, work_tab_url: str | None = None) -> None:
        url = self._request.destination or self._page_url or work_tab_url
        self._entry["summary"] = self.summary(url)
        self._entry["url"] = url and self._brief(without_userinfo(url), 500)
        self._entry["command"] = self._command()

    def begin(self) -> None:
        request = self._request
        self._describe()
        if request.is_agent_in_browser:
            patience = request.deadline.within(LOCK_SECONDS)
            self._entry["id"] = self._database.add_entry(self._entry, patience)
        else:
            with suppress(LsearchError):  # Nothing may keep the person from stopping things.
                self._entry["id"] = self._database.add_entry(self._entry, Deadline(0))
        self._events.publish(self._entry.copy())

    def visited(self, url: str, outcome: str) -> None:
        """Journal an address that the action loaded on its own account. Thread-safe."""
        entry = self._new_entry("visit", outcome)
        entry["url"] = self._brief(url, 500)
        entry["summary"] = f"visit {self._address(url)} for {self._request.action.name}"
        entry["command"] = self._rendered(declarations.find("read"), {"url": url, "new_tab": True})
        self._database.finish_entry(entry)
        self._events.publish(entry)

    def end(self, outcome: Outcome | LsearchError, work_tab_url: str | None = None) -> None:
        """`work_tab_url` is where it would have happened, if it never reached its tab."""
        request, entry, tokens, result = self._request, self._entry, 0, None
        if isinstance(outcome, LsearchError):
            entry["outcome"] = outcome.code
            entry["message"] = self._brief(self._without_private(outcome), 300)
        else:
            entry["outcome"] = "ok"
            tokens = count_tokens(outcome.json) if request.is_agent_in_browser else 0
            result = outcome.result if request.action.followed or "look" in outcome.result else None
        self._describe(work_tab_url)
        entry["ms"] = round((time.monotonic() - self._began) * 1000)
        self._database.finish_entry(entry, tokens)
        self._events.publish(entry, result)
        self._events.changed("tabs")  # A browser does not announce every new title.
        if not request.effect.uses_browser:
            self._events.changed("state")

    def _without_private(self, error: LsearchError) -> str:
        parameters, message = self._request.action.parameters, error.message
        # A script's error can quote any part of it, so only the kind of error is kept.
        if any(p.spec.outline for p in parameters):
            if error.code != "javascript_error":
                return message.partition(":")[0]
            kind = re.match(r"[A-Za-z]*Error\b", message)
            return kind[0] if kind else "The script failed."
        private = [p.name for p in parameters if p.spec.private and p.name not in self._disclosed]
        values: list[str] = []
        map_strings([self._request.params[name] for name in private], values.append)
        for value in values:
            message = message.replace(value, "…") if len(value) > 1 else message
        return message
