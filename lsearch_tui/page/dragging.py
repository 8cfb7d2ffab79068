"""Dragging onto an element, into its place in a list, or along a path."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NotRequired, TypedDict, TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Point
from lsearch_tui.page import frames
from lsearch_tui.page.gestures import Attempt, afterwards, lifetime
from lsearch_tui.page.pointer import Pressing, Spot, spot_on
from lsearch_tui.page.points import PointTarget, frames_at
from lsearch_tui.page.retrying import patiently
from lsearch_tui.page.steps import Answers
from lsearch_tui.page.targets import ElementTarget, HeldElement

T = TypeVar("T")
DRAG_STEPS = 10
_MOVES_IN_A_PATH = 40  # Each move takes a frame, so a path of many points gets none in between.


class DragSourceReport(TypedDict):
    isNative: bool
    hasMoved: bool  # in the document's order
    hasShifted: bool  # on the screen
    hasReacted: bool
    hasDropped: bool


class DropReport(TypedDict):
    hasDropped: bool
    strayed: str | None


class Ended(TypedDict):
    position: int  # from 1
    of: int
    list: NotRequired[str]


class _Dragging(Pressing[T]):
    is_drag = True
    read_back = (("dragging.sourceReport",),)

    def _taken(self, attempt: Attempt, read: Answers) -> DragSourceReport | None:
        """None if the drag set off something that hides the page as it was."""
        self.check_reached(attempt)
        return None if attempt.is_eventful else read.last()

    def _check_grabbed(self, attempt: Attempt, taken: DragSourceReport) -> None:
        source, deadline = attempt.element, attempt.deadline
        if not taken["hasReacted"]:
            source.frame.reveal(deadline, listeners=True)
            if not source.call("dragging.isGrabbable", deadline=deadline):
                problem = f"{source.label} cannot be dragged: the page did nothing."
                raise LsearchError("action_had_no_effect", problem)


class Drag(_Dragging[Ended | None]):
    """The result is where the item ended, if it is one of a list."""

    def __init__(self, destination: ElementTarget) -> None:
        super().__init__()
        self._destination = destination

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._receiver = self._destination.find(attempt.deadline)
        self._may_sort = self._receiver.frame is attempt.element.frame
        return super().aim(attempt, checked)

    def confirm(self, attempt: Attempt) -> None:
        super().confirm(attempt)
        source, receiver, deadline = attempt.element, self._receiver, attempt.deadline
        self._end = self._aim_at_receiver(source, deadline)
        attempt.ask(("dragging.watchSource", lifetime(deadline))).last()
        receiver.call("dragging.watchDestination", lifetime(deadline), deadline=deadline)
        if self._may_sort:
            receiver.call("sorting.watch", source.hold, lifetime(deadline), deadline=deadline)

    def _aim_at_receiver(self, source: HeldElement, deadline: Deadline) -> Spot:
        receiver, options = self._receiver, {"enabled": False, "mayScroll": False}
        try:
            local = receiver.call("pointer.aim", options, deadline=deadline)
            return spot_on(receiver, local, deadline, may_scroll=False)
        except LsearchError as error:
            is_out_of_view = error.code in ("element_not_visible", "element_covered")
            if not is_out_of_view or receiver.frame is not source.frame:
                raise
        local = receiver.call("dragging.aimFar", source.hold, deadline=deadline)
        return spot_on(receiver, local, deadline, may_scroll=False)

    def send(self, attempt: Attempt) -> None:
        path, deadline = _straight(self.spot.point, self._end.point), attempt.deadline
        attempt.page.drag_and_steer(path, self._steering(deadline), deadline)

    def _steering(self, deadline: Deadline) -> Iterator[Point]:
        receiver = self._receiver

        def onward() -> Point | None:
            local = receiver.call("sorting.steer", deadline=deadline)
            return frames.matrix_of(receiver.frame, deadline).point(*local) if local else None

        while self._may_sort and (point := afterwards(onward)):
            yield point

    def report(self, attempt: Attempt, read: Answers) -> Ended | None:
        source, receiver, deadline = attempt.element, self._receiver, attempt.deadline
        if not (taken := self._taken(attempt, read)):
            return None
        landed: DropReport | None = afterwards(
            lambda: receiver.call("dragging.destinationReport", deadline=deadline)
        )
        if landed is None:
            return None
        if landed["strayed"]:
            problem = f"The drop would have landed on {landed['strayed']}, and was held back."
            raise LsearchError("action_had_no_effect", problem)

        def outcome() -> Ended | None:  # A page may ask its server first.
            ended: Ended | None = receiver.call("sorting.outcome", source.label, deadline=deadline)
            return ended

        ended = None
        if self._may_sort:
            ended = afterwards(lambda: patiently(attempt.page, deadline, outcome))
        if ended or landed["hasDropped"] or taken["hasMoved"]:
            return ended
        if taken["isNative"]:
            raise LsearchError("action_had_no_effect", f"{receiver.label} did not accept the drop.")
        self._check_grabbed(attempt, taken)
        return None


class Stroke(_Dragging[None]):
    """Through points that are given as offsets from the press, in the units of the target's own."""

    def __init__(self, target: ElementTarget, offsets: Sequence[Point]) -> None:
        super().__init__()
        self._target, self._offsets = target, offsets

    def confirm(self, attempt: Attempt) -> None:
        super().confirm(attempt)
        page, target, (x, y) = attempt.page, self._target, self.spot.point
        offsets = self._offsets
        if isinstance(target, PointTarget):
            offsets = [target.in_view(it) for it in offsets]
        self._corners = [(x + dx, y + dy) for dx, dy in offsets]
        # What is let go over a frame is given to it, so the site rules have their say.
        list(frames_at(page, page.main, self._corners[-1], target.rules, attempt.deadline))
        attempt.ask(("dragging.watchSource", lifetime(attempt.deadline))).last()

    def send(self, attempt: Attempt) -> None:
        path = _straight(self.spot.point, self._corners[0])
        count = max(1, min(DRAG_STEPS, _MOVES_IN_A_PATH // len(self._corners)))
        for start, end in pairwise(self._corners):
            path += _between(start, end, [step / count for step in range(1, count + 1)])
        attempt.page.drag(path, attempt.deadline)

    def report(self, attempt: Attempt, read: Answers) -> None:
        taken = self._taken(attempt, read)
        if not taken or taken["hasMoved"] or taken["hasShifted"] or taken["hasDropped"]:
            return
        if taken["isNative"]:
            problem = f"Nothing accepted the drop of {attempt.element.label} there."
            raise LsearchError("action_had_no_effect", problem)
        self._check_grabbed(attempt, taken)


def _between(start: Point, end: Point, shares: Sequence[float]) -> list[Point]:
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    return [(x + dx * share, y + dy * share) for share in shares]


def _straight(start: Point, end: Point) -> list[Point]:
    """Libraries want a few small moves before they start a drag, and a rest before the drop."""
    distance = max(math.dist(start, end), 1)
    first = [step / distance for step in (2, 6, 11) if step < distance / 2]
    even = [step / DRAG_STEPS for step in range(1, DRAG_STEPS + 1)]
    return _between(start, end, [0, *first, *(it for it in even if it > max(first, default=0)), 1])
