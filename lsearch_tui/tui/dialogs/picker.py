"""Choosing one of several things: from a few, or by typing from many."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from lsearch_tui.tui.dialogs.dialog import DialogScreen
from lsearch_tui.tui.text import KEY, MUTED, Line, Span, fit, spread, width_of
from lsearch_tui.tui.widgets.rows import MOVES, Rows
from lsearch_tui.tui.widgets.text_lines import TextInput, TextLines

T = TypeVar("T")


@dataclass(eq=False)
class MenuItem(Generic[T]):
    value: T
    label: str
    detail: str = ""
    key: str = ""  # what does the same from outside this list


def _matching(options: Sequence[MenuItem[T]], query: str) -> list[MenuItem[T]]:
    """Those that hold every word. A match in the label, and at its start, comes first."""
    query = query.casefold().strip()
    ranked = []
    for option in options:
        label = option.label.casefold().strip()
        if all(word in f"{label} {option.detail.casefold()}" for word in query.split()):
            rank = (label != query, not label.startswith(query), query not in label)
            ranked.append((rank, option))
    return [option for _, option in sorted(ranked, key=lambda pair: pair[0])]


class Menu(DialogScreen[T]):
    """A question with a few answers. `preview` is told of each one that is selected."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "choose"), *MOVES]

    def __init__(
        self,
        title: str,
        options: Sequence[MenuItem[T]],
        *,
        text: Sequence[Line] = (),
        start: int = 0,
        preview: Callable[[T], object] | None = None,
    ) -> None:
        super().__init__(title)
        self._options, self._text, self._start, self._preview = options, text, start, preview
        self._label_width = max((width_of([Span(o.label)]) for o in options if o.detail), default=0)
        self.rows = Rows[MenuItem[T]](self._draw, id)
        self.rows.active = True

    def parts(self) -> Iterator[Widget]:
        yield TextLines(self._text, classes="text")
        yield self.rows

    def on_mount(self) -> None:
        self.rows.styles.height = max(min(len(self._options), self.app.size.height * 3 // 5), 1)
        self.rows.show(self._options)
        self.rows.index = self._start

    def _draw(self, option: MenuItem[T], width: int) -> list[Line]:
        line = [Span(option.label)]
        if option.detail:
            line = [
                *fit(line, min(self._label_width, width // 2)),
                Span(f"  {option.detail}", MUTED),
            ]
        return [spread(line, [Span(option.key, KEY)], width)]

    def action_move(self, where: str) -> None:
        self.rows.move(where)

    def on_rows_moved(self) -> None:
        if self._preview and (option := self.rows.selected):
            self._preview(option.value)

    def action_choose(self) -> None:
        if option := self.rows.selected:
            self.finish(option.value)

    def on_rows_chosen(self) -> None:
        self.action_choose()


class Picker(Menu[T]):
    """A menu that narrows as the person types."""

    def parts(self) -> Iterator[Widget]:
        yield TextInput(placeholder="Type to narrow the list")
        yield self.rows

    def start_over(self) -> None:
        for field in self.query(TextInput):
            field.value = ""
        self.rows.show(self._options, from_top=True)

    def on_input_changed(self, event: TextInput.Changed) -> None:
        self.rows.show(_matching(self._options, event.value), from_top=True)
        self.on_rows_moved()

    def on_input_submitted(self) -> None:
        self.action_choose()


class Confirm(DialogScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "agree", "yes"),
        Binding("n", "leave", "no"),
    ]

    def __init__(self, title: str, *text: Line) -> None:
        super().__init__(title)
        self._text = text

    def parts(self) -> Iterator[Widget]:
        yield TextLines(self._text)

    def action_agree(self) -> None:
        self.finish(True)
