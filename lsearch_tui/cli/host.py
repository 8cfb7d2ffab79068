"""Running, inside the helper, the command lines that the thin command relays to it."""

import os
import sys

from lsearch_tui.catalogue.command_line import Parsed
from lsearch_tui.catalogue.declarations import Action
from lsearch_tui.cli import command
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import commands
from lsearch_tui.cli.view import views
from lsearch_tui.core.hub import Hub
from lsearch_tui.helper import process, wire
from lsearch_tui.helper.peer import Peer

_NOT_OURS = -1


def _serve_command_line(hub: Hub, peer: Peer, payload: bytes) -> None:
    cwd, terminals, count, *rest = os.fsdecode(payload).split("\0")
    env = dict(variable.split("=", 1) for variable in rest[: int(count)])
    invocation = Invocation(
        rest[int(count) :],
        cwd,
        env,
        terminals,
        peer.send,
        peer.do_task,
        peer.expect,
        peer.sending,
        peer.cancellation,
    )

    def proceed(parsed: Parsed) -> int:
        is_action = isinstance(parsed.command, Action)
        return command.run_action(invocation, parsed, hub) if is_action else _NOT_OURS

    if (status := command.run(invocation, proceed)) == _NOT_OURS:
        peer.send(wire.RUN_IT_YOURSELF)
    else:
        peer.send(wire.EXIT, b"%d" % status)


if __name__ == "__main__":
    commands()
    views()
    process.main(sys.argv[1], _serve_command_line)
