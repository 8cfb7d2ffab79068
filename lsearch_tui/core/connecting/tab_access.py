"""Which tab a call gets, and whether it may have it."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Page, TabInfo, is_error_page
from lsearch_tui.core.catalogue import Effect

if TYPE_CHECKING:
    from lsearch_tui.core.call import Call


def new_tab(call: "Call") -> Page:
    call.browser.check_enforceable(call.rules)
    page = call.link.open_tab(call.session, call.settings.project_rules, call.deadline)
    try:
        restrict(call, page)
    except LsearchError:
        call.discard(page)
        raise
    return page


def restrict(call: "Call", page: Page, *, only_reading: bool = False) -> None:
    if call.link.is_agents(page.id):
        rules = call.policy.rules
        if call.changes_need_leave:
            rules = replace(rules, refused=call.hub.approvals.refused, only_reading=only_reading)
        call.hub.restrict(call.link, page, rules, call.deadline)


def _bind_to_projects(call: "Call", page: Page, *, is_new_page: bool) -> None:
    """A project's rules stay on a tab until an agent elsewhere loads another page in it."""
    link = call.link
    if link.is_agents(page.id) and not call.caller.is_person:
        earlier, here = link.projects.get(page.id, {}), call.settings.project_rules
        if is_new_page and any(earlier[path].restrictive for path in earlier.keys() - here.keys()):
            page.navigate("about:blank", call.deadline)  # The old page goes before its rules do.
        link.own(page.id, link.owners[page.id], here if is_new_page else earlier | here)


def find_tab(call: "Call", tab: str) -> TabInfo:
    for info in call.browser.tabs(call.deadline):
        if info.id == tab and not _is_in_another_context(call, info):
            return info
    raise LsearchError("target_not_found", f"There is no tab {one_line(tab, 64)}.")


def _is_in_another_context(call: "Call", tab: TabInfo) -> bool:
    return not call.caller.is_person and tab.context != call.link.context_of(call.session)


def _is_personal(call: "Call", tab: str) -> bool:
    """Whether this is an agent reaching for a tab that the person has not handed over."""
    return not (call.caller.is_person or call.link.is_agents(tab) or tab in call.link.granted)


def is_listed(call: "Call", tab: TabInfo) -> bool:
    if _is_in_another_context(call, tab):
        return False
    if _is_personal(call, tab.id):
        blocked = tab.url.startswith("http") and call.rules.refusal(tab.url)
        return call.policy.tabs == "all" and not blocked
    return True


def check_allowed(call: "Call", info: TabInfo) -> None:
    """Refuse a tab of the person's that the policy keeps from this call."""
    if not _is_personal(call, info.id):
        return
    if call.policy.tabs == "own":
        raise LsearchError("tab_not_allowed", "That tab is the person's own.")
    if info.url.startswith("http"):
        call.rules.check(info.url)
    if call.policy.mode == "read-only" and call.effect is Effect.NAVIGATES:
        raise LsearchError("read_only", "That would move one of the person's own tabs.")


def admit_as_shown(call: "Call", shown: TabInfo) -> None:
    """The person has allowed this tab, but time has passed since they were asked."""
    call.hub.supervision.wait_while_paused(call.deadline)
    if find_tab(call, shown.id).url != shown.url:
        raise LsearchError("approval_stale", "The tab moved on after it was shown.")
    call.reload_settings()
    call.refuse_if_read_only()
    check_allowed(call, shown)
    call.link.admitted.add((call.session.name, shown.id))


def admit(call: "Call", tab: str) -> None:
    """Refuse, or ask about, a tab of the person's. This comes before attaching to it."""
    if call.caller.is_person or call.link.owners.get(tab) == call.session.name:
        return
    info = find_tab(call, tab)
    check_allowed(call, info)
    is_new = (call.session.name, tab) not in call.link.admitted
    if is_new and call.policy.mode == "ask" and _is_personal(call, tab):
        call.hub.approvals.ask_for_tab(call, info)
        admit_as_shown(call, info)


class WorkTabGone(LsearchError):
    def __init__(self) -> None:
        super().__init__(
            "target_not_found",
            "The work tab was closed, or lost with its browser, and its page is gone.",
            "Load a page with `lsearch open URL`, which makes a new work tab.",
        )


def choose(call: "Call", is_new_page: bool = False) -> Page:
    if tab := call.named_tab or call.held_to_tab:
        admit(call, tab)
        return call.browser.page(tab, call.deadline)
    seat = call.seat
    with call.link.locks.held(seat, call, call.deadline):
        if tab := call.link.work_tabs.get(seat):
            try:
                admit(call, tab)
                return call.browser.page(tab, call.deadline)
            except LsearchError as error:
                if error.code not in ("target_not_found", "tab_not_allowed"):
                    raise
                if not is_new_page:
                    raise WorkTabGone if error.code == "target_not_found" else error from None
        page = new_tab(call)
        call.link.work_in(seat, page.id)
        call.hub.events.changed("tabs")
        return page


def _check_site(call: "Call", page: Page) -> None:
    if not is_error_page(page.url):
        call.rules.check(page.url)


@contextmanager
def _turn(call: "Call", tab: str) -> Iterator[None]:
    """A command that has only queued for a tab has not begun, so the pause and the mode bind it."""
    supervision, queued = call.hub.supervision, False
    while True:
        with call.link.locks.held(tab, call, call.deadline) as waited:
            queued = (queued or waited) and not (call.caller.is_person or call.has_begun)
            if not (queued and supervision.paused):
                if queued:
                    call.reload_settings()
                    call.refuse_if_read_only()
                call.has_begun = True
                yield
                return
        supervision.wait_while_paused(call.deadline)


@contextmanager
def work_tab(call: "Call", leaving: bool, exclusive: bool) -> Iterator[Page]:
    is_new_page = leaving and call.effect is Effect.NAVIGATES
    try:
        page = choose(call, is_new_page)
    except WorkTabGone:
        if not call.destination:
            raise
        with call.temporary_tab() as page:  # It is about an address, so any tab will do.
            yield page
        return
    call.link.pages[page.id] = page
    with _turn(call, page.id) if exclusive else nullcontext():
        _bind_to_projects(call, page, is_new_page=is_new_page)
        restrict(call, page)
        before = page.url
        if not leaving:
            call.page_url = before
            _check_site(call, page)
        yield page
        if call.effect.needs_consent and page.url != before:
            call.hub.vault.note_address(page.url)
        # The person's tabs are not intercepted, so one may have been redirected meanwhile.
        if page.url != before and not call.effect.needs_consent:
            _check_site(call, page)
