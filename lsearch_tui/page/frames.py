"""Frames within frames: the way from one to the top, and the coordinates along it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import Box, Frame

MAX_FRAMES = 100
# How long one frame may keep the rest waiting: another site's script can be stuck in a loop.
FRAME_SECONDS = 3.0
FRAME_FAULTS = ("timeout", "protocol_error", "page_crashed")


class Matrix(NamedTuple):
    """From a frame's viewport to an outer one, as in CSS's `matrix()`."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def around(self, inner: Sequence[float]) -> "Matrix":
        a, b, c, d, e, f = inner
        linear = self._replace(e=0, f=0)
        return Matrix(*linear.point(a, b), *linear.point(c, d), *self.point(e, f))

    def box(self, x: float, y: float, width: float, height: float) -> Box:
        corners = [self.point(x + dx, y + dy) for dx in (0, width) for dy in (0, height)]
        xs, ys = zip(*corners, strict=True)
        return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def outward(frame: Frame, deadline: Deadline) -> Iterator[tuple[Frame, Frame]]:
    """Each (parent, child) from a frame to the top, the parent knowing its child's element."""
    while parent := frame.parent:
        parent.introduce(frame, deadline)
        yield parent, frame
        frame = parent


def matrix_of(frame: Frame, deadline: Deadline) -> Matrix:
    matrix = Matrix()
    for parent, child in outward(frame, deadline):
        matrix = Matrix(*parent.call("owners.matrix", child.id, deadline=deadline)).around(matrix)
    return matrix


def is_shown(frame: Frame, deadline: Deadline) -> bool:
    return all(
        parent.call("owners.isShown", child.id, deadline=deadline)
        for parent, child in outward(frame, deadline)
    )


def refusal(frame: Frame, rules: SiteRules | None) -> str | None:
    """Why a frame is out of bounds. One with no site of its own goes with its parent."""
    while frame.parent and not frame.url.startswith(("http:", "https:", "file:", "blob:http")):
        frame = frame.parent
    return rules.refusal(frame.url) if rules and frame.parent else None


def share_of(deadline: Deadline) -> Deadline:
    return deadline.within(min(FRAME_SECONDS, deadline.remaining() / 2))
