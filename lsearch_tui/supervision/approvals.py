"""Asking the person before an agent acts, and remembering what they allowed."""

import base64
import itertools
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.redact import REDACTED, hide_credentials, redact_urls
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.base.text import one_line
from lsearch_tui.storage.entries import CardField, Decision, Source
from lsearch_tui.supervision import desktop
from lsearch_tui.supervision.events import Events
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.tasks import Tasks

STANDING_SECONDS = 30 * 60
_TOKEN_IN_PATH = re.compile(r"(?<=/)(eyJ[\w.-]{20,}|(?=\w*\d)[A-Za-z\d_]{40,})")
ANY_INPUT = "input"  # the kind of a standing approval for a page whose sends cannot be held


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
    task: str | None  # the words of the session's task
    why: str | None  # the agent's own words, which nothing has checked
    targetId: str | None  # the tab that it concerns
    reason: str | None  # why this is a question
    request: str | None  # "POST /api/send", of one that is held
    fields: list[CardField]  # what would be sent, the weightiest first
    prices: list[str]  # that the page shows near the element
    canStand: bool  # it may be allowed for the next 30 minutes, not only once
    covers: str | None  # what that would allow
    expiresAt: float  # Unix time
    picture: NotRequired[str]  # a base64 JPEG with the element outlined; for the workbench only


class Standing(TypedDict):
    id: int
    session: str
    action: str  # an action's name, "input" for any, or an endpoint such as "PUT /api/draft"
    site: str
    covers: str  # in words
    expiresAt: float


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
    picture: bytes | None = None  # a JPEG
    loads: str | None = None  # the address that it would load, which a refusal closes
    kind: str | None = None  # what a standing approval is for, if not for its action
    reason: str | None = None
    request: str | None = None
    fields: Sequence[CardField] = ()
    prices: Sequence[str] = ()
    page_url: str | None = None  # where `url` is not the page's
    why: str | None = None
    tab: str | None = None

    @property
    def standing_key(self) -> tuple[str, str, str]:
        return self.session, self.kind or self.action, urls.origin_of(self.url)

    @property
    def covers(self) -> str:
        site = urls.site_of(self.url or "")
        if self.kind == ANY_INPUT:
            return f"any input to {site}"
        if self.kind and self.kind.startswith("POST ") and not self.kind.endswith(")"):
            return f"{self.kind} and edits of what it makes on {site}"
        return f"{self.kind} on {site}" if self.kind else f"each {self.action} on {site}"


def shown_endpoint(words: str) -> str:
    """Without a token that stands in a path."""
    return one_line(_TOKEN_IN_PATH.sub(REDACTED, redact_urls(words)), 300)


def refusal(reason: str) -> LsearchError:
    reason = one_line(reason, 1000)
    message = f"The person refused: {reason}" if reason else "The person refused."
    return LsearchError("action_denied", message, None, {"reason": reason or None})


def unanswered() -> LsearchError:
    return LsearchError("action_approval_timeout", "Nobody approved this in time.")


@dataclass(frozen=True)
class Asked:
    question: Question
    approval: Approval  # as it is shown, without its picture
    answer: Future[None]  # fails with the refusal
    decision: Decision  # for the journal; it changes before `answer` does


def undecided(
    number: int, asked: str, element: str | None = None, concern: str | None = None
) -> Decision:
    return {
        "id": number,
        "asked": asked,
        "element": element,
        "concern": concern,
        "answer": "waiting",
        "by": None,
        "reason": None,
        "standing": None,
    }


class Approvals:
    def __init__(
        self, events: Events, vault: Vault, tasks: Tasks, is_watched: Callable[[], bool]
    ) -> None:
        self._tasks, self._is_watched = tasks, is_watched
        self._events, self._vault, self._lock = events, vault, threading.Lock()
        # Starting from the clock, an id from before a restart never answers a new question.
        self._numbers = itertools.count(int(time.time()) % 1_000_000)
        self._pending: dict[int, Asked] = {}
        self._standing: dict[tuple[str, str, str], Standing] = {}
        self.refused: tuple[RefusedAddress, ...] = ()

    def is_refused(self, url: str | None) -> bool:
        address = urls.parse(url or "")
        return address is not None and any(it.matches(address) for it in self.refused)

    def pending(self, *, pictures: bool = False) -> list[Approval]:
        listed = []
        for asked in list(self._pending.values()):
            listed.append(approval := asked.approval.copy())
            if pictures and (picture := asked.question.picture):
                approval["picture"] = base64.b64encode(picture).decode()
        return listed

    def standing(self) -> list[Standing]:
        with self._lock:
            now = time.time()
            self._standing = {k: s for k, s in self._standing.items() if s["expiresAt"] > now}
            return list(self._standing.values())

    def stands(self, session: str, kind: str, url: str | None) -> Decision | None:
        """The standing approval that covers this, if one does."""
        found = self._standing.get((session, kind, urls.origin_of(url)))
        if not found or found["expiresAt"] <= time.time():
            return None
        covers, decision = found["covers"], undecided(found["id"], found["covers"])
        return decision | {"answer": "allowed", "by": "standing", "standing": covers}

    def stands_for(self, question: Question) -> Decision | None:
        return self.stands(*question.standing_key) if question.can_stand else None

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

    def put(self, question: Question, seconds: float, env: Mapping[str, str] | None) -> Asked:
        """It is shown until it is answered or withdrawn. With `env`, its desktop may be told."""
        task, url = self._tasks.last_read.get(question.session), question.page_url or question.url
        can_stand = question.can_stand and urls.origin_of(question.url) != "null"
        approval: Approval = {
            "id": next(self._numbers),
            "session": question.session,
            "source": question.source,
            "action": question.action,
            "summary": question.summary,
            "url": url and redact_urls(url),
            "site": question.url and urls.site_of(question.url),
            "element": question.element,
            "value": question.value,
            "task": task.words if task else None,
            "why": question.why,
            "targetId": question.tab,
            "reason": question.reason,
            "request": question.request,
            "fields": map_strings(question.fields, self._vault.scrub_record),
            "prices": [one_line(it, 100) for it in question.prices],
            "canStand": can_stand,
            "covers": shown_endpoint(question.covers) if can_stand else None,
            "expiresAt": time.time() + seconds,
        }
        # What it quotes is private text, such as a code from an email, which no file may keep.
        unquoted = question.reason and re.sub(": “.*”( and more)?", "", question.reason)
        summary, element, concern = (
            it and one_line(self._vault.for_journal(hide_credentials(it)), 500)
            for it in (question.summary, question.element, unquoted)
        )
        decision = undecided(approval["id"], summary or "", element, concern)
        asked = Asked(question, self._vault.scrub(approval), Future(), decision)
        with self._lock:
            is_first = not self._pending
            self._pending[approval["id"]] = asked
        self._events.changed("state")
        if is_first and env is not None and not self._is_watched():
            desktop.notify(env)
        return asked

    def withdraw(self, number: int, *, is_missed: bool) -> None:
        """`is_missed` if its time ran out."""
        with self._lock:
            if asked := self._pending.pop(number, None):
                asked.decision["answer"] = "unanswered" if is_missed else "withdrawn"
        self._events.changed("state")

    def answer(self, number: int, verdict: bool | LsearchError, by: Source) -> Asked:
        """`verdict` is the refusal, or else whether the approval should stand."""
        with self._lock:
            if not (asked := self._pending.get(number)):
                raise LsearchError("approval_not_found", f"No approval {number} is waiting.")
            if verdict is True:
                self._let_stand(asked)
            del self._pending[number]
            if isinstance(verdict, LsearchError):
                reason = verdict.details.get("reason")
                asked.decision.update({"answer": "refused", "by": by, "reason": reason})
            else:
                covers = asked.approval["covers"] if verdict else None
                asked.decision.update({"answer": "allowed", "by": by, "standing": covers})
            for other in list(self._pending.values()) if verdict is True else ():
                if standing := self.stands_for(other.question):
                    other.decision.update(standing)
                    self._pending.pop(other.approval["id"]).answer.set_result(None)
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
        self._standing[question.standing_key] = {
            "id": approval["id"],
            "session": approval["session"],
            "action": shown_endpoint(question.standing_key[1]),
            "site": approval["site"] or "",
            "covers": approval["covers"] or "",
            "expiresAt": time.time() + STANDING_SECONDS,
        }
