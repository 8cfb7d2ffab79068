"""Where a config folder's helper listens.

The thin command uses this module, so it imports only what Python has loaded anyway.
"""

import _socket

from lsearch_tui.base import private_sockets

USES_TCP = not private_sockets.AVAILABLE


def socket_path(folder: str) -> str:
    return private_sockets.path_for(folder, "helper.sock")


def _port_and_token(path: str) -> list[bytes]:
    from lsearch_tui.base.files import is_held_open, once_unshared

    if is_held_open(path):  # Or its helper is gone, and anyone may have taken the port.
        with once_unshared(lambda: open(path, "rb")) as note:
            if len(words := note.read().split()) == 2:
                return words
    raise ConnectionRefusedError


def reach(folder: str) -> _socket.socket | None:
    """A connection to the helper, or None if none listens. Being barred raises OSError."""
    path = socket_path(folder)
    connection = _socket.socket(_socket.AF_INET if USES_TCP else _socket.AF_UNIX)
    try:
        connection.settimeout(5)
        if USES_TCP:
            port, token = _port_and_token(path)
            connection.connect(("127.0.0.1", int(port)))
            connection.sendall(token)
        else:
            connection.connect(path)
            if not private_sockets.is_same_user(connection):
                raise PermissionError("the socket belongs to another user")
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        connection.close()
        return None
    except BaseException:
        connection.close()
        raise
    return connection
