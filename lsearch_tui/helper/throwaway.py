"""A headless browser on a temporary profile, which leaves nothing behind however its owner ends.

A small keeper process starts it, and clears up when the owner's pipe closes. So SIGTERM and even
SIGKILL are covered, and a program that uses the Python API keeps its own signal handlers.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.detached import DETACHED
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper import lifecycle

START_SECONDS = 60.0
CLEAR_UP_SECONDS = 15.0
LONGEST_TEMP_FOLDER = 38  # Chromium will not start unless a socket's path fits under it.


class Throwaway:
    """`url` is the browser's endpoint. `folder` is temporary, and goes when the browser does.

    With `asks_consent`, and a display, it has a window and raises Chrome's consent dialog.
    `examples_port` is that of `LaunchPlan`.
    """

    def __init__(
        self,
        browser: str = "auto",
        env: Mapping[str, str] | None = None,
        *,
        asks_consent: bool = False,
        examples_port: int | None = None,
    ) -> None:
        wishes = json.dumps([browser, asks_consent, examples_port])
        self._env = dict(os.environ if env is None else env)
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, wishes],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._env,
            **DETACHED,
        )
        try:
            assert self._keeper.stdout
            with self._keeper.stdout as pipe:
                report = json.loads(pipe.readline() or "null")
            if not report:
                raise LsearchError("browser_start_failed", "The throwaway browser did not start.")
            if "error" in report:
                raise LsearchError.from_json(report["error"])
        except BaseException:
            self.close()
            raise
        self.url: str = report["url"]
        self.pid: int = report["pid"]
        self.headless: bool = report["headless"]
        self.folder: str = report["folder"]
        self.profile = _profile(self.folder)

    @property
    def env(self) -> dict[str, str]:
        """An environment with a temporary config and cache. Its helper ends with the browser."""
        chosen = ("LOCAL_SEARCH_CDP", "LOCAL_SEARCH_SESSION")
        return {
            **{name: value for name, value in self._env.items() if name not in chosen},
            "LOCAL_SEARCH_CONFIG_DIR": _config_folder(self.folder),
            "LOCAL_SEARCH_CACHE_DIR": os.path.join(self.folder, "cache"),
        }

    @property
    def is_running(self) -> bool:
        import psutil

        return self._keeper.poll() is None and psutil.pid_exists(self.pid)

    def close(self) -> None:
        """Return once the browser and the folder are gone."""
        assert self._keeper.stdin
        # A word, not just the pipe's end: a forked child may be holding the pipe open.
        with suppress(OSError, ValueError), self._keeper.stdin as pipe:
            pipe.write(b"\n")
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(CLEAR_UP_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _config_folder(folder: str) -> str:
    return os.path.join(folder, "config")


def _profile(folder: str) -> str:
    return os.path.join(folder, "profile")


def _end_managed(folder: str) -> None:
    """Any browser that was launched from the temporary config, on a profile inside it."""
    import psutil

    for pid_file in Path(_config_folder(folder)).glob("managed-*.pid"):
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(pid_file.read_text()))
            if folder in " ".join(process.cmdline()):
                _end(process.pid)


def _remove(folder: str) -> None:
    """A process that was just killed may still finish a write, so once may not be enough."""
    deadline = Deadline(CLEAR_UP_SECONDS / 3)
    with suppress(LsearchError):
        while os.path.exists(folder):
            shutil.rmtree(folder, ignore_errors=True)
            deadline.check("removing the profile")


def _end(pid: int) -> None:
    import psutil

    from lsearch_tui.browser.processes import end_process_tree
    from lsearch_tui.core.connecting.managed import wait_until_gone

    family = []
    with suppress(psutil.Error):
        family = [leader := psutil.Process(pid), *leader.children(recursive=True)]
    end_process_tree(pid)
    with suppress(LsearchError):
        wait_until_gone(family, Deadline(CLEAR_UP_SECONDS / 3))


def _start(
    browser: str, asks_consent: bool, examples_port: int | None, clear_up: ExitStack
) -> dict[str, Any]:
    from lsearch_tui.browser.driver import LaunchPlan
    from lsearch_tui.browser.drivers import driver_for

    driver = driver_for(browser)
    fits = sys.platform != "linux" or len(tempfile.gettempdir()) <= LONGEST_TEMP_FOLDER
    folder = tempfile.mkdtemp(prefix="lsearch-", dir=None if fits else "/tmp")
    clear_up.callback(_remove, folder)
    # A browser also writes outside its profile: sockets, crash reports, certificates.
    homes = ("TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    os.environ.update(dict.fromkeys(homes, folder))
    brand = None if browser in ("auto", driver.family) else browser
    plan = LaunchPlan(
        _profile(folder),
        0,
        brand,
        headless=not asks_consent,
        asks_consent=asks_consent,
        throwaway=True,
        private=True,
        examples_port=examples_port,
    )
    started = driver.start(plan, Deadline(START_SECONDS))
    clear_up.callback(_end, started.pid)
    clear_up.callback(_end_managed, folder)
    clear_up.callback(lifecycle.stop, _config_folder(folder))
    return {"url": started.url, "pid": started.pid, "headless": started.headless, "folder": folder}


def _keep(browser: str, asks_consent: bool, examples_port: int | None) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as clear_up:
        try:
            report = _start(browser, asks_consent, examples_port, clear_up)
        except LsearchError as error:
            report = {"error": error.to_json()}
        except OSError as error:
            message = f"Cannot make a temporary profile: {error}."
            report = {"error": LsearchError("io_error", message).to_json()}
        clear_up.callback(signal.signal, signal.SIGTERM, signal.SIG_IGN)
        print(json.dumps(report), flush=True)
        sys.stdin.buffer.read(1)


if __name__ == "__main__":
    _keep(*json.loads(sys.argv[1]))
