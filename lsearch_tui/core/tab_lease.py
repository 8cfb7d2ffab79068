"""A request's use of a browser: which tabs it gets, whether it may have them, and for how long."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cached_property

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Page, TabInfo, is_error_page
from lsearch_tui.catalogue.caller import WORKBENCH
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core import routing
from lsearch_tui.core.admission import Admission
from lsearch_tui.core.attendance import Attendance
from lsearch_tui.core.connecting.link import BrowserLink
from lsearch_tui.core.connecting.tab_table import Seat
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.private_reading import PrivateReading
from lsearch_tui.page.unsaved import holds_input
from lsearch_tui.supervision import concerns
from lsearch_tui.supervision.journal import Record
from lsearch_tui.supervision.send_log import Turn

CLEAN_UP_SECONDS = 2.0
_QUOTES_THE_PAGE = ("element_", "option_", "section_", "stale_", "action_had_", "javascript_")


class WorkTabGone(LsearchError):
    def __init__(self) -> None:
        super().__init__(
            "target_not_found",
            "The work tab was closed, or lost with its browser, and its page is gone.",
            "Load a page with `open`, which makes a new work tab.",
        )


class TabLease(ExitStack):
    """Until it is closed, losing its browser cancels the request."""

    def __init__(
        self,
        hub: Hub,
        request: ActionRequest,
        admission: Admission,
        record: Record,
        attendance: Attendance,
        private: PrivateReading,
    ) -> None:
        super().__init__()
        self._hub, self._request, self._admission, self._record = hub, request, admission, record
        self._attendance, self._private = attendance, private
        self._deadline, self._is_person = request.deadline, request.caller.is_person
        self._pinned: str | None = None
        self._has_begun = False

    @cached_property
    def link(self) -> BrowserLink:
        link = routing.link_for(self._hub, self._request, self._admission)

        def cancel() -> None:
            if link.lost.error and self._request.effect.uses_browser:
                self._request.caller.cancellation.cancel(link.lost.error)

        self.enter_context(link.lost.waking(cancel))
        return link

    # The work tab

    @property
    def _seat(self) -> Seat:
        return self._admission.session.name, bool(self._request.options.cdp)

    @property
    def saved_id(self) -> str | None:
        return self.link.tabs.work_tab(self._seat)

    @property
    def work_tab_id(self) -> str | None:
        return self._request.named_tab or self._pinned or self.saved_id

    @property
    def last_known_url(self) -> str | None:
        """The work tab's address, without reaching for a browser or a tab."""
        with suppress(LsearchError):
            if "link" in vars(self) and (page := self.link.tabs[self.work_tab_id or ""].page):
                return page.url
        return None

    def save(self, tab: str | None) -> None:
        self.link.tabs.work_in(self._seat, tab)
        self._hub.events.changed("state", "tabs")

    def pin(self, tab: str | None) -> str | None:
        """Once judged or shown for approval, the tab stays, whatever `tabs use` does meanwhile."""
        self._pinned = tab
        return tab

    def choose(self, *, may_replace: bool = False) -> Page:
        if tab := self._request.named_tab or self._pinned:
            self.admit(tab)
            return self.link.browser.page(tab, self._deadline)
        with self.link.turns.held(self._deadline, self._seat):
            if tab := self.saved_id:
                try:
                    self.admit(tab)
                    return self.link.browser.page(tab, self._deadline)
                except LsearchError as error:
                    if error.code not in ("target_not_found", "tab_not_allowed"):
                        raise
                    if not may_replace:
                        raise WorkTabGone if error.code == "target_not_found" else error from None
            self.save((page := self.new()).id)
            return page

    @contextmanager
    def work(self, *, leaving: bool = False, exclusive: bool = True) -> Iterator[Page]:
        """The work tab (or --target), which the policy lets this caller use.

        leaving: its page will not be read, so it may be on a blocked site. A URL parameter
            implies this.
        exclusive: other commands on this tab wait. Turn it off for long waits that only look.
        """
        request, vault = self._request, self._hub.vault
        leaving = leaving or bool(request.destination)
        is_new_page = leaving and request.effect is Effect.NAVIGATES
        try:
            page = self.choose(may_replace=is_new_page)
            if is_new_page and request.caller.keeps_input and holds_input(page, self._deadline):
                page = self._side_tab()
        except WorkTabGone:
            if not request.destination:
                raise
            with self.temporary() as page:  # It is about an address, so any tab will do.
                yield page
            return
        self.link.tabs.change(page.id, lambda it: replace(it, page=page))
        self._attendance.enter(page.id)
        # A command that waits for the person's answer keeps nobody from looking at its page.
        may_share = self._is_person or request.effect is Effect.READS
        exclusive = exclusive and not (may_share and self._hub.outbox.held.is_waited_on(page.id))
        if not leaving:
            self._check_task(page)
        with self._turn(page.id) if exclusive else nullcontext():
            self._bind_to_projects(page, is_new_page=is_new_page)
            self.restrict(page)
            self._claim_sends(page)
            vault.note_userinfo(before := page.url)
            if not leaving:
                self._record.happens_on(before)
                self._check_site(page)
            try:
                yield page
            except LsearchError as error:
                if error.code.startswith(_QUOTES_THE_PAGE):
                    self._private.look_at(page, thoroughly=True)
                raise
            self._private.look_at(page)
            if page.url != before and request.effect.needs_consent:
                vault.note_address(page.url)
            elif page.url != before:  # The person's tabs are not intercepted, so can be redirected.
                self._check_site(page)
            if page.url != before:
                self._record.led_to(page.url)

    def _side_tab(self) -> Page:
        """The session's one tab for reading beside a form. It stays open, for its refs."""
        session, page = self._admission.session, None
        if session.side_tab and self.link.tabs[session.side_tab].owner == session.name:
            page = self.link.browser.page(session.side_tab, self._deadline)
        if page is None or holds_input(page, self._deadline):
            page = self.new()
        session.side_tab = self.pin(page.id)
        self._request.caller.notify({"type": "aside", "targetId": page.id})
        return page

    @contextmanager
    def awake(self) -> Iterator[Page]:
        """The work tab, painting and taking input although it is in the background."""
        with self.work() as page, page.awake(self._deadline):
            yield page

    @contextmanager
    def _turn(self, tab: str) -> Iterator[None]:
        """A command that has only queued for a tab has not begun, so the pause and mode bind it."""
        queued = False
        while True:
            with self.link.turns.held(self._deadline, tab) as waited:
                queued = (queued or waited) and not (self._is_person or self._has_begun)
                if not (queued and self._hub.supervisor.holds(self._request.session_name)):
                    if queued:
                        self._admission.check()
                    outer, self._has_begun = self._has_begun, True
                    try:
                        yield
                    finally:
                        self._has_begun = outer
                    return
            self._admission.check()  # Outside the turn, so that the person can use the tab.

    def _claim_sends(self, page: Page) -> None:
        """What the tab sends from here on belongs in this request's entry."""
        request, sends = self._request, self._hub.sends
        changes, is_agents = request.effect is Effect.CHANGES, self.link.tabs[page.id].is_agents
        if self._is_person:
            if changes:
                sends.forget(page.id)
        elif not self.link.browser.holds_requests:
            self._record.sees_no_sends()
        elif changes or request.effect is Effect.NAVIGATES:
            is_gated = is_agents and self._admission.mode != "allow"
            turn = Turn(self._record.open, changes, request.action.is_input, is_gated, is_agents)
            sends.begin_turn(page.id, turn)

    def _check_task(self, page: Page) -> None:
        """A tab may have been on another site since before the task."""
        admission, url = self._admission, page.url
        if not self._is_person and admission.task:
            for concern in concerns.outside_task(self._hub.tasks, admission.session.name, url):
                self._check_site(page)
                question = admission.question(f"use a page on {urls.site_of(url)}", url, page.id)
                admission.ask(replace(question, reason=concern.words))
                concern.on_allowed()

    def _check_site(self, page: Page) -> None:
        if not is_error_page(page.url):
            self._admission.rules.check(page.url)

    def _bind_to_projects(self, page: Page, *, is_new_page: bool) -> None:
        """A project's rules stay on a tab until an agent elsewhere loads another page in it."""
        holding = self.link.tabs[page.id]
        if holding.owner and holding.is_agents and not self._is_person:
            earlier, here = holding.projects, self._admission.settings.project_rules
            if is_new_page and any(earlier[it].restrictive for it in earlier.keys() - here.keys()):
                page.navigate("about:blank", self._deadline)  # It goes before its rules do.
            self.link.tabs.own(page.id, holding.owner, here if is_new_page else {**earlier, **here})

    def restrict(self, page: Page, *, acting: Iterable[str] | None = None) -> None:
        """With `acting`, the tab loads neither those addresses nor any that seem to act."""
        if self.link.tabs[page.id].is_agents:
            rules, refused = self._admission.settings.policy.rules, self._hub.approvals.refused
            rules = replace(rules, exempt=self._admission.exempt)
            if self._admission.mode != "allow":
                refused += tuple(
                    map(RefusedAddress.of, filter(None, map(urls.parse, acting or ())))
                )
                rules = replace(rules, refused=refused, only_reading=acting is not None)
            terms = None if self._is_person else self._admission.terms
            self._hub.restrict(self.link, page, rules, self._deadline, terms)

    # Other tabs of its own

    def new(self) -> Page:
        """A blank background tab that stays open. The work tab stays what it was."""
        admission = self._admission
        self.link.browser.check_enforceable(admission.rules)
        page = self.link.open_tab(
            admission.session, admission.settings.project_rules, self._deadline
        )
        with self._discarded_on_failure(page):
            self._attendance.enter(page.id)
            self.restrict(page)
            self._claim_sends(page)
        return page

    @contextmanager
    def kept_on_success(self) -> Iterator[Page]:
        with self._discarded_on_failure(page := self.new()):
            yield page

    @contextmanager
    def temporary(self) -> Iterator[Page]:
        """A new tab that is closed whatever happens. Usable from any thread."""
        with self.kept_on_success() as page:
            yield page
        self.discard(page)

    @contextmanager
    def _discarded_on_failure(self, page: Page) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.discard(page)
            raise

    def discard(self, page: Page) -> None:
        """Close a tab of ours, even when the request is out of time or cancelled."""
        with suppress(LsearchError):
            self.link.browser.discard_tab(page.id, Deadline(CLEAN_UP_SECONDS))

    # Tabs that may be someone else's

    def find(self, tab: str) -> TabInfo:
        for info in self.link.browser.tabs(self._deadline):
            if info.id == tab and self._shares_context(info):
                return info
        raise LsearchError("target_not_found", f"There is no tab {one_line(tab, 64)}.")

    def _shares_context(self, tab: TabInfo) -> bool:
        return self._is_person or tab.context == self.link.context_of(self._admission.session)

    def _is_personal(self, tab: str) -> bool:
        """Whether this is an agent reaching for a tab that the person has not handed over."""
        holding = self.link.tabs[tab]
        return not (self._is_person or holding.is_agents or holding.granted)

    def _is_withheld(self, tab: str) -> bool:
        by_policy = self._admission.settings.policy.tabs == "own"
        return self._is_personal(tab) and (by_policy or self.link.tabs[tab].owner == WORKBENCH)

    def is_listed(self, tab: TabInfo) -> bool:
        is_blocked = tab.url.startswith("http") and self._admission.rules.refusal(tab.url)
        is_hidden = self._is_withheld(tab.id) or (is_blocked and self._is_personal(tab.id))
        return self._shares_context(tab) and not is_hidden

    def check_allowed(self, tab: TabInfo) -> None:
        """Refuse a tab of the person's that the policy keeps from this request."""
        if self._is_withheld(tab.id):
            raise LsearchError("tab_not_allowed", "That tab is the person's own.")
        if self._is_personal(tab.id):
            if tab.url.startswith("http"):
                self._admission.rules.check(tab.url)
            is_read_only = self._admission.settings.policy.mode == "read-only"
            if is_read_only and self._request.effect is Effect.NAVIGATES:
                raise LsearchError("read_only", "That would move one of the person's own tabs.")

    def admit(self, tab: str) -> None:
        """Refuse, or ask about, a tab of the person's. This comes before attaching to it."""
        admission, holding = self._admission, self.link.tabs[tab]
        if self._is_person or holding.owner == admission.session.name:
            return
        self.check_allowed(info := self.find(tab))
        is_new = self._is_personal(tab) and admission.session.name not in holding.admitted
        if is_new and admission.settings.policy.mode == "ask":
            summary = f'use your tab "{one_line(info.title, 60)}" on {urls.site_of(info.url)}'
            admission.ask(admission.question(summary, info.url, tab))
            self.admit_as_shown(info)

    def admit_as_shown(self, shown: TabInfo) -> None:
        """The person has allowed this tab, but time has passed since they were asked."""
        if self.find(shown.id).url != shown.url:
            raise LsearchError("approval_stale", "The tab moved on after it was shown.")
        self.check_allowed(shown)
        name = self._admission.session.name
        self.link.tabs.change(shown.id, lambda it: replace(it, admitted=it.admitted | {name}))
