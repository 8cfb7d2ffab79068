"""Pausing one tab's requests: for its request filter, and for whoever else needs to step in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.request_filter import RequestFilter
from lsearch_tui.browser.request_hook import PausedRequest, RequestHook

# Says whether it has dealt with the paused request.
Intercept = Callable[[Json], bool]

_DOCUMENTS = ("document", "iframe", "frame", "object", "embed")
_KINDS = {"xmlhttprequest": "fetch", "style": "stylesheet"}
_RESUME = {"beforeRequestSent": "continueRequest", "responseStarted": "continueResponse"}


def headers_of(message: Json) -> dict[str, str]:
    return {it["name"].lower(): it["value"]["value"] for it in message["headers"]}


def _is_web(event: Json) -> bool:
    return bool(event["request"]["url"].startswith(("http", "ws")))


class Interceptor:
    def __init__(self, tab: BidiTab, request_filter: RequestFilter) -> None:
        self._tab, self._filter = tab, request_filter
        self._intercepts: dict[str, Intercept] = {}
        self._for_filter: Reply | None = None
        self.blocks_all = False  # Nothing may be requested at all.
        tab.subscribe(
            {
                "beforeRequestSent": self._on_request,
                "responseStarted": lambda event: self._resume("responseStarted", event),
                "authRequired": self._decline_login,
                "fetchError": self._on_error,
                "ended": lambda _: self.filter_by(SiteRules(), None),
            }
        )

    def _add(self, phase: str) -> Reply:
        return self._tab.send("network.addIntercept", phases=[phase], contexts=[self._tab.id])

    def _remove(self, added: Reply) -> None:
        send = self._tab.connection.send
        added.add_done_callback(
            lambda _: succeeded(added) and send("network.removeIntercept", **added.result())
        )

    def filter_by(self, rules: SiteRules, hook: RequestHook | None) -> Reply | None:
        """The reply comes once every request is checked."""
        with self._tab.changed:
            self._filter.set(rules, hook)
            if self._filter.is_on:
                self._for_filter = self._for_filter or self._add("beforeRequestSent")
            elif self._for_filter:
                self._remove(self._for_filter)
                self._for_filter = None
            return self._for_filter

    @contextmanager
    def during(self, phase: str, handle: Intercept, deadline: Deadline) -> Iterator[None]:
        self._intercepts[phase], added = handle, self._add(phase)
        try:
            deadline.result(added, "waiting for Firefox to answer")
            yield
        finally:
            self._intercepts.pop(phase, None)
            self._remove(added)

    def decline_logins(self) -> None:
        """Show a 401's own page, where nobody could answer Firefox's prompt for a password."""
        added = self._add("authRequired")
        self._tab.subscribe({"ended": lambda _: self._remove(added)})

    def _decline_login(self, event: Json) -> None:
        if event["isBlocked"]:
            request = event["request"]["request"]
            self._tab.send("network.continueWithAuth", request=request, action="cancel")

    def fail(self, paused: Json) -> None:
        self._tab.connection.send("network.failRequest", request=paused["request"]["request"])
        self._tab.emit("refused", paused)

    def _described(self, event: Json) -> PausedRequest:
        request = event["request"]
        kind = request["destination"] or request["initiatorType"] or "other"
        is_top = event["context"] == self._tab.id and bool(event["navigation"])
        kind = "document" if request["destination"] in _DOCUMENTS else _KINDS.get(kind, kind)
        body, headers = None if request["bodySize"] else b"", headers_of(request)
        return PausedRequest(request["url"], request["method"], kind, is_top, headers, body)

    def _on_error(self, event: Json) -> None:
        """The add-on refuses some requests that were never paused, and says nothing of it."""
        request = self._described(event)
        if (
            request.is_top_document
            and _is_web(event)
            and self._filter.ask_rules(request) == "block"
        ):
            self._tab.refusal = request.error
            self._tab.emit("refused", event)

    def _on_request(self, event: Json) -> None:
        def finish(allowed: bool) -> None:
            if allowed and not self.blocks_all:
                self._resume("beforeRequestSent", event)
            else:
                self.fail(event)

        if not event["isBlocked"]:
            self._on_error(event)
        elif _is_web(event):
            self._filter.ask(self._described(event), finish)
        else:
            finish(True)

    def _resume(self, phase: str, event: Json) -> None:
        handle = self._intercepts.get(phase)
        if event["isBlocked"] and not (handle and handle(event)):
            request = event["request"]["request"]
            self._tab.connection.send(f"network.{_RESUME[phase]}", request=request)
