"""A page readied so that a picture holds all of it, or all of one element, and then put back."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.failures import check_picture_size
from lsearch_tui.browser.page import Box, Frame, Page
from lsearch_tui.page import frames
from lsearch_tui.page.describing import describe
from lsearch_tui.page.targets import ElementTarget, readable_frames, skipping_faults

_MAX_FRAMES = 20
_LOADING_SECONDS = 8.0
_RESTORING_SECONDS = 3.0


@dataclass
class Stage:
    area: Box | None = None
    notes: list[str] = field(default_factory=list)


class _Staging:
    def __init__(self, page: Page, rules: SiteRules, deadline: Deadline) -> None:
        self._page, self._deadline = page, deadline
        self._inner = readable_frames(page, rules, deadline)[:_MAX_FRAMES]
        self._lasting_ms = (deadline.remaining() + _RESTORING_SECONDS) * 1000
        self._begun: list[Frame] = []
        self._folded = 0

    def _begin(self, frame: Frame, how: str, *where: str, deadline: Deadline) -> None:
        self._begun.append(frame)
        frame.call(f"staging.{how}", *where, self._lasting_ms, deadline=deadline)

    def _unfold(self, frame: Frame, deadline: Deadline) -> list[float]:
        """With the frames in its subject. Gives by how much the frame is too small."""
        for child in [it for it in self._inner if it.parent is frame and it not in self._begun]:
            with skipping_faults(deadline) as share:
                frame.introduce(child, share)
                if frame.call("staging.holds", child.id, deadline=share):
                    self._folded += 1  # Until it has answered.
                    self._begin(child, "beginWhole", deadline=share)
                    short = self._unfold(child, share)
                    self._folded -= frame.call(
                        "staging.growFrame", child.id, short, deadline=deadline
                    )
        found = frame.call("staging.unfold", deadline=deadline)
        width, height = map(int, found["size"])
        check_picture_size(width, height, jpeg=False)
        self._folded += found["folded"]
        return list(found["short"])

    def ready(self, target: ElementTarget | None) -> Stage:
        deadline, stage = self._deadline, Stage()
        if target:
            if not describe(target, deadline).is_visible:
                raise LsearchError("element_not_visible", "That element is not visible.")
            found = target.wait(deadline)
            self._begin(frame := found.frame, "beginAtElement", found.hold, deadline=deadline)
        else:
            self._begin(frame := self._page.main, "beginWhole", deadline=deadline)
        line, short = [frame], self._unfold(frame, deadline)
        for parent, child in frames.outward(frame, deadline):
            self._begin(parent, "beginAtFrame", child.id, deadline=deadline)
            parent.call("staging.growFrame", child.id, short, deadline=deadline)
            line.append(parent)
            short = self._unfold(parent, deadline)
        ms = min(_LOADING_SECONDS, deadline.remaining() / 2) * 1000 / len(line)
        if not all([it.call("staging.load", ms, deadline=deadline) for it in line[::-1]]):  # noqa: C419
            stage.notes.append("Some images may not have loaded yet. Take it again if they matter.")
        if target:
            describe(target, deadline, scroll=True)
        for it in line:
            it.call("staging.clear", deadline=deadline)
        if target:
            stage.area = describe(target, deadline).box
        if self._folded:
            stage.notes.append(
                f"{self._folded} of its panes or frames may scroll further than is shown. "
                "Picture one with `element`."
            )
        return stage

    def put_back(self) -> None:
        """Outer frames first, since an inner one can scroll again only when it is small again."""

        def depth(frame: Frame) -> int:
            return 1 + depth(frame.parent) if frame.parent else 0

        for frame in sorted(self._begun, key=depth):
            with suppress(LsearchError):
                frame.call("staging.end", deadline=Deadline(_RESTORING_SECONDS))


@contextmanager
def staged(
    page: Page, target: ElementTarget | None, rules: SiteRules, deadline: Deadline
) -> Iterator[Stage]:
    staging = _Staging(page, rules, deadline)
    try:
        yield staging.ready(target)
    finally:
        staging.put_back()
