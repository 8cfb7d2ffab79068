"""Clicking, hovering and scrolling, only where the pointer really reaches the element."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict, TypeVar

from lsearch_tui.base import sending
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Button, Modifier, MouseClick, Point
from lsearch_tui.page import copies, frames, steps
from lsearch_tui.page.gestures import Attempt, Gesture, Guard, afterwards, lifetime
from lsearch_tui.page.retrying import NotYet
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import HeldElement

T = TypeVar("T")
AIM: Step = ("pointer.aim", {"enabled": True, "mayScroll": True})
BEFORE_PRESS = (copies.LACKS_TAP, AIM)  # how the checks of a `Pressing` end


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
        return BEFORE_PRESS

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self.spot = spot_on(attempt.element, checked.last(), attempt.deadline)
        self._ahead = None
        if not attempt.element.frame.parent:
            attempt.guarded[:] = [attempt.element.frame]
            tapping = copies.tap_ahead(attempt.element, checked.values[-2], attempt.deadline)
            self._ahead = attempt.element.run_ahead(
                *tapping, ("pointer.awaitMove",), *self._guarding(attempt)
            )
        with sending.approaching():
            attempt.page.move_mouse(self.spot.point, attempt.deadline)
        return True

    def _guarding(self, attempt: Attempt) -> Sequence[Step]:
        ms = lifetime(attempt.deadline)
        options = {"count": self.count, "isDrag": self.is_drag, "lifetime": ms}
        return ("guard.overClick", self.spot.number, options), copies.watching(self.count)

    def confirm(self, attempt: Attempt) -> None:
        """Hovering can bring a frame over the element, and no guard sees a press in that."""
        element, deadline = attempt.element, attempt.deadline
        watching = self._ahead and self._ahead(deadline).last()
        watching = watching or attempt.ask(*self._guarding(attempt)).last()
        copies.finish_watching(element, watching, deadline)
        now = spot_on(element, [self.spot.local], deadline, may_scroll=False)
        if math.dist(now.point, self.spot.point) > 0.5:
            raise NotYet("element_unstable", f"The frame of {element.label} is still moving.")

    @property
    def _click(self) -> MouseClick:
        return MouseClick(self.spot.point, self.button, self.count, tuple(self.modifiers))

    def send(self, attempt: Attempt) -> None:
        attempt.page.click(self._click, attempt.deadline)

    def check_reached(self, attempt: Attempt) -> None:
        if not (attempt.was_delivered or (attempt.is_eventful and not self.is_drag)):
            problem = f"The pointer's press never reached {attempt.element.label}."
            raise LsearchError("action_had_no_effect", problem)


class Click(Pressing[None]):
    """An option of a closed list is out of the pointer's reach, so a script chooses it."""

    reads_ahead = True

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [("options.holdList",), *BEFORE_PRESS]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        points = checked.last()
        self._chooses = checked.values[0] is not None
        self.guard = None if self._chooses else "pointer"
        self.read_back = [("choices.checkChoice",)] if self._chooses else []
        if not self._chooses:
            return super().aim(attempt, checked)
        if (self.button, self.count) != ("left", 1):
            problem = f"{attempt.element.label} is in a closed list, and takes only a plain click."
            raise LsearchError("element_unsuitable", problem)
        spot_on(attempt.element, points, attempt.deadline)
        return True

    def confirm(self, attempt: Attempt) -> None:
        if not self._chooses:
            super().confirm(attempt)

    def send(self, attempt: Attempt) -> None:
        if self._chooses:
            afterwards(lambda: attempt.ask(("choices.choose",)).last())
        elif attempt.element.frame.parent or not attempt.watch.click_ahead(
            self._click, attempt.deadline
        ):
            super().send(attempt)

    def report(self, attempt: Attempt, read: Answers) -> None:
        self.check_reached(attempt)
        if self._chooses:
            read.last()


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
