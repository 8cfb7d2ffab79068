"""Clicking, hovering, dragging and scrolling, only where the pointer really reaches the element."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict, TypeVar

from lsearch_tui.base import sending
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Button, Modifier, MouseClick, Point
from lsearch_tui.page import frames, steps
from lsearch_tui.page.gestures import Attempt, Gesture, Guard, afterwards, lifetime
from lsearch_tui.page.retrying import NotYet
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import ElementTarget, HeldElement

T = TypeVar("T")
DRAG_STEPS = 10
AIM: Step = ("pointer.aim", {"enabled": True, "mayScroll": True})


class Spot(NamedTuple):
    point: Point
    number: int  # among the points that the page script offered
    local: Point  # in the element's own frame


def spot_on(
    element: HeldElement, local: list[Point], deadline: Deadline, *, may_scroll: bool = True
) -> Spot:
    """The first of an element's points that nothing in the frames above it covers."""
    points: Sequence[Point | None] = local
    for parent, child in frames.outward(element.frame, deadline):
        lift = ("owners.lift", points, element.label, may_scroll)
        points = steps.run(parent, child.id, lift, deadline=deadline).last()
    number, (x, y) = next((number, point) for number, point in enumerate(points) if point)
    return Spot((x, y), number, local[number])


@dataclass
class Pressing(Gesture[T]):
    """A gesture that begins with a press of the pointer."""

    button: Button = "left"
    count: int = 1
    modifiers: Sequence[Modifier] = ()
    guard: Guard = "pointer"
    is_drag = False

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [AIM]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self.spot = spot_on(attempt.element, checked.last(), attempt.deadline)
        with sending.approaching():
            attempt.page.move_mouse(self.spot.point, attempt.deadline)
        return True

    def confirm(self, attempt: Attempt) -> None:
        """Hovering can bring a frame over the element, and no guard sees a press in that."""
        element, deadline = attempt.element, attempt.deadline
        options = {"count": self.count, "isDrag": self.is_drag, "lifetime": lifetime(deadline)}
        attempt.ask(("guard.overClick", self.spot.number, options)).last()
        now = spot_on(element, [self.spot.local], deadline, may_scroll=False)
        if math.dist(now.point, self.spot.point) > 0.5:
            raise NotYet("element_unstable", f"The frame of {element.label} is still moving.")

    def send(self, attempt: Attempt) -> None:
        point, deadline = self.spot.point, attempt.deadline
        attempt.page.click(MouseClick(point, self.button, self.count, self.modifiers), deadline)

    def check_reached(self, attempt: Attempt) -> None:
        if not (attempt.was_delivered or (attempt.is_eventful and not self.is_drag)):
            problem = f"The pointer's press never reached {attempt.element.label}."
            raise LsearchError("action_had_no_effect", problem)


class Click(Pressing[None]):
    def confirm(self, attempt: Attempt) -> None:
        self.presses = self.count
        super().confirm(attempt)

    def report(self, attempt: Attempt, read: Answers) -> None:
        self.check_reached(attempt)


class Hover(Gesture[None]):
    is_repeatable = True

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [("pointer.aim", {"enabled": False, "mayScroll": True})]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self.spot = spot_on(attempt.element, checked.last(), attempt.deadline)
        return True

    def confirm(self, attempt: Attempt) -> None:
        """The move is made here, since one that misses can be made again."""
        with sending.approaching():
            attempt.page.move_mouse(self.spot.point, attempt.deadline)
        if not attempt.page.dialog:
            options = {"enabled": False, "onlyHover": True}
            attempt.ask(("pointer.confirm", self.spot.number, options)).last()

    def report(self, attempt: Attempt, read: Answers) -> None:
        """`confirm` has seen the pointer arrive."""


class DragSourceReport(TypedDict):
    isNative: bool
    hasMoved: bool
    hasReacted: bool


class DropReport(TypedDict):
    hasDropped: bool
    strayed: str | None


class Drag(Pressing[None]):
    is_drag = True
    read_back = (("dragging.sourceReport",),)

    def __init__(self, destination: ElementTarget) -> None:
        super().__init__()
        self._destination = destination

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._receiver = self._destination.find(attempt.deadline)
        return super().aim(attempt, checked)

    def confirm(self, attempt: Attempt) -> None:
        super().confirm(attempt)
        deadline = attempt.deadline
        self._end = self._aim_at_receiver(attempt.element, deadline)
        attempt.ask(("dragging.watchSource", lifetime(deadline))).last()
        self._receiver.call("dragging.watchDestination", lifetime(deadline), deadline=deadline)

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
        attempt.page.drag(_path(self.spot.point, self._end.point), attempt.deadline)

    def report(self, attempt: Attempt, read: Answers) -> None:
        self.check_reached(attempt)
        source, receiver, deadline = attempt.element, self._receiver, attempt.deadline
        taken: DragSourceReport | None = None if attempt.is_eventful else read.last()
        if taken is None:
            return
        landed: DropReport | None = afterwards(
            lambda: receiver.call("dragging.destinationReport", deadline=deadline)
        )
        if landed is None or landed["hasDropped"]:
            return
        if landed["strayed"]:
            problem = f"The drop would have landed on {landed['strayed']}, and was held back."
        elif taken["hasMoved"] or (taken["hasReacted"] and not taken["isNative"]):
            return
        elif taken["isNative"]:
            problem = f"{receiver.label} did not accept the drop."
        else:
            source.frame.reveal(deadline, listeners=True)
            if source.call("dragging.isGrabbable", deadline=deadline):
                return
            problem = f"{source.label} cannot be dragged: the page did nothing."
        raise LsearchError("action_had_no_effect", problem)


def _path(start: Point, end: Point) -> list[Point]:
    """Libraries want a few small moves before they start a drag, and a rest before the drop."""
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    distance = max(math.hypot(dx, dy), 1)
    first = [step / distance for step in (2, 6, 11) if step < distance / 2]
    even = [step / DRAG_STEPS for step in range(1, DRAG_STEPS + 1)]
    shares = [0, *first, *(share for share in even if share > max(first, default=0)), 1]
    return [(x + dx * share, y + dy * share) for share in shares]


class PaneOffset(TypedDict):
    x: float
    y: float
    name: str


class ScrollPosition(TypedDict):
    x: float
    y: float
    moved: float
    atEnd: bool
    element: NotRequired[PaneOffset]


@dataclass
class Scroll(Gesture[ScrollPosition]):
    distance: int
    vertical: bool

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [("scrolling.checkScrollable", self.vertical)]

    def send(self, attempt: Attempt) -> None:
        scroll = ("scrolling.scroll", self.distance, self.vertical)
        self._position: ScrollPosition = attempt.ask(scroll).last()

    def report(self, attempt: Attempt, read: Answers) -> ScrollPosition:
        if attempt.element.frame.parent:
            x, y = attempt.page.main.call("scrolling.offset", deadline=attempt.deadline)
            self._position["x"], self._position["y"] = x, y
        return self._position
