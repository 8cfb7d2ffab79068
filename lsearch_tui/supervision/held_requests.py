"""The requests that wait for the person: asking, carrying out the answer, and telling of it."""

import threading
import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from typing import Any

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.request_hook import Answer, PausedRequest
from lsearch_tui.storage.entries import Decision
from lsearch_tui.supervision.approvals import Approvals, unanswered
from lsearch_tui.supervision.held import Attendant, Held, NotSent, Terms
from lsearch_tui.supervision.send_card import question_for, request_line
from lsearch_tui.supervision.send_line import SendLine
from lsearch_tui.supervision.send_log import SendLog
from lsearch_tui.supervision.send_rules import Sending, SendRules

MOST_CARDS = 20  # of one session's pages at a time
DELIVERY_SECONDS = 5.0
_MOST_REPEATS = 10
_AGAIN_SECONDS = 120.0  # An allowed request that could not leave may be made again within this.
_HAND_SECONDS = 0.5  # Word of the person's click may trail the request that it made.
_TWIN_SECONDS = 0.15  # The same request again within this is meant, and is no retry.
_STALLED = "its page is stuck, or no longer wants it"


@dataclass(eq=False)
class _Pass:
    """Lets through once more what the person has allowed."""

    mark: int
    until: float
    seen_by: set[str] | None  # A worker's request meets each tab that the worker serves.
    decision: Decision | None = None  # of one that has yet to leave


class HeldRequests:
    """Each has a thread of its own. The lock is the outbox's, which calls in holding it."""

    def __init__(
        self, lock: "threading.RLock", rules: SendRules, approvals: Approvals, log: SendLog
    ) -> None:
        self._lock, self._rules, self._approvals, self._log = lock, rules, approvals, log
        self._attendants: set[Attendant] = set()
        self._held: list[Held] = []
        self._passes: deque[_Pass] = deque(maxlen=50)
        self._untold: Bounded[str, deque[NotSent]] = Bounded(1000)  # by session

    def forget(self) -> None:
        self._passes.clear()
        self._untold.clear()

    def attendants_of(self, sending: Sending) -> list[Attendant]:
        return [it for it in self._attendants if it.works_with(sending)]

    def enter(self, attendant: Attendant, tab: str) -> None:
        with self._lock:
            self._attendants.add(attendant)
            attendant.tabs.add(tab)
            waiting = [it for it in self._held if attendant.works_with(it.sending)]
            # One command puts a card to the person. Any other only waits with it.
            shown = [held for it in self._attendants - {attendant} for held in it.held]
        for held in waiting:
            attendant.attend(held, shows=held not in shown)

    def leave(self, attendant: Attendant) -> None:
        with self._lock:
            self._attendants.discard(attendant)

    def is_waited_on(self, tab: str) -> bool:
        """Whether a command in this tab is doing nothing but wait for the person."""
        with self._lock:
            those = (it for it in self._attendants if tab in it.tabs)
            return any(not held.decided.done() for it in those for held in it.held)

    def tell(self, session: str, news: NotSent) -> None:
        with self._lock:
            if news not in (untold := self._untold.setdefault(session, deque(maxlen=10))):
                untold.append(news)

    def waiting(self, session: str) -> list[NotSent]:
        words = "It waits for the person. If they do not answer, ask them to open `lsearch`."
        with self._lock:
            those = [it for it in self._held if it.terms.session == session]
        return [it.not_sent(LsearchError("approval_pending", words)) for it in those]

    def take_untold(self, session: str) -> list[NotSent]:
        with self._lock:
            return list(self._untold.pop(session, ()))

    def has_pass(self, sending: Sending, terms: Terms) -> bool:
        tab, now = sending.request.sender.tabs[0], time.monotonic()
        for it in self._passes:
            if it.until > now and it.mark == hash(sending.identity):
                if it.seen_by is None:
                    self._passes.remove(it)
                    self._log.passed(sending, terms, it.decision)
                    return True
                if sending.request.from_shared_worker and tab not in it.seen_by:
                    it.seen_by.add(tab)
                    self._log.ignored(sending)
                    return True
        return False

    def hold(self, held: Held, present: list[Attendant], refusal: LsearchError | None) -> Answer:
        """With a `refusal` nobody is asked: only the person's own hand can then release it."""
        sending, request, terms = held.sending, held.sending.request, held.terms
        if error := self._without_asking(held):
            request.error = held.as_failure(error)
            self._log.stopped(sending, error)
            if not request.is_top_document:
                self.tell(terms.session, held.not_sent(error))
            return "block"
        for other in self._held:
            is_same = (other.sending.identity, other.sending.cause) == (
                sending.identity,
                sending.cause,
            )
            if is_same and held.at - other.at > _TWIN_SECONDS:
                self._log.ignored(sending)
                if len(other.repeats) == _MOST_REPEATS:
                    return "block"
                other.repeats.append(request)
                return "hold"
        if sending.cause and sending.cause.is_running:
            sending.cause.has_sent = True
        self._held.append(held)
        for attendant in present:
            attendant.attend(held)
        arguments = held, self._log.held(sending, terms), refusal
        threading.Thread(target=self._see_through, args=arguments, daemon=True).start()
        return "hold"

    def _without_asking(self, held: Held) -> LsearchError | None:
        if held.terms.mode == "read-only":
            return LsearchError("read_only", "That is not allowed in read-only mode.")
        if sum(it.terms.session == held.terms.session for it in self._held) >= MOST_CARDS:
            return LsearchError("send_failed", "Too many requests are waiting for the person.")
        return None

    def _see_through(self, held: Held, line: SendLine, refusal: LsearchError | None) -> None:
        error: LsearchError | None = LsearchError("send_failed", "It could not be shown.")
        try:
            is_by_hand = held.by_hand and held.by_hand.wait(_HAND_SECONDS)
            error = None if is_by_hand else refusal or self._ask(held, line)
            line.error = error
            self._log.save(line)  # Nothing leaves off the record.
        finally:
            released = self._decide(held, error)
            if not error and (error := self._delivery(held, line, released)):
                line.error = error
                self._log.save(line)
            self._report(held, error)

    def _ask(self, held: Held, line: SendLine) -> LsearchError | None:
        terms, request = held.terms, held.sending.request
        question = question_for(held.sending, held.reasons, terms.session, terms.source)
        question = replace(question, why=line.entry.entry["why"] if line.entry else None)
        with self._lock:
            has_form = any(held in it.held and it.request.caller.can_ask for it in self._attendants)
        env = None if has_form else terms.env
        asked = self._approvals.put(question, terms.approval_seconds, env)
        line.decision, is_missed = asked.decision, False
        try:
            held.shown.set_result(asked.approval)
            self._log.save(line)
            endings: list[Future[Any]] = [asked.answer, held.given_up, request.decided]
            is_missed = not wait(endings, terms.approval_seconds, FIRST_COMPLETED).done
        finally:
            self._approvals.withdraw(asked.approval["id"], is_missed=is_missed)
        if request.decided.done():
            return LsearchError("send_failed", "Its tab was closed or let go before an answer.")
        if asked.decision["answer"] in ("unanswered", "withdrawn"):  # Or it is on its way.
            return held.given_up.result() if held.given_up.done() else unanswered()
        if isinstance(error := asked.answer.exception(), LsearchError):
            return error
        for reason in held.reasons:
            reason.on_allowed()
        return None

    def _decide(self, held: Held, error: LsearchError | None) -> PausedRequest:
        """Of a request and its repeats only the last can be released: the page waits for that."""
        sending = held.sending
        with self._lock:
            self._held.remove(held)
            *earlier, last = sending.request, *held.repeats
            if error:
                self._rules.refuse(sending, error)
                for other in self._held:
                    if (other.sending.place, other.sending.cause) == (sending.place, sending.cause):
                        other.give_up(error)
            else:
                self._rules.forget_refusals(sending)
                if last.from_shared_worker and not last.meets_one_tab:
                    until = time.monotonic() + DELIVERY_SECONDS
                    self._passes.append(_Pass(hash(sending.identity), until, {last.sender.tabs[0]}))
                if last.is_top_document:
                    self._rules.inputs.note_leaving(last, is_opened=True)
        held.decided.set_result(None)
        for request in [*earlier, last] if error else earlier:
            request.error = error and held.as_failure(error)
            request.refuse()
        last.release()
        if earlier and not error:
            words = f"The page made it {len(earlier) + 1} times, and it was sent once."
            self.tell(held.terms.session, held.not_sent(LsearchError("send_failed", words)))
        return last

    def _delivery(self, held: Held, line: SendLine, request: PausedRequest) -> LsearchError | None:
        def failure(reason: str | None) -> LsearchError | None:
            words = f"{request_line(held.sending)} was allowed, but"
            if not reason:
                return None
            if request.has_left:
                hint = "It may have arrived, so check on the site."
                return LsearchError("send_failed", f"{words} got no answer: {reason}.", hint)
            with self._lock:
                until = time.monotonic() + _AGAIN_SECONDS
                self._passes.append(_Pass(hash(held.sending.identity), until, None, line.decision))
            hint = "Give the same input once more: that request will then leave without a question."
            if reason == _STALLED:  # When the browser stirs again, it uses the pass by itself.
                hint = f"It may still leave, so check on the site. If it has not: {hint}"
                return LsearchError("send_failed", f"{words} has not left yet: {reason}.", hint)
            return LsearchError("send_failed", f"{words} did not leave: {reason}.", hint)

        def failed_late(outcome: Future[str | None]) -> None:
            if error := failure(outcome.result()):
                self.tell(held.terms.session, held.not_sent(error))

        if not request.decided.result():
            return LsearchError("send_failed", "It was allowed, but its tab or the rules changed.")
        wait([request.outcome], DELIVERY_SECONDS)
        if not request.has_left:
            request.end(_STALLED)
        if request.outcome.done():
            return failure(request.outcome.result())
        request.outcome.add_done_callback(failed_late)  # The server is only slow.
        return None

    def _report(self, held: Held, error: LsearchError | None) -> None:
        with self._lock:
            is_awaited = any(held in it.held and it.caused(held) for it in self._attendants)
            if error and not is_awaited:
                self.tell(held.terms.session, held.not_sent(error))
            held.ended.set_result(error)
