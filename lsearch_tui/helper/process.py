"""The helper's process, from its start to its end."""

import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.core import faults
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.sessions import MAX_SESSIONS
from lsearch_tui.helper import lifecycle, requests, wire
from lsearch_tui.helper.server import Handler, Server


def _announce_ready() -> None:
    """Tell the starter, and let go of its pipe."""
    os.write(1, lifecycle.READY)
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


def main(folder: str, serve_command_line: Handler) -> None:
    if hasattr(os, "fork") and os.fork():  # Whoever started it need never wait for it.
        os._exit(0)
    for name in lifecycle.SMALL_HEAP:  # It would only slow the programs that this one starts.
        os.environ.pop(name, None)
    with lifecycle.lock(folder, "helper", lifecycle.EXIT_SECONDS):
        hub = Hub(Path(folder), is_helper=True)
        with suppress(LsearchError, OSError):  # The first command to need the disk reports it.
            write_whole(Path(folder, "helper.pid"), b"%d" % os.getpid(), private=True)
            hub.database.mark_interrupted()
        faults.log_background_faults(hub.folder, hub.vault)
        _allow_many_clients()
        server = Server(hub, {wire.COMMAND_LINE: serve_command_line, wire.REQUEST: requests.handle})
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        gc.freeze()
        # A large snapshot makes many objects, and few cycles. But a command that is running
        # survives a collection, and would otherwise keep its page's text for long afterwards.
        gc.set_threshold(20_000, 1, 1)
        _announce_ready()
        with suppress(KeyboardInterrupt):
            server.run()
        hub.connection.drop_all()  # Firefox takes no new session until the last has been ended.
        server.let_clients_finish()
        hub.database.close()
        os._exit(0)  # A thread that waits on a stuck keyring must not keep it alive.
