"""Finding a browser's executable and starting it detached, whatever its family."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

import psutil

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.detached import DETACHED
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line

T = TypeVar("T")

LOG_NAME = "lsearch-browser.log"
_LOOK_EVERY = 0.02  # A starting browser announces itself only through a file or a port.


def find_executable(name: str, env: Mapping[str, str]) -> str | None:
    """The absolute path of a program, given by path or by name."""
    found = shutil.which(os.path.expanduser(name), path=env.get("PATH"))
    return found and os.path.abspath(found)


def has_display(env: Mapping[str, str]) -> bool:
    native = sys.platform in ("darwin", "win32")
    return native or bool(env.get("DISPLAY") or env.get("WAYLAND_DISPLAY"))


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def claim_port(port: int) -> int:
    """Check that a loopback port is free. For 0, choose one."""
    with socket.socket() as probe:
        if sys.platform != "win32":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise LsearchError(
                "invalid_argument",
                f"Port {port} is taken or cannot be used ({error}).",
                "Choose another with --port.",
            ) from None
        return int(probe.getsockname()[1])


def start_detached(
    command: Sequence[str],
    profile: str,
    listening: Callable[[str], T | None],
    deadline: Deadline,
    env: Mapping[str, str] | None = None,
    streams: tuple[int, int] | None = None,
) -> tuple[int, T]:
    """Start a browser, and return its pid with what `listening(its output so far)` found.

    Its output goes to a file in the profile, so that it holds none of the caller's pipes.
    `streams` replace its standard input and output, and are closed here once it has them.
    """
    log = Path(profile, LOG_NAME)
    with ExitStack() as descriptors:
        for stream in streams or ():
            descriptors.callback(os.close, stream)
        try:
            os.makedirs(profile, mode=0o700, exist_ok=True)
            log.unlink(missing_ok=True)
            output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        except OSError as error:
            raise LsearchError("io_error", f"Cannot use the profile {profile}: {error}") from None
        descriptors.callback(os.close, output)
        process = _spawn(command, (*(streams or (subprocess.DEVNULL, output)), output), env)
    # Reaping it keeps a long-lived caller from collecting zombies.
    threading.Thread(target=process.wait, name="browser-reaper", daemon=True).start()
    try:
        while True:
            exited = process.returncode is not None
            said = log.read_text(encoding="utf-8", errors="replace")
            if found := listening(said):
                return process.pid, found
            if exited and not _group_members(process.pid):
                raise _start_failure(process.returncode, said)
            deadline.pause(_LOOK_EVERY, "waiting for the browser to start")
    except BaseException:
        end_process_tree(process.pid)
        raise


def _spawn(
    command: Sequence[str], streams: tuple[int, int, int], env: Mapping[str, str] | None
) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            command,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            env=env,
            **DETACHED,
        )
    except OSError as error:
        raise LsearchError("browser_start_failed", f"Cannot run {command[0]}: {error}") from None


def _group_members(leader: int) -> list[psutil.Process]:
    """A wrapper script may exit and leave the browser running in its process group."""
    if sys.platform == "win32":
        return []
    members = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getpgid(process.pid) == leader and process.status() != psutil.STATUS_ZOMBIE:
                members.append(process)
    return members


def end_process_tree(pid: int) -> None:
    """Kill a process that `start_detached` started, with all that it started in turn."""
    doomed = _group_members(pid)
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        doomed += [leader, *leader.children(recursive=True)]
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()


def _start_failure(status: int, said: str) -> LsearchError:
    lines = [one_line(line, 400) for line in said.splitlines() if line.strip()]
    # Without a session bus a browser complains at length, and starts all the same.
    reason = "\n".join([line for line in lines if "dbus" not in line][-8:] or lines[-8:])
    return LsearchError(
        "browser_start_failed",
        f"The browser exited with status {status}" + (f":\n{reason}" if reason else ", silently."),
    )
