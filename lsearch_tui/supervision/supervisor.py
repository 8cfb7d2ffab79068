"""Who supervises: open workbenches, the passphrase, the pause and hand-offs."""

import hashlib
import hmac
import os
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.caller import Caller
from lsearch_tui.storage.entries import Decision
from lsearch_tui.storage.state import StateFile
from lsearch_tui.supervision.events import Events


def hash_passphrase(passphrase: str, salt: str | None = None) -> str:
    salt = salt or os.urandom(16).hex()
    digest = hashlib.scrypt(passphrase.encode(), salt=salt.encode(), n=2**14, r=8, p=1)
    return f"{salt}:{digest.hex()}"


@dataclass(eq=False)
class Handoff:
    session: str
    message: str
    tab: str
    url: str
    decision: Decision  # for the journal, if it is declined
    params: Mapping[str, object]  # by which the same command is known again
    watch: ExitStack = field(default_factory=ExitStack)  # of its tab, until it ends
    ended: Future[LsearchError | None] = field(default_factory=Future)  # with why it failed


class Supervisor:
    def __init__(self, state: StateFile, events: Events) -> None:
        self._state, self._events = state, events
        self._changed = threading.Condition()
        self._workbenches: set[str] = set()
        self._unsaved_pause = False
        self._pause_mark = state.path.with_name("paused")
        self.handoffs: list[Handoff] = []
        self._untold: dict[str, Handoff] = {}  # by session: it has yet to hear how this ended

    @property
    def workbench_is_open(self) -> bool:
        return bool(self._workbenches)

    @property
    def locked(self) -> bool:
        return self._state.read().lock is not None

    @property
    def guards_everyday(self) -> bool:
        state = self._state.read()
        return state.active in state.everyday

    @property
    def restricts_loosening(self) -> bool:
        return self.locked or self.workbench_is_open or self.guards_everyday

    def is_workbench(self, token: str) -> bool:
        return token in self._workbenches

    @contextmanager
    def workbench(self, passphrase: str | None) -> Iterator[str]:
        """Count a workbench as open, yielding the token that marks its requests as the person's."""
        if self.locked:
            self._check_passphrase(passphrase)
        token = os.urandom(16).hex()
        self._workbenches.add(token)
        try:
            yield token
        finally:
            self._workbenches.discard(token)

    def require_supervisor(self, caller: Caller) -> None:
        if caller.is_person:
            return
        if self.locked:
            self._check_passphrase(caller.passphrase())
        elif self.workbench_is_open:
            raise LsearchError("supervisor_only", "While the workbench is open, only it does this.")

    def require_person(self, caller: Caller, question: str) -> None:
        """After `require_supervisor`, which lets anyone by if there is no workbench and no lock."""
        if not (caller.is_person or self.locked or caller.do_task("confirm", question, b"")):
            message = "With everyday Chrome this takes the workbench, or a yes at a terminal."
            raise LsearchError("supervisor_only", message)

    def _check_passphrase(self, passphrase: str | None) -> None:
        lock = self._state.read().lock or ""
        if not passphrase:
            raise LsearchError("supervisor_only", "This needs the person's passphrase.")
        if not hmac.compare_digest(hash_passphrase(passphrase, lock.partition(":")[0]), lock):
            raise LsearchError("supervisor_only", "That is not the passphrase.")

    @property
    def paused(self) -> bool:
        held = self._unsaved_pause or self.handoffs or self._pause_mark.exists()
        return bool(held or self._state.read().paused)

    def pause(self) -> LsearchError | None:
        """It holds at once. Returns why it could not also be saved, if it could not."""
        self._unsaved_pause = True
        self._announce()
        try:
            with self._state.editing(patience=0.1) as state:
                state.paused = True
        except LsearchError as error:
            try:
                self._pause_mark.touch(0o600)  # An empty file fits on a full disk.
            except OSError:
                return error
        self._unsaved_pause = False
        return None

    def is_paused_by_name(self, session: str) -> bool:
        return session in self._state.read().held

    def holds(self, session: str) -> bool:
        return self.paused or self.is_paused_by_name(session)

    def pause_by_name(self, session: str, *, is_paused: bool) -> None:
        with self._state.editing() as state:
            state.held.pop(session, None)
            state.held |= {session: True} if is_paused else {}
        self._announce()

    def resume(self) -> None:
        with self._state.editing() as state:
            state.paused = False
        self._pause_mark.unlink(missing_ok=True)
        self._unsaved_pause = False
        self.finish_handoffs(list(self.handoffs))

    def _announce(self) -> None:
        with self._changed:
            self._changed.notify_all()
        self._events.changed("state")

    def wait_while_paused(self, session: str, deadline: Deadline) -> None:
        try:
            with self._changed:
                deadline.wait_for(self._changed, lambda: not self.holds(session), "while paused")
        except LsearchError as error:
            if error.code != "timeout":
                raise
            who = "Agents are" if self.paused else "This session is"
            raise LsearchError("paused", f"{who} paused, and nothing was done.") from None
        self.forget_handoff(session)  # It has gone on to something else.

    def hand_off(self, handoff: Handoff) -> None:
        """Hold every agent until `finish_handoffs`, whatever becomes of the command that asked."""
        with self._changed:
            self.handoffs.append(handoff)
            self._untold[handoff.session] = handoff
        self._announce()

    def handoffs_of(self, session: str | None) -> list[Handoff]:
        return [it for it in list(self.handoffs) if session in (None, it.session)]

    def handoff_to_take_up(self, session: str, params: Mapping[str, object]) -> Handoff | None:
        earlier = self._untold.get(session)
        return earlier if earlier and earlier.params == params else None

    def forget_handoff(self, session: str) -> None:
        self._untold.pop(session, None)

    def finish_handoffs(self, waiting: list[Handoff], error: LsearchError | None = None) -> None:
        with self._changed:
            for handoff in (it for it in waiting if it in self.handoffs):
                handoff.watch.close()  # First, or an agent's input could pass for the person's.
                self.handoffs.remove(handoff)
                handoff.ended.set_result(error)
        self._announce()
