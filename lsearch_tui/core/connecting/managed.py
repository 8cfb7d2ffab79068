"""The browser that lsearch starts on a separate profile: starting, recognising and stopping it."""

import json
import os
import socket
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.driver import Driver, LaunchPlan, Started
from lsearch_tui.browser.drivers import driver_for

if TYPE_CHECKING:
    import psutil

    from lsearch_tui.core.call import Call

USUAL_PORT = 9322
_PROFILE_FLAGS = ("--user-data-dir=", "--profile ", "-profile ")


def start(call: "Call", driver: Driver, plan: LaunchPlan) -> Started:
    """Have the caller start it, so that the display and the sandbox are the caller's."""
    order = {"family": driver.family, "plan": asdict(plan), "seconds": call.deadline.remaining()}
    return Started(**json.loads(call.caller.errand("start", json.dumps(order), b"")))


def start_for_caller(order: str) -> bytes:
    given = json.loads(order)
    plan, deadline = LaunchPlan(**given["plan"]), Deadline(given["seconds"])
    try:
        return json.dumps(asdict(driver_for(given["family"]).start(plan, deadline))).encode()
    except OSError as error:
        raise LsearchError("io_error", f"Cannot start the browser: {error}.") from None


def default_folder(config_folder: Path, driver: Driver) -> Path:
    name = "chrome" if driver.family == "chromium" else driver.family
    return config_folder / f"{name}-profile"


def pid_file(config_folder: Path, port: int) -> Path:
    return config_folder / f"managed-chrome{'' if port == USUAL_PORT else f'-{port}'}.pid"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _names_folder(process: "psutil.Process", folder: str) -> bool:
    # Chromium rewrites its arguments as one string, so they cannot be compared one by one.
    words = " ".join(process.cmdline()) + " "
    spellings = {folder, os.path.realpath(folder)}
    named = any(f" {flag}{path} " in words for path in spellings for flag in _PROFILE_FLAGS)
    return named and " --type=" not in words


def _listens_on(process: "psutil.Process", port: int) -> bool:
    """Itself, or through a driver that it started."""
    import psutil

    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            sockets = member.net_connections("tcp")
            if any(it.status == "LISTEN" and it.laddr.port == port for it in sockets):
                return True
    return False


def processes(folder: str, port: int) -> list["psutil.Process"]:
    """The browsers that are verifiably ours: they run on this profile and listen on this port."""
    import psutil

    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if _names_folder(process, folder) and _listens_on(process, port):
                found.append(process)
    # A script that waits for its browser is no second browser.
    ancestors = {parent.pid for process in found for parent in process.parents()}
    return [process for process in found if process.pid not in ancestors]


def is_in_use(folder: str) -> bool:
    """Whether any browser has this profile open, whatever its port."""
    import psutil

    for marker in ("SingletonLock", "lock"):  # Links that end in the holder's pid.
        with suppress(OSError, ValueError, psutil.Error):
            holder = os.readlink(os.path.join(folder, marker)).replace("+", "-").rpartition("-")[2]
            if psutil.Process(int(holder)).status() != psutil.STATUS_ZOMBIE:
                return True
    return False


def wait_until_gone(browsers: list["psutil.Process"], deadline: Deadline) -> None:
    import psutil

    for process in browsers:
        with suppress(psutil.NoSuchProcess):
            # There is no portable event for the end of a process that is not our child.
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                deadline.pause(0.02, "waiting for the browser to close")


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False
