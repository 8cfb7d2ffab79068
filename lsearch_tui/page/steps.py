"""Several functions of js/elements in one script call, with their failures as typed errors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Frame
from lsearch_tui.page.retrying import NotYet

Step = tuple[str, *tuple[object, ...]]  # "module.function", and its arguments after the key


class ScriptFailure(TypedDict):
    """What a page script throws."""

    code: str
    message: str
    hint: NotRequired[str]
    details: NotRequired[dict[str, Any]]
    patience: NotRequired[float | None]  # only on one that time may cure


def error_of(failure: ScriptFailure) -> LsearchError:
    parts = failure["code"], failure["message"], failure.get("hint"), failure.get("details")
    if "patience" not in failure:
        return LsearchError(*parts)
    error = NotYet(*parts)
    error.patience = failure["patience"]
    return error


@dataclass(frozen=True)
class Answers:
    """What each step returned, up to one that failed or that returned false."""

    values: list[Any]
    failure: ScriptFailure | None = None

    def last(self) -> Any:
        if self.failure:
            raise error_of(self.failure)
        return self.values[-1] if self.values else None


def run_ahead(frame: Frame, key: str, *steps: Step) -> Callable[[Deadline], Answers]:
    """As `Frame.ask_ahead`."""
    result = frame.ask_ahead("steps.run", key, steps)
    return lambda deadline: Answers(**result(deadline))


def install_ahead(frame: Frame) -> None:
    """While the agent thinks, the scripts that its next look or action would wait for."""
    run_ahead(frame, "")


def run(frame: Frame, key: str, *steps: Step, deadline: Deadline) -> Answers:
    """`key` is each function's first argument: an element's hold, or a child frame's id."""
    return Answers(**frame.call("steps.run", key, steps, deadline=deadline))
