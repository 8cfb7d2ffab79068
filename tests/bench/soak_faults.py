"""What the soak breaks. Each fault is a block during which something is broken."""

import contextlib
import os
import pty
import socket
import subprocess
import termios
import threading

import psutil

from lsearch_tui.helper import address, wire
from tests.support.program import PROGRAM
from tests.support.waiting import until


class Workbench:
    """The real one, on a terminal that nobody looks at."""

    def __init__(self, lsearch):
        self._lsearch, self.process, self.last_words = lsearch, None, b""

    def _is_open(self):
        return self._lsearch("status")["status"]["workbench"]

    def open(self):
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen([PROGRAM, "ui"], env=self._lsearch.env, **terminal)
        os.close(theirs)
        threading.Thread(target=self._drain, args=(ours,), daemon=True).start()
        until(self._is_open, 90)

    def _drain(self, terminal):
        with contextlib.suppress(OSError):
            while shown := os.read(terminal, 65536):
                self.last_words = (self.last_words + shown)[-3000:]
        os.close(terminal)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@contextlib.contextmanager
def _frozen(processes):
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.resume()


@contextlib.contextmanager
def _killed(processes):
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    yield


class Faults:
    def __init__(self, lsearch, workbench, agents, chooser):
        self._lsearch, self._workbench, self._agents = lsearch, workbench, agents
        self._random = chooser
        victims = {
            "a client": self._clients,
            "the workbench": self._workbenches,
            "renderers": self._renderers,
            "the browser": self._browsers,
            "the helper": self._helpers,
        }
        self.all = {
            f"{verb} {name}": lambda harm=harm, victim=victim: harm(victim())
            for verb, harm in (("kill", _killed), ("freeze", _frozen))
            for name, victim in victims.items()
        } | {"stall a subscriber": self._stalled_subscriber, "fill the disk": self._full_disk}

    def _clients(self):
        agent = self._random.choice(self._agents)
        with contextlib.suppress(psutil.Error, AttributeError):
            pid = agent.process.pid
            agent.harmed.add(pid)
            return [child for child in psutil.Process().children() if child.pid == pid]
        return []

    def _workbenches(self):
        return [psutil.Process(self._workbench.process.pid)]

    def _browsers(self):
        (pid_file,) = self._lsearch.config.glob("managed-*.pid")
        return [psutil.Process(int(pid_file.read_text()))]

    def _renderers(self):
        renderers = []
        for child in self._browsers()[0].children(recursive=True):
            with contextlib.suppress(psutil.Error):
                renderers += [child] * ("--type=renderer" in " ".join(child.cmdline()))
        return self._random.sample(renderers, min(3, len(renderers)))

    def _helpers(self):
        return [self._lsearch.helper()]

    @contextlib.contextmanager
    def _stalled_subscriber(self):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(address.socket_path(str(self._lsearch.config)))
            wire.send(connection, wire.REQUEST, wire.VERSION + b'\0{"do": "supervise"}')
            yield

    @contextlib.contextmanager
    def _full_disk(self):
        """A file-size limit of nothing fails the helper's every write, and needs no root."""
        helper = self._lsearch.helper()
        usual = helper.rlimit(psutil.RLIMIT_FSIZE)
        helper.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
        try:
            yield
        finally:
            helper.rlimit(psutil.RLIMIT_FSIZE, usual)
