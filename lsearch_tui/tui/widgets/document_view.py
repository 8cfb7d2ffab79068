"""Scrolling through a document of any size: only the blocks on screen are ever typeset."""

from collections.abc import Iterator
from itertools import islice

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from lsearch_tui.tui.document import TextDocument
from lsearch_tui.tui.text import MUTED, Line, Span, fit, highlight
from lsearch_tui.tui.typesetting import TypesetBlock, link_action, typeset
from lsearch_tui.tui.widgets.line_view import WHEEL_LINES, LineView, distance
from lsearch_tui.tui.widgets.text_lines import Painter

Position = tuple[int, int]  # a block's number, and a line or a link within it
KEPT_BLOCKS = 2000


class DocumentView(LineView):
    class Moved(Message):
        """Another part is on screen, or another link is selected."""

    def __init__(self) -> None:
        super().__init__()
        self.document = TextDocument([])
        self.top: Position = (0, 0)
        self.link: Position | None = None
        self._marked = ""
        self._typeset: dict[int, TypesetBlock] = {}
        self._seen: list[tuple[Position, Line]] = []
        self._at_end, self._fitted_for = True, Size()

    def show(self, document: TextDocument, top: Position = (0, 0)) -> None:
        self.document, self.link, self._marked = document, None, ""
        self._typeset.clear()
        self.go_to(top)

    def mark(self, words: str) -> None:
        self._marked = words
        self.refresh()

    @property
    def percent(self) -> int:
        return 100 if self._at_end else 100 * self.top[0] // len(self.document.blocks)

    def address(self, link: Position) -> str:
        return self._block(link[0]).links[link[1]]

    def _block(self, number: int) -> TypesetBlock:
        if number not in self._typeset:
            if len(self._typeset) > KEPT_BLOCKS:
                self._typeset.clear()
            width = max(self._fitted_for.width - 3, 20)
            self._typeset[number] = typeset(self.document.blocks[number], number, width)
        return self._typeset[number]

    def _from(self, place: Position) -> Iterator[tuple[Position, Line]]:
        for number in range(place[0], len(self.document.blocks)):
            for row, line in enumerate(self._block(number).lines):
                if (number, row) >= place:
                    yield (number, row), line

    def _above(self, place: Position, lines: int) -> Position:
        number, row = place[0], place[1] - lines
        while row < 0 and number:
            number -= 1
            row += len(self._block(number).lines)
        return number, max(row, 0)

    def go_to(self, top: Position) -> None:
        """Put a line at the top of the screen, or as near as the document's end allows."""
        height = self._fitted_for.height
        seen = list(islice(self._from(top), height + 1))
        self._at_end = len(seen) <= height
        if len(seen) < height:
            top = self._above((len(self.document.blocks), 0), height)
            seen = list(self._from(top))
        self.top, self._seen = top, seen[:height]
        if self.link not in self._links_seen():
            self.link = None
        self.refresh()
        self.post_message(self.Moved())

    def scroll_lines(self, lines: int) -> None:
        if lines < 0:
            self.go_to(self._above(self.top, -lines))
        elif passed := list(islice(self._from(self.top), lines + 1)):
            self.go_to(passed[-1][0])

    def move(self, where: str) -> None:
        if where in ("first", "last"):
            self.go_to((0 if where == "first" else len(self.document.blocks), 0))
        else:
            self.scroll_lines(distance(where, self.size.height - 1, 0))

    def _links_seen(self) -> list[Position]:
        actions = {span.action for _, line in self._seen for span in line}
        return [
            (number, link)
            for number in dict.fromkeys(place[0] for place, _ in self._seen)
            for link in range(len(self._block(number).links))
            if link_action(number, link) in actions
        ]

    def step_link(self, step: int) -> None:
        """Select the next or the previous link on screen, turning the page after the last."""
        links = self._links_seen()
        place = (
            links.index(self.link) + step
            if self.link in links
            else min(step, 0) % (len(links) or 1)
        )
        if not 0 <= place < len(links):
            self.link = None
            self.move("page_down" if step > 0 else "page_up")
            links, place = self._links_seen(), min(step, 0)
        self.link = links[place] if links else None
        self.refresh()
        self.post_message(self.Moved())

    def fit_to(self, size: Size) -> None:
        if self._fitted_for.width != size.width:
            self.top = self.top[0], 0
            self._typeset.clear()
        self._fitted_for = size
        self.go_to(self.top)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-WHEEL_LINES)

    def on_click(self, event: events.Click) -> None:
        if event.x == self.size.width - 1:
            self.go_to((len(self.document.blocks) * event.y // max(self.size.height - 1, 1), 0))

    def _scrollbar(self, y: int) -> Span:
        if self._at_end and self.top == (0, 0):
            return Span(" ")
        thumb = (self._fitted_for.height - 2) * self.percent // 100
        return Span("▐" if thumb <= y <= thumb + 1 else " ", MUTED)

    def paint_line(self, painter: Painter, y: int, size: Size) -> Strip:
        line = self._seen[y][1] if y < len(self._seen) else []
        if self.link:
            chosen = link_action(*self.link)
            line = [
                Span(span.text, "bold reverse $primary", chosen) if span.action == chosen else span
                for span in line
            ]
        line = fit([Span(" "), *highlight(line, self._marked)], size.width - 1)
        return painter.strip([*line, self._scrollbar(y)], size.width)
