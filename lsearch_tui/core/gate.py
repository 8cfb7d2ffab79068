"""The one way in. Every action from every face is admitted, run, journalled and announced here."""

import threading
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.text import count_tokens, to_json
from lsearch_tui.core import catalogue, consent, wording
from lsearch_tui.core.call import Call
from lsearch_tui.core.caller import Caller, Options
from lsearch_tui.core.catalogue import Effect
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.sessions import DEFAULT, WORKBENCH
from lsearch_tui.core.store import Entry

# The workbench's follow mode shows these results.
_FOLLOWED = ("search", "read", "fetch", "snapshot")
_counting = threading.Lock()


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    json: str


def run(
    hub: Hub, caller: Caller, name: str, params: Mapping[str, Any], options: Options
) -> Outcome:
    """Raises nothing but `LsearchError`."""
    try:
        call = Call(hub, caller, catalogue.find(name), params, options)
        caller.expect(call.deadline.remaining())
        with hub.running(call):
            return _run(call)
    except Exception as error:
        raise _reportable(hub, error) from None


def _reportable(hub: Hub, error: Exception) -> LsearchError:
    if isinstance(error, LsearchError):
        told = {"message": error.message, "hint": error.hint, "details": error.details}
        return LsearchError(error.code, **hub.vault.scrub(told))  # type: ignore[arg-type]
    if isinstance(error, OSError):
        return LsearchError("io_error", hub.vault.scrub(str(error)))
    log = hub.folder / "last-fault.log"
    with suppress(OSError):
        trace = hub.vault.scrub_record("".join(traceback.format_exception(error)))
        write_whole(log, redact_urls(trace).encode(errors="replace"), private=True)
    return LsearchError("internal_error", f"Unexpected {type(error).__name__}; see {log}.")


def _run(call: Call) -> Outcome:
    record = _Record(call)
    try:
        for parameter in call.action.parameters:
            if parameter.spec.url and call.params[parameter.name] is not None:
                call.params[parameter.name] = urls.complete(call.params[parameter.name])
        effect = call.action.effect
        call.effect = effect if isinstance(effect, Effect) else effect(call)
        if call.effect in (Effect.INSPECTS, Effect.DELEGATES):
            record.skip()
            return _perform(call)
        record.begin()
        with _admitted(call):
            outcome = _perform(call)
    except Exception as error:
        reportable = _reportable(call.hub, error)
        record.end(reportable)
        raise reportable from None
    record.end(outcome)
    return outcome


def _perform(call: Call) -> Outcome:
    call.deadline.check_cancelled()
    result = {"ok": True, **call.hub.vault.scrub(call.action.function(call, **call.params))}
    return Outcome(result, to_json(result))


@contextmanager
def _admitted(call: Call) -> Iterator[None]:
    supervision = call.hub.supervision
    if call.effect is Effect.LOOSENS:
        with call.clock_stopped():
            supervision.require_supervisor(call.caller)
    if not call.effect.uses_browser or call.caller.is_person:
        _check_destinations(call)
        yield
        return
    call.link  # noqa: B018 - With no browser there is nothing to wait or ask for.
    supervision.wait_while_paused(call.deadline)
    _check_policy(call)
    _check_limits(call, count=False)
    with consent.approved(call) if _must_ask(call) else nullcontext():
        # The person may have tightened things while this waited.
        supervision.wait_while_paused(call.deadline)
        _check_policy(call)
        _check_limits(call, count=True)
        yield


def _check_destinations(call: Call) -> None:
    for parameter in call.action.parameters:
        if parameter.spec.url and (url := call.params[parameter.name]):
            call.rules.check(url)


def _check_policy(call: Call) -> None:
    call.reload_settings()
    _check_destinations(call)
    if call.effect.needs_consent and call.policy.mode == "read-only":
        raise LsearchError("read_only", f"`{call.action.name}` is not allowed in read-only mode.")


def _must_ask(call: Call) -> bool:
    if not call.effect.needs_consent:
        return False
    if call.policy.chosen_mode is None and call.caller.source == "mcp":
        return not (call.caller.throwaway or call.session.isolated)
    return call.policy.mode == "ask"


def _check_limits(call: Call, *, count: bool) -> None:
    policy, store = call.policy, call.hub.store
    with _counting:
        if policy.actions_per_day is not None or policy.tokens_per_day is not None:
            today = store.usage()
            for what, used, limit in (
                ("actions", today["actions"], policy.actions_per_day),
                ("tokens", today["tokens"], policy.tokens_per_day),
            ):
                if limit is not None and used >= limit:
                    raise LsearchError("limit_reached", f"Today's {limit:,} {what} are used up.")
        if count:
            store.count_action()


class _Record:
    """A call's journal entry. It is written first, so that no agent ever acts off the record."""

    def __init__(self, call: Call) -> None:
        self._call, self._began, self._skipped = call, time.monotonic(), False
        usual = WORKBENCH if call.caller.is_person else DEFAULT
        self._entry: Entry = {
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

    def skip(self) -> None:
        self._skipped = True

    def _describe(self) -> None:
        call = self._call
        url = call.destination or call.page_url or self._url_of_work_tab()
        self._entry["summary"] = wording.summary(call, url)
        self._entry["url"] = url and wording.recorded(call, url, 500)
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
        try:
            self._entry["id"] = call.hub.store.add_entry(self._entry)
        except LsearchError:
            # A full disk must not keep the person from pausing or disconnecting.
            if call.effect.uses_browser and not call.caller.is_person:
                raise
        call.hub.events.publish({"type": "entry", "entry": self._entry.copy()})

    def end(self, outcome: Outcome | LsearchError) -> None:
        call, entry = self._call, self._entry
        if self._skipped:
            return
        event: dict[str, Any] = {"type": "entry", "entry": entry}
        tokens = 0
        if isinstance(outcome, LsearchError):
            entry["outcome"] = outcome.code
            entry["message"] = wording.recorded(call, self._without_private(outcome.message), 300)
        else:
            entry["outcome"] = "ok"
            self._keep_private_values_off_record()
            if call.effect.uses_browser and not call.caller.is_person:
                tokens = count_tokens(outcome.json)
            if call.action.name in _FOLLOWED:
                event["result"] = outcome.result
        self._describe()
        entry["ms"] = round((time.monotonic() - self._began) * 1000)
        with suppress(LsearchError):  # The action's own outcome is what the caller must hear.
            entry["id"] = entry["id"] or call.hub.store.add_entry(entry)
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

    def _without_private(self, message: str) -> str:
        # A script's error can quote any part of it, so only the kind of error is kept.
        if self._call.action.name == "eval":
            return message.partition(":")[0]
        for value in self._private_values():
            message = message.replace(value, "…") if len(value) > 1 else message
        return message

    def _keep_private_values_off_record(self) -> None:
        if self._call.action.name in ("fill", "type", "cookies set"):
            for value in self._private_values():
                self._call.hub.vault.keep_off_record(value)
