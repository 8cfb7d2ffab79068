"""A command's part in what its tabs send: it waits for the person's answers, and tells of them."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core.admission import Admission
from lsearch_tui.core.hub import Hub
from lsearch_tui.supervision.approvals import Approval
from lsearch_tui.supervision.held import Attendant, Held, NotSent
from lsearch_tui.supervision.held_requests import DELIVERY_SECONDS
from lsearch_tui.supervision.notices import WAITING
from lsearch_tui.supervision.send_card import request_line

_FOR_EVER = 1e6  # Each held request has a time limit of its own.
COVER_SECONDS = 1.0  # A worker or a frame sends a moment after the input that the person allowed.


class Attendance(Attendant):
    def __init__(self, hub: Hub, request: ActionRequest, admission: Admission) -> None:
        super().__init__(request, self._show)
        self._requests, self._admission = hub.outbox.held, admission
        self._has_ended = False
        # At once: a page that waits for its request can keep the command from ending.
        self._watching = ExitStack()
        self._watching.enter_context(request.caller.cancellation.waking(self._give_up))

    def _show(self, held: Held, approval: Approval | None) -> None:
        if self._has_ended or held.decided.done():
            return
        seconds = held.terms.approval_seconds + DELIVERY_SECONDS
        try:
            if approval:
                self._admission.check_can_be_asked()
                self._admission.show(approval, seconds)
            else:
                self.request.caller.expect(seconds + self.request.deadline.remaining())
                self.request.caller.notify(WAITING)
        except LsearchError as error:
            held.give_up(error)

    def enter(self, tab: str) -> None:
        """Before using a tab. What it had waiting is answered first, if this command minds that."""
        self._requests.enter(self, tab)
        self.wait(tab)

    def wait(self, tab: str | None = None) -> None:
        """Until the person has answered for all that is held."""
        patience = Deadline(_FOR_EVER, self.request.caller.cancellation)
        for held in self.held:  # More may come meanwhile.
            if not held.ended.done() and tab in (None, *held.sending.request.sender.tabs):
                with self.request.clock_stopped():
                    patience.result(held.ended, "waiting for the person")

    def _failure(self) -> LsearchError | None:
        failures = [
            (held, error)
            for held in self.held
            if held.ended.done() and (error := held.ended.result()) and self.caused(held)
        ]
        ours = (it for it in self.held if it.ended.done() and self.caused(it))
        sent = [request_line(it.sending) for it in ours if not it.ended.result()]
        # A beacon beside the act is not the act, and failing would invite doing that twice.
        weighty = [it for it in failures if not (sent and it[0].sending.request.kind == "ping")]
        for held, error in (it for it in failures if it not in weighty[:1]):
            self._requests.tell(held.terms.session, held.not_sent(error))
        if not weighty:
            return None
        failure = weighty[0][0].as_failure(weighty[0][1])
        failure.message += f" But this was sent: {', '.join(sent)}." if sent else ""
        return failure

    @contextmanager
    def answered(self) -> Iterator[None]:
        """Around the action. It has not succeeded unless all that it set off was sent."""
        try:
            yield
        except LsearchError as error:
            if self.request.caller.cancellation.error:
                raise
            with suppress(LsearchError):
                if all(it.decided.done() or it.given_up.done() for it in self.held):
                    self.wait()
            raise self._failure() or error from None
        self.wait()
        self._requests.leave(self)  # Or `close` would cancel one that comes after the last wait.
        self.wait()
        if failure := self._failure():
            raise failure

    def untold(self) -> list[NotSent]:
        """What this session's pages have not sent. A refusal is told once."""
        if not self.request.is_agent_in_browser:
            return []
        session = self.request.session_name
        return self._requests.take_untold(session) + self._requests.waiting(session)

    def close(self) -> None:
        self._has_ended = True
        self._watching.close()
        self._requests.leave(self)
        if self.input:
            self.input.is_running = False
            if self.input.covered_until:
                self.input.covered_until = time.monotonic() + COVER_SECONDS
        self._give_up()

    def _give_up(self) -> None:
        words, cause = (
            "The command ended before the person answered.",
            self.request.caller.cancellation.error,
        )
        for held in filter(self.caused, list(self.held)):
            held.give_up(LsearchError("cancelled", f"{words} {cause.message}" if cause else words))
