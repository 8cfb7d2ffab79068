"""Writing a request down, and announcing it."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.redact import REDACTED, hide_credentials, without_userinfo
from lsearch_tui.base.text import count_tokens
from lsearch_tui.catalogue import command_line, declarations
from lsearch_tui.catalogue.caller import Caller
from lsearch_tui.catalogue.declarations import Action, Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.storage.database import LOCK_SECONDS, Database
from lsearch_tui.storage.entries import Decision, Entry, no_details
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.open_entry import OpenEntry, new_entry
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.tasks import Task
from lsearch_tui.supervision.wording import MAX_STEP_CHARS, Wording


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    json: str


def _governs(action: Action | None) -> bool:
    """Whether an action concerns lsearch itself, and names no page or tab."""
    if action is None or not (
        action.group in ("Supervise", "Connect", "Set up")
        or any(p.spec.session for p in action.parameters)
    ):
        return False
    uses_browser = isinstance(action.effect, Effect) and action.effect.uses_browser
    return not (uses_browser or any(p.spec.url or p.spec.tab for p in action.parameters))


def as_shown(caller: Caller, entry: Entry) -> Entry:
    """An agent learns that the person did something in the browser, but not what or where."""
    name, command = entry["action"], entry["command"]
    action, marked = declarations.actions().get(name), f"lsearch {name} {command_line.INCOMPLETE}"
    if entry["source"] == "workbench" and not (caller.is_person or _governs(action)):
        summary = f"{name} (the person's own)"
        hidden = cast(Entry, {**entry, **no_details(), "task": entry["task"], "sendsSeen": True})
        return hidden | {"summary": summary, "url": None, "command": marked, "message": None}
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
        self.open = OpenEntry(self._entry, database, events)

    def _new_entry(self, action: str, outcome: str) -> Entry:
        request = self._request
        named = (request.params[p.name] for p in request.action.parameters if p.spec.session)
        session = self._brief(next(named, None) or request.session_name, 64)
        return new_entry(session, request.caller.source, action, outcome)

    def _describe(self, work_tab_url: str | None = None) -> None:
        entry, url = self._entry, self._request.destination or self._page_url or work_tab_url
        entry["summary"] = self.summary(url)
        entry["url"] = url and self._brief(without_userinfo(url), 500)
        entry["command"], entry["why"] = self._command(), self.why
        entry["element"] = self._brief(hide_credentials(self.subjects), 300) or None
        rows = " → ".join(filter(None, self._rows.values()))
        entry["row"] = self._brief(hide_credentials(rows), 300) or None

    def disclose(self, parameter: str) -> None:
        super().disclose(parameter)
        if parameter in self._disclosed:
            label = self._brief(self._names.get("element", ""), 100)
            map_strings(self._request.params[parameter], lambda it: self._note_typed(it, label))

    def _note_typed(self, text: str, label: str) -> None:
        self.open.typed[text[:MAX_STEP_CHARS]] = label

    def begin(self, task: Task | None) -> None:
        request = self._request
        self._describe()
        self._entry["task"] = task.words if task else None
        if request.is_agent_in_browser:
            self.open.begin(request.deadline.within(LOCK_SECONDS))
        else:
            with suppress(LsearchError):  # Nothing may keep the person from stopping things.
                self.open.begin(Deadline(0))
        self.open.announce()

    def decided(self, decision: Decision) -> None:
        """A card was put for it or has been answered, or a standing approval covers it."""
        if decision not in self.open.decisions:
            self.open.decisions.append(decision)
        self.refresh()

    def refresh(self) -> None:
        """Before it waits, so that the person sees what it has come to mean."""
        self._describe()
        self.open.save()

    def led_to(self, url: str) -> None:
        self._entry["ledTo"] = self._brief(without_userinfo(url), 500)

    def sees_no_sends(self) -> None:
        self._entry["sendsSeen"] = False

    def visited(self, url: str, outcome: str) -> None:
        """Journal an address that the action loaded on its own account. Thread-safe."""
        entry = self._new_entry("visit", outcome)
        entry["url"], entry["task"] = self._brief(url, 500), self._entry["task"]
        entry["summary"] = f"visit {self._address(url)} for {self._request.action.name}"
        entry["command"] = self._rendered(declarations.find("read"), {"url": url, "new_tab": True})
        self._database.finish_entry(entry)
        self._events.publish(entry)

    def end(self, outcome: Outcome | LsearchError, work_tab_url: str | None = None) -> None:
        """`work_tab_url` is where it would have happened, if it never reached its tab."""
        request, entry, tokens, result = self._request, self._entry, 0, None
        if isinstance(outcome, LsearchError):
            entry["message"] = self._brief(self._message(outcome), 300)
            entry["inputSent"] = bool(outcome.details.get("inputSent"))
        else:
            tokens = count_tokens(outcome.json) if request.is_agent_in_browser else 0
            result = outcome.result if request.action.followed or "look" in outcome.result else None
        moves = request.effect in (Effect.NAVIGATES, Effect.CHANGES)
        if request.is_agent_in_browser and (moves or request.action.is_step):
            entry["step"] = self._step()
        self._describe(work_tab_url)
        entry["ms"] = round((time.monotonic() - self._began) * 1000)
        self.open.end(outcome.code if isinstance(outcome, LsearchError) else "ok", tokens, result)
        self._events.changed("tabs")  # A browser does not announce every new title.
        if not request.effect.uses_browser:
            self._events.changed("state")

    def _message(self, error: LsearchError) -> str:
        # A script's error can quote any part of it, so only the kind of error is kept.
        if not any(p.spec.outline for p in self._request.action.parameters):
            return self._without_private(error.message)
        if error.code != "javascript_error":
            return error.message.partition(":")[0]
        kind = re.match(r"[A-Za-z]*Error\b", error.message)
        return kind[0] if kind else "The script failed."
