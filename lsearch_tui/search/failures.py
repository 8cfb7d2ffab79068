"""Failures of one page among many."""

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError


def costs_only_this_page(error: LsearchError, deadline: Deadline) -> bool:
    """Whether work on other pages can go on after this error."""
    return error.code != "browser_disconnected" and deadline.cancellation.error is None


def is_transient(error: LsearchError) -> bool:
    return "netError" in error.details or error.details.get("status", 0) >= 500


def http_error(status: int | None, who: str = "The server") -> LsearchError | None:
    if status is None or status < 400:
        return None
    hint = "Try again later, or go on without it."
    return LsearchError(
        "protocol_error", f"{who} answered with HTTP {status}.", hint, {"status": status}
    )
