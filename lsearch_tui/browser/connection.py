"""The one connection to a browser whose protocol has numbered calls, replies and events."""

import itertools
import json
import logging
import queue
import socket
import ssl
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import websocket

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json
from lsearch_tui.browser import transport
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.browser.failures import copy_of

Json = dict[str, Any]
Reply = Future[Json]

_MAX_MESSAGE_CHARS = 90_000_000  # Chrome drops the connection on a message of 100 MB.
PING_SECONDS = 20.0  # Proxies drop a websocket that is idle for longer.
_REFUSAL_SECONDS = 0.5
_FAR_SECONDS, _WAITS_KEPT = 0.02, 24
_log = logging.getLogger(__name__)


class Refused(LsearchError):
    """The browser answered a call with an error. `kind` is the protocol's name for it, if any."""

    def __init__(self, message: str, reason: str, kind: str = "") -> None:
        super().__init__("protocol_error", message)
        self.reason, self.kind = reason, kind


def succeeded(reply: Reply) -> bool:
    return reply.done() and reply.exception() is None


class Connection(ABC):
    """Replies and events are handled in order on the reading thread, so no handler may wait.

    Calls are written by another thread, so a browser that stops reading blocks no caller.
    """

    peer = "the browser"
    _ws: Any

    def __init__(self, endpoint: Endpoint) -> None:
        self.failure: LsearchError | None = None
        self.on_close: Callable[[LsearchError], None] = lambda error: None
        self._endpoint = endpoint
        self._numbers = itertools.count(1)
        self._guard = threading.Lock()  # of `failure` and `_unanswered`; no handler runs under it
        self._unanswered: dict[int, tuple[Reply, str, str | None]] = {}
        self._outbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._socket: socket.socket | None = None
        self._waits: deque[float] = deque(maxlen=_WAITS_KEPT)

    @property
    def is_far(self) -> bool:
        """Whether even the quickest of the latest answers was slow."""
        return min(self._waits.copy(), default=0) > _FAR_SECONDS

    @abstractmethod
    def _on_event(self, message: Json) -> None: ...

    @abstractmethod
    def _refusal(self, method: str, message: Json) -> Refused: ...

    def _reader(self) -> threading.Thread:
        return threading.Thread(target=self._recv_loop, name="browser-reader", daemon=True)

    def open(self, deadline: Deadline) -> None:
        """Shake hands once. Giving up closes the socket, which withdraws a consent dialog."""
        try:
            deadline.run(lambda: self._dial(deadline), f"waiting for {self.peer} to accept")
        except (LsearchError, OSError, ValueError, websocket.WebSocketException) as error:
            self.stop()
            raise self._handshake_failure(error) from None
        self._reader().start()
        threading.Thread(target=self._send_loop, name="browser-writer", daemon=True).start()

    def _dial(self, deadline: Deadline) -> None:
        self._socket = transport.open_socket(self._endpoint.url, deadline.remaining())
        if self.failure:
            self._socket.close()
        else:
            self._socket.settimeout(None)
            # The library closes the socket that it was refused on, with the answer half read.
            with socket.socket(fileno=socket.dup(self._socket.fileno())) as spare:
                try:
                    self._ws = self._shake_hands(self._socket)
                except websocket.WebSocketBadStatusException:
                    transport.read_to_the_end(spare, deadline.within(_REFUSAL_SECONDS))
                    raise

    def _shake_hands(self, stream: socket.socket) -> Any:
        headers = transport.request_headers(self._endpoint.url, self._endpoint.headers)
        ws: Any = websocket.WebSocket(skip_utf8_validation=True)
        host = next((headers.pop(it) for it in list(headers) if it.lower() == "host"), None)
        options = {"header": headers, "host": host, "suppress_origin": True, "redirect_limit": 0}
        ws.connect(self._endpoint.url, socket=stream, **options)
        if (status := ws.getstatus()) != 101:
            raise websocket.WebSocketBadStatusException("Redirected", status or 0)
        if isinstance(stream, ssl.SSLSocket):
            ws.sock = transport.DuplexTls(stream)
        return ws

    def _hint(self, status: int) -> str | None:
        return transport.status_hint(status)

    def _handshake_failure(self, error: Exception) -> LsearchError:
        consent = self._endpoint.asks_consent
        status = getattr(error, "status_code", None)
        if isinstance(error, LsearchError):
            if consent and error.code == "timeout":
                return LsearchError("browser_approval_timeout", "Nobody answered Chrome's dialog.")
            return error
        if consent and status == 403:
            return LsearchError("browser_approval_denied", "The connection was refused in Chrome.")
        reason = f"it answered HTTP {status}" if status else transport.reason_for(error)
        message = f"Cannot connect to {urls.site_of(self._endpoint.url)}: {reason}."
        if consent:
            return LsearchError("browser_connection_failed", message)
        return LsearchError("websocket_error", message, self._hint(status or 0))

    def send(self, method: str, /, **params: Any) -> Reply:
        return self.send_to(None, method, params)

    def call(self, method: str, deadline: Deadline, /, **params: Any) -> Json:
        """Call the browser itself, rather than one of its tabs."""
        return deadline.result(self.send(method, **params), f"waiting for {self.peer} to answer")

    def send_to(self, session: str | None, method: str, params: Json) -> Reply:
        """Queue a call. Calls reach the browser in the order of this method's calls."""
        reply: Reply = Future()
        number, began = next(self._numbers), time.monotonic()
        reply.add_done_callback(lambda _: self._waits.append(time.monotonic() - began))
        message = {"id": number, "method": method, "params": params}
        if session:
            message["sessionId"] = session
        text = json.dumps(message, separators=(",", ":"), allow_nan=False)
        if len(text) > _MAX_MESSAGE_CHARS:
            raise LsearchError("too_large", "That is more than the browser accepts at once.")
        with self._guard:
            if not (failure := self.failure):
                self._unanswered[number] = (reply, method, session)
                self._outbox.put(text)
        if failure:
            reply.set_exception(copy_of(failure))
        return reply

    def abandon(self, session: str | None, error: LsearchError) -> None:
        """Fail the calls that a session (or, with None, any session) will never answer."""
        with self._guard:
            lost = [n for n, call in self._unanswered.items() if session in (None, call[2])]
            replies = [self._unanswered.pop(number)[0] for number in lost]
        for reply in replies:
            reply.set_exception(copy_of(error))

    def _send_loop(self) -> None:
        with suppress(OSError, websocket.WebSocketException):
            while (text := self._next_to_send()) is not None:
                self._ws.send(text)
        self.stop()

    def _next_to_send(self) -> str | None:
        while True:
            with suppress(queue.Empty):
                return self._outbox.get(timeout=PING_SECONDS)
            self._ws.ping()

    def _recv_loop(self) -> None:
        with suppress(OSError, ValueError, websocket.WebSocketException):
            while (frame := self._ws.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
                try:
                    self._dispatch(from_json(frame[1]))
                except Exception as error:  # One bad message must not cost the connection.
                    _log.warning("Ignored a message from the browser: %s", type(error).__name__)
                    _log.debug("Its traceback", exc_info=True)
                del frame  # It may be huge, and the next message may be long in coming.
        self.stop()
        self._ws.shutdown()

    def _dispatch(self, message: Json) -> None:
        if "id" not in message:
            if not self.failure:
                self._on_event(message)
            return
        with self._guard:
            reply, method, _ = self._unanswered.pop(message["id"], (None, "", None))
        if reply and "error" in message:
            reply.set_exception(self._refusal(method, message))
        elif reply:
            reply.set_result(message.get("result", {}))

    def stop(self, why: str = "The browser closed the connection.") -> None:
        with self._guard:
            if self.failure:
                return
            self.failure = failure = LsearchError("browser_disconnected", why)
        self._outbox.put(None)
        if self._socket:
            with suppress(OSError):  # Unlike a closing handshake, this cannot hang.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self.on_close(failure)
        self.abandon(None, failure)
