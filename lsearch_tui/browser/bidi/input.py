"""Trusted mouse and keyboard input.

Firefox hands input to one document, without passing it on to a frame in another process, and
only its front tab has a focus.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import w3c
from lsearch_tui.browser.bidi.frames import BidiFrame, is_gone
from lsearch_tui.browser.bidi.parts import PageParts
from lsearch_tui.browser.connection import Json, Refused, Reply
from lsearch_tui.browser.page import (
    DocumentGone,
    Key,
    Modifier,
    MouseClick,
    Point,
    in_steps,
    unsupported,
)


class PageInput(PageParts):
    @contextmanager
    def in_front(self, deadline: Deadline) -> Iterator[None]:
        firefox, tab = self.firefox, self.tab
        with firefox.front.held(deadline):
            tab.check_usable()
            if firefox.focused != tab.id or not self.tree.main.call(
                "delivery.isInFront", deadline=deadline
            ):
                self.browser.focus_tab(tab.id, deadline)
            yield

    def _inner(
        self, frame: BidiFrame, function: str, args: Sequence[Any], deadline: Deadline
    ) -> tuple[BidiFrame, Json] | None:
        """The frame within `frame` that one of delivery.js's functions names."""
        found = frame.call(f"delivery.{function}", *args, deadline=deadline)
        if found and not found["id"]:
            for child in self.tree.all(deadline):
                if child.parent is frame:
                    with suppress(DocumentGone):
                        frame.introduce(child, deadline)
            found = frame.call(f"delivery.{function}", *args, deadline=deadline)
        inner = found and self.tree.by_id.get(found["id"])
        return (inner, found) if inner else None

    def _frames_at(self, point: Point, deadline: Deadline) -> list[tuple[BidiFrame, Point]]:
        """The frames under a point, from the top one down, each with the point in its terms."""
        path = [(self.tree.main, point)]
        while len(self.tree.by_id) > 1 and (
            found := self._inner(path[-1][0], "frameAt", path[-1][1], deadline)
        ):
            path.append((found[0], tuple(found[1]["point"])))
        return path

    def _focused_frame(self, deadline: Deadline) -> BidiFrame:
        frame = self.tree.main
        while len(self.tree.by_id) > 1 and (
            found := self._inner(frame, "focusedFrame", (), deadline)
        ):
            frame = found[0]
        return frame

    def _perform(self, frame: BidiFrame, actions: list[Json], deadline: Deadline) -> None:
        self.tab.check_usable()
        deadline.check("before the input was sent")
        self._await(
            self.tab.send("input.performActions", context=frame.id, actions=actions), deadline
        )

    def _await(self, reply: Reply, deadline: Deadline) -> None:
        try:
            self.tab.result(reply, deadline)
        except LsearchError as error:
            # Input may well open a dialog, replace its document or close its tab.
            left = isinstance(error, Refused) and is_gone(error)
            if not left and error.code not in ("dialog_open", "target_not_found"):
                raise

    def _reset(self, frame: BidiFrame, deadline: Deadline) -> None:
        """Otherwise two clicks on one spot in quick succession would be a double click."""
        self.tab.call("input.releaseActions", deadline, context=frame.id)

    def move_mouse(self, point: Point, deadline: Deadline) -> None:
        with self.in_front(deadline):
            for frame, inner in self._frames_at(point, deadline):
                self._reset(frame, deadline)
                self._perform(frame, w3c.mouse(w3c.move(inner)), deadline)

    def click(self, click: MouseClick, deadline: Deadline) -> None:
        self.expects_tab = click.button == "middle" or bool(click.modifiers)
        with self.in_front(deadline):
            frame, inner = self._frames_at(click.point, deadline)[-1]
            self._perform(frame, w3c.clicking(inner, click), deadline)

    def drag_and_steer(
        self, path: Sequence[Point], onward: Iterable[Point], deadline: Deadline
    ) -> None:
        with self.in_front(deadline):
            frame, start = self._frames_at(path[0], deadline)[-1]
            if self._frames_at(path[-1], deadline)[-1][0] is not frame:
                raise unsupported("drag from one frame into another")
            dx, dy = start[0] - path[0][0], start[1] - path[0][1]
            moves = [w3c.move((x + dx, y + dy)) for x, y in in_steps(path)]
            view = frame.call("delivery.extent", deadline=deadline)
            if not all(
                0 <= it["x"] < view["viewWidth"] and 0 <= it["y"] < view["viewHeight"]
                for it in moves
            ):
                raise unsupported("drag beyond the edge of the view")
            frame.call("delivery.watchDrag", deadline=deadline)
            try:
                self._perform(
                    frame, w3c.mouse(w3c.move(start), w3c.button("pointerDown"), *moves), deadline
                )
                for x, y in onward:
                    self._perform(frame, w3c.mouse(w3c.move((x + dx, y + dy))), deadline)
            finally:
                release = w3c.mouse(w3c.button("pointerUp"))
                released = self.tab.send("input.performActions", context=frame.id, actions=release)
            self._await(released, deadline)
            # Firefox begins such a drag, but cancels it at the release.
            if not self.tab.dialog and frame.call("delivery.wasNativeDrag", deadline=deadline):
                raise unsupported("finish an HTML5 drag and drop, so nothing was dropped")

    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        self.expects_tab = key.key == "Enter" and bool(modifiers)
        with self.in_front(deadline):
            self._perform(self._focused_frame(deadline), w3c.pressing(key, modifiers), deadline)

    def insert_text(self, text: str, deadline: Deadline) -> None:
        with self.in_front(deadline):
            frame = self._focused_frame(deadline)
            if keys := w3c.typing(text):
                self._perform(frame, keys, deadline)
            else:
                frame.call("delivery.insertText", text, deadline=deadline)
