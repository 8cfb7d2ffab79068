"""Passing a command line to the helper. The thin command uses this, so it imports little."""

import os
import sys

from lsearch_tui.helper import conversation, wire
from lsearch_tui.helper.environment import is_terminal, relevant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket

    from lsearch_tui.helper.caller_tasks import CallerTasks


def write(kind: bytes, data: bytes) -> None:
    descriptor, rest = 1 if kind == wire.STDOUT else 2, memoryview(data)
    if sys.platform == "win32" and is_terminal(descriptor):
        from lsearch_tui.helper import windows_console

        windows_console.write(descriptor, data)
        return
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:  # Some parents hand down a non-blocking pipe.
            import select

            select.select([], [descriptor], [])


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # It was deleted.
        return ""


def terminals() -> str:
    """For stdin, stdout and stderr: the width if it is a terminal, else -1."""
    widths = []
    for descriptor in range(3):
        try:
            widths.append(os.get_terminal_size(descriptor).columns)
        except OSError:  # Windows' keyboard has no size.
            widths.append(0 if is_terminal(descriptor) else -1)
    return ",".join(map(str, widths))


def _accept_seconds(argv: list[str]) -> float:
    """How long a frozen helper is waited for. Once it accepts, it says how long itself."""
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        value = following if word == "--timeout" else word.partition("--timeout=")[2]
        if value.isascii() and value.isdigit() and len(value) < 5:
            return int(value) / 1000
    return 10.0


def relay(connection: "socket", argv: list[str], version: bytes = b"") -> tuple[bytes, bytes]:
    def tasks() -> "CallerTasks":
        from lsearch_tui.helper.caller_tasks import CallerTasks

        return CallerTasks(argv)

    if sys.platform == "win32":
        import signal

        # Python would not see Ctrl+C until the helper answered. Ending at once cancels the request.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    variables = [f"{name}={value}" for name, value in relevant(os.environ).items()]
    fields = [working_folder(), terminals(), str(len(variables)), *variables, *argv]
    payload = os.fsencode("\0".join(fields))
    seconds = _accept_seconds(argv)
    return conversation.converse(
        connection, wire.COMMAND_LINE, payload, seconds, tasks, write, version
    )
