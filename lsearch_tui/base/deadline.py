"""The time that a request has left. Every wait goes through it, so every wait can be cancelled."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from lsearch_tui.base.errors import LsearchError

T = TypeVar("T")


class Cancellation:
    """Ends the waits of every deadline that shares it."""

    def __init__(self) -> None:
        self.error: LsearchError | None = None
        self._wakers: list[Callable[[], object]] = []

    def cancel(self, error: LsearchError) -> None:
        self.error = self.error or error
        for wake in list(self._wakers):
            wake()

    @contextmanager
    def waking(self, wake: Callable[[], object]) -> Iterator[None]:
        """Call `wake` if the request is cancelled while the block runs."""
        self._wakers.append(wake)
        try:
            yield
        finally:
            self._wakers.remove(wake)


class Clock:
    """Time that stands still while a person is asked. Any thread may stop it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stops = 0
        self._stopped_at = self._time_stopped = 0.0

    @property
    def is_stopped(self) -> bool:
        return self._stops > 0

    def now(self) -> float:
        with self._lock:
            return (self._stopped_at if self._stops else time.monotonic()) - self._time_stopped

    def stop(self) -> None:
        """Until as many `start`s."""
        with self._lock:
            self._stopped_at = self._stopped_at if self._stops else time.monotonic()
            self._stops += 1

    def start(self) -> None:
        with self._lock:
            self._stops -= 1
            self._time_stopped += 0 if self._stops else time.monotonic() - self._stopped_at


class Deadline:
    """`what` completes the sentence "Timed out …", as in "waiting for the page to load"."""

    def __init__(
        self, seconds: float, cancellation: Cancellation | None = None, clock: Clock | None = None
    ) -> None:
        self.clock = clock or Clock()
        self.ends = self.clock.now() + seconds
        self.cancellation = cancellation or Cancellation()

    def remaining(self) -> float:
        return max(0.0, self.ends - self.clock.now())

    def _next_look(self) -> float:
        least = 0.05 if self.clock.is_stopped else 0.0
        return min(max(self.remaining(), least), threading.TIMEOUT_MAX)

    def within(self, seconds: float) -> "Deadline":
        """A deadline for one step: no later than this one, and cancelled and stopped with it."""
        return Deadline(min(seconds, self.remaining()), self.cancellation, self.clock)

    def check_cancelled(self) -> None:
        if error := self.cancellation.error:
            raise LsearchError(error.code, error.message, error.hint)

    def check(self, what: str) -> None:
        self.check_cancelled()
        if not self.remaining():
            raise LsearchError("timeout", f"Timed out {what}.")

    def wait_for(self, condition: threading.Condition, ready: Callable[[], T], what: str) -> T:
        """Wait on a condition, which the caller holds, and return `ready()` once it is true."""

        def wake() -> None:
            with condition:
                condition.notify_all()

        with self.cancellation.waking(wake):
            while not (value := ready()):
                self.check(what)
                condition.wait(self._next_look())
        return value

    def result(self, future: "Future[T]", what: str) -> T:
        if not future.done():
            settled = threading.Event()
            future.add_done_callback(lambda _: settled.set())
            with self.cancellation.waking(settled.set):
                while not future.done():
                    self.check(what)
                    settled.wait(self._next_look())
        return future.result()

    def run(self, work: Callable[[], T], what: str) -> T:
        """Run blocking code that takes no deadline, and abandon it if time runs out."""
        future: Future[T] = Future()

        def settle() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=settle, daemon=True).start()
        return self.result(future, what)

    def pause(self, seconds: float, what: str) -> None:
        """Let time pass, where the passing of time is the point (a back-off, `wait --ms`)."""
        woken = threading.Event()
        fits = seconds <= self.remaining()
        with self.cancellation.waking(woken.set):
            self.check_cancelled()
            woken.wait(min(seconds, self.remaining()))
        self.check_cancelled()
        if not fits:
            raise LsearchError("timeout", f"Timed out {what}.")
