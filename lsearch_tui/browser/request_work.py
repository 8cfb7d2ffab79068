"""Telling a request whose answer the page waits for from a poll, a stream or a heartbeat."""

import math
import re
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.browser.logs import Exchange
from lsearch_tui.browser.page import READ_METHODS

# "message" is one on a WebSocket, which the next that comes back is taken to answer.
_AWAITED = ("fetch", "xhr", "script", "document", "message")
_STANDS = re.compile(r"\b(long[-_]?)?poll(ing)?\b(?!/\d)|\bcometd?\b", re.IGNORECASE)
# Seconds for which a request is work. Past them it is taken for a long poll.
_FOR_A_WRITE, _FOR_INPUT, _FOR_A_LOAD, _FOR_SILENCE = 120.0, 20.0, 3.0, 1.0
_FOR_A_SCRIPT = 10.0
_PROMPTS_A_READ, _PROMPTS_A_WRITE = 2.0, 10.0  # seconds after input in which one is its doing
NEXT_STEP_SECONDS = 0.15  # in which a page follows an answer with its next request
_RENEWAL_SECONDS = 0.25
_HABIT = 3  # times that a page has asked for the same thing by itself


@dataclass
class Pending:
    kind: str
    exchange: Exchange
    in_top_frame: bool
    began: float
    heard: float
    is_prompted: bool  # by input
    is_standing: bool
    outlived_input: bool = False

    @property
    def endpoint(self) -> tuple[str, str]:
        return _endpoint(self.exchange)

    @property
    def is_write(self) -> bool:
        return self.exchange.method not in READ_METHODS

    def is_answered(self) -> bool:
        """A browser reports no end for a response whose body the page leaves unread."""
        is_sized = any(
            name.lower() == "content-length" for name, _ in self.exchange.response_headers
        )
        return self.kind in ("fetch", "xhr") and (is_sized or self.exchange.status == 204)

    def is_work(self) -> bool:
        now, exchange = time.monotonic(), self.exchange
        if self.is_standing or self.kind not in _AWAITED or self.is_answered():
            return False
        if exchange.url.startswith(("blob:", "data:")):  # A worker's script is never seen to end.
            return False
        is_read = not self.is_write
        if exchange.mime_type == "text/event-stream" and (is_read or not self.is_prompted):
            return False
        is_streamed = exchange.status and not (self.is_prompted and exchange.size and not is_read)
        if (is_streamed or self.kind == "message") and now - self.heard > _FOR_SILENCE:
            return False
        if self.is_prompted:
            return now - self.began < (_FOR_INPUT if is_read else _FOR_A_WRITE)
        is_own = self.in_top_frame and not self.outlived_input
        return is_own and now - self.began < (
            _FOR_A_SCRIPT if self.kind == "script" else _FOR_A_LOAD
        )


class LongPolls:
    """The requests that a browser's pages have left unanswered for as long as they were awaited."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: Bounded[tuple[str, ...], None] = Bounded(500)

    @staticmethod
    def _shape(pending: Pending) -> tuple[str, ...]:
        """A poll's cursor and clock change each time."""
        exchange = pending.exchange
        rest = f"{exchange.url.partition('?')[2]} {exchange.request_body or ''}"[:1000]
        return exchange.method, pending.endpoint[1][:1000], re.sub(r"\d+", "", rest)

    def __contains__(self, pending: Pending) -> bool:
        return pending.kind != "script" and self._shape(pending) in self._known

    def note_unanswered(self, pending: Pending) -> None:
        with self._lock:
            self._known[self._shape(pending)] = None

    def note_answer(self, pending: Pending) -> None:
        if self._known and time.monotonic() - pending.began < _FOR_A_LOAD:
            with self._lock:
                self._known.pop(self._shape(pending), None)


def _endpoint(exchange: Exchange) -> tuple[str, str]:
    return exchange.method, exchange.url.partition("?")[0]


class Purposes:
    """What one tab's requests have been for. Its user holds the tab's lock."""

    def __init__(self) -> None:
        self._input_at = self._prompted_at = self._worked_at = self._loaded_at = -_FOR_A_WRITE
        self._answered_at = -_FOR_A_WRITE
        self._unprompted: Bounded[tuple[str, str], list[float]] = Bounded(200)
        self._polled_at: Bounded[tuple[str, str], float] = Bounded(200)

    def note_input(self, under_way: Iterable[Pending]) -> None:
        self._input_at, self._prompted_at = time.monotonic(), math.inf
        for pending in under_way:
            pending.outlived_input = True

    def note_end_of_input(self) -> None:
        self._input_at = time.monotonic()
        self._prompted_at = min(self._prompted_at, self._input_at)

    def note_new_document(self) -> None:
        """What it asks for is part of loading, whatever led to it."""
        self._prompted_at, self._loaded_at = -_FOR_A_WRITE, time.monotonic()
        self._worked_at, self._answered_at = self._loaded_at, -_FOR_A_WRITE
        self._unprompted.clear()

    def begun(self, kind: str, exchange: Exchange, in_top_frame: bool) -> Pending:
        now, endpoint = time.monotonic(), _endpoint(exchange)
        since = now - self._prompted_at
        is_prompted = since < _PROMPTS_A_READ or now - self._answered_at < _RENEWAL_SECONDS
        is_standing = False
        if kind in ("fetch", "xhr", "ping"):
            is_renewed = now - self._polled_at.get(endpoint, -_FOR_A_WRITE) < _RENEWAL_SECONDS
            is_poll = exchange.method == "GET" and bool(_STANDS.search(exchange.url))
            is_standing = is_renewed or is_poll or self._is_habit(exchange, now, is_prompted)
        is_autosave = since < _PROMPTS_A_WRITE and exchange.method not in READ_METHODS
        is_prompted = (is_prompted or is_autosave) and not is_standing
        return Pending(kind, exchange, in_top_frame, now, now, is_prompted, is_standing)

    def _is_habit(self, exchange: Exchange, now: float, is_prompted: bool) -> bool:
        """One address may serve a heartbeat and a save alike, so a write counts with its body."""
        shape = re.sub(r"\d+", "", f"{exchange.url} {exchange.request_body or ''}"[:1000])
        key = exchange.method, shape
        if is_prompted:
            return len(self._unprompted.get(key, ())) >= _HABIT
        times = self._unprompted.setdefault(key, [])
        if len(times) < _HABIT and (not times or now - times[-1] > NEXT_STEP_SECONDS / 3):
            times.append(now)
        return len(times) >= _HABIT

    def ended(self, pending: Pending) -> None:
        now = time.monotonic()
        has_stood = pending.outlived_input or now - pending.began > _FOR_A_LOAD
        if has_stood and not pending.is_prompted:
            self._polled_at[pending.endpoint] = now
        else:
            self.note_answer(pending)

    def note_answer(self, pending: Pending) -> None:
        now = time.monotonic()
        if pending.kind not in _AWAITED or pending.is_standing:
            return
        if pending.is_prompted and now - self._input_at < _FOR_A_WRITE:
            self._answered_at = now  # A page's next request follows at once, unlike its next poll.
        if pending.is_prompted or now - self._loaded_at < _FOR_A_SCRIPT:
            self._worked_at = now

    def may_go_on(self, seconds: float) -> bool:
        """Whether input or an answer is so recent that a request may yet follow it."""
        now = time.monotonic()
        return now - self._input_at < seconds or now - self._worked_at < NEXT_STEP_SECONDS
