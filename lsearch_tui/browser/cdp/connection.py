"""The one connection to a browser: pychrome's `Tab`, taught flat sessions and deadlines."""

import itertools
import json
import logging
import queue
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import pychrome
import websocket

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json
from lsearch_tui.browser import transport
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.browser.failures import copy_of

Params = dict[str, Any]
Reply = Future[Params]

# Chrome drops the connection on a message of 100 MB.
MAX_MESSAGE_CHARS = 90_000_000
_log = logging.getLogger(__name__)


class Refused(LsearchError):
    """The browser answered a call with an error."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__("protocol_error", f"The browser refused {method}: {reason}")
        self.reason = reason


class _PipeMessages:
    """What `Connection` uses of a websocket, for the pipe's messages, which end in a NUL."""

    def __init__(self, stream: socket.socket) -> None:
        self._stream, self._unread = stream, bytearray()
        self.shutdown = stream.close

    def send(self, text: str) -> None:
        self._stream.sendall(text.encode() + b"\0")

    def recv_data(self) -> tuple[int, bytes]:
        searched = 0
        while (end := self._unread.find(0, searched)) < 0:
            searched = len(self._unread)
            if not (chunk := self._stream.recv(1 << 16)):
                return websocket.ABNF.OPCODE_CLOSE, b""
            self._unread += chunk
        message = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return websocket.ABNF.OPCODE_TEXT, message


class Connection(pychrome.Tab):  # type: ignore[misc]
    """Replies and events are handled in order on the reading thread, so no handler may wait.

    Calls are written by another thread, so a browser that stops reading blocks no caller.
    """

    _ws: Any

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(id="browser", type="browser", webSocketDebuggerUrl=endpoint.url)
        self.debug = False  # It would print cookies whenever DEBUG is set.
        self.failure: LsearchError | None = None
        self.on_close: Callable[[LsearchError], None] = lambda error: None
        self._endpoint = endpoint
        self._numbers = itertools.count(1)
        self._guard = threading.Lock()
        self._outbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._socket: socket.socket | None = None

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)  # pychrome would take any misspelling for a protocol domain.

    def open(self, deadline: Deadline) -> None:
        """Shake hands once. Giving up closes the socket, which withdraws a consent dialog."""
        try:
            deadline.run(lambda: self._shake_hands(deadline), "waiting for the browser to accept")
        except (LsearchError, OSError, ValueError, websocket.WebSocketException) as error:
            self.stop()
            raise self._handshake_failure(error) from None
        self._started, self.status = True, self.status_started
        self._recv_th.name = "cdp-reader"
        self._recv_th.start()
        threading.Thread(target=self._send_loop, name="cdp-writer", daemon=True).start()

    def _shake_hands(self, deadline: Deadline) -> None:
        url = self._endpoint.url
        headers = transport.request_headers(url, self._endpoint.headers)
        self._socket = transport.open_socket(url, deadline.remaining())
        if self._stopped.is_set():
            self._socket.close()
            return
        self._socket.settimeout(None)
        if transport.socket_path(url):
            self._ws = _PipeMessages(self._socket)
            return
        self._ws = websocket.WebSocket(skip_utf8_validation=True)
        self._ws.connect(
            url,
            socket=self._socket,
            header=headers,
            host=next((headers.pop(it) for it in list(headers) if it.lower() == "host"), None),
            suppress_origin=True,
            redirect_limit=0,
        )
        if (status := self._ws.getstatus()) != 101:
            raise websocket.WebSocketBadStatusException("Redirected", status or 0)
        if isinstance(self._socket, ssl.SSLSocket):
            self._ws.sock = transport.DuplexTls(self._socket)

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
        return LsearchError("websocket_error", message, transport.status_hint(status or 0))

    def send(self, method: str, params: Params, session: str | None = None) -> Reply:
        """Queue a call. Calls reach the browser in the order of this method's calls."""
        reply: Reply = Future()
        message = {"id": next(self._numbers), "method": method, "params": params}
        if session:
            message["sessionId"] = session
        text = json.dumps(message, separators=(",", ":"), allow_nan=False)
        if len(text) > MAX_MESSAGE_CHARS:
            raise LsearchError("too_large", "That is more than the browser accepts at once.")
        with self._guard:
            if not (failure := self.failure):
                self.method_results[message["id"]] = (reply, method, session)
                self._outbox.put(text)
        if failure:
            reply.set_exception(copy_of(failure))
        return reply

    def call(self, method: str, deadline: Deadline, **params: Any) -> Params:
        """Call the browser itself, rather than one of its tabs."""
        return deadline.result(self.send(method, params), "waiting for the browser to answer")

    def listen(self, session: str | None, handler: Callable[[str, Params], None] | None) -> None:
        """Send a session's events to `handler`, or with None to nobody."""
        self.set_listener(session, handler)

    def abandon(self, session: str | None, error: LsearchError) -> None:
        """Fail the calls that a session (or, with None, any session) will never answer."""
        with self._guard:
            lost = [n for n, call in self.method_results.items() if session in (None, call[2])]
            replies = [self.method_results.pop(number)[0] for number in lost]
        for reply in replies:
            reply.set_exception(copy_of(error))

    def _send_loop(self) -> None:
        try:
            while (text := self._outbox.get()) is not None:
                self._ws.send(text)
        except (OSError, websocket.WebSocketException):
            self.stop()

    def _recv_loop(self) -> None:
        try:
            while not self._stopped.is_set():
                kind, data = self._ws.recv_data()
                if kind == websocket.ABNF.OPCODE_CLOSE:
                    break
                try:
                    self._dispatch(from_json(data))
                except Exception as error:  # One bad message must not cost the connection.
                    _log.warning("Ignored a message from the browser: %s", type(error).__name__)
                    _log.debug("Its traceback", exc_info=True)
                del data  # It may be huge, and the next message may be long in coming.
        except (OSError, ValueError, websocket.WebSocketException):
            pass
        finally:
            self.stop()
            self._ws.shutdown()

    def _dispatch(self, message: Params) -> None:
        if "id" not in message:
            if handler := self.get_listener(message.get("sessionId")):
                handler(message["method"], message.get("params", {}))
            return
        with self._guard:
            reply, method, _ = self.method_results.pop(message["id"], (None, "", None))
        if reply and "error" in message:
            reply.set_exception(Refused(method, message["error"].get("message", "")))
        elif reply:
            reply.set_result(message.get("result", {}))

    def stop(self, why: str = "The browser closed the connection.") -> None:
        with self._guard:
            if self.failure:
                return
            self.failure = failure = LsearchError("browser_disconnected", why)
        self.status = self.status_stopped
        self._stopped.set()
        self._outbox.put(None)
        if self._socket:
            with suppress(OSError):  # Unlike a closing handshake, this cannot hang.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self.on_close(failure)
        self.abandon(None, failure)
        self.del_all_listeners()


def succeeded(reply: Reply) -> bool:
    return reply.done() and reply.exception() is None
