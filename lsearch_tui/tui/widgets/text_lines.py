"""Showing lines of spans: wrapped in a widget of their own, or one at a time as strips."""

from collections.abc import Sequence
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.css.stylesheet import Stylesheet
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from lsearch_tui.base.text import one_line, printable
from lsearch_tui.tui.text import Line, content


@lru_cache(1024)
def _resolved(sheet: Stylesheet, theme: object, ground: Style, style: str) -> Style:
    return ground + sheet.parse_style(style).rich_style if style else ground


def strip(widget: Widget, line: Line, width: int, style: str = "") -> Strip:
    """A line as the widget draws it, with `style` under all of it."""
    sheet, theme = widget.app.stylesheet, widget.app.theme
    ground = _resolved(sheet, theme, widget.visual_style.rich_style, style)
    segments = []
    for span in line:
        look = _resolved(sheet, theme, ground, span.style)
        if span.action:
            look += Style.from_meta({"action": span.action})
        segments.append(Segment(span.text, look))
    return Strip(segments).adjust_cell_length(width, ground)


class TextLines(Widget):
    """Lines of text. With none, it takes no room."""

    def __init__(self, lines: Sequence[Line] = (), *, classes: str = "", id: str = "") -> None:
        super().__init__(classes=classes, id=id or None)
        self._content = content(lines)
        self.display = bool(lines)

    def show(self, lines: Sequence[Line]) -> None:
        shown = content(lines)
        if not shown.is_same(self._content) or self.display != bool(lines):
            before, self._content = self._content, shown
            self.display = bool(lines)
            same_height = before.plain.count("\n") == shown.plain.count("\n")
            self.refresh(layout=not same_height or self.styles.text_wrap != "nowrap")

    def render(self) -> Content:
        return self._content


class TextInput(Input):
    """One line to type in. Its cursor is still, so an idle workbench draws nothing."""

    def __init__(self, value: str = "", placeholder: str = "", *, secret: bool = False) -> None:
        value = printable(value.replace("\n", " "))
        super().__init__(value, one_line(placeholder), password=secret, compact=True)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return printable(value)
