"""Pausing one tab's requests: for the site rules, and for whoever else needs to step in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.bidi.connection import Reply, succeeded
from lsearch_tui.browser.bidi.tab import Tab
from lsearch_tui.browser.w3c import Json

# Says whether it has dealt with the paused request.
Hook = Callable[[Json], bool]

_DOCUMENTS = ("document", "iframe", "frame", "object", "embed")
_RESUME = {"beforeRequestSent": "continueRequest", "responseStarted": "continueResponse"}


def headers_of(message: Json) -> dict[str, str]:
    return {it["name"].lower(): it["value"]["value"] for it in message["headers"]}


class Interceptor:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._hooks: dict[str, Hook] = {}
        self._for_rules: Reply | None = None
        self.rules = SiteRules()
        self.sealed = False  # Nothing may be requested at all.
        self.refusal: LsearchError | None = None  # why the rules stopped the last navigation
        tab.listen(
            {
                "beforeRequestSent": self._on_request,
                "responseStarted": lambda event: self._resume("responseStarted", event),
                "authRequired": self._decline_login,
                "fetchError": self.is_refused,
                "ended": lambda _: self.hold_to(SiteRules()),
            }
        )

    def _add(self, phase: str) -> Reply:
        return self._tab.send("network.addIntercept", phases=[phase], contexts=[self._tab.id])

    def _remove(self, added: Reply) -> None:
        send = self._tab.connection.send
        added.add_done_callback(
            lambda _: succeeded(added) and send("network.removeIntercept", **added.result())
        )

    def hold_to(self, rules: SiteRules) -> Reply | None:
        """The reply comes once every request is checked."""
        with self._tab.changed:
            self.rules = rules
            if rules.restrictive:
                self._for_rules = self._for_rules or self._add("beforeRequestSent")
            elif self._for_rules:
                self._remove(self._for_rules)
                self._for_rules = None
            return self._for_rules

    @contextmanager
    def hooked(self, phase: str, hook: Hook, deadline: Deadline) -> Iterator[None]:
        self._hooks[phase], added = hook, self._add(phase)
        try:
            deadline.result(added, "waiting for Firefox to answer")
            yield
        finally:
            self._hooks.pop(phase, None)
            self._remove(added)

    def decline_logins(self) -> None:
        """Show a 401's own page, where nobody could answer Firefox's prompt for a password."""
        added = self._add("authRequired")
        self._tab.listen({"ended": lambda _: self._remove(added)})

    def _decline_login(self, event: Json) -> None:
        if event["isBlocked"]:
            request = event["request"]["request"]
            self._tab.send("network.continueWithAuth", request=request, action="cancel")

    def fail(self, paused: Json) -> None:
        self._tab.connection.send("network.failRequest", request=paused["request"]["request"])

    def is_refused(self, event: Json) -> bool:
        url = event["request"]["url"]
        if not self.rules.restrictive or not url.startswith(("http", "ws")):
            return False
        if event["request"]["destination"] not in _DOCUMENTS:
            return not self.rules.allows_request(url)
        reason = self.rules.refusal(url)
        if reason and event["context"] == self._tab.id and event["navigation"]:
            self.refusal = LsearchError("site_blocked", reason)
        return bool(reason)

    def _on_request(self, event: Json) -> None:
        if (self.is_refused(event) or self.sealed) and event["isBlocked"]:
            self.fail(event)
        else:
            self._resume("beforeRequestSent", event)

    def _resume(self, phase: str, event: Json) -> None:
        hook = self._hooks.get(phase)
        if event["isBlocked"] and not (hook and hook(event)):
            request = event["request"]["request"]
            self._tab.connection.send(f"network.{_RESUME[phase]}", request=request)
