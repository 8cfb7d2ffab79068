"""Trying again while a failure is one that time may cure, and saying why when it has not."""

import time
from collections.abc import Callable
from typing import TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import DocumentGone, Page

T = TypeVar("T")
LOOK_AGAIN_MS = 80
LAST_MOMENT = 0.1  # seconds; too few to prepare, act and verify in


class NotYet(LsearchError):
    """A failure that time may cure."""

    patience: float | None = None  # the seconds that this is worth, if not all that there are


class Final(LsearchError):
    """A failure that is never to be tried again."""


def final(error: LsearchError) -> Final:
    return Final(error.code, error.message, error.hint, error.details)


def patiently(page: Page, deadline: Deadline, attempt: Callable[[], T]) -> T:
    """`attempt` must leave the page as it was whenever it raises `NotYet`."""
    cause: NotYet | None = None
    since = 0.0
    while True:
        try:
            if cause and cause.code != "element_unstable":
                _await_change(page, deadline)
            elif cause:
                page.main.call("tree.nextFrame", deadline=deadline)
            return attempt()
        except DocumentGone:
            error = NotYet("timeout", "Timed out: the page kept changing.")
        except LsearchError as failure:
            if cause and failure.code == "timeout" and not isinstance(failure, Final | NotYet):
                raise final(cause) from None
            if not isinstance(failure, NotYet):
                raise
            error = failure
        if cause is None or error.message != cause.message:
            since = time.monotonic()
        cause = error
        is_hopeless = cause.patience is not None and time.monotonic() - since >= cause.patience
        if is_hopeless or deadline.remaining() < LAST_MOMENT:
            raise final(cause)


def _await_change(page: Page, deadline: Deadline) -> None:
    try:
        page.main.call("waiting.change", LOOK_AGAIN_MS, deadline=deadline)
    except DocumentGone:
        deadline.check_cancelled()
