"""Running actions in order, for `batch` and for MCP's steps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict, TypeVar

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Action

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    action: Action
    params: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)


class StepReport(TypedDict):
    step: int
    action: str
    ok: bool
    result: NotRequired[dict[str, Any]]
    error: NotRequired[dict[str, Any]]


def plan(given: Iterable[T], understand: Callable[[T], Step]) -> list[Step]:
    """Every step is understood before any is run."""
    steps: list[Step] = []
    try:
        for one in given:
            steps.append(understand(one))
    except LsearchError as error:
        message = f"Step {len(steps) + 1}: {error.message} Nothing was run."
        raise LsearchError(error.code, message, error.hint) from None
    return steps


def run(
    steps: Sequence[Step], perform: Callable[[int, Step], dict[str, Any]]
) -> tuple[list[StepReport], LsearchError | None]:
    """A report for each step up to the first failure, and that failure."""
    reports: list[StepReport] = []
    for number, step in enumerate(steps, 1):
        name = step.action.name
        try:
            result = {key: value for key, value in perform(number, step).items() if key != "ok"}
        except LsearchError as error:
            reports.append({"step": number, "action": name, "ok": False, "error": error.to_json()})
            error.message = f"Step {number} ({name}): {error.message}"
            return reports, error
        reports.append({"step": number, "action": name, "ok": True, "result": result})
    return reports, None
