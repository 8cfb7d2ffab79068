"""Clicking, hovering and dragging, only where the pointer really reaches the element."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Button, Followed, Modifier, Page, Point, Watch
from lsearch_tui.page import frames
from lsearch_tui.page.guarding import Guards, afterwards, irrevocably, is_eventful, lifetime, settle
from lsearch_tui.page.retrying import not_yet, patiently
from lsearch_tui.page.targets import Found, Target

T = TypeVar("T")
POINTS_IN_A_FRAME = 25  # Something outside the frame may cover some of them.
DRAG_STEPS = 10


@dataclass(frozen=True)
class Aim:
    found: Found
    point: Point
    index: int  # among the points that the page script offered
    local: Point  # in the element's own frame


@dataclass(frozen=True)
class Press:
    button: Button = "left"
    count: int = 1
    modifiers: Sequence[Modifier] = ()


def _lift(
    found: Found, points: list[Point | None], deadline: Deadline, *, may_scroll: bool
) -> list[Point | None]:
    for parent, child in frames.outward(found.frame, deadline):
        points = parent.call(
            "owners.lift", child.id, points, found.label, may_scroll, deadline=deadline
        )
    return points


def _choose(found: Found, local: list[Point], deadline: Deadline, *, may_scroll: bool) -> Aim:
    lifted = _lift(found, list(local), deadline, may_scroll=may_scroll)
    index, (x, y) = next((index, point) for index, point in enumerate(lifted) if point)
    return Aim(found, (x, y), index, local[index])


def aim(found: Found, deadline: Deadline, *, enabled: bool = True, may_scroll: bool = True) -> Aim:
    wanted = POINTS_IN_A_FRAME if found.frame.parent else 1
    options = {"enabled": enabled, "mayScroll": may_scroll, "wanted": wanted}
    local = found.call("pointer.aim", options, deadline=deadline)
    return _choose(found, local, deadline, may_scroll=may_scroll)


def _check_frames_stayed(at: Aim, deadline: Deadline) -> None:
    if at.found.frame.parent:
        (now,) = _lift(at.found, [at.local], deadline, may_scroll=False)
        if now is None or math.dist(now, at.point) > 0.5:
            raise not_yet("element_unstable", f"The frame of {at.found.label} is still moving.")


def _arm(at: Aim, guards: Guards, *, count: int, is_drag: bool = False) -> None:
    deadline = guards.deadline
    options = {"count": count, "isDrag": is_drag, "lifetime": lifetime(deadline)}
    at.found.call("guard.overClick", at.index, options, deadline=deadline)
    _check_frames_stayed(at, deadline)
    guards.post_above("pointer")


def _unreached(found: Found) -> LsearchError:
    return LsearchError("action_had_no_effect", f"The pointer's press never reached {found.label}.")


def click_on(
    page: Page,
    found: Found,
    deadline: Deadline,
    press: Press,
    then: Callable[[Watch, Followed], T],
    *,
    keep_download: bool = False,
) -> T:
    """One attempt at a click. `then` runs while what follows it is still being watched."""
    at = aim(found, deadline)
    page.move_mouse(at.point, deadline)
    with Guards(found, deadline) as guards, page.watch(keep_download=keep_download) as watch:
        _arm(at, guards, count=press.count)
        with irrevocably():
            page.click(
                at.point,
                deadline,
                button=press.button,
                count=press.count,
                modifiers=press.modifiers,
            )
        followed = settle(watch, deadline)
        # A page answers nothing while its download is held, and the file is proof enough.
        if not (keep_download or guards.verdict(followed) or is_eventful(followed)):
            raise _unreached(found)
        with irrevocably():
            return then(watch, followed)


def click(target: Target, press: Press, deadline: Deadline) -> Followed:
    def attempt() -> Followed:
        found = target.find(deadline)
        return click_on(target.page, found, deadline, press, lambda _, followed: followed)

    return patiently(target.page, deadline, attempt)


def hover(target: Target, deadline: Deadline) -> Followed:
    page = target.page

    def attempt() -> Followed:
        at = aim(target.find(deadline), deadline, enabled=False)
        options = {"enabled": False, "onlyHover": True}
        with page.watch() as watch:
            page.move_mouse(at.point, deadline)
            if not page.dialog:
                at.found.call("pointer.confirm", at.index, options, deadline=deadline)
            return settle(watch, deadline)

    return patiently(page, deadline, attempt)


def _aim_at_destination(found: Found, source: Found, deadline: Deadline) -> Aim:
    try:
        return aim(found, deadline, enabled=False, may_scroll=False)
    except LsearchError as error:
        is_out_of_view = error.code in ("element_not_visible", "element_covered")
        if not is_out_of_view or found.frame is not source.frame:
            raise
    local = found.call("dragging.aimFar", source.hold, deadline=deadline)
    return _choose(found, local, deadline, may_scroll=False)


def _path(start: Point, end: Point) -> list[Point]:
    """Libraries want a few small moves before they start a drag, and a rest before the drop."""
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    distance = max(math.hypot(dx, dy), 1)
    first = [step / distance for step in (2, 6, 11) if step < distance / 2]
    even = [step / DRAG_STEPS for step in range(1, DRAG_STEPS + 1)]
    shares = [0, *first, *(share for share in even if share > max(first, default=0)), 1]
    return [(x + dx * share, y + dy * share) for share in shares]


def _check_dropped(source: Found, destination: Found, deadline: Deadline) -> None:
    taken = afterwards(lambda: source.call("dragging.sourceReport", deadline=deadline))
    landed = afterwards(lambda: destination.call("dragging.destinationReport", deadline=deadline))
    if taken is None or landed is None or landed["hasDropped"]:
        return
    if landed["strayed"]:
        problem = f"The drop would have landed on {landed['strayed']}, and was held back."
    elif taken["hasMoved"]:
        return
    elif taken["isNative"]:
        problem = f"{destination.label} did not accept the drop."
    else:
        if not taken["hasReacted"]:
            source.frame.reveal(deadline, listeners=True)
        if taken["hasReacted"] or source.call("dragging.isGrabbable", deadline=deadline):
            return
        problem = f"{source.label} cannot be dragged: the page did nothing."
    raise LsearchError("action_had_no_effect", problem)


def drag(source: Target, destination: Target, deadline: Deadline) -> Followed:
    page = source.page

    def attempt() -> Followed:
        taken, receiver = source.find(deadline), destination.find(deadline)
        start = aim(taken, deadline)
        page.move_mouse(start.point, deadline)
        with Guards(taken, deadline) as guards:
            _arm(start, guards, count=1, is_drag=True)
            end = _aim_at_destination(receiver, taken, deadline)
            taken.call("dragging.watchSource", lifetime(deadline), deadline=deadline)
            receiver.call("dragging.watchDestination", lifetime(deadline), deadline=deadline)
            with page.watch() as watch:
                with irrevocably():
                    page.drag(_path(start.point, end.point), deadline)
                followed = settle(watch, deadline)
            if not guards.verdict(followed):
                raise _unreached(taken)
        if not is_eventful(followed):
            with irrevocably():
                _check_dropped(taken, receiver, deadline)
        return followed

    return patiently(page, deadline, attempt)
