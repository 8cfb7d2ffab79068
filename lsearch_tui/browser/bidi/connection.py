"""The one websocket to Firefox."""

import itertools
import json
import logging
import queue
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import websocket

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json, one_line
from lsearch_tui.browser import transport
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.browser.failures import copy_of
from lsearch_tui.browser.w3c import Json

Reply = Future[Json]

_log = logging.getLogger(__name__)


class Refused(LsearchError):
    """Firefox answered a command with an error. `kind` is the protocol's name for it."""

    def __init__(self, method: str, kind: str, reason: str) -> None:
        super().__init__("protocol_error", f"Firefox refused {method}: {one_line(reason, 300)}")
        self.kind, self.reason = kind, reason


def succeeded(reply: Reply) -> bool:
    return reply.done() and not reply.exception()


class Connection:
    """Events and replies are handled in order on the reading thread, so no handler may wait."""

    def __init__(self, endpoint: Endpoint, deadline: Deadline) -> None:
        self.on_event: Callable[[str, Json], None] = lambda method, params: None
        self.on_close: Callable[[LsearchError], None] = lambda error: None
        self.failure: LsearchError | None = None
        self._lock = threading.Lock()
        self._ids = itertools.count(1)
        self._unanswered: dict[int, tuple[str, Reply]] = {}
        self._outgoing: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._ws = _open(endpoint, deadline)
        self._socket = self._ws.sock
        for name, loop in (("bidi-reader", self._read), ("bidi-writer", self._write)):
            threading.Thread(target=loop, name=name, daemon=True).start()

    def send(self, method: str, /, **params: Any) -> Reply:
        reply: Reply = Future()
        number = next(self._ids)
        text = json.dumps({"id": number, "method": method, "params": params})
        with self._lock:
            if self.failure:
                reply.set_exception(copy_of(self.failure))
            else:
                self._unanswered[number] = method, reply
                self._outgoing.put(text)
        return reply

    def call(self, method: str, deadline: Deadline, /, **params: Any) -> Json:
        return deadline.result(self.send(method, **params), "waiting for Firefox to answer")

    def _write(self) -> None:
        with suppress(OSError, websocket.WebSocketException):
            while text := self._outgoing.get():
                self._ws.send(text)
        self.close()

    def _read(self) -> None:
        with suppress(OSError, ValueError, websocket.WebSocketException):
            while (frame := self._ws.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
                try:
                    self._deliver(from_json(frame[1]))
                except Exception:
                    _log.debug("Ignored a message from Firefox", exc_info=True)
                del frame
        self.close()
        self._ws.shutdown()  # type: ignore[no-untyped-call]

    def _deliver(self, message: Json) -> None:
        if message["type"] == "event":
            self.on_event(message["method"], message["params"])
            return
        with self._lock:
            method, reply = self._unanswered.pop(message["id"])
        if message["type"] == "error":
            reply.set_exception(Refused(method, message["error"], message["message"]))
        else:
            reply.set_result(message["result"])

    def close(self, why: str = "The browser closed the connection.") -> None:
        with self._lock:
            if self.failure:
                return
            self.failure = LsearchError("browser_disconnected", why)
            lost, self._unanswered = self._unanswered, {}
        self._outgoing.put("")
        if self._socket:
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self.on_close(self.failure)
        for _, reply in lost.values():
            reply.set_exception(copy_of(self.failure))


def _open(endpoint: Endpoint, deadline: Deadline) -> websocket.WebSocket:
    url, ws = endpoint.url, websocket.WebSocket(skip_utf8_validation=True)
    headers = transport.request_headers(url, endpoint.headers)

    def shake_hands() -> None:
        line = transport.open_socket(url, deadline.remaining())
        options = {"header": headers, "suppress_origin": True, "redirect_limit": 0}
        ws.connect(url, socket=line, **options)  # type: ignore[no-untyped-call]
        line.settimeout(None)

    try:
        deadline.run(shake_hands, "waiting for Firefox to accept")
    except (OSError, ValueError, websocket.WebSocketException) as error:
        status, reason = getattr(error, "status_code", 0), transport.reason_for(error)
    else:
        if (status := ws.getstatus()) == 101:
            return ws
    raise LsearchError(
        "websocket_error",
        f"Cannot connect to {urls.site_of(url)}: "
        + (f"it answered HTTP {status}." if status else f"{reason}."),
        transport.status_hint(status)
        if status in (401, 403)
        else "Check that it is a Firefox started with --remote-debugging-port.",
    )
