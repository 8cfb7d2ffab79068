"""The requests that a tab has under way, which tell whether its page has more to show."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urljoin

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.logs import MAX_EXCHANGES, Exchange, SeenWrite, Write
from lsearch_tui.browser.request_work import LongPolls, Pending, Purposes
from lsearch_tui.browser.tab import Tab

FETCHES = ("fetch", "xhr")
_LONG_POLL_SECONDS = 5.0
_TOO_LATE_SECONDS = 2.0  # A request that has waited so long is not waited for on the next page.
_MOST_WRITES = 200


class OpenRequests:
    """Event handlers change this, holding the tab's lock. Kinds are those of `Exchange`."""

    def __init__(self, tab: Tab, tell: Callable[[SeenWrite], None], polls: LongPolls) -> None:
        self._tab, self._tell, self._polls = tab, tell, polls
        self._followed: Bounded[Hashable, SeenWrite] = Bounded(_MOST_WRITES)
        self._has_had_input = False  # in this document
        self._open: dict[Hashable, Pending] = {}
        self._purposes = Purposes()
        self._writes: list[Write] = []
        self._made: Bounded[str, str] = Bounded(_MOST_WRITES)
        self.last_begun: dict[str, float] = {}  # by kind, on the monotonic clock

    def begin(
        self, request: Hashable, kind: str, exchange: Exchange, *, in_top_frame: bool
    ) -> None:
        """The driver goes on filling in `exchange`."""
        before = self._open.get(request)
        self._open[request] = pending = self._purposes.begun(kind, exchange, in_top_frame)
        self.last_begun[kind] = pending.began
        if before and kind != "message":  # A redirect.
            pending.is_prompted, pending.is_standing = before.is_prompted, before.is_standing
            if (before.exchange.method, before.exchange.url) == (exchange.method, exchange.url):
                # That is how a held request is released, and it is sent once.
                self._writes = [it for it in self._writes if it.exchange is not before.exchange]
        if pending.is_write and pending.is_prompted:
            self._writes = [*self._writes[1 - _MOST_WRITES :], Write(exchange, False)]
        if len(self._open) > MAX_EXCHANGES:
            del self._open[next(iter(self._open))]
        self._follow(request, pending)

    def _follow(self, request: Hashable, pending: Pending) -> None:
        exchange, is_message = pending.exchange, pending.kind == "message"
        if earlier := self._followed.pop(request, None):
            if (earlier.exchange.method, earlier.exchange.url) == (exchange.method, exchange.url):
                earlier.exchange, self._followed[request] = exchange, earlier
                return
            self._tell(earlier)  # It was answered with a redirect.
        is_sent_on_socket = is_message and exchange.status and pending.is_prompted
        if pending.is_write or is_sent_on_socket:
            facts = self._has_had_input, pending.is_standing, is_message, bool(earlier)
            self._tell(write := SeenWrite(exchange, *facts, self._let_driver_finish))
            write.is_new = False
            if not is_message:
                self._followed[request] = write

    def _let_driver_finish(self) -> None:
        with self._tab.changed:
            pass

    def hear(self, request: Hashable) -> None:
        """Some of its response has come."""
        if write := self._followed.get(request):
            self._tell(write)
        if pending := self._open.get(request):
            pending.heard, exchange = time.monotonic(), pending.exchange
            self._purposes.note_answer(pending)
            if pending.is_answered():
                self._polls.note_answer(pending)
            is_creation = (exchange.method, exchange.status) == ("POST", 201)
            for name, value in exchange.response_headers if is_creation else ():
                if name.lower() == "location":
                    with suppress(ValueError):
                        self._made[urljoin(exchange.url, value).partition("?")[0]] = exchange.url

    def creator_of(self, url: str) -> str | None:
        """The address of the POST that was answered with this one as a thing newly made."""
        return self._made.get(url.partition("?")[0])

    def end(self, request: Hashable) -> None:
        if write := self._followed.pop(request, None):
            self._tell(write)
        if pending := self._open.pop(request, None):
            self._purposes.ended(pending)
            if pending.exchange.status and not pending.exchange.error:
                self._polls.note_answer(pending)

    def clear(self) -> None:
        self._open.clear()
        self._has_had_input = False
        self._purposes.note_new_document()

    @contextmanager
    def during_input(self) -> Iterator[None]:
        with self._tab.changed:
            self._has_had_input = True
            self._purposes.note_input(self._open.values())
            self._writes = [Write(it.exchange, True) for it in self._writes]
        try:
            yield
        finally:
            with self._tab.changed:
                self._purposes.note_end_of_input()

    def take_writes(self) -> list[Write]:
        with self._tab.changed:
            writes = [Write(replace(it.exchange), it.is_earlier) for it in self._writes]
            under_way = {id(it.exchange) for it in self._open.values() if not it.exchange.status}
            self._writes = [it for it in self._writes if id(it.exchange) in under_way]
        return writes

    def is_working(self, *, lately: float = 0) -> bool:
        with self._tab.changed:
            is_working = any(it.is_work() for it in self._open.values())
            return is_working or bool(lately and self._purposes.may_go_on(lately))

    def _unanswered(self, since: float, kinds: tuple[str, ...]) -> list[Pending]:
        with self._tab.changed:
            begun = (it for it in self._open.values() if it.began >= since and it.kind in kinds)
            return [it for it in begun if not it.is_standing and not it.is_answered()]

    def any_since(self, since: float, kinds: tuple[str, ...]) -> bool:
        return bool(self._unanswered(since, kinds))

    def awaited(self, kinds: tuple[str, ...] = FETCHES) -> list[Pending]:
        """The top frame's recent requests that may yet bring it something to show."""
        recent = self._unanswered(time.monotonic() - _LONG_POLL_SECONDS, kinds)
        return [
            it for it in recent if it.in_top_frame and it.exchange.mime_type != "text/event-stream"
        ]

    def are_only_polls(self) -> bool:
        with self._tab.changed:
            asked = [it for it in self._open.values() if not it.is_answered()]
            polls = [it.kind in FETCHES and (it.is_standing or it in self._polls) for it in asked]
            return bool(polls) and all(polls)

    def wait(self, deadline: Deadline) -> bool:
        """As `Page.wait_for_requests`."""

        def left() -> list[Pending]:
            return [it for it in self.awaited((*FETCHES, "script")) if it not in self._polls]

        if were_any := bool(left()):
            self._tab.wait_briefly(lambda: not left() or self._tab.dialog, deadline)
            for pending in left():
                if time.monotonic() - pending.began > _TOO_LATE_SECONDS:
                    self._polls.note_unanswered(pending)
        return were_any
