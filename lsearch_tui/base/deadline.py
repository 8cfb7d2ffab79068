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


class Deadline:
    """`what` completes the sentence "Timed out …", as in "waiting for the page to load"."""

    def __init__(self, seconds: float, cancellation: Cancellation | None = None) -> None:
        self.ends = time.monotonic() + seconds
        self.cancellation = cancellation or Cancellation()

    def remaining(self) -> float:
        return max(0.0, self.ends - time.monotonic())

    def within(self, seconds: float) -> "Deadline":
        """A deadline for one step: no later than this one, and cancelled with it."""
        return Deadline(min(seconds, self.remaining()), self.cancellation)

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
                condition.wait(self.remaining())
        return value

    def result(self, future: "Future[T]", what: str) -> T:
        if not future.done():
            settled = threading.Event()
            future.add_done_callback(lambda _: settled.set())
            with self.cancellation.waking(settled.set):
                while not future.done():
                    self.check(what)
                    settled.wait(self.remaining())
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
