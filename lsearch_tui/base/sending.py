"""Whether a command has sent something, so that no later error invites doing it twice."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from lsearch_tui.base.errors import LsearchError

_LOOK_FIRST = "Input was sent, or may have been. Look at what it did before repeating anything."
_ADVISES_REPEATING = re.compile(r"\b(again|anew|retry|repeat|timeout)", re.IGNORECASE)


@dataclass
class _Sent:
    tell: Callable[[], None]
    outer: "_Sent | None"
    count: int = 0


_current: ContextVar[_Sent | None] = ContextVar("sent", default=None)


def mark() -> None:
    """Call on the command's own thread, just before input or a write leaves for the page."""
    if sent := _current.get():
        sent.count += 1
        sent.tell()


def unmark() -> None:
    """What was last marked is now known not to have arrived."""
    if sent := _current.get():
        sent.count -= 1


def after_sending(error: LsearchError) -> LsearchError:
    if error.details.get("inputSent") and _LOOK_FIRST in error.hint:  # as from a batch's step
        return error
    advice = "" if _ADVISES_REPEATING.search(error.hint) else error.hint
    hint = f"{advice} {_LOOK_FIRST}".strip()
    return LsearchError(error.code, error.message, hint, {**error.details, "inputSent": True})


@contextmanager
def tracked(tell: Callable[[], None]) -> Iterator[None]:
    """An error that leaves this after a `mark` says so. A batch counts what its steps sent."""
    token = _current.set(sent := _Sent(tell, _current.get()))
    try:
        yield
    except LsearchError as error:
        raise after_sending(error) if sent.count else error from None
    finally:
        _current.reset(token)
        if sent.outer:
            sent.outer.count += sent.count


@contextmanager
def approaching() -> Iterator[None]:
    """Around a move or a focus. Once over it is harmless, but a page that stalls has reacted."""
    try:
        yield
    except LsearchError as error:
        has_stalled = type(error) is LsearchError and error.code in ("timeout", "page_crashed")
        raise after_sending(error) if has_stalled else error from None
