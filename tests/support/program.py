"""The installed program, with a config folder of its own."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil

from lsearch_tui.helper import address
from tests.support.browsers import end_process
from tests.support.forking import Forker

PROGRAM = str(Path(sys.executable).with_name("lsearch"))
_INHERITED = ("PATH", "LANG", "LC_ALL", "SSL_CERT_FILE", "SYSTEMROOT", "USERPROFILE", "TEMP")
_SECONDS = 150


def _inherited():
    return {name: os.environ[name] for name in _INHERITED if name in os.environ}


@contextlib.contextmanager
def forked_commands(home):
    """Meanwhile `Lsearch.run` forks the program, which a benchmark must not do."""
    env = {**_inherited(), "HOME": str(home)}
    # A small process forks faster, and a command that only relays needs no more.
    with (
        contextlib.closing(Forker(env, "thin")) as thin,
        contextlib.closing(Forker(env, "whole")) as whole,
    ):
        Lsearch.forkers = (thin, whole)
        yield
        Lsearch.forkers = None


class Running:
    """A command in the background."""

    def __init__(self, process):
        self.process = process

    def finish(self):
        out, err = self.process.communicate(timeout=120)
        return subprocess.CompletedProcess(self.process.args, self.process.returncode, out, err)

    def result(self):
        return result_of(self.finish())

    def error(self):
        return error_of(self.finish())


def result_of(done):
    assert done.returncode == 0, f"{done.args[1:]}: {done.stderr}"
    result = json.loads(done.stdout)
    assert result["ok"] is True
    return result


def error_of(done):
    assert done.returncode in (1, 2), f"{done.args[1:]}: {done.stdout}{done.stderr}"
    assert done.stdout == ""
    reply = json.loads(done.stderr)
    assert reply["ok"] is False
    return reply["error"]


class Lsearch:
    """`lsearch("open", url)` is the JSON result, and `lsearch.fails(…)` the error."""

    forkers = None

    def __init__(self, home, browser=None):
        self.home = Path(home)
        self.config = self.home / "config"
        self.cwd = self.home / "work"
        self.cwd.mkdir(parents=True)
        self.env = {
            **_inherited(),
            "HOME": str(self.home),
            "TERM": "xterm-256color",
            "LOCAL_SEARCH_CONFIG_DIR": str(self.config),
            "LOCAL_SEARCH_CACHE_DIR": str(self.home / "cache"),
            "LOCAL_SEARCH_NO_UPDATE_CHECK": "1",
            **({"LOCAL_SEARCH_CHROME": browser} if browser else {}),
        }
        self._started = []

    def __call__(self, *args, **how):
        return result_of(self.run("--json", *args, **how))

    def fails(self, *args, **how):
        return error_of(self.run("--json", *args, **how))

    def _how(self, args, env):
        return {
            "args": [PROGRAM, *map(str, args)],
            "env": {**self.env, **(env or {})},
            "cwd": self.cwd,
            "encoding": "utf-8",
            "start_new_session": True,  # Or it would ask for a yes on the developer's terminal.
        }

    def run(self, *args, stdin="", env=None):
        """The finished process, with nothing added to its arguments."""
        how = self._how(args, env)
        if self.forkers:
            thin, whole = self.forkers
            has_helper = os.path.exists(address.socket_path(str(self.config)))
            forker = thin if has_helper else whole
            if done := forker.run(how["args"], how["env"], self.cwd, stdin, _SECONDS):
                return done
        return subprocess.run(**how, input=stdin, capture_output=True, timeout=_SECONDS)

    def patched(self, patch, *args):
        """The finished program with one fact changed, to play another version."""
        code = f"import sys\n{patch}\nfrom lsearch_tui.cli.main import main\nsys.exit(main())"
        command = [sys.executable, "-c", code, "--json", *map(str, args)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True)

    def start(self, *args, env=None):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(**self._how(("--json", *args), env), **pipes)
        self._started.append(process)
        return Running(process)

    def on_terminal(self, *args, env=None):
        """All that it writes to a terminal, escapes included."""
        ours, theirs = os.openpty()
        with subprocess.Popen(**self._how(args, env), stdin=theirs, stdout=theirs, stderr=theirs):
            os.close(theirs)
            shown = b""
            with contextlib.suppress(OSError):  # Linux reports the end as an error.
                while chunk := os.read(ours, 65536):
                    shown += chunk
        os.close(ours)
        return shown.decode().replace("\r\n", "\n")

    def configure(self, toml):
        self.config.mkdir(exist_ok=True)
        (self.config / "config.toml").write_text(toml or "# Nothing is set.")

    def helper(self):
        """This folder's helper process, if one is running."""
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((self.config / "helper.pid").read_text()))
            if str(self.config) in process.cmdline():
                return process
        return None

    def close(self):
        """End what it started: background commands, its helper and any managed browser."""
        for process in self._started:
            with process:
                process.kill()
        if helper := self.helper():
            end_process(helper.pid)
        for pid_file in self.config.glob("managed-*.pid"):
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(int(pid_file.read_text()))
                if str(self.home.parent) in " ".join(process.cmdline()):
                    end_process(process.pid)
