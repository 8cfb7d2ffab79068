"""Pausing one tab's requests: for its request filter, and for whoever else needs to step in."""

import base64
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.bidi.sockets import Sockets
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.request_filter import RequestFilter
from lsearch_tui.browser.request_hook import Answer, PausedRequest, RequestHook

# Says whether it has dealt with the paused request.
Intercept = Callable[[Json], bool]

GAVE_UP = "the page had stopped waiting for it"
_MOST_BODY_BYTES = 10_000_000
_REMEMBERED = 500
_DOCUMENTS = ("document", "iframe", "frame", "object", "embed")
_KINDS = {"xmlhttprequest": "fetch", "style": "stylesheet"}
_RESUME = {"beforeRequestSent": "continueRequest", "responseStarted": "continueResponse"}


def headers_of(message: Json) -> dict[str, str]:
    return {it["name"].lower(): it["value"]["value"] for it in message["headers"]}


def is_beacon(request: Json) -> bool:
    return request["method"] == "POST" and not (request["destination"] or request["initiatorType"])


def _body_in(data: Reply, headers: Mapping[str, str]) -> bytes | None:
    """None unless it is whole."""
    if not succeeded(data):
        return None
    found = data.result()["bytes"]
    is_text = found["type"] == "string"
    body = found["value"].encode(errors="replace") if is_text else base64.b64decode(found["value"])
    return body if headers.get("content-length", str(len(body))) == str(len(body)) else None


def _step(number: str, request: PausedRequest) -> tuple[str, str, str]:
    """The add-on has the first part of BiDi's id, and a socket's address begins "ws" there."""
    return number.partition("-")[0], request.method, request.url.partition(":")[2].split("#")[0]


def _is_web(event: Json) -> bool:
    return bool(event["request"]["url"].startswith(("http", "ws")))


class Interceptor:
    def __init__(self, tab: BidiTab, request_filter: RequestFilter) -> None:
        self._tab, self._filter = tab, request_filter
        self._intercepts: dict[str, Intercept] = {}
        self._for_filter: Reply | None = None
        self._collector: Reply | None = None  # of bodies, for a hook
        self._reading: dict[str, Json] = {}  # paused, until their bodies come
        self._seen: Bounded[tuple[str, str, str], None] = Bounded(_REMEMBERED)
        self._held: Bounded[str, PausedRequest] = Bounded(_REMEMBERED)  # now or earlier
        self.sent_by_workers: deque[PausedRequest] = deque(maxlen=50)
        self.sockets = Sockets(tab)
        self.blocks_all = False  # Nothing may be requested at all.
        tab.subscribe(
            {
                "beforeRequestSent": self._on_request,
                "responseStarted": self._on_response,
                "responseCompleted": self._on_answered,
                "authRequired": self._decline_login,
                "fetchError": self._on_failed,
                "ended": lambda _: self.filter_by(SiteRules(), None),
            }
        )

    def _add(self, phase: str) -> Reply:
        return self._tab.send("network.addIntercept", phases=[phase], contexts=[self._tab.id])

    def _remove(self, added: Reply, what: str = "Intercept") -> None:
        send = self._tab.connection.send
        added.add_done_callback(
            lambda _: succeeded(added) and send(f"network.remove{what}", **added.result())
        )

    def filter_by(self, rules: SiteRules, hook: RequestHook | None) -> list[Reply]:
        """The replies come once every request is checked."""
        with self._tab.changed:
            if hook and not self._collector:
                self._collector = self._tab.send(
                    "network.addDataCollector",
                    dataTypes=["request"],
                    maxEncodedDataSize=_MOST_BODY_BYTES,
                    contexts=[self._tab.id],
                )
            elif self._collector and not hook:
                self._remove(self._collector, "DataCollector")
                self._collector = None
                while self._reading:
                    self.fail(self._reading.popitem()[1])
            self._filter.set(rules, hook)
            if self._filter.is_on:
                self._for_filter = self._for_filter or self._add("beforeRequestSent")
            elif self._for_filter:
                self._remove(self._for_filter)
                self._for_filter = None
            return [self._for_filter] if self._for_filter else []

    @property
    def is_reading(self) -> bool:
        return bool(self._reading)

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
        headers = headers_of(request)
        if "sec-websocket-key" in headers:
            kind = "websocket"
        elif is_beacon(request):
            kind = "ping"
        has_body = request["bodySize"] or headers.get("content-length", "0") != "0"
        body = None if has_body or "transfer-encoding" in headers else b""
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

    def _on_failed(self, event: Json) -> None:
        if request := self._held.pop(event["request"]["request"], None):
            request.end(f"the network said {event['errorText']}" if request.has_left else GAVE_UP)
        self._on_error(event)

    def _on_answered(self, event: Json) -> None:
        if (request := self._held.get(event["request"]["request"])) and request.has_left:
            request.end()

    def _on_response(self, event: Json) -> None:
        self._on_answered(event)
        self._resume("responseStarted", event)

    def has_seen(self, number: str, request: PausedRequest) -> bool:
        """Whether the filter has had, by way of BiDi, a request that the add-on is asking about."""
        return _step(number, request) in self._seen

    def ask(self, request: PausedRequest, finish: Callable[[bool], None]) -> Answer:
        is_pages_own = request.kind == "websocket" and not self.sockets.are_held
        return self._filter.ask(request, finish, use_hook=not is_pages_own)

    def _was_passed_on(self, event: Json) -> bool:
        """Firefox announces a request that a service worker answers only once that has done so."""
        request = event["request"]
        sent = request["method"], request["url"].partition("#")[0]
        for passed in self.sent_by_workers if request["timings"]["fetchStart"] else ():
            if (passed.method, passed.url) == sent:
                self.sent_by_workers.remove(passed)
                passed.has_left = True
                passed.end()
                return True
        return False

    def _on_request(self, event: Json) -> None:
        request, number = self._described(event), event["request"]["request"]
        if not event["isBlocked"]:
            if request.kind == "websocket":
                self.sockets.add(number)
            return self._on_error(event)
        if not _is_web(event) or self._was_passed_on(event):
            return self._finish(event, request, allowed=True)
        if request.kind == "websocket" or request.method != "GET":
            self._seen[_step(number, request)] = None
        if (earlier := self._held.get(number)) and earlier.has_left:
            earlier.end()
            request.redirected_from = earlier.url
        if request.body is not None or not (self._collector and succeeded(self._collector)):
            return self._judge(event, request)

        def read(data: Reply) -> None:
            with self._tab.changed:
                if self._reading.pop(number, None):
                    request.body = _body_in(data, request.headers)
                    self._judge(event, request)
                    self._tab.changed.notify_all()

        self._reading[number] = event
        which = {"dataType": "request", "request": number, **self._collector.result()}
        self._tab.connection.send("network.getData", disown=True, **which).add_done_callback(read)
        return None

    def _judge(self, event: Json, request: PausedRequest) -> None:
        if self.ask(request, lambda it: self._finish(event, request, allowed=it)) == "hold":
            self._held[event["request"]["request"]] = request

    def _finish(self, event: Json, request: PausedRequest, *, allowed: bool) -> None:
        if not allowed or self.blocks_all or request.outcome.done():
            return self.fail(event)
        request.has_left = True
        if request.kind == "websocket":
            self.sockets.add(event["request"]["request"])
        return self._resume("beforeRequestSent", event)

    def _resume(self, phase: str, event: Json) -> None:
        handle = self._intercepts.get(phase)
        if event["isBlocked"] and not (handle and handle(event)):
            request = event["request"]["request"]
            self._tab.connection.send(f"network.{_RESUME[phase]}", request=request)
