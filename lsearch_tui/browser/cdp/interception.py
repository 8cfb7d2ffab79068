"""Pausing a tab's requests. Chrome keeps one setting a session, which all the users share here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lsearch_tui.browser.cdp.connection import Params, Reply
from lsearch_tui.browser.cdp.tab import Session, Tab


@dataclass(frozen=True, eq=False)
class Hook:
    """`handle` sees each paused request of its kind, and says whether it has dealt with it."""

    stage: str  # "Request" or "Response"
    handle: Callable[[Session, Params], bool]
    resource_type: str | None = None
    # The kinds of session. A dedicated worker's requests pass through its frame's.
    kinds: frozenset[str] = frozenset({"page"})
    declines_login: bool = False  # A 401 is then an answer, not a prompt on the person's screen.


class Interceptor:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._hooks: list[Hook] = []
        self._applied: dict[str, Params] = {}
        tab.subscribe(
            {
                "attached": lambda session, _: self._apply(session),
                "detached": lambda session, _: self._applied.pop(session.id, None),
                "Fetch.authRequired": self._on_login,
                "Fetch.requestPaused": self._on_paused,
            }
        )

    def add(self, hook: Hook, *, first: bool = False) -> list[Reply]:
        """Hooks are asked in the order of adding. The replies come once all requests are held."""
        with self._tab.changed:
            self._hooks.insert(0 if first else len(self._hooks), hook)
            return self._apply_all()

    def remove(self, hook: Hook) -> None:
        with self._tab.changed:
            if hook in self._hooks:
                self._hooks.remove(hook)
                self._apply_all()

    @contextmanager
    def hooked(self, hook: Hook, *, first: bool = False) -> Iterator[list[Reply]]:
        try:
            yield self.add(hook, first=first)
        finally:
            self.remove(hook)

    def _apply_all(self) -> list[Reply]:
        return [reply for it in self._tab.sessions.values() if (reply := self._apply(it))]

    def _apply(self, session: Session) -> Reply | None:
        hooks = [hook for hook in self._hooks if session.kind in hook.kinds]
        patterns = [
            {"requestStage": hook.stage}
            | ({"resourceType": hook.resource_type} if hook.resource_type else {})
            for hook in hooks
        ]
        logins = any(hook.declines_login for hook in hooks)
        setting = {"patterns": patterns, "handleAuthRequests": logins} if hooks else {}
        if setting == self._applied.get(session.id, {}):
            return None
        self._applied[session.id] = setting
        return session.send("Fetch.enable" if hooks else "Fetch.disable", **setting)

    def _on_login(self, session: Session, asked: Params) -> None:
        # Only a server's challenge: the browser may well have the password for its proxy.
        by_proxy = asked["authChallenge"].get("source") == "Proxy"
        answer = {"response": "Default" if by_proxy else "CancelAuth"}
        session.send(
            "Fetch.continueWithAuth", requestId=asked["requestId"], authChallengeResponse=answer
        )

    def _on_paused(self, session: Session, paused: Params) -> None:
        answered = "responseStatusCode" in paused or "responseErrorReason" in paused
        stage = "Response" if answered else "Request"
        kinds = (None, paused["resourceType"])
        hooks = [it for it in self._hooks if it.stage == stage and it.resource_type in kinds]
        if not any(hook.handle(session, paused) for hook in hooks):
            session.send("Fetch.continueRequest", requestId=paused["requestId"])


def response_headers(paused: Params) -> dict[str, str]:
    return {it["name"].lower(): it["value"] for it in paused.get("responseHeaders", ())}


def is_redirect(paused: Params) -> bool:
    status = paused.get("responseStatusCode")
    return status in (301, 302, 303, 307, 308) and "location" in response_headers(paused)


def abort(session: Session, paused: Params) -> None:
    """End a request so that its frame stays where it is, with no error page."""
    session.send("Fetch.failRequest", requestId=paused["requestId"], errorReason="Aborted")
