"""The process that refuses the requests which a killed helper leaves paused.

Chrome would send them once the connection closed, so this shares its socket. Its standard input
names each request that the helper has read of, and ends with the helper. Failing a page's tripwire
empties that page.
"""

import itertools
import json
import re
import select
import signal
import socket
import sys
import time
from collections import deque
from contextlib import suppress

_MOST_REMEMBERED = 1000
_MOST_SECONDS = 10  # A stuck page never answers.
_QUIET_SECONDS, _QUIET_ROUNDS = 0.1, 2
_FIRST_NUMBER = 2_000_000_000  # The helper's own calls are still being answered.
# The helper may have died in the middle of a message, so they are searched and not parsed.
_SIGNS = re.compile(
    rb'"Fetch\.requestPaused","params":\{"requestId":"(?P<request>[\w.-]+)"'
    rb'|\},"sessionId":"(?P<session>\w+)"\}|\{"id":(?P<reply>\d+),'
)
_LONGEST_SIGN = 200


class _Line:
    def __init__(self, stream: socket.socket, *, is_websocket: bool) -> None:
        self._stream, self._is_websocket = stream, is_websocket
        self._numbers = itertools.count(_FIRST_NUMBER)
        self._unread = self._request = b""
        self._awaited: set[int] = set()
        self.refusals = 0

    def _send(self, session: str, method: str, **params: str) -> int:
        from websocket import ABNF  # It would double this process for as long as it only waits.

        number = next(self._numbers)
        text = json.dumps({"id": number, "sessionId": session, "method": method, "params": params})
        frame = ABNF.create_frame(text, ABNF.OPCODE_TEXT)
        self._stream.sendall(frame.format() if self._is_websocket else text.encode() + b"\0")
        return number

    def refuse(self, session: str, request: str) -> None:
        self.refusals += 1
        self._send(session, "Fetch.failRequest", requestId=request, errorReason="BlockedByClient")

    def catch_up_with(self, sessions: set[str]) -> None:
        """Refuse whatever pauses until each page has answered, and for a moment more."""
        self._awaited = {self._send(it, "Runtime.evaluate", expression="0") for it in sessions}
        while self._awaited:
            self._read()
        ends = time.monotonic() + _QUIET_SECONDS
        while select.select([self._stream], [], [], max(0, ends - time.monotonic()))[0]:
            self._read()

    def _read(self) -> None:
        if not (chunk := self._stream.recv(1 << 16)):
            raise ConnectionResetError
        text, searched = self._unread + chunk, 0
        for sign in _SIGNS.finditer(text):
            if sign["session"] and self._request:
                self.refuse(sign["session"].decode(), self._request.decode())
            elif sign["reply"]:
                self._awaited.discard(int(sign["reply"]))
            self._request, searched = sign["request"] or b"", sign.end()
        self._unread = text[searched:][-_LONGEST_SIGN:]


def _main(descriptor: str, framing: str) -> None:
    paused = [it.split() for it in deque(sys.stdin, _MOST_REMEMBERED)]
    signal.alarm(_MOST_SECONDS)
    line = _Line(socket.socket(fileno=int(descriptor)), is_websocket=framing == "websocket")
    for session, request in paused:
        line.refuse(session, request)
    quiet = 0
    while quiet < _QUIET_ROUNDS:
        before = line.refusals
        line.catch_up_with({session for session, _ in paused})
        quiet = quiet + 1 if line.refusals == before else 0


if __name__ == "__main__":
    with suppress(ConnectionError):
        _main(*sys.argv[1:])
