"""Runs the functions of `jobs` in warm child processes, which are killed at the deadline.

Parsing is slow and documents can be hostile, so it never happens in the helper itself.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError

MAX_WORKERS = 8
# Most jobs are over sooner than a new worker could start, so a job first queues for this long.
QUEUE_SECONDS = 0.4
LAST_IDLE_SECONDS = 900.0
SPARE_IDLE_SECONDS = 30.0
_WHAT = "reading the document"
_PACKAGES = str(Path(__file__).parents[2])
_MAIN = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from lsearch_tui.reading.worker_main import serve; serve()"
)


@dataclass(eq=False)
class _Job:
    request: tuple[str, tuple[Any, ...], float]
    outcome: "Future[Any]" = field(default_factory=Future)
    process: "subprocess.Popen[bytes] | None" = None  # while one is working on it


class Pool:
    """Each worker is a process, and a thread that feeds it from the queue."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[_Job] = deque()
        self._workers = 0
        self._starting = 0

    def warm(self) -> None:
        with self._changed:
            if not self._workers:
                self._add_worker()

    def run(self, name: str, args: tuple[Any, ...], deadline: Deadline) -> Any:
        job = _Job((name, args, deadline.remaining()))
        with self._changed:
            self._queue.append(job)
            self.warm()
            self._changed.notify_all()
        try:
            while not self._is_taken(job, deadline):
                deadline.check(_WHAT)
            return deadline.result(job.outcome, _WHAT)
        finally:
            with self._changed:
                if job in self._queue:
                    self._queue.remove(job)
                elif job.process:
                    job.outcome.cancel()
                    job.process.kill()

    def _is_taken(self, job: _Job, deadline: Deadline) -> bool:
        """Wait a little for a worker to take the job. If the queue is stuck, add one."""
        with self._changed:
            first = self._queue[0] if self._queue else None
            with contextlib.suppress(LsearchError):
                return deadline.within(QUEUE_SECONDS).wait_for(
                    self._changed, lambda: job not in self._queue, _WHAT
                )
            is_stuck = self._queue[0] is first and not self._starting
            if is_stuck and self._workers < MAX_WORKERS and deadline.remaining():
                self._add_worker()
            return False

    def _add_worker(self) -> None:
        self._workers += 1
        self._starting += 1
        threading.Thread(target=self._work, name="reading worker", daemon=True).start()

    def _work(self) -> None:
        try:
            process = _start()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            failure = LsearchError("internal_error", f"The document reader did not start: {error}")
            with self._changed:
                self._starting -= 1
                self._workers -= 1
                while self._queue and not self._workers:
                    self._queue.popleft().outcome.set_exception(failure)
                self._changed.notify_all()
            return
        with self._changed:
            self._starting -= 1
        with contextlib.suppress(OSError), process:
            while job := self._next_job(process):
                self._perform(job, process)
            process.kill()

    def _next_job(self, process: "subprocess.Popen[bytes]") -> _Job | None:
        """None when this worker is to go: it has died, or has been idle for long enough."""
        with self._changed:
            if process.poll() is None:
                has_work = self._changed.wait_for(lambda: self._queue, SPARE_IDLE_SECONDS)
                if not has_work and self._workers == 1:
                    self._changed.wait_for(lambda: self._queue, LAST_IDLE_SECONDS)
            if self._queue and process.poll() is None:
                job = self._queue.popleft()
                job.process = process
                self._changed.notify_all()
                return job
            self._workers -= 1
            if self._queue:
                self.warm()
            return None

    def _perform(self, job: _Job, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        try:
            pickle.dump(job.request, process.stdin)
            process.stdin.flush()
            reply, is_spent = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            reply = LsearchError(
                "too_large", "The document broke the reader.", "Read a part, with `within`."
            )
            is_spent = True
        with self._changed:
            job.process = None
            is_abandoned = job.outcome.cancelled()
        if is_spent or is_abandoned:
            process.kill()
            process.wait()
        if not is_abandoned:
            failed = isinstance(reply, LsearchError)
            (job.outcome.set_exception if failed else job.outcome.set_result)(reply)


def _start() -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _MAIN, _PACKAGES],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # Or NumPy takes memory for every core.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert process.stdout
    try:
        pickle.load(process.stdout)  # it says when its imports are done
    except (EOFError, pickle.UnpicklingError):
        with process:
            process.kill()
        raise
    return process


_POOL = Pool()


def warm() -> None:
    """Have a worker start, if none is there. Returns at once."""
    _POOL.warm()


def run(job: str, *args: Any, deadline: Deadline) -> Any:
    """Call the function of that name in `jobs`."""
    return _POOL.run(job, args, deadline)
