"""A list that draws only the rows on screen, so that its length costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from lsearch_tui.tui.text import Line, Span, crop
from lsearch_tui.tui.widgets.text_lines import strip

T = TypeVar("T")
# For whatever has the focus on a list's behalf, and passes `move` on to it.
MOVES = [
    Binding(keys, f"move('{where}')", show=False)
    for keys, where in {
        "up,k": "up",
        "down,j": "down",
        "pageup": "page_up",
        "pagedown": "page_down",
        "home,g": "first",
        "end,G": "last",
    }.items()
]


def distance(where: str, page: int, whole: int) -> int:
    page = max(1, page)
    steps = {"up": -1, "down": 1, "page_up": -page, "page_down": page}
    return steps.get(where, -whole if where == "first" else whole)


class Rows(ScrollView, Generic[T], can_focus=False):
    """`draw(item, width)` gives an item's lines, as many as `height_of` says.

    With `tail`, nothing is selected at first, and until something is, the end stays in view.
    """

    class Moved(Message):
        """The person selected another row."""

    class Chosen(Message):
        """The person clicked the selected row."""

    def __init__(
        self,
        draw: Callable[[T, int], Sequence[Line]],
        identify: Callable[[T], object],
        *,
        height_of: Callable[[T], int] = lambda item: 1,
        tail: bool = False,
    ) -> None:
        super().__init__()
        self._draw, self._identify, self._tail = draw, identify, tail
        self._height_of = height_of
        self._tops = [0]  # each item's first line, and the line after the last
        self.items: Sequence[T] = ()
        self.index: int | None = None if tail else 0
        self.active = False

    @property
    def selected(self) -> T | None:
        return self.items[-1 if self.index is None else self.index] if self.items else None

    def show(self, items: Sequence[T], *, from_top: bool = False) -> None:
        """Replace the items. The selected one stays selected, and where it was on screen."""
        was, selected, self.items = self.index, self.selected, items
        before, self._tops = self._tops, [0, *accumulate(map(self._height_of, items))]
        self.virtual_size = Size(0, self._tops[-1])
        if from_top:
            self.index = None if self._tail else 0
        elif was is not None:
            self.index = self._place_of(selected, was)
            if shift := self._tops[self.index] - before[min(was, len(before) - 1)]:
                self._scroll(self.scroll_offset.y + shift)
        if from_top or self.index is None:
            self._reveal()
        self.refresh()

    def _place_of(self, item: T | None, was: int) -> int:
        nearest = max(0, min(was, len(self.items) - 1))
        if item is None or not self.items:
            return nearest
        wanted = self._identify(item)
        if self._identify(self.items[nearest]) == wanted:
            return nearest
        places = (n for n, other in enumerate(self.items) if self._identify(other) == wanted)
        return next(places, nearest)

    def activate(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            self._refresh_row(self.index)

    def _refresh_row(self, index: int | None) -> None:
        if index is not None and index < len(self.items):
            self.refresh_lines(self._tops[index], self._tops[index + 1] - self._tops[index])

    def _index_at(self, y: int) -> int:
        return bisect_right(self._tops, self.scroll_offset.y + y) - 1

    def move(self, where: str) -> None:
        size = len(self.items)
        here = size if self.index is None else self.index
        there = here + distance(where, self._index_at(self.size.height) - self._index_at(0), size)
        self.select(None if self._tail and there >= size else max(0, min(there, size - 1)))

    def select(self, index: int | None) -> None:
        self.place_cursor(index)
        self.post_message(self.Moved())

    def place_cursor(self, index: int | None) -> None:
        before, self.index = self.index, index
        self._reveal()
        self._refresh_row(before)
        self._refresh_row(index)

    def _reveal(self) -> None:
        last = len(self.items) - 1
        index = last if self.index is None else min(self.index, last)
        top, lowest = self._tops[index], self._tops[index + 1] - self.size.height
        self._scroll(min(max(self.scroll_offset.y, lowest), top) if self.size.height else 0)

    def _scroll(self, y: int) -> None:
        self.scroll_to(y=y, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        index = self._index_at(event.y)
        if index == self.index and event.chain > 1:
            self.post_message(self.Chosen())
        elif index < len(self.items):
            self.select(index)

    def render_line(self, y: int) -> Strip:
        index, width = self._index_at(y), self.scrollable_content_region.width
        lines = self._draw(self.items[index], width - 2) if index < len(self.items) else ()
        if (part := self.scroll_offset.y + y - self._tops[index]) >= len(lines):
            return Strip.blank(width, self.visual_style.rich_style)
        selected = index == self.index and self.active
        mark = Span("▌", "$primary") if selected else Span(" ")
        line = [mark, *crop(lines[part], width - 2)]
        return strip(self, line, width, "on $selection" if selected else "")


class ScrollingLines(ScrollView, can_focus=False):
    """Lines that are already as wide as they may be."""

    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[Line] = ()

    def write(self, lines: Sequence[Line], *, from_top: bool) -> None:
        self.items, self.virtual_size = lines, Size(0, len(lines))
        if from_top:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self.refresh()

    def move(self, where: str) -> None:
        lines = distance(where, self.size.height - 1, len(self.items))
        self.scroll_relative(y=lines, animate=False, immediate=True, force=True)

    def render_line(self, y: int) -> Strip:
        number = self.scroll_offset.y + y
        line = self.items[number] if number < len(self.items) else []
        return strip(self, [Span(" "), *line], self.scrollable_content_region.width)
