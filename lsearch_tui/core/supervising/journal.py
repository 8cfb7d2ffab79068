"""Writing a call down, and announcing it."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED, without_userinfo
from lsearch_tui.base.text import count_tokens
from lsearch_tui.core import catalogue, command_line
from lsearch_tui.core.call import Call
from lsearch_tui.core.connecting.sessions import DEFAULT, WORKBENCH
from lsearch_tui.core.stored.store import LOCK_SECONDS, Entry
from lsearch_tui.core.supervising import wording

# The workbench's follow mode shows these results.
_FOLLOWED = ("search", "read", "fetch", "snapshot")


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    json: str


def _new_entry(call: Call) -> Entry:
    usual = WORKBENCH if call.caller.is_person else DEFAULT
    return {
        "id": 0,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "session": wording.recorded(call, call.options.session or usual, 64),
        "source": call.caller.source,
        "action": call.action.name,
        "summary": "",
        "url": None,
        "outcome": "running",
        "ms": 0,
        "command": "",
        "message": None,
    }


def _governs(name: str) -> bool:
    """Whether an action concerns lsearch itself, and names no page or tab."""
    action = catalogue.actions().get(name)
    if action is None or action.group not in ("Supervise", "Connect", "Set up"):
        return False
    uses_browser = isinstance(action.effect, catalogue.Effect) and action.effect.uses_browser
    return not (uses_browser or any(p.spec.url or p.spec.tab for p in action.parameters))


def as_shown(call: Call, entry: Entry) -> Entry:
    """An agent learns that the person did something in the browser, but not what or where."""
    action, command = entry["action"], entry["command"]
    marked = f"lsearch {action} {command_line.INCOMPLETE}"
    if entry["source"] == "workbench" and not (call.caller.is_person or _governs(action)):
        summary = f"{action} (the person's own)"
        return entry | {"summary": summary, "url": None, "command": marked, "message": None}
    # An older entry has its gaps unmarked, and may have lost a quote with them.
    has_gap = REDACTED in command or command.endswith("…") or (action == "eval" and "…" in command)
    if has_gap and not command.startswith(marked):
        return entry | {"command": f"{marked} {command_line.quote(command)}"}
    return entry


def record_visit(call: Call, url: str, outcome: str) -> None:
    """Journal an address that a command loaded on its own account. Thread-safe; never waits.

    outcome: "ok", or an error's code.
    """
    entry = _new_entry(call)
    entry["action"], entry["outcome"] = "visit", outcome
    entry["url"] = wording.recorded(call, url, 500)
    entry["summary"] = f"visit {wording.address(call, url)} for {call.action.name}"
    entry["command"] = wording.visit_command(call, url)
    call.hub.store.finish_entry(entry)
    call.hub.events.publish({"type": "entry", "entry": entry})


class Record:
    """A call's journal entry. It is written first, so that no agent ever acts off the record."""

    def __init__(self, call: Call) -> None:
        self._call, self._began, self._skipped = call, time.monotonic(), False
        self._entry = _new_entry(call)

    def skip(self) -> None:
        self._skipped = True

    def _describe(self) -> None:
        call = self._call
        url = call.destination or call.page_url or self._url_of_work_tab()
        self._entry["summary"] = wording.summary(call, url)
        self._entry["url"] = url and wording.recorded(call, without_userinfo(url), 500)
        self._entry["command"] = wording.command(call)

    def _url_of_work_tab(self) -> str | None:
        """Where an action that was refused before it reached its tab would have happened."""
        call = self._call
        if call.link_in_use and call.effect.needs_consent:
            with suppress(LsearchError, KeyError):
                return call.link.pages[call.work_tab_id or ""].url
        return None

    def begin(self) -> None:
        call = self._call
        self._describe()
        if call.effect.uses_browser and not call.caller.is_person:
            patience = call.deadline.within(LOCK_SECONDS)
            self._entry["id"] = call.hub.store.add_entry(self._entry, patience)
        else:
            with suppress(LsearchError):  # Nothing may keep the person from stopping things.
                self._entry["id"] = call.hub.store.add_entry(self._entry, Deadline(0))
        call.hub.events.publish({"type": "entry", "entry": self._entry.copy()})

    def end(self, outcome: Outcome | LsearchError) -> None:
        call, entry = self._call, self._entry
        if self._skipped:
            return
        event: dict[str, Any] = {"type": "entry", "entry": entry}
        tokens = 0
        if isinstance(outcome, LsearchError):
            entry["outcome"] = outcome.code
            entry["message"] = wording.recorded(call, self._without_private(outcome), 300)
        else:
            entry["outcome"] = "ok"
            if call.effect.uses_browser and not call.caller.is_person:
                tokens = count_tokens(outcome.json)
            if call.action.name in _FOLLOWED:
                event["result"] = outcome.result
        self._describe()
        entry["ms"] = round((time.monotonic() - self._began) * 1000)
        call.hub.store.finish_entry(entry, tokens)
        call.hub.events.publish(event)
        call.hub.events.changed("tabs")  # A browser does not announce every new title.
        if not call.effect.uses_browser:
            call.hub.events.changed("state")

    def _private_values(self) -> list[str]:
        call = self._call
        private = (p for p in call.action.parameters if p.spec.private)
        values = (call.params[p.name] for p in private if p.name not in call.disclosed)
        return [
            one
            for value in values
            for one in (value if isinstance(value, list) else [value])
            if one
        ]

    def _without_private(self, error: LsearchError) -> str:
        message = error.message
        # A script's error can quote any part of it, so only the kind of error is kept.
        if self._call.action.name == "eval":
            if error.code != "javascript_error":
                return message.partition(":")[0]
            kind = re.match(r"[A-Za-z]*Error\b", message)
            return kind[0] if kind else "The script failed."
        for value in self._private_values():
            message = message.replace(value, "…") if len(value) > 1 else message
        return message
