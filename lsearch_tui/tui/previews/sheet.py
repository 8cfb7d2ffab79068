"""A preview in the making: lines of a given width."""

from collections.abc import Iterable

from lsearch_tui.tui.text import BOLD, MUTED, Line, Span, crop, fit, spread, width_of, wrap

LABEL_WIDTH = 9


class Sheet:
    """`height` is how much of it is seen without scrolling."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.lines: list[Line] = []
        self.tab: str | None = None  # whose text it shows

    @property
    def is_small(self) -> bool:
        return self.height < 16

    def title(self, left: Line, right: Line) -> None:
        self.lines.append(spread(left, right, self.width))

    def add(self, lines: Iterable[Line]) -> None:
        self.lines += (crop(line, self.width) for line in lines)

    def say(self, line: Line, lead: Line | None = None, most: int = 12) -> None:
        """Wrapped under its `lead`, so that no later line can pass for one of ours."""
        lead = lead or []
        indent = width_of(lead)
        room = self.width - indent
        rows = wrap(crop(line, room * (most + 1)), room)
        if len(rows) > most:
            rows[most - 1 :] = [crop([*rows[most - 1], Span(" "), *rows[most], Span("…")], room)]
        self.lines += ([*([Span(" " * indent)] if n else lead), *it] for n, it in enumerate(rows))

    def fact(self, label: str, value: Line | str | None, most: int = 3) -> None:
        if value:
            line = [Span(value)] if isinstance(value, str) else value
            self.say(line, fit([Span(label, MUTED)], LABEL_WIDTH), most)

    def gap(self) -> None:
        if self.lines and self.lines[-1] and not self.is_small:
            self.lines.append([])

    def section(self, name: str, more: Line | None = None) -> None:
        self.gap()
        words = [Span(name, BOLD), *([Span("  "), *more] if more else []), Span(" ")]
        words = crop([Span("── ", "$border"), *words], self.width - 2)
        self.lines.append([*words, Span("─" * (self.width - width_of(words)), "$border")])
