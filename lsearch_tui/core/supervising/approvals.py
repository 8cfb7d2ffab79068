"""Asking the person before an agent acts, and remembering what they allowed."""

import base64
import itertools
import threading
import time
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NotRequired, TypedDict, cast

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import TabInfo
from lsearch_tui.core.caller import DEFAULT_APPROVAL_TIMEOUT_MS
from lsearch_tui.core.events import Events

if TYPE_CHECKING:
    from lsearch_tui.core.call import Call

STANDING_SECONDS = 30 * 60


class Approval(TypedDict):
    id: int
    session: str
    source: str
    action: str
    summary: str
    url: str | None
    site: str | None
    element: str | None
    value: str | None  # what would be typed, sent or run; passwords are redacted
    canStand: bool  # it may be allowed for the next 30 minutes, not only once
    expiresAt: float  # Unix time
    picture: NotRequired[str]  # a base64 JPEG with the element outlined; for the workbench only
    pictureBox: NotRequired[list[int]]  # the outline's left, top, right and bottom in it


class Standing(TypedDict):
    id: int
    session: str
    action: str
    site: str
    expiresAt: float


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    outline: list[int]  # empty if no element is concerned


@dataclass(frozen=True)
class Question:
    summary: str
    url: str | None
    element: str | None = None
    value: str | None = None
    can_stand: bool = False
    picture: Picture | None = None
    loads: str | None = None  # the address that it would load, which a refusal closes


def _origin(url: str | None) -> str:
    address = urls.parse(url or "")
    return address.origin if address else "null"


class Approvals:
    def __init__(self, events: Events) -> None:
        self._events = events
        self._lock = threading.Lock()
        # Starting from the clock, an id from before a restart never answers a new question.
        self._numbers = itertools.count(int(time.time()) % 1_000_000)
        self._pending: dict[int, tuple[Approval, Future[bool]]] = {}
        self._standing: dict[tuple[str, str, str], Standing] = {}
        self.refused: tuple[RefusedAddress, ...] = ()
        self._mode: str | None = None

    def follow_mode(self, mode: str | None) -> None:
        """A change of mode ends standing approvals. One that frees agents ends refusals too."""
        if mode != self._mode:
            self._mode = mode
            self.revoke()
            if mode in (None, "allow"):
                self.refused = ()

    def is_refused(self, url: str | None) -> bool:
        address = urls.parse(url or "")
        return address is not None and any(it.matches(address) for it in self.refused)

    def _note_answer(self, call: "Call", url: str | None, *, allowed: bool) -> None:
        if not (address := urls.parse(url or "")):
            return
        with self._lock:
            before = self.refused
            if allowed:
                self.refused = tuple(it for it in before if not it.matches(address))
            elif not self.is_refused(url):
                self.refused = (*before, RefusedAddress.of(address))
        if self.refused != before:
            call.hub.enforce_policy(call.deadline)

    def pending(self, *, pictures: bool = False) -> list[Approval]:
        listed = [approval.copy() for approval, _ in list(self._pending.values())]
        for approval in listed if not pictures else ():
            approval.pop("picture", None)
            approval.pop("pictureBox", None)
        return listed

    def standing(self) -> list[Standing]:
        with self._lock:
            now = time.time()
            self._standing = {k: s for k, s in self._standing.items() if s["expiresAt"] > now}
            return list(self._standing.values())

    def stands(self, call: "Call", url: str | None) -> bool:
        found = self._standing.get((call.session.name, call.action.name, _origin(url)))
        return found is not None and found["expiresAt"] > time.time()

    def revoke(self, *, number: int | None = None, session: str | None = None) -> int:
        """End one standing approval, a session's, or all of them. Returns how many."""
        with self._lock:
            keys = [
                key
                for key, standing in self._standing.items()
                if number in (None, standing["id"]) and session in (None, standing["session"])
            ]
            for key in keys:
                del self._standing[key]
        self._events.changed("state")
        return len(keys)

    def ask_for_tab(self, call: "Call", tab: TabInfo) -> None:
        summary = f'use your tab "{one_line(tab.title, 60)}" on {urls.site_of(tab.url)}'
        self.ask(call, Question(summary, tab.url))

    def ask(self, call: "Call", question: Question) -> None:
        """Return once the person allows it. Anything else raises."""
        caller = call.caller
        watched = call.hub.supervision.workbench_is_open
        if caller.source == "mcp" and not watched and not caller.can_ask:
            raise LsearchError(
                "approval_unavailable", "This needs approval, and nobody can give it."
            )
        choices = (call.options.approval_timeout, call.settings["approval_timeout"])
        seconds = next((ms for ms in choices if ms is not None), DEFAULT_APPROVAL_TIMEOUT_MS) / 1000
        approval = call.hub.vault.scrub(
            cast(
                Approval,
                {
                    "id": next(self._numbers),
                    "session": call.session.name,
                    "source": caller.source,
                    "action": call.action.name,
                    "summary": question.summary,
                    "url": question.url and redact_urls(question.url),
                    "site": question.url and urls.site_of(question.url),
                    "element": question.element,
                    "value": question.value,
                    "canStand": question.can_stand and _origin(question.url) != "null",
                    "expiresAt": time.time() + seconds,
                },
            )
        )
        shown = approval.copy()
        if question.picture:
            shown["picture"] = base64.b64encode(question.picture.jpeg).decode()
            if question.picture.outline:
                shown["pictureBox"] = question.picture.outline
        answer: Future[bool] = Future()
        self._pending[approval["id"]] = (shown, answer)
        self._events.changed("state")
        try:
            with call.clock_stopped():
                caller.expect(seconds + call.deadline.remaining())
                call.announce("approval", {"approval": approval, "workbench": watched})
                for_a_while = Deadline(seconds, caller.cancellation).result(answer, "waiting")
        except LsearchError as error:
            if error.code == "action_denied":
                self._note_answer(call, question.loads, allowed=False)
            if error.code != "timeout":
                raise
            raise LsearchError(
                "action_approval_timeout", "Nobody approved this in time, so nothing was done."
            ) from None
        finally:
            answer.cancel()
            self._pending.pop(approval["id"], None)
            self._events.changed("state")
        self._note_answer(call, question.loads, allowed=True)
        if for_a_while:
            self._let_stand(approval, _origin(question.url))

    def _let_stand(self, approval: Approval, origin: str) -> None:
        with self._lock:
            self._standing[approval["session"], approval["action"], origin] = {
                "id": approval["id"],
                "session": approval["session"],
                "action": approval["action"],
                "site": approval["site"] or "",
                "expiresAt": time.time() + STANDING_SECONDS,
            }
        self._events.changed("state")

    def answer(self, number: int, verdict: bool | LsearchError) -> Approval:
        """`verdict` is the refusal, or else whether the approval should stand."""
        with suppress(KeyError, InvalidStateError):
            approval, answer = self._pending[number]
            if isinstance(verdict, LsearchError):
                answer.set_exception(verdict)
            elif verdict and not approval["canStand"]:
                raise LsearchError(
                    "invalid_argument",
                    "This kind of action is allowed one at a time.",
                    "Answer it once.",
                )
            else:
                answer.set_result(verdict)
            self._pending.pop(number, None)
            return approval
        raise LsearchError("approval_not_found", f"No approval {number} is waiting.")
