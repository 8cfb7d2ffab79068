"""Files written whole or not at all. The thin command uses this, so it imports little."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

_SHARING_SECONDS = 2.0


def once_unshared(use: "Callable[[], T]") -> "T":
    """Windows replaces no file while another reads it, and opens none while it is replaced."""
    ends = time.monotonic() + _SHARING_SECONDS
    while sys.platform == "win32" and time.monotonic() < ends:
        try:
            return use()
        except PermissionError:
            time.sleep(0.005)
    return use()


def is_held_open(path: str) -> bool:
    """By any process. Only Windows tells, by refusing to rename such a file."""
    try:
        if sys.platform == "win32":
            os.rename(path, path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def write_whole(path: "str | os.PathLike[str]", data: bytes, *, private: bool = False) -> None:
    """Replace `path` atomically, creating its folders. A private file is its owner's alone."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device, such as /dev/stdout, is written to and never replaced.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(21, "Is a directory", os.fspath(path))
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    os.makedirs(folder, mode=0o700 if private else 0o777, exist_ok=True)
    draft = os.path.join(folder, f".lsearch-{os.urandom(6).hex()}.part")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(draft, flags, 0o600 if private else 0o666)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            if private:
                stream.flush()
                os.fsync(descriptor)
        if not private and os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode & 0o777)
        once_unshared(lambda: os.replace(draft, target))
    except BaseException:
        os.unlink(draft)
        raise


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8 or UTF-16, with or without a mark, any line ending."""
    import webencodings

    text: str = webencodings.decode(data, "utf-8", "strict")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")
