"""A tab's requests, pieced together from the network's events."""

import base64
import itertools
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from lsearch_tui.base import bodies
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp import tripwire
from lsearch_tui.browser.cdp.tab import SHARED_WORKERS, CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.exchange_archive import ALL_IDS, ExchangeArchive, as_log
from lsearch_tui.browser.logs import (
    MAX_EXCHANGES,
    MAX_TEXT_CHARS,
    Exchange,
    Headers,
    Log,
    clipped,
    header,
)
from lsearch_tui.browser.open_requests import OpenRequests
from lsearch_tui.browser.page import READ_METHODS

_MAX_BODY_BYTES = 20_000_000
_MAX_BODIES_BYTES = 100_000_000
_BODY_SECONDS = 2.0  # A page that is busy, or shows a dialog, hands over no request's body.
_ENDED_KEPT = 15  # More may yet be said of a request that has just ended.
_Body = tuple[str, str] | None  # the session and the request that have a step's body
_PHASES = {
    "dns": ("dnsStart", "dnsEnd"),
    "connect": ("connectStart", "connectEnd"),
    "ssl": ("sslStart", "sslEnd"),
    "send": ("sendStart", "sendEnd"),
    "wait": ("sendEnd", "receiveHeadersEnd"),
}


@dataclass
class _Chain:
    """A request with its redirects. The headers on the wire come apart, in any order of events."""

    session: TargetSession
    steps: list[Exchange] = field(default_factory=list)
    began: float = 0.0  # the last step, on the browser's clock
    sent: list[Headers] = field(default_factory=list)
    received: list[Headers] = field(default_factory=list)
    off_the_wire: set[int] = field(default_factory=set)  # steps that a cache answered
    lacks_body: bool = False  # The last step has one that came with no event.

    @property
    def ends_with_page(self) -> bool:
        """A write may be kept alive, and a shared worker serves other pages."""
        only_reads = all(step.method in READ_METHODS for step in self.steps)
        return only_reads and self.session.kind not in SHARED_WORKERS

    def copied(self, request: str, ids: range = ALL_IDS) -> Iterator[tuple[Exchange, _Body]]:
        """Its steps, with the headers that were on the wire."""
        sent, received = iter(self.sent), iter(self.received)
        for step in self.steps:
            asked, answered = step.request_headers, step.response_headers
            if step.id not in self.off_the_wire:
                asked, answered = next(sent, asked), next(received, answered)
            if step.id in ids:
                copy = replace(step, request_headers=asked, response_headers=answered)
                yield copy, (self.session.id, request) if step is self.steps[-1] else None


def _headers(headers: Json) -> Headers:
    return [header(name, value) for name, lines in headers.items() for value in lines.split("\n")]


def _content_type(headers: Iterable[tuple[str, str]]) -> str:
    return next((value for name, value in headers if name.lower() == "content-type"), "")


def _body_text(data: bytes, headers: Headers) -> str:
    kind = _content_type(headers)
    return clipped(bodies.decode(data[: 4 * MAX_TEXT_CHARS + 4], bodies.charset_of(kind), kind))


def _sent_body(request: Json) -> tuple[str | None, int]:
    """Its text and its size. Chrome leaves out one that is long, or has a file in it."""
    parts = [it.get("bytes") for it in request.get("postDataEntries", ())]
    if not parts or None in parts:
        return None, 0
    data = b"".join(map(base64.b64decode, parts))
    return _body_text(data, _headers(request["headers"])), len(data)


class NetworkLog:
    def __init__(self, tab: CdpTab, open_requests: OpenRequests) -> None:
        self._tab, self._open = tab, open_requests
        self._kept = False
        self._numbers = itertools.count(1)
        self._chains: dict[str, _Chain] = {}
        self._ended: dict[str, None] = {}  # of those, oldest first
        self._archive = ExchangeArchive[_Body]()
        self._first_of_document = self._bodies_coming = 0
        tab.subscribe(
            {
                "attached": self._enable,
                "Page.frameNavigated": self._on_navigated,
                "Network.requestWillBeSent": self._on_request,
                "Network.loadingFinished": self._on_ended,
                "Network.loadingFailed": self._on_ended,
            }
        )

    def _enable(self, session: TargetSession, _: Json) -> None:
        session.send(
            "Network.enable",
            maxPostDataSize=4 * MAX_TEXT_CHARS,
            maxResourceBufferSize=_MAX_BODY_BYTES,
            maxTotalBufferSize=_MAX_BODIES_BYTES,
        )

    def keep(self) -> None:
        with self._tab.changed:
            if not self._kept:
                self._kept = True
                self._tab.subscribe(
                    {
                        "Network.responseReceived": self._on_response,
                        "Network.dataReceived": self._on_data,
                        "Network.requestWillBeSentExtraInfo": self._on_sent,
                        "Network.responseReceivedExtraInfo": self._on_received,
                        "Network.webSocketCreated": self._on_socket,
                        "Network.webSocketWillSendHandshakeRequest": self._on_socket_asked,
                        "Network.webSocketHandshakeResponseReceived": self._on_socket_answered,
                        "Network.webSocketFrameSent": self._on_message_sent,
                        "Network.webSocketFrameReceived": self._on_message,
                        "Network.webSocketFrameError": self._on_socket_failed,
                        "Network.webSocketClosed": self._on_socket_closed,
                    }
                )

    def read(self) -> Log[Exchange]:
        with self._tab.changed:
            self._tab.changed.wait_for(lambda: not self._bodies_coming, _BODY_SECONDS)
        return as_log(it for it, _ in self._numbered(ALL_IDS))

    def of_document(self) -> list[Exchange]:
        return as_log(it for it, _ in self._numbered(ALL_IDS[self._first_of_document :])).entries

    def _numbered(self, ids: range) -> Iterator[tuple[Exchange, _Body]]:
        with self._tab.changed:
            live = [it for name, chain in self._chains.items() for it in chain.copied(name, ids)]
            return itertools.chain(live, self._archive.numbered(ids))

    def body(self, exchange: int, deadline: Deadline) -> bytes | None:
        step, where = next(self._numbered(range(exchange, exchange + 1)), (None, None))
        if not (step and where and (session := self._tab.sessions.get(where[0]))):
            return None
        try:
            asking = session.send("Network.getResponseBody", requestId=where[1])
            reply = self._tab.result(asking, deadline)
        except Refused:
            return None
        kind, body = _content_type(step.response_headers), str(reply["body"])
        if not reply["base64Encoded"]:
            return (body if bodies.charset_of(kind) else bodies.undo_guess(body)).encode()
        text = bodies.as_text(data := base64.b64decode(body), kind)
        return data if text is None else text.encode()

    def _chain(self, session: TargetSession, request: str) -> _Chain:
        if not (chain := self._chains.get(request)):
            chain = self._chains[request] = _Chain(session)
            if len(self._chains) > MAX_EXCHANGES:
                self._put_away(next(iter(self._chains)))
        return chain

    def _note_end(self, request: str) -> None:
        self._ended[request] = None
        while len(self._ended) > _ENDED_KEPT and not self._bodies_coming:
            self._put_away(next(iter(self._ended)))

    def _put_away(self, request: str) -> None:
        self._ended.pop(request, None)
        for step, body in self._chains.pop(request).copied(request):
            self._archive.add(step, body)

    def _on_navigated(self, _: TargetSession, params: Json) -> None:
        if params["frame"]["id"] != self._tab.id:
            return
        self._open.clear()
        own = self._chains.get(params["frame"]["loaderId"])
        is_new = params.get("type") != "BackForwardCacheRestore"
        self._first_of_document = own.steps[0].id if own and own.steps and is_new else 0
        for request, chain in list(self._chains.items()):
            if chain is not own and chain.ends_with_page and request in self._chains:
                self._note_end(request)  # The browser does not tell.

    def _on_request(self, session: TargetSession, params: Json) -> None:
        request, kind = params["request"], params.get("type", "Other")
        if request["url"] == tripwire.ADDRESS:
            return
        is_kept = self._kept and request["url"].startswith(("http", "file:"))
        step = Exchange(
            next(self._numbers) if is_kept else 0,
            params["wallTime"],
            request["method"],
            clipped(request["url"]),
            kind.lower(),
            _headers(request["headers"]),
            *_sent_body(request),
        )
        is_top = params.get("frameId") == self._tab.id
        self._open.begin(params["requestId"], step.kind, step, in_top_frame=is_top)
        if not is_kept:
            return
        chain = self._chain(session, params["requestId"])
        if chain.steps and (redirect := params.get("redirectResponse")):
            self._fill(chain, redirect, on_the_wire=params.get("redirectHasExtraInfo", True))
            chain.steps[-1].ms = (params["timestamp"] - chain.began) * 1000
        chain.began = params["timestamp"]
        chain.steps.append(step)
        chain.lacks_body = request.get("hasPostData", False) and step.request_body is None
        self._fetch_sent_body(chain, params["requestId"])

    def _fetch_sent_body(self, chain: _Chain, request: str) -> None:
        """Once the headers on the wire have told its size."""
        if not (chain.lacks_body and len(chain.sent) >= len(chain.steps)):
            return
        chain.lacks_body, step = False, chain.steps[-1]
        sizes = (value for name, value in chain.sent[-1] if name.lower() == "content-length")
        step.request_size = int(next(filter(str.isdecimal, sizes), 0))

        def keep(reply: Reply) -> None:
            if succeeded(reply):
                text, is_encoded = reply.result()["postData"], reply.result().get("base64Encoded")
                data = base64.b64decode(text) if is_encoded else text.encode()
                step.request_body = _body_text(data, step.request_headers)
            with self._tab.changed:
                self._bodies_coming -= 1
                self._tab.changed.notify_all()

        if step.request_size <= _MAX_BODY_BYTES:
            self._bodies_coming += 1
            chain.session.send("Network.getRequestPostData", requestId=request).add_done_callback(
                keep
            )

    def _on_socket(self, session: TargetSession, params: Json) -> None:
        chain = self._chain(session, params["requestId"])
        url = clipped(params["url"])
        chain.steps.append(Exchange(next(self._numbers), time.time(), "GET", url, "websocket"))
        self._on_message_sent(session, params)  # A page opens one to be told something.

    def _on_socket_asked(self, _: TargetSession, params: Json) -> None:
        if chain := self._under_way(params):
            chain.steps[-1].request_headers = _headers(params["request"]["headers"])

    def _on_socket_answered(self, _: TargetSession, params: Json) -> None:
        if chain := self._under_way(params):
            self._fill(chain, {"mimeType": "", **params["response"]}, on_the_wire=False)

    def _on_message_sent(self, _: TargetSession, params: Json) -> None:
        if chain := self._under_way(params):
            self._open.begin(params["requestId"], "message", chain.steps[-1], in_top_frame=True)

    def _on_message(self, _: TargetSession, params: Json) -> None:
        self._open.end(params["requestId"])
        if chain := self._under_way(params):
            chain.steps[-1].size += len(params["response"]["payloadData"])

    def _on_socket_failed(self, _: TargetSession, params: Json) -> None:
        if chain := self._under_way(params):
            chain.steps[-1].error = clipped(params["errorMessage"])

    def _on_socket_closed(self, _: TargetSession, params: Json) -> None:
        self._open.end(params["requestId"])
        if chain := self._under_way(params):
            chain.steps[-1].ms = max(0.0, (time.time() - chain.steps[-1].time) * 1000)
            self._note_end(params["requestId"])

    def _fill(self, chain: _Chain, response: Json, *, on_the_wire: bool) -> None:
        step, timing = chain.steps[-1], response.get("timing", {})
        step.status, step.status_text = response["status"], response["statusText"]
        step.protocol, step.mime_type = response.get("protocol", ""), response["mimeType"]
        step.response_headers = _headers(response["headers"])
        step.server_address = response.get("remoteIPAddress", "").strip("[]")
        step.phases = {
            phase: max(0.0, timing[end] - timing[start])
            for phase, (start, end) in _PHASES.items()
            if timing.get(start, -1) >= 0
        }
        if "send" in step.phases:  # All before it that was not spent connecting is queueing.
            before = (timing["requestTime"] - chain.began) * 1000 + timing["sendStart"]
            connecting = step.phases.get("dns", 0.0) + step.phases.get("connect", 0.0)
            step.phases["blocked"] = max(0.0, before - connecting)
        if not on_the_wire:
            chain.off_the_wire.add(step.id)

    def _under_way(self, params: Json) -> _Chain | None:
        chain = self._chains.get(params["requestId"])
        return chain if chain and chain.steps else None

    def _on_response(self, _: TargetSession, params: Json) -> None:
        if chain := self._under_way(params):
            self._fill(chain, params["response"], on_the_wire=params.get("hasExtraInfo", True))
        self._open.hear(params["requestId"])

    def _on_data(self, _: TargetSession, params: Json) -> None:
        self._open.hear(params["requestId"])
        if chain := self._under_way(params):
            chain.steps[-1].size += params["dataLength"]

    def _on_sent(self, session: TargetSession, params: Json) -> None:
        chain = self._chain(session, params["requestId"])
        chain.sent.append(_headers(params["headers"]))
        self._fetch_sent_body(chain, params["requestId"])

    def _on_received(self, session: TargetSession, params: Json) -> None:
        self._chain(session, params["requestId"]).received.append(_headers(params["headers"]))

    def _on_ended(self, session: TargetSession, params: Json) -> None:
        self._open.end(params["requestId"])
        if chain := self._under_way(params):
            chain.session = session  # A frame's document ends in the frame's own process.
            chain.steps[-1].ms = max(0.0, (params["timestamp"] - chain.began) * 1000)
            chain.steps[-1].error = params.get("errorText") or params.get("blockedReason")
            self._note_end(params["requestId"])
