"""Choosing among the answers of a chain of engines."""

from collections.abc import Sequence
from typing import Literal

from lsearch_tui.search.answer import EngineAnswer

FEWEST = 3
Shortfall = Literal["blocked", "failed", "empty", "off_topic", "low_yield"]
_WORST_FIRST = ("failed", "blocked", "empty", "off_topic", "low_yield", None)


def is_low_yield(count: int, limit: int) -> bool:
    return count < min(FEWEST, limit)


def shortfall(answer: EngineAnswer, limit: int) -> Shortfall | None:
    """Why the next engine should be asked, or None if this answer will do."""
    if answer.state != "answered":
        return answer.state
    if answer.off_topic:
        return "off_topic"
    return "low_yield" if is_low_yield(len(answer.organic), limit) else None


def best(answers: Sequence[EngineAnswer], limit: int) -> EngineAnswer:
    """A few results on the topic beat many off it. Between equals, the earlier engine wins."""
    return max(
        answers,
        key=lambda answer: (
            _WORST_FIRST.index(shortfall(answer, limit)),
            min(len(answer.organic), FEWEST),
        ),
    )
