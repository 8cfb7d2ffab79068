"""The entry point. With a helper up it only relays, so a command costs little more than Python.

Keep its imports to modules that Python has loaded anyway; a test holds that.
"""

import os
import sys

from lsearch_tui.base.places import config_folder
from lsearch_tui.cli.relay import relay
from lsearch_tui.helper import address, conversation, wire
from lsearch_tui.helper.environment import is_terminal

INTERRUPTED, BROKEN_PIPE = 130, 141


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
    is_bare = argv in ([], ["ui"])
    if is_bare and is_terminal(0) and is_terminal(1) and os.environ.get("TERM") != "dumb":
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
