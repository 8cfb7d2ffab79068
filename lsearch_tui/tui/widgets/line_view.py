"""Widgets that hand the screen finished lines.

Textual would work out each line's padding, border and background, and lay the screen out again
whenever a list's length changed. Together that took longer than a key may.
"""

from typing import Self

from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from lsearch_tui.tui.text import Line, Span, fit
from lsearch_tui.tui.widgets.text_lines import Painter

WHEEL_LINES = 3


def distance(where: str, page: int, whole: int) -> int:
    page = max(1, page)
    steps = {"up": -1, "down": 1, "page_up": -page, "page_down": page}
    return steps.get(where, -whole if where == "first" else whole)


class LineView(Widget):
    """It keeps each line until that is refreshed."""

    def __init__(self, *, id: str | None = None) -> None:
        self._strips: dict[int, Strip] = {}
        self._painted_for: object = None
        super().__init__(id=id)

    def paint_line(self, painter: Painter, y: int, size: Size) -> Strip:
        raise NotImplementedError

    def fit_to(self, size: Size) -> None:
        """It is about to be drawn at a new size."""

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        if not regions:
            self._strips.clear()
        for y in (y for region in regions for y in region.line_range):
            self._strips.pop(y + self.gutter.top, None)
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def render_lines(self, crop: Region) -> list[Strip]:
        size, strips = self.region.size, self._strips
        if self._painted_for != (now := (size, self.app.theme)):
            self._painted_for = now
            strips.clear()
            self.fit_to(size)
        if missing := [y for y in crop.line_range if y not in strips]:
            painter = Painter(self)
            strips.update((y, self.paint_line(painter, y, size)) for y in missing)
        return [strips[y].crop(crop.x, crop.right) for y in crop.line_range]


class Scrolling(LineView):
    """`length` lines, of which those from `top` on are seen. The last column is the scroll bar."""

    top = length = 0

    def line_at(self, number: int, width: int) -> tuple[Line, str]:
        """With the style that lies under all of it."""
        raise NotImplementedError

    def scroll_to_line(self, top: int) -> None:
        if (top := max(0, min(top, self.length - self.size.height))) != self.top:
            self.top = top
            self.refresh()

    def fit_to(self, size: Size) -> None:
        self.scroll_to_line(self.top)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_to_line(self.top + WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_to_line(self.top - WHEEL_LINES)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x == self.size.width - 1:
            self.scroll_to_line(self.length * event.y // max(self.size.height - 1, 1))

    def paint_line(self, painter: Painter, y: int, size: Size) -> Strip:
        number, (width, height) = self.top + y, size
        line, style = self.line_at(number, width - 1) if number < self.length else ([], "")
        if (hidden := self.length - height) > 0:
            thumb = max(1, height * height // self.length)
            if 0 <= y - (height - thumb) * self.top // hidden < thumb:
                line = [*fit(line, width - 1), Span("▐", "$border")]
        return painter.strip(line, width, style)


class ScrollingLines(Scrolling):
    """Lines that are already as wide as they may be."""

    _lines: list[Line]

    def write(self, lines: list[Line], *, from_top: bool) -> None:
        self._lines, self.length = lines, len(lines)
        self.scroll_to_line(0 if from_top else self.top)
        self.refresh()

    def move(self, where: str) -> None:
        self.scroll_to_line(self.top + distance(where, self.size.height - 1, self.length))

    def line_at(self, number: int, width: int) -> tuple[Line, str]:
        return [Span(" "), *self._lines[number]], ""
