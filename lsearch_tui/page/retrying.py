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


def not_yet(code: str, message: str, hint: str | None = None) -> LsearchError:
    """The page scripts make these too, with a `patience` in seconds where hope soon ends."""
    return LsearchError(code, message, hint, {"waitable": True})


class Final(LsearchError):
    """A failure that is never to be tried again."""


def final(error: LsearchError) -> LsearchError:
    details = {k: v for k, v in error.details.items() if k not in ("waitable", "patience")}
    return Final(error.code, error.message, error.hint, details)


def await_change(page: Page, deadline: Deadline) -> None:
    try:
        page.main.call("waiting.change", LOOK_AGAIN_MS, deadline=deadline)
    except DocumentGone:
        deadline.check_cancelled()


def patiently(page: Page, deadline: Deadline, attempt: Callable[[], T]) -> T:
    """`attempt` must leave the page as it was whenever it fails in a way that is waitable."""
    cause: LsearchError | None = None
    since = 0.0
    while True:
        try:
            if cause and cause.code != "element_unstable":
                await_change(page, deadline)
            elif cause:
                page.main.call("tree.nextFrame", deadline=deadline)
            return attempt()
        except DocumentGone:
            error = not_yet("timeout", "Timed out: the page kept changing.")
        except LsearchError as failure:
            if cause and failure.code == "timeout" and not isinstance(failure, Final):
                raise final(cause) from None
            if not failure.details.get("waitable"):
                raise
            error = failure
        if cause is None or error.message != cause.message:
            since = time.monotonic()
        cause, patience = error, error.details.get("patience")
        is_hopeless = patience is not None and time.monotonic() - since >= patience
        if is_hopeless or deadline.remaining() < LAST_MOMENT:
            raise final(cause)
