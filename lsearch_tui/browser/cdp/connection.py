"""The connection to a Chromium: pychrome's `Tab`, taught flat sessions and deadlines."""

import socket
import threading
from typing import Any

import pychrome
import websocket

from lsearch_tui.browser import transport
from lsearch_tui.browser.cdp.standby import Standby
from lsearch_tui.browser.connection import Connection, Json, Refused
from lsearch_tui.browser.driver import Endpoint


class _PipeMessages:
    """What `CdpConnection` uses of a websocket, for the pipe's messages, which end in a NUL."""

    def __init__(self, stream: socket.socket) -> None:
        self._stream, self._unread = stream, bytearray()
        self.shutdown = stream.close

    def send(self, text: str) -> None:
        self._stream.sendall(text.encode() + b"\0")

    def ping(self) -> None:
        """No proxy stands in a pipe."""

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


class CdpConnection(Connection, pychrome.Tab):  # type: ignore[misc]
    """pychrome keeps the reading thread, the unanswered calls, and a listener for each session."""

    def __init__(self, endpoint: Endpoint) -> None:
        Connection.__init__(self, endpoint)
        pychrome.Tab.__init__(self, id="browser", type="browser", webSocketDebuggerUrl=endpoint.url)
        self.debug = False  # It would print cookies whenever DEBUG is set.
        self._unanswered = self.method_results
        self.version: int | None = None  # Chrome's major one, where the browser tells it
        self._standby = Standby()

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)  # pychrome would take any misspelling for a protocol domain.

    def _shake_hands(self, stream: socket.socket) -> Any:
        is_pipe = transport.socket_path(self._endpoint.url)
        return _PipeMessages(stream) if is_pipe else super()._shake_hands(stream)

    def fail_closed(self) -> None:
        """From now on, what is paused is not sent even if this process is killed."""
        if self._socket:
            self._standby.start(self._socket, is_websocket=not isinstance(self._ws, _PipeMessages))

    def is_older_than(self, version: int) -> bool:
        return self.version is not None and self.version < version

    def _reader(self) -> threading.Thread:
        self._started, self.status = True, self.status_started
        reader: threading.Thread = self._recv_th
        return reader

    def _on_event(self, message: Json) -> None:
        if message["method"] == "Fetch.requestPaused" and "sessionId" in message:
            self._standby.tell_of(message["sessionId"], message["params"]["requestId"])
        if handler := self.get_listener(message.get("sessionId")):
            handler(message["method"], message.get("params", {}))

    def _refusal(self, method: str, message: Json) -> Refused:
        reason = message["error"].get("message", "")
        return Refused(f"The browser refused {method}: {reason}", reason)

    def stop(self, why: str = "The browser closed the connection.") -> None:
        super().stop(why)
        self._standby.dismiss()
        self.status = self.status_stopped
        self.del_all_listeners()
