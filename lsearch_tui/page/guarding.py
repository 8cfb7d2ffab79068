"""Sending input under the page scripts' guard, and learning what became of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal

from lsearch_tui.base import sending
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import DocumentGone, Followed, Frame, Watch
from lsearch_tui.page import frames
from lsearch_tui.page.retrying import final
from lsearch_tui.page.targets import Found

TIDY_SECONDS = 0.5
LONGEST_GUARD_SECONDS = 120


def lifetime(deadline: Deadline) -> float:
    """Milliseconds after which a guard stands down by itself."""
    return min(deadline.remaining() + TIDY_SECONDS, LONGEST_GUARD_SECONDS) * 1000


def afterwards(ask: Callable[[], Any]) -> Any:
    """Ask about input that was sent. None if the input took the page away, or a dialog holds it."""
    try:
        return ask()
    except DocumentGone:
        return None
    except LsearchError as error:
        is_new_document = error.code == "stale_ref"
        if is_new_document or error.code in ("dialog_open", "target_not_found"):
            return None
        raise final(error) from None


@contextmanager
def irrevocably() -> Iterator[None]:
    """Nothing that fails in here may be tried again: the page has had some of the input."""
    sending.mark()
    try:
        yield
    except LsearchError as error:
        raise final(error) from None


def settle(watch: Watch, deadline: Deadline) -> Followed:
    return afterwards(lambda: watch.settle(deadline)) or Followed()


def is_eventful(followed: Followed) -> bool:
    return followed != Followed()


@dataclass
class Guards:
    """The guard in the target's document, and one in each document above it."""

    found: Found
    deadline: Deadline

    def __post_init__(self) -> None:
        self._standing: list[Frame] = [self.found.frame]

    def __enter__(self) -> "Guards":
        return self

    def __exit__(self, *_: object) -> None:
        tidy = Deadline(TIDY_SECONDS)
        while self._standing:
            with suppress(LsearchError):
                self._standing.pop().call("guard.dismiss", deadline=tidy)

    def post_above(self, kind: Literal["pointer", "keys"]) -> None:
        deadline = self.deadline
        for parent, _ in frames.outward(self.found.frame, deadline):
            self._standing.append(parent)
            parent.call(
                "guard.overFrame", kind, self.found.label, lifetime(deadline), deadline=deadline
            )

    def verdict(self, followed: Followed) -> bool:
        """Whether any input reached the element. Raises the cause if some was held back.

        That error is waitable only if the page got none of the input.
        """
        if followed.dialog or followed.navigation_error or followed.download:
            return True  # The input did something, and the page may be in no state to answer.
        own, *above = [self._dismiss(frame) for frame in list(self._standing)]
        if own is None or not own["isKnown"]:
            return True  # The input took its document away.
        miss = next((each["miss"] for each in (own, *above) if each and each["miss"]), None)
        if miss:
            error = LsearchError(
                miss.get("code", "javascript_error"),
                miss.get("message", "The page could not be checked."),
                miss.get("hint"),
                miss.get("details"),
            )
            if own["delivered"]:
                raise final(error)
            sending.unmark()
            raise error
        return bool(own["delivered"])

    def _dismiss(self, frame: Frame) -> Any:
        outcome = afterwards(lambda: frame.call("guard.dismiss", deadline=self.deadline))
        self._standing.remove(frame)
        return outcome
