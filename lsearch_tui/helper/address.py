"""Where a config folder's helper listens, and who is on the other end.

The thin command uses this module, so it imports only what Python has loaded anyway.
"""

import _socket
import os
import sys

LONGEST_SOCKET_PATH = 100
USES_TCP = not hasattr(_socket, "AF_UNIX")


def socket_path(folder: str) -> str:
    """Beside the config where that fits. Never from TMPDIR, which agents' shells often change."""
    real = os.path.realpath(folder)
    path = os.path.join(real, "run", "helper.sock")
    if USES_TCP or len(os.fsencode(path)) <= LONGEST_SOCKET_PATH:
        return path
    digest = 0xCBF29CE484222325  # FNV-1a, since importing hashlib would cost more than the command
    for byte in os.fsencode(real):
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"/tmp/lsearch-{os.getuid()}/{digest:016x}.sock"


def is_same_user(connection: _socket.socket) -> bool:
    if sys.platform == "linux":
        credentials = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    else:  # LOCAL_PEERCRED on macOS and the BSDs. Both put the uid second.
        credentials = connection.getsockopt(0, 1, 76)
    return int.from_bytes(credentials[4:8], sys.byteorder) == os.geteuid()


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
            if not is_same_user(connection):
                raise PermissionError("the socket belongs to another user")
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        connection.close()
        return None
    except BaseException:
        connection.close()
        raise
    return connection
