"""The one way in. Every action from every face is admitted, run, journalled and announced here."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from lsearch_tui.base import sending, urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import to_json
from lsearch_tui.core import catalogue, faults
from lsearch_tui.core.call import Call
from lsearch_tui.core.caller import Caller, Options
from lsearch_tui.core.catalogue import Effect
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.results import presentable
from lsearch_tui.core.supervising import consent
from lsearch_tui.core.supervising.journal import Outcome, Record

_counting = threading.Lock()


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
        raise faults.reportable(error, hub.folder, hub.vault) from None


def _run(call: Call) -> Outcome:
    record = Record(call)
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
        reportable = faults.reportable(error, call.hub.folder, call.hub.vault)
        record.end(reportable)
        raise reportable from None
    record.end(outcome)
    return outcome


def _perform(call: Call) -> Outcome:
    call.deadline.check_cancelled()
    with sending.tracked(call.caller.sending):
        try:
            result = {"ok": True, **presentable(call, call.action.function(call, **call.params))}
            return Outcome(result, to_json(result))
        except Exception as error:
            raise faults.reportable(error, call.hub.folder, call.hub.vault) from None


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
    must_ask = call.effect.needs_consent and call.changes_need_leave
    with consent.approved(call) if must_ask else nullcontext():
        # The person may have tightened things while this waited.
        supervision.wait_while_paused(call.deadline)
        _check_policy(call)
        if call.changes_need_leave and call.hub.approvals.is_refused(call.destination):
            raise LsearchError("action_denied", "The person has refused that address.")
        _check_limits(call, count=True)
        yield


def _check_destinations(call: Call) -> None:
    for parameter in call.action.parameters:
        if parameter.spec.url and (url := call.params[parameter.name]):
            call.rules.check(url)


def _check_policy(call: Call) -> None:
    call.reload_settings()
    _check_destinations(call)
    call.refuse_if_read_only()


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
