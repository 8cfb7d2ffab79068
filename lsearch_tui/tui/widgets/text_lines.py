"""Showing lines of spans: wrapped in a widget of their own, or one at a time as strips."""

from collections.abc import Sequence
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import TRANSPARENT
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


@lru_cache(512)
def _strip(
    sheet: Stylesheet,
    theme: object,
    ground: Style,
    parts: tuple[tuple[str, str, str], ...],
    width: int,
) -> Strip:
    segments = []
    for text, style, action in parts:
        look = _resolved(sheet, theme, ground, style)
        segments.append(
            Segment(text, look + Style.from_meta({"action": action}) if action else look)
        )
    return Strip(Segment.adjust_line_length(segments, width, ground), width)


class Painter:
    """Turns lines into what the screen takes, in a widget's colours."""

    def __init__(self, widget: Widget) -> None:
        app, self._ground = widget.app, widget.visual_style.rich_style
        self._sheet, self._theme, self._filters = app.stylesheet, app.theme, app.get_line_filters()

    def strip(self, line: Line, width: int, style: str = "") -> Strip:
        """`style` lies under all of it."""
        ground = _resolved(self._sheet, self._theme, self._ground, style)
        strip = _strip(self._sheet, self._theme, ground, tuple(it.parts for it in line), width)
        for one in self._filters:
            strip = strip.apply_filter(one, TRANSPARENT)
        return strip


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
