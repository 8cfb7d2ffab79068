"""The one way in. Every action from every face is admitted, run, journalled and announced here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from lsearch_tui.base import sending
from lsearch_tui.base.cutting import shortened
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
        with call.tabs:
            return _run(call)
    except Exception as error:
        raise faults.reportable(error, hub.folder, hub.vault) from None


def _run(call: Call) -> Outcome:
    is_journalled = True
    try:
        call.resolve()
        if not (is_journalled := call.effect not in _NOT_JOURNALLED):
            return _perform(call)
        call.record.begin()
        with _admitted(call):
            outcome = _perform(call)
    except Exception as error:
        reportable = faults.reportable(error, call.hub.folder, call.hub.vault)
        if is_journalled:
            call.record.end(
                reportable, call.tabs.last_known_url if call.effect.needs_consent else None
            )
        raise reportable from None
    call.record.end(outcome)
    return outcome


@contextmanager
def _admitted(call: Call) -> Iterator[None]:
    admission = call.admission
    if call.effect is Effect.LOOSENS:
        admission.require_supervisor()
    if not call.is_agent_in_browser:
        admission.check()
        yield
        return
    call.tabs.link  # noqa: B018 - With no browser there is nothing to wait or ask for.
    admission.check()
    must_ask = call.effect.needs_consent and admission.changes_need_leave
    if must_ask:
        admission.check_limits(count=False)
    with consent.approved(call) if must_ask else nullcontext():
        if must_ask:  # Looking at the page took time too.
            admission.check()
        admission.check_limits(count=True)
        yield


def _perform(call: Call) -> Outcome:
    call.deadline.check_cancelled()
    with sending.tracked(call.caller.sending):
        try:
            returned = call.action.function(call, **call.params)
            result = {"ok": True, **shortened(returned, call.hub.vault.hide)}
            return Outcome(result, to_json(result))
        except Exception as error:
            raise faults.reportable(error, call.hub.folder, call.hub.vault) from None
