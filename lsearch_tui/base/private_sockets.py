"""Unix sockets that only this user can reach. It imports only what Python has loaded anyway."""

import _socket
import os
import stat
import sys

AVAILABLE = hasattr(_socket, "AF_UNIX")
_LONGEST_PATH = 100


def path_for(folder: str, name: str) -> str:
    """Inside the folder where that fits. Never from TMPDIR, which agents' shells often change."""
    real = os.path.realpath(folder)
    path = os.path.join(real, "run", name)
    if not AVAILABLE or len(os.fsencode(path)) <= _LONGEST_PATH:
        return path
    digest = 0xCBF29CE484222325  # FNV-1a, since importing hashlib would cost more than a command
    for byte in os.fsencode(real):
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"/tmp/lsearch-{os.getuid()}/{digest:016x}.sock"


def make_private_folder(folder: str) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if AVAILABLE:
        info = os.lstat(folder)
        if not stat.S_ISDIR(info.st_mode) or info.st_uid != os.geteuid():
            raise PermissionError(f"{folder} belongs to another user")
        os.chmod(folder, 0o700)


def is_same_user(connection: _socket.socket) -> bool:
    if sys.platform == "linux":
        credentials = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    else:  # LOCAL_PEERCRED on macOS and the BSDs. Both put the uid second.
        credentials = connection.getsockopt(0, 1, 76)
    return int.from_bytes(credentials[4:8], sys.byteorder) == os.geteuid()
