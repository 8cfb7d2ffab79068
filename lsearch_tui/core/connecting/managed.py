"""The browser that lsearch starts on a separate profile: starting, recognising and stopping it."""

import json
import os
import socket
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import is_held_open
from lsearch_tui.browser.driver import Driver, LaunchPlan, Started
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core.connecting import confinement
from lsearch_tui.storage.state import Choice

if TYPE_CHECKING:
    import psutil

USUAL_PORT = 9322
_PROFILE_FLAGS = ("--user-data-dir=", "--profile ", "-profile ")


def start(request: ActionRequest, driver: Driver, plan: LaunchPlan) -> Started:
    """Have the caller start it, so that the display and the sandbox are the caller's."""
    order = {"family": driver.family, "plan": asdict(plan), "seconds": request.deadline.remaining()}
    return Started(**json.loads(request.caller.do_task("start", json.dumps(order), b"")))


def start_for_caller(order: str) -> bytes:
    given = json.loads(order)
    plan, deadline = LaunchPlan(**given["plan"]), Deadline(given["seconds"])
    try:
        return json.dumps(asdict(driver_for(given["family"]).start(plan, deadline))).encode()
    except OSError as error:
        raise LsearchError("io_error", f"Cannot start the browser: {error}.") from None


def default_folder(config_folder: Path, choice: Choice, env: Mapping[str, str]) -> Path:
    family = driver_for(choice.browser).family
    name = f"{'chrome' if family == 'chromium' else family}-profile"
    if any((config_folder / name).glob("*/")):  # A browser has been able to write there.
        return config_folder / name
    return confinement.home_of_profiles(config_folder, choice, env) / name


def pid_file(config_folder: Path, folder: str, port: int) -> Path:
    """Named after the port, or without one after the profile."""
    key = port or f"{zlib.crc32(os.fsencode(os.path.realpath(folder))):08x}"
    return config_folder / f"managed-chrome{'' if port == USUAL_PORT else f'-{key}'}.pid"


@dataclass(frozen=True)
class Running:
    browsers: list["psutil.Process"]
    port: int  # 0 behind a private socket
    address: str  # what `Driver.locate` takes


def _listens_on(process: "psutil.Process", port: int) -> bool:
    """Itself, or through a driver that it started."""
    import psutil

    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                sockets = member.net_connections("tcp")
                if any(it.status == "LISTEN" and it.laddr.port == port for it in sockets):
                    return True
    return False


def _own_processes() -> dict["psutil.Process", str]:
    """Each with its arguments as one string, which is how Chromium rewrites them."""
    import psutil

    me = psutil.Process().username()
    every = psutil.process_iter(["cmdline", "username"])
    return {
        it: " ".join(it.info["cmdline"] or ()) + " " for it in every if it.info["username"] == me
    }


def _innermost(found: list["psutil.Process"]) -> list["psutil.Process"]:
    """A script that waits for its browser is no second browser."""
    import psutil

    ancestors = set()
    for process in found:
        with suppress(psutil.Error):
            ancestors.update(process.parents())
    return [process for process in found if process not in ancestors]


def find(driver: Driver, folder: str, port: int | None) -> Running | None:
    """The browser that is verifiably ours: on this profile, and on our socket or this port."""
    from lsearch_tui.browser.transport import socket_url

    own = _own_processes()
    spellings = {folder, os.path.realpath(folder)}
    flags = [f" {flag}{path} " for path in spellings for flag in _PROFILE_FLAGS]
    named = [
        process
        for process, words in own.items()
        if " --type=" not in words and any(flag in words for flag in flags)
    ]
    piped = [process for process in named if " --remote-debugging-pipe " in own[process]]
    path = driver.private_socket(folder)
    if piped and path and any(words.endswith(f" {path} ") for words in own.values()):
        return Running(_innermost(piped), 0, socket_url(path))
    port = port or driver.default_port
    listening = [process for process in named if _listens_on(process, port)]
    return Running(_innermost(listening), port, str(port)) if listening else None


def is_in_use(folder: str) -> bool:
    """Whether any browser has this profile open, whatever its port."""
    import psutil

    for marker in ("SingletonLock", "lock"):  # Links that end in the holder's pid.
        with suppress(OSError, ValueError, psutil.Error):
            holder = os.readlink(os.path.join(folder, marker)).replace("+", "-").rpartition("-")[2]
            if psutil.Process(int(holder)).status() != psutil.STATUS_ZOMBIE:
                return True
    # What Chromium and Firefox have on Windows instead.
    return any(is_held_open(os.path.join(folder, it)) for it in ("lockfile", "parent.lock"))


def wait_until_gone(browsers: list["psutil.Process"], deadline: Deadline) -> None:
    import psutil

    for process in browsers:
        with suppress(psutil.NoSuchProcess):
            # There is no portable event for the end of a process that is not our child.
            # A zombie keeps its sockets open until its other threads have ended too.
            while process.is_running() and (
                process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
            ):
                deadline.pause(0.02, "waiting for the browser to close")


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False
