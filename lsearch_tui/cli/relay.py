"""The entry point. With a helper up it only relays, so a command costs little more than Python.

Keep its imports to modules that Python has loaded anyway; a test holds that.
"""

import os
import sys

from lsearch_tui.base.places import config_folder
from lsearch_tui.helper import address, conversation, wire
from lsearch_tui.helper.environment import relevant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket

    from lsearch_tui.helper.errands import Errands

INTERRUPTED, BROKEN_PIPE = 130, 141


def write(kind: bytes, data: bytes) -> None:
    descriptor, rest = 1 if kind == wire.STDOUT else 2, memoryview(data)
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
        except OSError:
            widths.append(-1)
    return ",".join(map(str, widths))


def _accept_seconds(argv: list[str]) -> float:
    """How long a frozen helper is waited for. Once it accepts, it says how long itself."""
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        value = following if word == "--timeout" else word.partition("--timeout=")[2]
        if value.isascii() and value.isdigit() and len(value) < 5:
            return int(value) / 1000
    return 10.0


def relay(connection: "socket", argv: list[str], version: bytes = b"") -> tuple[bytes, bytes]:
    def errands() -> "Errands":
        from lsearch_tui.helper.errands import Errands

        return Errands(argv)

    variables = [f"{name}={value}" for name, value in relevant(os.environ).items()]
    fields = [working_folder(), terminals(), str(len(variables)), *variables, *argv]
    payload = os.fsencode("\0".join(fields))
    seconds = _accept_seconds(argv)
    return conversation.converse(
        connection, wire.COMMAND_LINE, payload, seconds, errands, write, version
    )


def _open_workbench() -> int:
    """Apart from the other commands, so that it paints before the catalogue is loaded."""
    from pathlib import Path

    from lsearch_tui.helper.client import HelperClient
    from lsearch_tui.tui.run import run_workbench

    status = run_workbench(client := HelperClient("workbench"))
    from lsearch_tui.core.updates import notice

    if update := notice(Path(client.folder), os.environ):
        print(update, file=sys.stderr)
    return status


def _run(argv: list[str]) -> int:
    if argv in ([], ["ui"]) and os.isatty(0) and os.isatty(1) and os.environ.get("TERM") != "dumb":
        return _open_workbench()
    try:
        connection = address.reach(config_folder(os.environ))
    except OSError:
        connection = None  # The slow path tries again, and explains.
    ending = (conversation.NOT_ACCEPTED, b"")
    if connection:
        ending = relay(connection, argv)
        if ending[0] == wire.EXIT:
            os._exit(int(ending[1]))  # All output is written, and a tidy exit takes a millisecond.
        connection.close()
    from lsearch_tui.cli import local

    return local.run(argv, ending)


def main() -> int:
    try:
        return _run(sys.argv[1:])
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os._exit(BROKEN_PIPE)
    except OSError as error:
        from lsearch_tui.cli import local

        return local.report_output_failure(error)
