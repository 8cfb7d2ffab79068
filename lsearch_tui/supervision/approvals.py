"""Asking the person before an agent acts, and remembering what they allowed."""

import base64
import itertools
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.secrets import Vault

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
    """Something for the person to allow or refuse. It needs no command to be waiting for it."""

    session: str
    source: str
    action: str
    summary: str
    url: str | None
    element: str | None = None
    value: str | None = None
    can_stand: bool = False
    picture: Picture | None = None
    loads: str | None = None  # the address that it would load, which a refusal closes


@dataclass(frozen=True)
class Asked:
    question: Question
    approval: Approval  # as it is shown, without its picture
    answer: Future[None]  # fails with the refusal


class Approvals:
    def __init__(self, events: Events, vault: Vault) -> None:
        self._events, self._vault, self._lock = events, vault, threading.Lock()
        # Starting from the clock, an id from before a restart never answers a new question.
        self._numbers = itertools.count(int(time.time()) % 1_000_000)
        self._pending: dict[int, Asked] = {}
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

    def pending(self, *, pictures: bool = False) -> list[Approval]:
        listed = []
        for asked in list(self._pending.values()):
            listed.append(approval := asked.approval.copy())
            if pictures and (picture := asked.question.picture):
                approval["picture"] = base64.b64encode(picture.jpeg).decode()
                if picture.outline:
                    approval["pictureBox"] = picture.outline
        return listed

    def standing(self) -> list[Standing]:
        with self._lock:
            now = time.time()
            self._standing = {k: s for k, s in self._standing.items() if s["expiresAt"] > now}
            return list(self._standing.values())

    def stands_for(self, question: Question) -> bool:
        found = self._standing.get(
            (question.session, question.action, urls.origin_of(question.url))
        )
        return question.can_stand and found is not None and found["expiresAt"] > time.time()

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

    def put(self, question: Question, seconds: float) -> Asked:
        """It is shown until it is answered or withdrawn."""
        approval: Approval = {
            "id": next(self._numbers),
            "session": question.session,
            "source": question.source,
            "action": question.action,
            "summary": question.summary,
            "url": question.url and redact_urls(question.url),
            "site": question.url and urls.site_of(question.url),
            "element": question.element,
            "value": question.value,
            "canStand": question.can_stand and urls.origin_of(question.url) != "null",
            "expiresAt": time.time() + seconds,
        }
        asked = Asked(question, self._vault.scrub(approval), Future())
        with self._lock:
            self._pending[approval["id"]] = asked
        self._events.changed("state")
        return asked

    def withdraw(self, number: int) -> None:
        with self._lock:
            self._pending.pop(number, None)
        self._events.changed("state")

    def answer(self, number: int, verdict: bool | LsearchError) -> Asked:
        """`verdict` is the refusal, or else whether the approval should stand."""
        with self._lock:
            if not (asked := self._pending.get(number)):
                raise LsearchError("approval_not_found", f"No approval {number} is waiting.")
            if verdict is True:
                self._let_stand(asked)
            del self._pending[number]
            if address := urls.parse(asked.question.loads or ""):
                if isinstance(verdict, LsearchError):
                    self.refused = (*self.refused, RefusedAddress.of(address))
                else:
                    self.refused = tuple(it for it in self.refused if not it.matches(address))
        if isinstance(verdict, LsearchError):
            asked.answer.set_exception(verdict)
        else:
            asked.answer.set_result(None)
        self._events.changed("state")
        return asked

    def _let_stand(self, asked: Asked) -> None:
        question, approval = asked.question, asked.approval
        if not approval["canStand"]:
            message = "This kind of action is allowed one at a time."
            raise LsearchError("invalid_argument", message, "Answer it once.")
        self._standing[question.session, question.action, urls.origin_of(question.url)] = {
            "id": approval["id"],
            "session": approval["session"],
            "action": approval["action"],
            "site": approval["site"] or "",
            "expiresAt": time.time() + STANDING_SECONDS,
        }
