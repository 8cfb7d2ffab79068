"""The `ask` mode: show the person what would happen, and hold the action to exactly that."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.declarations import Effect, holds
from lsearch_tui.core.call import Call
from lsearch_tui.page.describing import Described, describe
from lsearch_tui.supervision.approvals import Question
from lsearch_tui.supervision.card_picture import picture_of


def _look(call: Call, page: Page, *, scroll: bool) -> tuple[object, list[Described]]:
    """What the action would touch. The first is equal for two looks that one approval covers."""
    targets = [parameter.name for parameter in call.action.parameters if parameter.spec.element]
    # Behind a dialog no element can be described, and `describe` says so.
    if (dialog := page.dialog) and not targets:
        call.record.touched("dialog", dialog.type, dialog.message)
        return (page.url, page.id, dialog), []
    described = []
    for name in targets:
        one = describe(page, call.session.refs, call.params[name], call.deadline, scroll=scroll)
        call.record.touched(name, one.role, one.name)
        if call.action.gesture in ("click", "any") and not one.submits:
            found = call.target(page, name).wait(call.deadline)
            one = replace(one, submits=found.call("submitting.mightSubmit", deadline=call.deadline))
        described.append(one)
    document = page.main.call("document-mark.identity", deadline=call.deadline)
    return (page.url, page.id, document, *(one.fingerprint for one in described)), described


def _address_loaded(call: Call, described: list[Described]) -> str | None:
    """What the action would load that a mere `open` could load just as well."""
    if not described or call.action.gesture == "edit":
        return call.address_to_load if call.effect is Effect.CHANGES else None
    one = described[0]
    address, here = urls.parse(one.href or one.form_address or ""), urls.parse(one.url)
    if not (address and address.host) or (here and RefusedAddress.of(address).matches(here)):
        return None  # It would close the very page that it is on.
    return address.href


def _submits(call: Call, one: Described) -> bool:
    only_places_caret = call.action.gesture == "click" and one.takes_text
    return one.submits and call.action.gesture != "edit" and not only_places_caret


def _question(call: Call, url: str, described: list[Described]) -> Question:
    record, loads = call.record, _address_loaded(call, described)
    for parameter in call.action.parameters:
        if parameter.spec.typed and described and not any(one.is_password for one in described):
            record.disclose(parameter.name)
    context = described[0].context if described else None
    is_weighty = any(_submits(call, one) for one in described) or call.hub.approvals.is_refused(
        loads
    )
    return replace(
        call.admission.question(record.summary(url), url),
        element=f"{record.subjects} in “{context}”" if context else record.subjects or None,
        value=record.payload(),
        can_stand=holds(call.action.may_stand, call.params) and not is_weighty,
        loads=loads,
    )


@contextmanager
def approved(call: Call) -> Iterator[None]:
    """Run the block only once the person has allowed it, on the page as they were shown it."""
    approvals, tabs, parameters = call.hub.approvals, call.tabs, call.action.parameters
    for parameter in parameters:
        for path in call.params[parameter.name] if parameter.spec.upload else ():
            call.files.read(path)
    if url := call.destination:
        if not approvals.stands_for(question := _question(call, url, [])):
            call.admission.ask(question)
        yield
        return
    # An action on a tab as a whole does not attach to it, since it may be stuck.
    if whole_tab := next((parameter for parameter in parameters if parameter.spec.tab), None):
        tabs.check_allowed(tab := tabs.find(tabs.work_tab_id or ""))
        call.record.touched(whole_tab.name, "your tab", tab.title)
        call.admission.ask(_question(call, tab.url, []))
        tabs.admit_as_shown(tab)
        yield
        return
    with tabs.work() as page:
        tabs.pin(page.id)
        shown, described = _look(call, page, scroll=True)
        site = described[0].url if described and described[0].url.startswith("http") else page.url
        if approvals.stands_for(question := _question(call, site, described)):
            yield
            return
        if call.hub.supervisor.workbench_is_open and not page.dialog:
            picture = picture_of(page, [one.box for one in described], call.deadline)
            question = replace(question, picture=picture)
    # The tab is free meanwhile, so that the person can look at it or work in it.
    call.admission.ask(question)
    with tabs.work() as page:
        try:
            unchanged = _look(call, page, scroll=False)[0] == shown
        except LsearchError as error:
            if not error.code.startswith(("element_", "stale_")):
                raise
            unchanged = False
        if not unchanged:
            message = "The page changed after it was shown for approval."
            raise LsearchError("approval_stale", message)
        yield
