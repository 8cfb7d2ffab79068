"""The worker processes: one bad document costs only its own request."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.reading import worker
from lsearch_tui.reading.model import ReadOptions
from tests.reading.samples import source


class Stall:
    """Stands in for a document that never parses: unpickling it freezes the worker."""

    def __init__(self):
        self.sent = threading.Event()

    def __reduce__(self):
        self.sent.set()
        return exec, ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)",)


def read(pool, body, **options):
    return pool.run("read", (source(body), ReadOptions(**options)), Deadline(120))[0]["text"]


def workers(parent):
    children = {child: child.as_dict(["cmdline"])["cmdline"] or () for child in parent.children()}
    return {child for child, words in children.items() if "worker_main" in " ".join(words)}


def test_a_stalled_worker_holds_nobody_up_and_is_killed(monkeypatch):
    monkeypatch.setattr(worker, "SPARE_IDLE_SECONDS", 1.0)
    monkeypatch.setattr(worker, "LAST_IDLE_SECONDS", 0.1)
    before = workers(psutil.Process())
    pool, stall, deadline = worker.Pool(), Stall(), Deadline(120)
    with ThreadPoolExecutor(1) as threads:
        stalled = threads.submit(pool.run, "read", (stall,), deadline)
        assert stall.sent.wait(120)
        assert read(pool, "<p>Fine") == "Fine"
        with pytest.raises(LsearchError) as raised:
            read(pool, "<p>Fine", section="absent")
        assert raised.value.code == "section_not_found"
        started = workers(psutil.Process()) - before
        deadline.cancellation.cancel(LsearchError("cancelled", "The caller left."))
        assert stalled.exception().code == "cancelled"
    assert started
    assert psutil.wait_procs(started, timeout=60)[1] == []  # the other left when it was idle


PARENT = """
import sys
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.catalogue.declarations import actions
from lsearch_tui.reading import model, worker

actions()
worker.run("links", model.Source("about:blank"), deadline=Deadline(120))
print(sorted({"lxml", "trafilatura", "pypdfium2"} & sys.modules.keys()), flush=True)
sys.stdin.read()
"""


def test_only_the_worker_has_the_parsers_and_it_dies_with_its_parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], text=True, **pipes) as parent:
        assert parent.stdout.readline() == "[]\n"
        (child,) = workers(psutil.Process(parent.pid))
        parent.kill()
    gone, alive = psutil.wait_procs([child], timeout=30)
    assert gone or alive[0].status() == psutil.STATUS_ZOMBIE
