"""The process that holds a Chromium's debugging pipe, and shares it over a private socket.

Its standard input is the pipe, and each of the two ends when the other does. Messages are JSON
ended by a NUL. Every client works in a browser session of its own, so that all that it switched on
ends when it leaves, as it would with a websocket.
"""

import asyncio
import itertools
import json
import os
import re
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lsearch_tui.base import private_sockets

_LONGEST_CALL = 95_000_000  # At 100 MB Chromium would close the pipe, and exit.
_LONGEST_BACKLOG = 1 << 30  # A frozen client is dropped rather than waited for.
# Chromium writes these first and last, so what lies between, perhaps huge, is never parsed.
_REPLY = re.compile(rb'\{"id":(\d+)')
_SESSION = re.compile(rb',"sessionId":"(\w+)"\}\0')
_SESSION_EVENT = re.compile(rb'\{"method":"Target\.(attachedTo|detachedFrom)Target"')


@dataclass
class _Client:
    writer: asyncio.StreamWriter
    session: str

    def deliver(self, message: bytes, session: re.Match[bytes] | None) -> None:
        """Its own browser session is shown as none, which is how a websocket shows it."""
        if session and session[1].decode() == self.session:
            message = message[: -len(session[0])] + b"}\0"
        if self.writer.transport.get_write_buffer_size() > _LONGEST_BACKLOG:
            self.writer.transport.abort()
        if not self.writer.is_closing():
            self.writer.write(message)


class _Switchboard:
    def __init__(self, browser: asyncio.StreamWriter) -> None:
        self._browser = browser
        self._numbers = itertools.count(1)
        self._own_calls: dict[int, asyncio.Future[Any]] = {}
        self._calls: dict[int, tuple[_Client, int]] = {}  # our number → whose, and their number
        self._owners: dict[str, _Client] = {}  # by session

    def _send(self, message: dict[str, Any]) -> int:
        number = next(self._numbers)
        text = json.dumps({**message, "id": number}, separators=(",", ":"))
        self._browser.write(text.encode() + b"\0")
        return number

    def call(self, method: str, **params: str) -> asyncio.Future[Any]:
        reply = asyncio.Future[Any]()
        self._own_calls[self._send({"method": method, "params": params})] = reply
        return reply

    def route(self, message: bytes) -> None:
        session = _SESSION.search(message, max(0, len(message) - 100))
        if reply := _REPLY.match(message):
            if own := self._own_calls.pop(int(reply[1]), None):
                own.set_result(json.loads(message[:-1]))
            elif call := self._calls.pop(int(reply[1]), None):
                call[0].deliver(b'{"id":%d' % call[1] + message[reply.end() :], session)
        elif session and (client := self._owners.get(session[1].decode())):
            if event := _SESSION_EVENT.match(message):
                child = json.loads(message[:-1].decode(errors="replace"))["params"]["sessionId"]
                if event[1] == b"attachedTo":
                    self._owners[child] = client
                else:
                    self._owners.pop(child, None)
            client.deliver(message, session)

    async def attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            if private_sockets.is_same_user(writer.get_extra_info("socket")):
                attached = await self.call("Target.attachToBrowserTarget")
                await self._relay(reader, _Client(writer, attached["result"]["sessionId"]))
        except (OSError, EOFError, asyncio.CancelledError):
            pass  # It has left, or the browser has.
        finally:
            writer.transport.abort()

    async def _relay(self, reader: asyncio.StreamReader, client: _Client) -> None:
        self._owners[client.session] = client
        try:
            while True:
                message = json.loads((await reader.readuntil(b"\0"))[:-1])
                theirs = int(message["id"])
                self._calls[self._send({"sessionId": client.session, **message})] = client, theirs
                del message  # It may be huge, and the next may be long in coming.
        finally:
            self._calls = {n: call for n, call in self._calls.items() if call[0] is not client}
            self._owners = {name: it for name, it in self._owners.items() if it is not client}
            self.call("Target.detachFromTarget", sessionId=client.session)


async def _serve(path: str) -> None:
    pipe = socket.socket(fileno=0)
    reader, writer = await asyncio.open_unix_connection(sock=pipe, limit=sys.maxsize)
    board = _Switchboard(writer)
    # Only the browser that holds the profile answers, so no other's socket is ever replaced.
    answered = board.call("Browser.getVersion")
    while not answered.done():
        board.route(await reader.readuntil(b"\0"))
    private_sockets.make_private_folder(os.path.dirname(path))
    await asyncio.start_unix_server(board.attend, path, limit=_LONGEST_CALL)
    ours = os.stat(path)
    try:
        print(f"Serving the pipe at {path!a}", flush=True)
        while True:
            board.route(await reader.readuntil(b"\0"))
    finally:
        with suppress(OSError):
            if os.path.samestat(ours, os.stat(path)):  # A wrapper may have kept us past our time.
                os.unlink(path)


if __name__ == "__main__":
    os.chdir("/")
    os.umask(0o077)
    try:
        asyncio.run(_serve(sys.argv[1]))
    except (EOFError, ConnectionError):
        pass  # The browser has exited.
    except OSError as error:
        sys.exit(f"Cannot make the browser's private socket: {error}")
