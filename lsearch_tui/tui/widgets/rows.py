"""A list that draws only the rows on screen, so that its length costs nothing."""

from collections.abc import Callable, Sequence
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
    """`draw(item, width)` gives an item's `lines_each` lines.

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
        lines_each: int = 1,
        tail: bool = False,
    ) -> None:
        super().__init__()
        self._draw, self._identify, self._tail = draw, identify, tail
        self._lines_drawn = lines_each
        self.spaced = False  # a blank line follows each item
        self.items: Sequence[T] = ()
        self.index: int | None = None if tail else 0
        self.active = False

    @property
    def lines_each(self) -> int:
        return self._lines_drawn + self.spaced

    @property
    def selected(self) -> T | None:
        return self.items[-1 if self.index is None else self.index] if self.items else None

    def show(self, items: Sequence[T], *, from_top: bool = False) -> None:
        """Replace the items. The selected one stays selected, and where it was on screen."""
        was, selected, self.items = self.index, self.selected, items
        self.virtual_size = Size(0, max(0, len(items) * self.lines_each - self.spaced))
        if from_top:
            self.index = None if self._tail else 0
        elif was is not None:
            self.index = self._place_of(selected, was)
            if shift := (self.index - was) * self.lines_each:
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
        if index is not None:
            self.refresh_lines(index * self.lines_each, self.lines_each)

    def move(self, where: str) -> None:
        size = len(self.items)
        here = size if self.index is None else self.index
        there = here + distance(where, self.size.height // self.lines_each, size)
        self.select(None if self._tail and there >= size else max(0, min(there, size - 1)))

    def select(self, index: int | None) -> None:
        before, self.index = self.index, index
        self._reveal()
        self._refresh_row(before)
        self._refresh_row(index)
        self.post_message(self.Moved())

    def _reveal(self) -> None:
        top = (len(self.items) - 1 if self.index is None else self.index) * self.lines_each
        lowest = top + self._lines_drawn - self.size.height
        self._scroll(min(max(self.scroll_offset.y, lowest), top) if self.size.height else 0)

    def _scroll(self, y: int) -> None:
        self.scroll_to(y=y, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        index = (self.scroll_offset.y + event.y) // self.lines_each
        if index == self.index and event.chain > 1:
            self.post_message(self.Chosen())
        elif index < len(self.items):
            self.select(index)

    def render_line(self, y: int) -> Strip:
        index, part = divmod(self.scroll_offset.y + y, self.lines_each)
        width = self.scrollable_content_region.width
        if index >= len(self.items) or part >= self._lines_drawn:
            return Strip.blank(width, self.visual_style.rich_style)
        line = crop(self._draw(self.items[index], width - 2)[part], width - 2)
        selected = index == self.index and self.active
        mark = Span("▌", "$primary") if selected else Span(" ")
        return strip(self, [mark, *line], width, "on $selection" if selected else "")
