"""The helper process: the server, with the command line to run what the thin command relays."""

import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.cli import command
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import commands
from lsearch_tui.cli.view import views
from lsearch_tui.core import faults
from lsearch_tui.core.catalogue import Action
from lsearch_tui.core.command_line import Parsed
from lsearch_tui.core.connecting.sessions import MAX_SESSIONS
from lsearch_tui.core.hub import Hub
from lsearch_tui.helper import lifecycle, requests, wire
from lsearch_tui.helper.peer import Peer
from lsearch_tui.helper.server import Server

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
        peer.errand,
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


def _announce_ready() -> None:
    """Tell the starter, and let go of its pipe."""
    os.write(1, b"ready")
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)


def _allow_many_clients() -> None:
    """Each session may hold a socket, and the person must still get one."""
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = max(usual, min(8 * MAX_SESSIONS, most))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def main(folder: str) -> None:
    if hasattr(os, "fork") and os.fork():  # Whoever started it need never wait for it.
        os._exit(0)
    with lifecycle.lock(folder, "helper", lifecycle.EXIT_SECONDS):
        hub = Hub(Path(folder), is_helper=True)
        with suppress(LsearchError, OSError):  # The first command to need the disk reports it.
            write_whole(Path(folder, "helper.pid"), b"%d" % os.getpid(), private=True)
            hub.store.mark_interrupted()
        faults.log_background_faults(hub.folder, hub.vault)
        _allow_many_clients()
        commands()
        views()
        server = Server(
            hub, {wire.COMMAND_LINE: _serve_command_line, wire.REQUEST: requests.handle}
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        gc.freeze()
        gc.set_threshold(20_000)  # A large snapshot makes many objects, and few cycles.
        _announce_ready()
        with suppress(KeyboardInterrupt):
            server.run()
        hub.connection.drop_all()  # Firefox takes no new session until the last has been ended.
        hub.store.close()
        os._exit(0)  # A thread that waits on a stuck keyring must not keep it alive.


if __name__ == "__main__":
    main(sys.argv[1])
