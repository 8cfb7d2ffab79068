"""The helper's socket: accepting this user's clients, and leaving when nothing needs it."""

import hmac
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base import private_sockets
from lsearch_tui.core.hub import Hub
from lsearch_tui.helper import address, wire
from lsearch_tui.helper.peer import Peer

Handler = Callable[[Hub, Peer, bytes], None]
FIRST_CLIENT_SECONDS = 15.0
REQUEST_SECONDS = 30.0
FOLDER_CHECK_SECONDS = 0.5
FAREWELL_SECONDS = 0.5


class Server:
    def __init__(self, hub: Hub, handlers: dict[bytes, Handler]) -> None:
        self._hub, self._handlers = hub, handlers
        self._path = Path(address.socket_path(str(hub.folder)))
        self._token = os.urandom(16).hex().encode()
        self._changed = threading.Condition()
        self._clients = 0
        self._served = self._closing = False
        self._listener = self._listen()
        hub.connection.on_idle = self._notify

    def _listen(self) -> socket.socket:
        private_sockets.make_private_folder(str(self._path.parent))
        if address.USES_TCP:
            listener = socket.create_server(("127.0.0.1", 0))
            # It stays open, which tells clients that the port is still ours.
            self._note = self._path.open("wb", buffering=0)
            self._note.write(b"%d %s" % (listener.getsockname()[1], self._token))
        else:
            self._path.unlink(missing_ok=True)
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(str(self._path))
            self._path.chmod(0o600)
        listener.listen(1024)
        return listener

    def _notify(self) -> None:
        with self._changed:
            self._changed.notify()

    def run(self) -> None:
        """Serve until there is neither a browser nor a client, or the config folder is gone."""
        threading.Thread(target=self._accept, daemon=True).start()
        with self._changed:
            self._changed.wait_for(lambda: self._served, FIRST_CLIENT_SECONDS)
            while not self._changed.wait_for(self._is_idle, FOLDER_CHECK_SECONDS):
                if not self._hub.has_its_folder:
                    self._closing = True
                    return  # Whatever is at the socket's path now may be another helper's.
            self._closing = True
            if address.USES_TCP:
                self._note.close()
            else:
                self._path.unlink(missing_ok=True)

    def let_clients_finish(self) -> None:
        """One that is cut off between its error and its status would report a second error."""
        with self._changed:
            self._closing = True
            self._changed.wait_for(lambda: not self._clients, FAREWELL_SECONDS)

    def _is_idle(self) -> bool:
        return not (self._clients or self._hub.connection.links() or self._hub.is_still_needed)

    def _accept(self) -> None:
        while True:
            with suppress(OSError, RuntimeError):  # Out of descriptors or threads, for now.
                connection, _ = self._listener.accept()
                threading.Thread(target=self._attend, args=(connection,), daemon=True).start()

    def _is_trusted(self, connection: socket.socket) -> bool:
        if address.USES_TCP:
            return hmac.compare_digest(wire.exactly(connection, len(self._token)), self._token)
        return private_sockets.is_same_user(connection)

    def _attend(self, connection: socket.socket) -> None:
        with connection:
            with self._changed:
                if self._closing:
                    return
                self._clients += 1
            try:
                with suppress(OSError):
                    self._converse(connection)
            finally:
                with self._changed:
                    self._clients -= 1
                    if self._closing or not self._served or not self._hub.connection.chosen:
                        self._served = True
                        self._changed.notify()

    def _converse(self, connection: socket.socket) -> None:
        connection.settimeout(REQUEST_SECONDS)
        if not self._is_trusted(connection):
            return
        kind, payload = wire.receive(connection)
        connection.settimeout(None)
        version, _, request = payload.partition(b"\0")
        if version != wire.VERSION or kind not in self._handlers:
            wire.send(connection, wire.OTHER_VERSION, wire.VERSION)
            return
        # This fails if the client has given up, so a request that waited too long never runs.
        wire.send(connection, wire.PATIENCE, b"%f" % REQUEST_SECONDS)
        peer = Peer(connection)
        peer.serve(lambda: self._handlers[kind](self._hub, peer, request))
