"""A client's side of one request. The thin command uses this module, so it imports little."""

import os
import time

from lsearch_tui.helper import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from collections.abc import Callable

    from lsearch_tui.helper.caller_tasks import CallerTasks

# How a conversation can end, besides with the helper's last word. A payload means that something
# was sent to a page.
NOT_ACCEPTED = b"-"  # it closed before taking the request, so nothing ran
FROZEN = b"z"  # it never took the request
SILENT = b"s"  # it took the request, then overran its deadline
DIED = b"d"
GRACE_SECONDS = 3.0
_LONGEST_WAIT = 2e6  # Windows refuses a timeout of over 24 days.


def converse(
    connection: "socket",
    kind: bytes,
    payload: bytes,
    seconds: float,
    tasks: "Callable[[], CallerTasks]",
    hear: "Callable[[bytes, bytes], object]",
    version: bytes = b"",
) -> tuple[bytes, bytes]:
    """Send a request and serve it to its end, passing output and notices to `hear`."""
    give_up, accepted = time.monotonic() + seconds, False
    outgoing: tuple[bytes, bytes] | None = (kind, (version or wire.VERSION) + b"\0" + payload)
    runner, sent = None, b""
    while True:
        try:
            left = max(give_up - time.monotonic(), 0.0)
            connection.settimeout(left + GRACE_SECONDS if left < _LONGEST_WAIT else None)
            if outgoing:
                wire.send(connection, *outgoing)
            kind, payload = wire.receive(connection)
        except TimeoutError:
            return SILENT if accepted else FROZEN, sent
        except OSError:
            return DIED if accepted else NOT_ACCEPTED, sent
        outgoing, heard = None, time.monotonic()
        if kind == wire.PATIENCE:
            give_up, accepted = heard + float(payload), True
            continue
        if kind == wire.TASK:
            runner = runner or tasks()
            outgoing = _run_task(runner, payload)
        elif kind == wire.SENDING:
            sent = kind
        elif kind in (wire.STDOUT, wire.STDERR, wire.NOTICE, wire.PICTURE):
            hear(kind, payload)
        else:
            return kind, payload
        give_up += time.monotonic() - heard


def _run_task(tasks: "CallerTasks", payload: bytes) -> tuple[bytes, bytes]:
    name, argument, data = payload.split(b"\0", 2)
    try:
        return wire.TASK_DONE, tasks.perform(name.decode(), os.fsdecode(argument), data)
    except Exception as error:
        from lsearch_tui.base.errors import LsearchError
        from lsearch_tui.base.text import to_json

        if not isinstance(error, LsearchError):
            error = LsearchError("internal_error", f"Unexpected {type(error).__name__}: {error}")
        return wire.FAILURE, to_json(error.to_json()).encode()
