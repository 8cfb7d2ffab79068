"""A request that waits for the person, and the commands that wait with it."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.storage.config import PolicyMode
from lsearch_tui.supervision.approvals import Approval, shown_endpoint
from lsearch_tui.supervision.concerns import Concern
from lsearch_tui.supervision.inputs import Input
from lsearch_tui.supervision.send_card import request_line
from lsearch_tui.supervision.send_rules import Sending


class NotSent(TypedDict):
    method: str
    url: str
    code: str
    message: str


@dataclass(frozen=True)
class Terms:
    """Who last worked in a tab, and under what. They outlast the command."""

    session: str
    source: str
    mode: PolicyMode
    approval_seconds: float
    cwd: str = ""
    env: Mapping[str, str] = field(default_factory=dict)  # for telling its desktop
    has_logins: bool = True


@dataclass(eq=False)
class Held:
    sending: Sending
    reasons: list[Concern]
    terms: Terms
    by_hand: threading.Event | None  # During a handoff: the person is at the page.
    at: float = field(default_factory=time.monotonic)
    repeats: list[PausedRequest] = field(default_factory=list)  # the page's, while it waits
    shown: Future[Approval] = field(default_factory=Future)
    given_up: Future[LsearchError] = field(default_factory=Future)
    decided: Future[None] = field(default_factory=Future)
    ended: Future[LsearchError | None] = field(default_factory=Future)  # with why it was not sent

    def give_up(self, error: LsearchError) -> None:
        with suppress(InvalidStateError):
            self.given_up.set_result(error)

    def not_sent(self, error: LsearchError) -> NotSent:
        url = shown_endpoint(self.sending.request.url.partition("?")[0])
        method = self.sending.method
        return {"method": method, "url": url, "code": error.code, "message": error.message}

    def as_failure(self, error: LsearchError) -> LsearchError:
        """For the command that caused it."""
        message = error.message
        if error.code != "send_failed":
            message += f" ({request_line(self.sending)} was not sent, whatever the page shows.)"
        details = {**error.details, "notSent": [self.not_sent(error)]}
        return LsearchError(error.code, message, error.hint, details)


@dataclass(eq=False)
class Attendant:
    """A running command, as the requests of its tabs see it."""

    request: ActionRequest
    show: Callable[[Held, Approval | None], None]  # tells its caller to wait, and for which card
    began: float = field(default_factory=time.monotonic)
    tabs: set[str] = field(default_factory=set)
    input: Input | None = None
    is_allowed: bool = False  # The person allowed the command itself, and so what it sends.
    only_fetches: bool = False  # Its tab shows no page, so each request is the command's own.
    addresses: set[str] = field(default_factory=set)  # that the person has let it load
    held: list[Held] = field(default_factory=list)

    def works_with(self, sending: Sending) -> bool:
        is_cause = self.input is not None and sending.cause is self.input
        return is_cause or not self.tabs.isdisjoint(sending.request.sender.tabs)

    def caused(self, held: Held) -> bool:
        if self.input:
            return held.sending.cause is self.input
        # The form of an earlier input may set out just as this command does.
        is_load = held.sending.request.is_top_document and not held.sending.cause
        is_its_own = is_load or not held.sending.writes
        return self.request.effect is Effect.NAVIGATES and is_its_own

    def attend(self, held: Held, *, shows: bool = True) -> None:
        """Its time stands still until the answer, so it goes on to report what follows."""
        request, clock = self.request, self.request.deadline.clock
        # A page that is leaving answers nothing. A client's form can only come within a call.
        must_wait = held.sending.request.is_top_document or request.caller.can_ask
        is_needed = request.effect is not Effect.READS or must_wait
        if is_needed and not request.caller.is_person and held not in self.held:
            self.held.append(held)
            clock.stop()
            held.decided.add_done_callback(lambda _: clock.start())
            held.shown.add_done_callback(lambda it: self.show(held, it.result() if shows else None))
