"""Finding, starting and replacing the one helper of a config folder."""

import os
import subprocess
import sys
from _socket import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from lsearch_tui.base import sending
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.detached import DETACHED
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper import address, conversation, wire

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from lsearch_tui.catalogue.declarations import StuckHelper

HOST_MODULE = "lsearch_tui.cli.host"
# glibc would give each request's thread a heap, which keeps what its largest picture or page took.
SMALL_HEAP = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(1 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(2 << 20),
}
READY = b"ready\n"
START_SECONDS = 30.0
EXIT_SECONDS = 5.0
ORDERLY_EXIT_SECONDS = 2.0
_IN_A_SANDBOX = (
    "In a sandbox, ask the person to set up `lsearch mcp`, which runs outside it, or to allow that "
    "socket: in Claude Code by `sandbox.network.allowUnixSockets` (macOS only), in Codex by "
    "`sandbox_workspace_write.network_access` (which opens the whole network)."
)


def lock(folder: str, name: str, seconds: float) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(Path(folder, f"{name}.lock"), timeout=seconds, mode=0o600, thread_local=False)


@contextmanager
def _barriers_explained(folder: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:  # A lock that stays held is one of these too.
        reason = error.strerror or error
        message = f"Cannot reach the helper of {folder} at {address.socket_path(folder)}: {reason}."
        hint = _IN_A_SANDBOX if isinstance(error, PermissionError) else None
        raise LsearchError("helper_unreachable", message, hint) from None


def find(folder: str, *, start_with: Mapping[str, str] | None) -> socket | None:
    """A connection to the helper. With none, one is started if given its environment."""
    with _barriers_explained(folder):
        if connection := address.reach(folder):
            return connection
        if start_with is None and not Path(folder, "helper.lock").exists():
            return None
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        with lock(folder, "start", START_SECONDS):
            if connection := address.reach(folder):
                return connection
            # A helper that is leaving lets go of this. One that is hidden from us does not.
            with lock(folder, "helper", EXIT_SECONDS):
                pass
            if start_with is not None:
                _spawn(folder, start_with)
            return address.reach(folder)


def _until_ready(pipe: IO[bytes]) -> bytes:
    """The pipe need not end: on Windows a venv's python.exe is a launcher, which keeps it open."""
    said = b""
    while not said.endswith(READY) and (line := pipe.readline()):
        said += line
    return said


def _spawn(folder: str, env: Mapping[str, str]) -> None:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", HOST_MODULE, folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=Path(folder).anchor,
        env={**SMALL_HEAP, **env},
        **DETACHED,
    )
    pipe = process.stdout
    assert pipe
    said = Deadline(START_SECONDS).run(lambda: _until_ready(pipe), "starting the helper")
    pipe.close()
    if sys.platform != "win32":
        process.wait()
    if not said.endswith(READY):
        reason = said.decode(errors="replace").strip().rpartition("\n")[2]
        raise LsearchError("helper_unreachable", f"The helper did not start: {reason}")


def _serves(words: list[str], folder: str) -> bool:
    """Whether this is the command line of that folder's helper, of whatever version."""
    is_helper = len(words) > 3 and words[-3] == "-m" and words[-2].startswith("lsearch_tui.")
    return is_helper and os.path.realpath(words[-1]) == os.path.realpath(folder)


def stop(folder: str) -> None:
    """End a helper that cannot be asked to. The browser is not its child, and keeps running."""
    import psutil

    from lsearch_tui.core.connecting.managed import wait_until_gone

    # Its folder may be gone, or the disk too full to have noted its id.
    for process in psutil.process_iter(["cmdline"]):
        if _serves(process.info["cmdline"] or [], folder):
            with suppress(psutil.Error):
                process.terminate()
                process.resume()
                try:
                    wait_until_gone([process], Deadline(ORDERLY_EXIT_SECONDS))
                except LsearchError:
                    process.kill()
                    with suppress(LsearchError):
                        wait_until_gone([process], Deadline(ORDERLY_EXIT_SECONDS))


def remedy(action: str) -> "StuckHelper":
    """What an action does about a helper that is frozen or of another version."""
    from lsearch_tui.catalogue.declarations import actions

    return actions()[action].stuck_helper if action in actions() else "fail"


def ask(
    folder: str,
    env: Mapping[str, str],
    action: str,
    converse: Callable[[socket, bytes], tuple[bytes, bytes]],
) -> tuple[bytes, bytes]:
    """Put a request to the helper, starting one if need be. It is resent only if it never ran."""
    version = wire.VERSION
    for _ in range(3):
        if (connection := find(folder, start_with=env)) is None:
            continue
        try:
            kind, payload = converse(connection, version)
        finally:
            connection.close()
        is_stuck = kind in (conversation.FROZEN, wire.OTHER_VERSION)
        if is_stuck and remedy(action) == "replace":
            stop(folder)
        elif kind == wire.OTHER_VERSION and (not action or remedy(action) == "ask anyway"):
            version = payload
        elif kind != conversation.NOT_ACCEPTED:
            if error := failure(kind, payload):
                raise error
            return kind, payload
    raise LsearchError("helper_unreachable", "The helper keeps closing the connection.")


def failure(kind: bytes, payload: bytes) -> LsearchError | None:
    """The error for a conversation that ended badly."""
    if kind == wire.OTHER_VERSION:
        versions = f"{payload.decode(errors='replace')}, and this is {wire.VERSION.decode()}"
        return LsearchError("helper_version_mismatch", f"The running helper is {versions}.")
    if kind == conversation.DIED:
        error = LsearchError("browser_disconnected", "The helper that held the browser has gone.")
    elif kind in (conversation.FROZEN, conversation.SILENT):
        hint = "Try again. If it stays silent, ask the person to reconnect."
        error = LsearchError("timeout", "The helper is not answering.", hint)
    else:
        return None
    return sending.after_sending(error) if payload else error
