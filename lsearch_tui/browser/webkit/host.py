"""The process that keeps a launched WebKit: its display, its driver and its one session.

WebDriver cannot list sessions, so this writes the session's id into the profile folder. It takes
everything down with it when the browser closes, or when it is told to end.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.base.places import user_config_folder
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.browser.webkit import commands

READY = "WebKit is ready."
SESSION_FILE = "session.json"
_VIRTUAL_DISPLAY = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x900x24")
_START_SECONDS = 120
_STOP_SECONDS = 5
_LOOK_EVERY = 0.02  # A starting driver announces itself only through its port.


def _environment(profile: Path, *, headless: bool) -> dict[str, str]:
    """An automated WebKit saves any file that it meets, so it gets nowhere to save to."""
    config = profile / "config"
    write_whole(config / "user-dirs.dirs", b'XDG_DOWNLOAD_DIR="/dev/null"\n', private=True)
    with suppress(OSError):  # The desktop's proxy settings are in there.
        (config / "dconf").symlink_to(Path(user_config_folder(os.environ), "dconf"))
    display = {"GDK_BACKEND": "x11"} if headless else {}
    return {**os.environ, "XDG_CONFIG_HOME": str(config), **display}


def _open_session(driver: psutil.Popen, port: int, browser: str | None) -> dict[str, object]:
    deadline = Deadline(_START_SECONDS)
    while driver.poll() is None:
        try:
            return commands.new_session(Endpoint(f"http://127.0.0.1:{port}"), browser, deadline)
        except LsearchError as error:
            if error.code != "browser_disconnected":
                raise
        deadline.pause(_LOOK_EVERY, "waiting for WebKitWebDriver to start")
    raise LsearchError("browser_start_failed", "WebKitWebDriver exited.")


def _server_among(processes: list[psutil.Process], port: int) -> psutil.Process:
    return next(it for it in processes if it.cmdline()[1:] == [f"--port={port}"])


def _stop(started: psutil.Popen) -> None:
    """xvfb-run is left to clear its own display away."""
    with suppress(psutil.Error):
        family = [started, *started.children(recursive=True)]
        for process in family:
            with suppress(psutil.Error):
                if process.name() not in ("xvfb-run", "Xvfb"):
                    process.terminate()
        for process in psutil.wait_procs(family, _STOP_SECONDS)[1]:
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("--profile", "--port", "--driver", "--browser", "--url"):
        parser.add_argument(name)
    parser.add_argument("--headless", action="store_true")
    given = parser.parse_args()
    profile, port = Path(given.profile), int(given.port)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    command = [*(_VIRTUAL_DISPLAY if given.headless else ()), given.driver, f"--port={port}"]
    environment = _environment(profile, headless=given.headless)
    started = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL)
    try:
        session = _open_session(started, port, given.browser)
        write_whole(profile / SESSION_FILE, json.dumps(session).encode(), private=True)
        endpoint = Endpoint(f"http://127.0.0.1:{port}/session/{session['sessionId']}")
        commands.command(endpoint, "POST", "/url", {"url": given.url}, Deadline(_START_SECONDS))
        browsers = _server_among([started, *started.children(recursive=True)], port).children()
        print(READY, flush=True)
        psutil.wait_procs(browsers)
    except LsearchError as error:
        sys.exit(error.message)
    finally:
        (profile / SESSION_FILE).unlink(missing_ok=True)
        _stop(started)


if __name__ == "__main__":
    main()
