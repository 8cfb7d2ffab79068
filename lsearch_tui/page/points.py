"""Aiming at a point: of an element, or of the last screenshot."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Frame, Page, Point
from lsearch_tui.page import frames, steps
from lsearch_tui.page.frames import Matrix
from lsearch_tui.page.retrying import NotYet
from lsearch_tui.page.screenshots import Pictured
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import ElementTarget, HeldElement

MAX_POINTS = 500
_NUMBER = r"[-+]?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)"
_POINT = re.compile(f"({_NUMBER}),({_NUMBER})")


def read(text: str) -> list[Point]:
    """Each `X,Y` of a text, with spaces between them. None at all if it has anything else."""
    found = [_POINT.fullmatch(it) for it in ",".join(map(str.strip, text.split(","))).split()]
    return [(float(it[1]), float(it[2])) for it in found if it] if all(found) else []


def check(text: str | None, flag: str, *, is_path: bool = False) -> None:
    fewest, most = (2, MAX_POINTS) if is_path else (1, 1)
    if text is not None and not fewest <= len(read(text)) <= most:
        wanted = f"2 to {most} points, such as '0,0 40,25'" if is_path else "a pair such as 40,25"
        raise LsearchError("usage_error", f"{flag} takes {wanted}, not {one_line(text, 60)!r}.")


def frames_at(
    page: Page, frame: Frame, point: Point, rules: SiteRules | None, deadline: Deadline
) -> Iterator[tuple[Frame, Point]]:
    """A frame and those within it that lie at a point, each with the point in its own terms."""
    while True:
        if reason := frames.refusal(frame, rules):
            raise LsearchError("site_blocked", reason)
        yield frame, point
        if not steps.run(frame, "", ("points.frameAt", point), deadline=deadline).last():
            return
        children = {it.id: it for it in page.frames(deadline) if it.parent is frame}
        for child in children.values():
            with suppress(DocumentGone):
                frame.introduce(child, deadline)
        inner = steps.run(frame, "", ("points.frameAt", point), deadline=deadline).last()
        if not inner or inner["id"] not in children:
            unread = NotYet("element_not_visible", "The frame at that point cannot be looked into.")
            unread.patience = frames.FRAME_SECONDS
            raise unread
        frame, point = children[inner["id"]], tuple(inner["point"])


@dataclass(kw_only=True)
class PointTarget(ElementTarget):
    """What lies at the first of `points`: those of the element `text`, or of the picture."""

    points: Sequence[Point]
    pictured: Pictured | None

    def __post_init__(self) -> None:
        self._element = ElementTarget(self.page, self.refs, self.text, self.rules)
        self._found_in: Frame | None = None
        self._to_view = Matrix()

    @property
    def is_found_in_one_call(self) -> bool:
        return False

    def in_view(self, offset: Point) -> Point:
        """An offset in the units of `points`, in those of the tab's viewport. It follows `find`."""
        return self._to_view._replace(e=0, f=0).point(*offset)

    def find_and_check(
        self, checks: Sequence[Step], deadline: Deadline
    ) -> tuple[HeldElement, Answers | None]:
        label = "{:g},{:g}".format(*self.points[0])
        outer = None
        if self.text is None:
            (frame, point), label = self._in_picture(deadline), f"{label} of the screenshot"
        else:
            outer = self._element.find(deadline)
            point = outer.call("points.within", self.points, deadline=deadline)
            self._to_view = frames.matrix_of(outer.frame, deadline)
            *_, (frame, point) = frames_at(self.page, outer.frame, point, self.rules, deadline)
            label = f"{label} of {outer.label}"
        if frame is not (self._found_in or frame):
            raise LsearchError("element_covered", f"Another frame has come to {label}.")
        frame.reveal(deadline, listeners=False)
        match = steps.run(frame, self._hold, ("points.hold", point, label), deadline=deadline)
        self._found_in, found = frame, self._held(frame, label, match.last())
        if outer and outer.frame is frame:  # The points mean something only within it.
            found = replace(found, row=outer.row, said=outer.said)
        self.on_found(found)
        return found, None

    def _in_picture(self, deadline: Deadline) -> tuple[Frame, Point]:
        pictured, main, book = self.pictured, self.page.main, self.refs.book
        if not pictured or pictured.tab != self.page.id:
            raise LsearchError(
                "invalid_argument",
                "A point with no element is one of the last screenshot, and this tab has none.",
                "Take a `screenshot` first, or name the element that the point is of.",
            )
        self._to_view = Matrix(a=1 / pictured.scale, d=1 / pictured.scale)
        points, may_scroll = list(map(pictured.in_document, self.points)), not pictured.is_view
        start = main.call("pictured.show", book, points, may_scroll, deadline=deadline)
        for frame, point in frames_at(self.page, main, start, self.rules, deadline):
            # What the pointer's own arrival changes is for `points.hold` to judge.
            if frame.id in pictured.noted and not self._found_in:
                frame.call(
                    "pictured.check", book, point, may_scroll and frame is main, deadline=deadline
                )
        return frame, point
