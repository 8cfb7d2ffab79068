"""A box with a title above and a summary below, of which only what changes is drawn again."""

from textual.geometry import Region, Size
from textual.strip import Strip

from lsearch_tui.tui.text import MUTED, Line, Span, crop, width_of
from lsearch_tui.tui.widgets.line_view import LineView
from lsearch_tui.tui.widgets.text_lines import Painter

_ROUND, _HEAVY = "╭╮╰╯─│", "┏┓┗┛━┃"


class Framed(LineView):
    """The frame takes the place of its padding, which is one cell."""

    _labels: tuple[Line, Line] = ([], [])
    _is_lit = False

    def watch_has_focus(self, _has_focus: bool) -> None:
        """Textual would restyle all that is inside, which takes longer than a key may."""

    def label(self, title: Line, summary: Line) -> None:
        before, self._labels = self._labels, (title, summary)
        for y, old, new in zip((-1, self.size.height), before, self._labels, strict=True):
            if old != new:
                self.refresh(Region(-1, y, self.size.width + 2, 1))

    def light(self, is_lit: bool) -> None:
        if is_lit != self._is_lit:
            self._is_lit = is_lit
            self.refresh()

    def paint_line(self, painter: Painter, y: int, size: Size) -> Strip:
        width, is_lit = size.width, self._is_lit
        signs, colour = _HEAVY if is_lit and self.app.no_color else _ROUND, "$border"
        colour = "$primary" if is_lit else colour
        if 0 < y < size.height - 1:
            return painter.strip([Span(f"{signs[5]}{' ' * (width - 2)}{signs[5]}", colour)], width)
        look = "bold $primary" if is_lit and not y else MUTED
        words = [Span(it.text, f"{look} {it.style}", it.action) for it in self._labels[bool(y)]]
        words = [Span(" "), *crop(words, width - 6), Span(" ")] if width_of(words) else []
        rule = signs[4] * (width - 3 - width_of(words))
        ends = (
            (signs[2] + rule, signs[4] + signs[3]) if y else (signs[0] + signs[4], rule + signs[1])
        )
        return painter.strip([Span(ends[0], colour), *words, Span(ends[1], colour)], width)
