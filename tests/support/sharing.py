"""Keeping one test's leftovers in the shared helper from the next."""

import contextlib
import shutil

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient

QUICK_SEARCHES = "[search]\nspacing_ms = 0\n"
_connected = {}  # each program's browser


def _ask(program, action, **params):
    """Without starting a Python, as a command would. With no helper, it would start one."""
    client = HelperClient("python", env=program.env, cwd=str(program.cwd))
    return client.call(action, params, {"timeout": 60_000})


def close_sessions(program, *ignored):
    if program.helper():
        for session in _ask(program, "sessions list")["sessions"]:
            with contextlib.suppress(*ignored):
                _ask(program, "sessions close", name=session["name"])


@contextlib.contextmanager
def as_new(program, chrome):
    """Connected and not paused, with the default config, no tabs and no files."""
    program.configure(QUICK_SEARCHES)
    status = (_ask(program, "status") if program.helper() else program("status"))["status"]
    if status["paused"]:
        program("resume")
    if status["state"] != "connected" or _connected.get(program) is not chrome:
        program("connect", chrome.port, "--timeout", 90_000)
        _connected[program] = chrome
    yield
    program.configure(QUICK_SEARCHES)
    close_sessions(program, LsearchError)  # One may end with its client meanwhile.
    for leftover in (*program.cwd.iterdir(), program.home / "cache"):
        shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink(missing_ok=True)
