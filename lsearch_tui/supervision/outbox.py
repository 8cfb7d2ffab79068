"""The gate's second door: the requests of agents' pages, on their way out."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.browser.page import READ_METHODS
from lsearch_tui.browser.request_hook import Answer, PausedRequest
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.supervision import concerns, send_rules
from lsearch_tui.supervision.approvals import Approvals
from lsearch_tui.supervision.concerns import Concern
from lsearch_tui.supervision.held import Attendant, Held, Terms
from lsearch_tui.supervision.held_requests import HeldRequests
from lsearch_tui.supervision.inputs import Input, Typed
from lsearch_tui.supervision.private_text import PrivateText
from lsearch_tui.supervision.send_log import SendLog
from lsearch_tui.supervision.send_rules import Sending, SendRules
from lsearch_tui.supervision.tasks import Tasks

_EDIT_SECONDS = 3.0  # A form that submits itself on being filled has done so by then.


class Outbox:
    """`hook` runs on drivers' threads, so no request is decided while the lock is held."""

    def __init__(
        self, approvals: Approvals, tasks: Tasks, private: PrivateText, log: SendLog
    ) -> None:
        self._approvals, self._tasks, self._log = approvals, tasks, log
        self._lock, self._rules = threading.RLock(), SendRules(private)
        self._terms: Bounded[str, Terms] = Bounded(5000)  # by tab
        self._handed_over: dict[str, threading.Event] = {}
        self.held = HeldRequests(self._lock, self._rules, approvals, log)

    def forget(self) -> None:
        """What agents typed and were refused, once the person has set them free."""
        with self._lock:
            self._rules.forget()
            self.held.forget()

    @property
    def has_refusals(self) -> bool:
        return self._rules.has_refusals

    def set_terms(self, tab: str, terms: Terms) -> None:
        with self._lock:
            known = self.terms_in(tab, terms.session)  # Thousands of temporary tabs share one.
            self._terms[tab] = known if known and known == terms else terms

    def terms_in(self, tab: str, session: str) -> Terms | None:
        with self._lock:
            others = (it for it in reversed(self._terms.values()) if it.session == session)
            return self._terms.get(tab) or next(others, None)

    def add_input(self, tab: str, given: Input, typed: list[Typed], *, continues: bool) -> None:
        with self._lock:
            self._rules.inputs.add(tab, given)
            for one in typed:
                self._rules.inputs.add_typed(one, continues=continues)

    def latest_input(self, tab: str) -> Input | None:
        with self._lock:
            return self._rules.inputs.latest_in(tab)

    def typed_in(self, page_url: str) -> list[Typed]:
        with self._lock:
            return [it for it in self._rules.inputs.typed_at(page_url) if it.page_url == page_url]

    @contextmanager
    def handed_over(self, tab: str) -> Iterator[threading.Event]:
        """The tab is the person's. Set the event at the first sign of their hand."""
        self._handed_over[tab] = by_hand = threading.Event()
        try:
            yield by_hand
        finally:
            self._handed_over.pop(tab, None)

    def hook(self, request: PausedRequest) -> Answer:
        with self._lock:
            sending = self._rules.read(request)
            present = self.held.attendants_of(sending)
            answer = self._answer(sending, present)
            if answer == "allow" and request.is_top_document:
                is_chosen = any(it.request.destination for it in present)
                is_opened = is_chosen or send_rules.is_covered(sending)
                self._rules.inputs.note_leaving(request, is_opened=is_opened)
            return answer

    def _answer(self, sending: Sending, present: list[Attendant]) -> Answer:
        request = sending.request
        terms = next(self._terms[tab] for tab in request.sender.tabs if tab in self._terms)
        by_hand = next(filter(None, map(self._handed_over.get, request.sender.tabs)), None)
        if self._is_the_persons(sending, present, by_hand):
            self._leave_off_record(sending)
            return "allow"
        reasons = self._reasons(sending, terms, present)
        if reasons is None or self.held.has_pass(sending, terms):
            return "allow"
        held = Held(sending, reasons, terms, by_hand)
        # A command that loads a page asks anew for what an earlier one was refused.
        is_load = request.is_top_document or not sending.writes
        loading = [it.began for it in present if is_load and it.request.effect is Effect.NAVIGATES]
        refusal = self._rules.refusal_of(sending, since=max(loading, default=0.0))
        if refusal and not by_hand:
            request.error = held.as_failure(refusal)
            self._log.stopped(sending, refusal)
            return "block"
        return self.held.hold(held, present, refusal)

    def _leave_off_record(self, sending: Sending) -> None:
        if sending.request.method not in READ_METHODS:
            self._log.ignored(sending)

    def _is_the_persons(
        self, sending: Sending, present: list[Attendant], by_hand: threading.Event | None
    ) -> bool:
        for request in (it.request for it in present if it.request.caller.is_person):
            is_opening = request.effect is Effect.NAVIGATES and sending.request.is_top_document
            if is_opening or request.effect is Effect.CHANGES:
                return True
        if not by_hand or by_hand.is_set():
            return bool(by_hand)
        # Nobody has touched the page, so it may be sending what an agent left it to send. But a
        # password manager submits a form with no touch, and filling a field does not do that late.
        cause = sending.cause
        if self._rules.refusal_of(sending) or sending.suspects:
            return False
        is_filled = cause and cause.is_edit and cause.at + _EDIT_SECONDS < time.monotonic()
        return sending.request.kind == "document" and bool(is_filled or not cause)

    def _reasons(
        self, sending: Sending, terms: Terms, present: list[Attendant]
    ) -> list[Concern] | None:
        """Why the person must be asked, or None if they need not be, which is then recorded."""
        request, reasons = sending.request, []
        is_chosen = any(request.url in it.addresses for it in present)
        is_commanded = request.kind == "fetch" and any(it.only_fetches for it in present)
        if request.is_top_document or is_commanded:
            reasons += concerns.outside_task(self._tasks, terms.session, request.url)
        if terms.mode == "allow":
            return reasons or None
        reasons += self._rules.carrying(sending)
        is_allowed = send_rules.is_covered(sending) or any(it.is_allowed for it in present)
        if send_rules.follows_release(request) or (is_chosen and not sending.writes):
            if sending.writes and not reasons:
                self._log.redirected(sending, terms)
            return reasons or None
        if is_allowed and not self._rules.refusal_of(sending):
            if not reasons and sending.writes and not sending.only_measures:
                self._log.passed(sending, terms, None)
            return reasons or None
        if (commits := self._rules.commits(sending, is_commanded=is_commanded)) is None:
            if not reasons:
                self._leave_off_record(sending)
            return reasons or None
        kind = None if reasons or self._rules.refusal_of(sending) else sending.standing_kind
        kinds = filter(None, (kind, sending.creating_kind) if kind else ())
        for it in kinds:
            if standing := self._approvals.stands(terms.session, it, sending.standing_url):
                self._log.passed(sending, terms, standing)
                return None
        return reasons + commits
