"""The one way in. Every action from every face is admitted, run, journalled and announced here."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from lsearch_tui.base import sending
from lsearch_tui.base.cutting import shortened
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import to_json
from lsearch_tui.catalogue import declarations
from lsearch_tui.catalogue.caller import Caller, Options
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.core import consent, faults
from lsearch_tui.core.call import Call
from lsearch_tui.core.hub import Hub
from lsearch_tui.supervision.journal import Outcome

_NOT_JOURNALLED = (Effect.INSPECTS, Effect.DELEGATES)


def run(
    hub: Hub, caller: Caller, name: str, params: Mapping[str, Any], options: Options
) -> Outcome:
    """Raises nothing but `LsearchError`."""
    try:
        call = Call(hub, caller, declarations.find(name), params, options)
        caller.expect(call.deadline.remaining())
        with call.tabs, closing(call.attendance):
            return _run(call)
    except Exception as error:
        raise faults.reportable(error, hub.folder, hub.vault) from None


def _run(call: Call) -> Outcome:
    is_journalled = True
    try:
        call.resolve()
        if not (is_journalled := call.effect not in _NOT_JOURNALLED):
            return _perform(call)
        if not call.action.is_answer:
            call.record.begin(call.hub.tasks.current(call.record.open.entry["session"]))
        with _admitted(call):
            outcome = _perform(call)
    except Exception as error:
        if isinstance(error, LsearchError):
            call.private.remember(error.to_json())
        if isinstance(error, LsearchError) and (untold := call.attendance.untold()):
            error.details = error.details | {"notSent": error.details.get("notSent", []) + untold}
        reportable = faults.reportable(error, call.hub.folder, call.hub.vault)
        if is_journalled:
            call.record.end(
                reportable, call.tabs.last_known_url if call.effect.needs_consent else None
            )
        reportable.details |= _from_person(call)
        raise reportable from None
    if not call.action.is_answer:
        call.record.end(outcome)
    if told := _from_person(call):
        return Outcome(result := outcome.result | told, to_json(result))
    return outcome


def _from_person(call: Call) -> dict[str, list[str]]:
    """Not for a command that the person may be running, nor for a caller that has left."""
    is_agents = call.effect.uses_browser or call.action.by_agents
    if not is_agents or call.caller.is_person or call.caller.cancellation.error:
        return {}
    return {"fromPerson": told} if (told := call.hub.messages.take(call.session_name)) else {}


@contextmanager
def _admitted(call: Call) -> Iterator[None]:
    admission = call.admission
    if call.effect is Effect.LOOSENS:
        admission.require_leave_to_loosen(call.record.summary(None))
    if not call.is_agent_in_browser:
        admission.check()
        yield
        return
    call.tabs.link  # noqa: B018 - With no browser there is nothing to wait or ask for.
    admission.check()
    with consent.approved(call):
        if call.effect.needs_consent and admission.mode != "allow":
            admission.check()  # Looking at the page took time too.
        admission.check_limits(count=True)
        yield


def _perform(call: Call) -> Outcome:
    call.deadline.check_cancelled()
    with sending.tracked(call.caller.sending):
        try:
            with call.attendance.answered():
                returned = call.action.function(call, **call.params)
            call.private.remember(returned)
            if untold := call.attendance.untold():
                returned = {**returned, "notSent": untold}
            result = {"ok": True, **shortened(returned, call.hub.vault.hide)}
            return Outcome(result, to_json(result))
        except Exception as error:
            raise faults.reportable(error, call.hub.folder, call.hub.vault) from None
