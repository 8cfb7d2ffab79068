"""Putting what agents' pages send into the entry of the action that set it off."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from lsearch_tui.base import urls
from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.logs import SeenWrite
from lsearch_tui.storage.database import Database
from lsearch_tui.storage.entries import PAGES_OWN, Decision
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.held import Terms
from lsearch_tui.supervision.open_entry import OpenEntry, new_entry
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.send_line import SendLine
from lsearch_tui.supervision.send_rules import Sending
from lsearch_tui.supervision.tasks import Tasks

LATE_SECONDS = 30.0  # after an action, in which a write is still taken for its doing
_ROW_SECONDS = 1.0


@dataclass(frozen=True)
class Turn:
    """An action's use of a tab."""

    entry: OpenEntry
    changes: bool  # the page, and does not only load one
    is_input: bool  # Any other's body, such as a script's or a request's, is private.
    is_gated: bool
    is_lasting: bool  # The tab is the agent's. In another, what comes later may be the person's.

    @property
    def is_running(self) -> bool:
        return self.entry.ended_at is None

    @property
    def is_recent(self) -> bool:
        ended = self.entry.ended_at
        return ended is None or (self.is_lasting and time.monotonic() - ended < LATE_SECONDS)


@dataclass
class _Tab:
    latest: Turn
    change: Turn | None = None  # the latest
    typed: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=50))  # in each
    lines: deque[SendLine] = field(default_factory=lambda: deque(maxlen=50))

    def turn_for(self, *, follows_input: bool, is_document: bool) -> Turn | None:
        if self.latest.is_running and (self.latest.changes or is_document or not follows_input):
            return self.latest
        return self.change if follows_input and self.change and self.change.is_recent else None


class SendLog:
    """Drivers' threads call in, so another does the writing."""

    def __init__(self, database: Database, events: Events, vault: Vault, tasks: Tasks) -> None:
        self._database, self._events, self._vault, self._tasks = database, events, vault, tasks
        self._lock = threading.Lock()
        self._saving = threading.Lock()  # or two threads could each give one write an entry
        self._tabs: Bounded[str, _Tab] = Bounded(200)
        self._unsaved: dict[SendLine, None] = {}
        self._writer = ThreadPoolExecutor(1, "journal")

    def begin_turn(self, tab: str, turn: Turn) -> None:
        with self._lock:
            self._tabs[tab] = known = self._tabs.get(tab) or _Tab(turn)
            known.latest = turn
            if turn.changes and turn != known.change:
                known.change = turn
                known.typed.append(turn.entry.typed)

    def forget(self, tab: str) -> None:
        """It has closed, or what it sends next is the person's."""
        with self._lock:
            self._tabs.pop(tab, None)

    def _of(self, tabs: tuple[str, ...]) -> _Tab | None:
        return next(filter(None, map(self._tabs.get, tabs)), None)

    def _line(
        self, tab: _Tab | None, method: str, url: str, is_free: Callable[[SendLine], bool]
    ) -> SendLine:
        """Word of a request comes from the gate and from the driver, in either order."""
        lines = tab.lines if tab else deque()
        if not (line := next((it for it in lines if it.is_for(method, url) and is_free(it)), None)):
            lines.append(line := SendLine(method, url.partition("#")[0], self._vault))
        return line

    def seen(self, tabs: tuple[str, ...], write: SeenWrite) -> None:
        """The driver's word that a write has begun, or that there is more to know of it."""
        with self._lock:
            if not (tab := self._of(tabs)):
                return
            if not (line := next((it for it in tab.lines if it.seen is write), None)):
                if not write.is_new:
                    return
                exchange = write.exchange
                line = self._line(tab, exchange.method, exchange.url, lambda it: not it.seen)
                line.seen = write
                if not line.is_judged:
                    self._place(tab, line, write)
            self._save_later(line)

    def _place(self, tab: _Tab, line: SendLine, write: SeenWrite) -> None:
        is_document = write.exchange.kind == "document"
        turn = tab.turn_for(follows_input=write.follows_input, is_document=is_document)
        if not turn or write.is_habit or (write.is_message and not turn.is_running):
            return
        # A page that loads makes many a POST, to ask for things and to count its visitors.
        is_loading = not turn.changes or (turn.is_input and not write.follows_input)
        if is_loading and not is_document and line.method in ("POST", "GET"):
            return
        line.entry, line.is_gated = turn.entry, turn.is_gated
        line.typed = {text: label for it in tab.typed for text, label in it.items()}
        turn.entry.sends.append(line.told)

    def _judged(self, sending: Sending) -> tuple[SendLine, Turn | None]:
        request = sending.request

        def is_free(line: SendLine) -> bool:
            exchange = line.seen and line.seen.exchange
            return not (line.is_judged or (exchange and (exchange.status or exchange.error)))

        tab = self._of(request.sender.tabs)
        line = self._line(tab, request.method, request.url, is_free)
        line.is_judged = True
        follows_input, is_document = bool(sending.cause), request.is_top_document
        turn = tab.turn_for(follows_input=follows_input, is_document=is_document) if tab else None
        if turn and not line.entry:
            line.entry = turn.entry
            turn.entry.sends.append(line.told)
        return line, turn

    def _give_own_entry(self, line: SendLine, sending: Sending, terms: Terms) -> None:
        entry, page = new_entry(terms.session, terms.source, PAGES_OWN), sending.request.sender
        entry["summary"] = f"the page sends to {urls.site_of(line.url)} by itself"
        entry["url"] = one_line(self._vault.for_journal(page.page_url), 500) or None
        entry["task"] = task.words if (task := self._tasks.last_read.get(terms.session)) else None
        line.entry, line.has_own_entry = OpenEntry(entry, self._database, self._events), True
        line.entry.sends.append(line.told)

    def held(self, sending: Sending, terms: Terms) -> SendLine:
        """Nothing of it shows until its line is given a decision or an error, and saved."""
        with self._lock:
            line, _ = self._judged(sending)
            line.sending = sending
            if not line.entry:
                self._give_own_entry(line, sending, terms)
            return line

    def passed(self, sending: Sending, terms: Terms, earlier: Decision | None) -> None:
        """By an earlier decision, or else because its command was allowed."""
        with self._lock:
            line, turn = self._judged(sending)
            line.sending = sending if earlier or (turn and turn.is_input) else None
            line.has_passed, line.decision = True, earlier
            if not line.entry:
                self._give_own_entry(line, sending, terms)
            self._save_later(line)

    def redirected(self, sending: Sending, terms: Terms) -> None:
        """The site has passed on a write that the person allowed."""
        request = sending.request
        with self._lock:
            lines = reversed(tab.lines) if (tab := self._of(request.sender.tabs)) else ()
            first = next((it for it in lines if it.url == request.redirected_from), None)
        self.passed(sending, terms, first.decision if first else None)

    def ignored(self, sending: Sending) -> None:
        """It is the page's background noise, or the person's own doing."""
        with self._lock:
            self._judged(sending)

    def stopped(self, sending: Sending, error: LsearchError) -> None:
        """With nobody asked. A page may try again for ever, so that gets no entry of its own."""
        with self._lock:
            line, turn = self._judged(sending)
            line.sending, line.error = sending if turn and turn.is_input else None, error
            self._save_later(line)

    def _save_later(self, line: SendLine) -> None:
        if line.entry:
            if not self._unsaved:
                self._writer.submit(self._save_all)
            self._unsaved[line] = None

    def _save_all(self) -> None:
        with self._lock:
            lines, self._unsaved = list(self._unsaved), {}
        for line in lines:
            if line.seen:
                line.seen.let_driver_finish()
        for line in {it.entry: it for it in lines}.values():
            self.save(line)

    def save(self, line: SendLine) -> None:
        """Not on a driver's thread."""
        if line.entry and line.has_own_entry:
            with self._saving:
                self._save_own(line, line.entry)
        elif line.entry:
            line.entry.save()

    def _save_own(self, line: SendLine, entry: OpenEntry) -> None:
        if not (send := line.told()):
            return
        if not (entry.entry["id"] or entry.ended_at):
            with suppress(LsearchError):
                entry.begin(Deadline(_ROW_SECONDS))
        if line.error or send["fate"] in ("sent", "failed"):
            entry.entry["message"] = send["note"]
            is_sent = send["fate"] == "sent"
            entry.end(line.error.code if line.error else "ok" if is_sent else "send_failed")
        else:
            entry.save()
