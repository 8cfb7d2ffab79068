"""A command as a question for the person."""

from dataclasses import replace

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.catalogue.declarations import Effect, holds
from lsearch_tui.core import command_concerns
from lsearch_tui.core.call import Call
from lsearch_tui.page.describing import Described
from lsearch_tui.supervision.approvals import Question
from lsearch_tui.supervision.concerns import Concern


def address_loaded(call: Call, one: Described | None) -> str | None:
    """What the action would load that a mere `open` could load just as well."""
    if not one or call.action.gesture == "edit":
        return call.address_to_load if call.effect is Effect.CHANGES else None
    address, here = urls.parse(one.href or one.form_address or ""), urls.parse(one.url)
    if not (address and address.host) or (here and RefusedAddress.of(address).matches(here)):
        return None  # It would close the very page that it is on.
    return address.href


def submits(call: Call, one: Described) -> bool:
    if call.action.gesture == "key" and one.takes_text:
        return one.submits and any("Enter" in it for it in command_concerns.typed_values(call))
    only_places_caret = call.action.gesture == "click" and one.takes_text
    return one.submits and call.action.gesture != "edit" and not only_places_caret


def control_of(call: Call, one: Described | None) -> str | None:
    subjects = call.record.subjects
    return f"{subjects} in “{one.context}”" if one and one.context else subjects or None


def question_about(call: Call, url: str | None, described: list[Described]) -> Question:
    record, one = call.record, next(iter(described), None)
    for parameter in call.action.parameters:
        is_its_text = parameter.spec.typed or parameter.spec.quoted
        if is_its_text and described and not any(it.is_password for it in described):
            record.disclose(parameter.name)
    loads = address_loaded(call, one)
    is_weighty = any(submits(call, it) for it in described) or call.hub.approvals.is_refused(loads)
    return replace(
        call.admission.question(record.summary(url), url),
        element=control_of(call, one),
        value=record.payload(),
        can_stand=holds(call.action.may_stand, call.params) and not is_weighty,
        loads=loads,
    )


def ask(call: Call, question: Question, concerns: list[Concern]) -> None:
    if concerns:
        if call.admission.mode == "read-only":
            raise LsearchError("read_only", f"{concerns[0].words} The mode is read-only.")
        reason = " ".join(filter(None, [*(it.words for it in concerns), question.reason]))
        question = replace(question, reason=reason, can_stand=False)
    call.admission.check_limits(count=False)
    call.admission.ask(question)
    for concern in concerns:
        concern.on_allowed()


def needs_leave(call: Call) -> bool:
    """Whether the mode asks about this kind of action, whatever the page."""
    mode = call.admission.mode
    is_free = mode == "allow" or (mode == "ask-to-send" and call.action.is_input)
    return call.effect.needs_consent and not is_free
