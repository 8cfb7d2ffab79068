"""A list that draws only the rows on screen, so that its length costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message

from lsearch_tui.tui.text import Line, Span, crop
from lsearch_tui.tui.widgets.line_view import Scrolling, distance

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


class Rows(Scrolling, Generic[T]):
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
        self.length = self._tops[-1]
        if from_top:
            self.index = None if self._tail else 0
        elif was is not None:
            self.index = self._place_of(selected, was)
            shift = self._tops[self.index] - before[min(was, len(before) - 1)]
            self.scroll_to_line(self.top + shift)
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
            top, below = self._tops[index : index + 2]
            self.refresh(Region(0, top - self.top, self.size.width, below - top))

    def _index_at(self, line: int) -> int:
        return bisect_right(self._tops, line) - 1

    def move(self, where: str) -> None:
        size = len(self.items)
        here = size if self.index is None else self.index
        page = self._index_at(self.top + self.size.height) - self._index_at(self.top)
        there = here + distance(where, page, size)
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
        self.scroll_to_line(min(max(self.top, lowest), top) if self.size.height else 0)

    def fit_to(self, size: Size) -> None:
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        index = self._index_at(self.top + event.y)
        if event.x == self.size.width - 1:
            return
        if index == self.index and event.chain > 1:
            self.post_message(self.Chosen())
        elif index < len(self.items):
            self.select(index)

    def line_at(self, number: int, width: int) -> tuple[Line, str]:
        index = self._index_at(number)
        lines, part = self._draw(self.items[index], width - 1), number - self._tops[index]
        if part >= len(lines):
            return [], ""
        selected = index == self.index and self.active
        mark = Span("▌", "$primary") if selected else Span(" ")
        return [mark, *crop(lines[part], width - 1)], "on $selection" if selected else ""
