"""Getting the person's leave for a command, where the mode, a task or its text calls for that."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.core import command_concerns
from lsearch_tui.core.asking import ask, needs_leave, question_about
from lsearch_tui.core.call import Call
from lsearch_tui.core.page_consent import approved_on_page
from lsearch_tui.supervision.concerns import ACTS


def _for_address(call: Call) -> None:
    url = call.destination
    concerns = command_concerns.of_address(call, url)
    if not (concerns or needs_leave(call)):
        return
    question = question_about(call, url, [])
    if url and ACTS in concerns:
        question = replace(question, loads=call.address_to_load)
    if concerns or not call.admission.is_allowed_in_advance(question):
        ask(call, question, concerns)
        call.attendance.is_allowed = needs_leave(call) and call.effect is Effect.CHANGES
        call.attendance.addresses.add((url or "").partition("#")[0])


def _for_whole_tab(call: Call, parameter: str) -> None:
    """It does not attach to the tab, since that may be stuck."""
    tabs = call.tabs
    tabs.check_allowed(tab := tabs.find(tabs.work_tab_id or ""))
    call.record.touched(parameter, "your tab", tab.title)
    ask(call, replace(question_about(call, tab.url, []), tab=tab.id), [])
    tabs.admit_as_shown(tab)


@contextmanager
def approved(call: Call) -> Iterator[None]:
    """Run the block once the person has allowed it, if they must, on the page as they saw it."""
    parameters, admission = call.action.parameters, call.admission
    if admission.mode == "allow" and not admission.task:
        yield
        return
    for parameter in parameters:
        for path in call.params[parameter.name] if parameter.spec.upload else ():
            call.files.read(path)
    whole_tab = next((parameter.name for parameter in parameters if parameter.spec.tab), None)
    if call.destination or not call.effect.needs_consent:
        _for_address(call)
    elif not whole_tab:
        with approved_on_page(call):
            yield
        return
    elif needs_leave(call):
        _for_whole_tab(call, whole_tab)
    command_concerns.note_given(call, call.destination)
    yield
