"""Leave to act in a page: showing the person the element, and holding the action to just that."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from lsearch_tui.base.credential_names import is_card_number
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page
from lsearch_tui.browser.request_hook import UnheldRoute
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.core import command_concerns
from lsearch_tui.core.asking import (
    address_loaded,
    ask,
    control_of,
    needs_leave,
    question_about,
    submits,
)
from lsearch_tui.core.call import Call
from lsearch_tui.page.describing import Described, describe
from lsearch_tui.supervision.approvals import ANY_INPUT, Question
from lsearch_tui.supervision.card_fields import as_on_page, card_fields
from lsearch_tui.supervision.card_picture import picture_of
from lsearch_tui.supervision.inputs import Input, Typed

_UNHELD: dict[UnheldRoute | Literal["own tab"], str] = {
    "socket": "This page sends over a WebSocket, so any input may send something.",
    "worker": "This site has a worker whose requests cannot be held.",
    "old page": "This page is older than the connection, so what it sends cannot all be held.",
    "browser": "This browser cannot hold what the page sends.",
    "own tab": "This tab is your own, so what it sends is never held.",
}


@dataclass(frozen=True)
class _Look:
    mark: object  # equal for two looks that one approval covers
    described: list[Described]
    url: str  # of the frame that it would act in

    @property
    def first(self) -> Described | None:
        return next(iter(self.described), None)


def _look(call: Call, page: Page, *, scroll: bool) -> _Look:
    """What the action would touch."""
    targets = call.element_parameters
    # Behind a dialog no element can be described, and `describe` says so.
    if (dialog := page.dialog) and not targets:
        call.record.touched("dialog", dialog.type, dialog.message)
        return _Look((page.url, page.id, dialog), [], page.url)
    how = {"scroll": scroll, "around": True, "for_click": call.action.gesture in ("click", "any")}
    described = [describe(call.target(page, it), call.deadline, **how) for it in targets]
    # An element's fingerprint tells its document already.
    document = bool(described) or page.main.call("document-mark.identity", deadline=call.deadline)
    url = described[0].url if described and described[0].url.startswith("http") else page.url
    return _Look(
        (page.url, page.id, document, *(it.fingerprint for it in described)), described, url
    )


def _with_page_facts(call: Call, page: Page, look: _Look, question: Question) -> Question:
    """What such input would send is not known yet, so the card shows what the page holds."""
    one = look.first
    if not one or call.action.gesture == "edit":
        return question
    typed = call.hub.outbox.typed_in(page.url)
    if not (submits(call, one) or typed or question.kind == ANY_INPUT):
        return question
    fields = card_fields(as_on_page(one.around, typed), one.around, typed)
    return replace(question, fields=fields, prices=one.around.prices)


def _input_question(call: Call, page: Page, look: _Look) -> tuple[Question, bool]:
    """With whether the mode or the page needs it asked."""
    question = replace(question_about(call, look.url, look.described), tab=page.id)
    is_needed = needs_leave(call)
    if call.admission.mode == "allow" or call.effect is not Effect.CHANGES:
        return question, is_needed
    is_ours = call.tabs.link.tabs[page.id].is_agents
    if route := page.expect_input(call.deadline) if is_ours else "own tab":
        # A click that was allowed for a while where sends are held must not count here.
        if route == "old page":
            call.record.sees_no_sends()
        kind = ANY_INPUT if call.action.is_input and route != "browser" else None
        question, is_needed = replace(question, reason=_UNHELD[route], kind=kind), True
    elif call.hub.approvals.is_refused(question.loads):
        question, is_needed = replace(question, reason="You refused that address before."), True
    return _with_page_facts(call, page, look, question), is_needed


def _note_input(call: Call, page: Page, look: _Look, *, is_allowed: bool) -> None:
    """From here on, whatever the page writes may be this command's doing."""
    if call.effect is not Effect.CHANGES:
        return
    outbox, one = call.hub.outbox, look.first
    given = Input(call.action.name, page.url, control_of(call, one), session=call.session.name)
    if one:
        link = address_loaded(call, replace(one, form_address=None))
        given.link = link if call.action.gesture != "edit" and not one.submits else None
        given.label, given.around, given.submits = one.name, one.around, submits(call, one)
        given.is_edit = call.action.gesture == "edit"
    elif page.dialog and (earlier := outbox.latest_input(page.id)):
        given.control = f"{earlier.control or earlier.action} → {given.control}"
        given.around, given.submits = earlier.around, earlier.submits
    # Where only a socket or a worker made it a question, what can be held has its own card.
    given.covered_until = math.inf if is_allowed and needs_leave(call) else 0.0
    label, is_secret = (one.name, one.is_password) if one else ("", False)
    typed = [
        Typed(it, label, is_secret or is_card_number(it), page.url)
        for it in command_concerns.typed_texts(call)
    ]
    outbox.add_input(page.id, given, typed, continues=call.action.gesture == "key")
    call.attendance.input = given
    call.record.refresh()
    command_concerns.note_given(call, look.url)
    stands = call.hub.approvals.stands(call.session.name, ANY_INPUT, look.url)
    if (is_allowed or stands) and call.tabs.link.tabs[page.id].is_agents:
        page.expect_input(call.deadline, is_allowed=True)


@contextmanager
def approved_on_page(call: Call) -> Iterator[None]:
    tabs = call.tabs
    with tabs.work() as page:
        tabs.pin(page.id)
        look = _look(call, page, scroll=needs_leave(call))
        question, is_needed = _input_question(call, page, look)
        concerns = command_concerns.of_input(call, look.url, look.first)
        if not concerns and (not is_needed or call.admission.is_allowed_in_advance(question)):
            _note_input(call, page, look, is_allowed=False)
            yield
            return
        if call.hub.supervisor.workbench_is_open and not page.dialog:
            picture = picture_of(page, [one.box for one in look.described], call.deadline)
            question = replace(question, picture=picture)
    # The tab is free meanwhile, so that the person can look at it or work in it.
    ask(call, question, concerns)
    with tabs.work() as page:
        try:
            unchanged = _look(call, page, scroll=False).mark == look.mark
        except LsearchError as error:
            if not error.code.startswith(("element_", "stale_")):
                raise
            unchanged = False
        if not unchanged:
            message = "The page changed after it was shown for approval."
            raise LsearchError("approval_stale", message)
        _note_input(call, page, look, is_allowed=is_needed)
        yield
