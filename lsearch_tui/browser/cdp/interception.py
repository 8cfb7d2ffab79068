"""Pausing a tab's requests. Chrome keeps one setting a session, which all the users share here."""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lsearch_tui.browser.cdp.tab import SHARED_WORKERS, CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Reply
from lsearch_tui.browser.request_hook import PausedRequest


@dataclass(frozen=True, eq=False)
class Intercept:
    """`handle` sees each paused request of its kind, and says whether it has dealt with it."""

    stage: str  # "Request" or "Response"
    handle: Callable[[TargetSession, Json], bool]
    resource_type: str | None = None
    # The kinds of session. A dedicated worker's requests pass through its frame's.
    kinds: frozenset[str] = frozenset({"page"})
    pauses_only: tuple[str, ...] = ()  # of these types, though it sees what others pause
    declines_login: bool = False  # A 401 is then an answer, not a prompt on the person's screen.


class Interceptor:
    def __init__(self, tab: CdpTab) -> None:
        self._tab = tab
        self._intercepts: list[Intercept] = []
        self._applied: dict[str, Json] = {}
        self._followed: dict[str, Callable[[Json], bool]] = {}
        tab.subscribe(
            {
                "attached": lambda session, _: self.apply(session),
                "detached": lambda session, _: self._applied.pop(session.id, None),
                "Fetch.authRequired": self._on_login,
                "Fetch.requestPaused": self._on_paused,
            }
        )

    def add(self, intercept: Intercept, *, first: bool = False) -> list[Reply]:
        """They are asked in the order of adding. The replies come once all requests are held."""
        with self._tab.changed:
            self._intercepts.insert(0 if first else len(self._intercepts), intercept)
            return self._apply_all()

    def remove(self, intercept: Intercept) -> None:
        with self._tab.changed:
            if intercept in self._intercepts:
                self._intercepts.remove(intercept)
                self._apply_all()

    @contextmanager
    def during(self, intercept: Intercept, *, first: bool = False) -> Iterator[list[Reply]]:
        try:
            yield self.add(intercept, first=first)
        finally:
            self.remove(intercept)

    def _apply_all(self) -> list[Reply]:
        return [reply for it in self._tab.sessions.values() if (reply := self.apply(it))]

    def apply(self, session: TargetSession) -> Reply | None:
        intercepts = [
            intercept for intercept in self._intercepts if session.kind in intercept.kinds
        ]
        patterns = [
            {"requestStage": intercept.stage} | ({"resourceType": kind} if kind else {})
            for intercept in intercepts
            for kind in intercept.pauses_only or [intercept.resource_type]
        ]
        logins = any(intercept.declines_login for intercept in intercepts)
        setting = {"patterns": patterns, "handleAuthRequests": logins} if intercepts else {}
        if setting == self._applied.get(session.id, {}):
            return None
        self._applied[session.id] = setting
        return session.send("Fetch.enable" if intercepts else "Fetch.disable", **setting)

    def follow(
        self, session: TargetSession, paused: Json, handle: Callable[[Json], bool], **changes: str
    ) -> None:
        """Resume a request. `handle` sees its response first, and says if it has dealt with it."""
        self._followed[request := paused["requestId"]] = handle
        session.send("Fetch.continueRequest", requestId=request, interceptResponse=True, **changes)

    def _on_login(self, session: TargetSession, asked: Json) -> None:
        # Only a server's challenge: the browser may well have the password for its proxy.
        by_proxy = asked["authChallenge"].get("source") == "Proxy"
        answer = {"response": "Default" if by_proxy else "CancelAuth"}
        session.send(
            "Fetch.continueWithAuth", requestId=asked["requestId"], authChallengeResponse=answer
        )

    def _on_paused(self, session: TargetSession, paused: Json) -> None:
        answered = "responseStatusCode" in paused or "responseErrorReason" in paused
        if (
            answered
            and (handle := self._followed.pop(paused["requestId"], None))
            and handle(paused)
        ):
            return
        stage = "Response" if answered else "Request"
        kinds = (None, paused["resourceType"])
        intercepts = [
            it for it in self._intercepts if it.stage == stage and it.resource_type in kinds
        ]
        if not any(intercept.handle(session, paused) for intercept in intercepts):
            resume(session, paused)


def response_headers(paused: Json) -> dict[str, str]:
    return {it["name"].lower(): it["value"] for it in paused.get("responseHeaders", ())}


def is_redirect(paused: Json) -> bool:
    status = paused.get("responseStatusCode")
    return status in (301, 302, 303, 307, 308) and "location" in response_headers(paused)


def described(session: TargetSession, paused: Json, tab: str) -> PausedRequest:
    request, kind = paused["request"], paused["resourceType"].lower()
    parts = [it.get("bytes") for it in request.get("postDataEntries", ())]
    headers = {name.lower(): value for name, value in request["headers"].items()}
    is_hidden = request.get("hasPostData") and not any(parts)
    # A service worker passes a page's navigation on as a fetch of its own.
    is_passed_on = session.kind == "service_worker" and "upgrade-insecure-requests" in headers
    return PausedRequest(
        request["url"],
        request["method"],
        "document" if is_passed_on else "fetch" if kind == "xhr" else kind,
        kind == "document" and paused.get("frameId") == tab,
        headers,
        None if is_hidden else b"".join(map(base64.b64decode, filter(None, parts))),
        session.kind in SHARED_WORKERS,
    )


def resume(session: TargetSession, paused: Json) -> None:
    session.send("Fetch.continueRequest", requestId=paused["requestId"])


def abort(session: TargetSession, paused: Json, reason: str = "Aborted") -> None:
    """End a request. For the usual reason its frame stays where it is, with no error page."""
    session.send("Fetch.failRequest", requestId=paused["requestId"], errorReason=reason)
