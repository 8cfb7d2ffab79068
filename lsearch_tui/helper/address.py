"""Where a config folder's helper listens.

The thin command uses this module, so it imports only what Python has loaded anyway.
"""

import _socket

from lsearch_tui.base import private_sockets

USES_TCP = not private_sockets.AVAILABLE


def socket_path(folder: str) -> str:
    return private_sockets.path_for(folder, "helper.sock")


def reach(folder: str) -> _socket.socket | None:
    """A connection to the helper, or None if none listens. Being barred raises OSError."""
    path = socket_path(folder)
    connection = _socket.socket(_socket.AF_INET if USES_TCP else _socket.AF_UNIX)
    try:
        connection.settimeout(5)
        if USES_TCP:
            with open(path, "rb") as token_file:
                port, token = token_file.read().split()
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
