"""What a tab has logged and requested."""

import itertools
import time
from collections import deque
from dataclasses import replace

from lsearch_tui.browser import logs
from lsearch_tui.browser.bidi.interception import is_beacon
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.exchange_archive import ExchangeArchive, as_log
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Log, clipped
from lsearch_tui.browser.open_requests import OpenRequests

_LEVELS = {"debug": "debug", "info": "info", "warn": "warning", "error": "error"}
_KINDS = {"iframe": "document", "style": "stylesheet", "xmlhttprequest": "xhr"}


def _headers(message: Json) -> logs.Headers:
    return [logs.header(it["name"], it["value"]["value"]) for it in message["headers"]]


def _key(event: Json) -> tuple[str, int]:
    return event["request"]["request"], event["redirectCount"]


class TabLogs:
    def __init__(self, tab: BidiTab, open_requests: OpenRequests) -> None:
        self._tab, self._open_requests = tab, open_requests
        self._messages: deque[ConsoleMessage] = deque(maxlen=logs.MAX_MESSAGES)
        self._archive = ExchangeArchive[None]()
        self._open: dict[tuple[str, int], Exchange] = {}
        self._numbers = itertools.count(1)
        self._logged = 0
        tab.subscribe(
            {
                "entryAdded": self._on_message,
                "beforeRequestSent": self._on_request,
                "responseStarted": self._on_response,
                "responseCompleted": self._on_end,
                "fetchError": self._on_end,
            }
        )

    def _on_message(self, event: Json) -> None:
        level = "log" if event.get("method") == "log" else _LEVELS[event["level"]]
        frames = event.get("stackTrace", {}).get("callFrames")
        place = (clipped(frames[0]["url"]), frames[0]["lineNumber"] + 1) if frames else ("", None)
        text = clipped(event["text"] or "")
        self._messages.append(ConsoleMessage(event["timestamp"] / 1000, level, text, *place))
        self._logged += 1

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        if request["url"].startswith("data:"):
            return
        kind = request["destination"] or request["initiatorType"] or "other"
        exchange = Exchange(
            next(self._numbers),
            time.time(),
            request["method"],
            clipped(request["url"]),
            _KINDS.get(kind, kind),
            _headers(request),
        )
        if any(name.lower() == "sec-websocket-key" for name, _ in exchange.request_headers):
            exchange.kind, exchange.url = (
                "websocket",
                "ws" + exchange.url.removeprefix("http").removeprefix("ws"),
            )
        is_top = event["context"] == self._tab.id
        kind = "ping" if is_beacon(request) else exchange.kind
        self._open_requests.begin(_key(event), kind, exchange, in_top_frame=is_top)
        self._put_away(_key(event))  # A request that is sent again keeps its key.
        self._open[_key(event)] = exchange
        if len(self._open) > logs.MAX_EXCHANGES:
            self._put_away(next(iter(self._open)))

    def _put_away(self, key: tuple[str, int]) -> None:
        if exchange := self._open.pop(key, None):
            self._archive.add(exchange, None)

    def _on_response(self, event: Json) -> None:
        if (exchange := self._open.get(_key(event))) and (response := event.get("response")):
            exchange.status, exchange.status_text = response["status"], response["statusText"]
            exchange.protocol = response["protocol"]
            exchange.mime_type = response["mimeType"].partition(";")[0]
            exchange.response_headers = _headers(response)
            exchange.size = response["content"]["size"] or 0
            self._open_requests.hear(_key(event))

    def _on_end(self, event: Json) -> None:
        self._on_response(event)
        self._open_requests.end(_key(event))
        if exchange := self._open.get(_key(event)):
            exchange.error = event.get("errorText")
            exchange.ms = (time.time() - exchange.time) * 1000
        self._put_away(_key(event))

    def console(self) -> Log[ConsoleMessage]:
        with self._tab.changed:
            return Log(list(self._messages), self._logged - len(self._messages))

    def network(self) -> Log[Exchange]:
        with self._tab.changed:
            under_way, ended = list(map(replace, self._open.values())), self._archive.numbered()
        return as_log([*under_way, *(it for it, _ in ended)])
