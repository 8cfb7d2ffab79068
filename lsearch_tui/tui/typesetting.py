"""One block of a document, as lines of a given width."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rich.cells import chop_cells

from lsearch_tui.tui.document import TextBlock, parser
from lsearch_tui.tui.text import LINK, MUTED, Line, Span, fit, joined, spread, wrap

MEASURE = 100  # Prose is hard to read in longer lines.
NARROWEST_COLUMN = 4
RULE, CODE = "$border", "on $surface"
_EMPHASIS = {"strong": "bold", "em": "italic", "s": "strike", "link": LINK}
_HEADINGS = {1: "bold $primary", 2: "bold $primary", 3: "bold $accent"}


@dataclass
class TypesetBlock:
    lines: list[Line] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


def link_action(block: int, link: int) -> str:
    """Numbers only: an action is parsed, so it never holds a page's text."""
    return f"follow({block}, {link})"


class _Typesetter:
    def __init__(self, number: int) -> None:
        self._number = number
        self.links: list[str] = []

    def inline(self, markdown: str, width: int, style: str = "") -> list[Line]:
        lines: list[Line] = [[]]
        styles, action = [style], ""
        for token in parser(inline=True).parseInline(markdown)[0].children or ():
            kind = token.type.removesuffix("_open").removesuffix("_close")
            if token.nesting > 0:
                styles.append(_EMPHASIS[kind])
            elif token.nesting < 0:
                styles.pop()
            if token.type == "link_open":
                action = link_action(self._number, len(self.links))
                self.links.append(str(token.attrs["href"]))
            elif token.type == "link_close":
                action = ""
            elif kind == "hardbreak":
                lines.append([])
            elif not token.nesting:
                text = {"softbreak": " ", "image": f"[image: {token.content}]"}
                look = [*styles, "$accent" if kind == "code_inline" and not action else ""]
                lines[-1].append(
                    Span(text.get(kind, token.content), " ".join(filter(None, look)), action)
                )
        return [row for line in lines for row in wrap(line, width)]

    def row(self, block: TextBlock, width: int) -> list[Line]:
        style = "bold" if block.kind == "header" else ""
        columns = _shrunk(block.columns, width - 3 * (len(block.columns) - 1))
        if not columns:  # Too many to stand side by side.
            return self.inline(" │ ".join(block.cells)[:4000], width, style)
        cells = [self.inline(*cell, style) for cell in zip(block.cells, columns, strict=False)]
        lines = [
            joined((fit(*cell) for cell in zip(parts, columns, strict=False)), Span(" │ ", RULE))
            for parts in zip_longest(*cells, fillvalue=Line())
        ]
        rule = [[Span("─┼─".join("─" * column for column in columns), RULE)]]
        return lines + rule if block.kind == "header" else lines

    def lines(self, block: TextBlock, width: int) -> list[Line]:
        measure = min(width, MEASURE)
        if block.kind == "heading":
            lines = self.inline(block.text, measure, _HEADINGS.get(block.level, "bold"))
            return [*lines, [Span("─" * measure, RULE)]] if block.level == 1 else lines
        if block.kind == "plain":
            return wrap([Span(block.text)], measure)
        if block.kind == "language":
            label = spread([], [Span(f"{block.text} ")], measure)
            return [[Span(span.text, f"{MUTED} {CODE}") for span in label]]
        if block.kind == "code":
            pieces = chop_cells(Span(block.text).text, measure - 2) or [""]
            return [fit([Span(f" {piece}", CODE)], measure, CODE) for piece in pieces]
        if block.kind == "rule":
            return [[Span("─" * measure, RULE)]]
        return self.row(block, width) if block.cells else self.inline(block.text, measure)


def _shrunk(columns: Sequence[int], room: int) -> list[int]:
    """Narrow the widest columns until all fit. Empty if they cannot."""
    for widest in range(min(max(columns), room), NARROWEST_COLUMN - 1, -1):
        if sum(fitted := [min(column, widest) for column in columns]) <= room:
            return fitted
    return list(columns) if sum(columns) <= room else []


def typeset(block: TextBlock, number: int, width: int) -> TypesetBlock:
    setter = _Typesetter(number)
    lead, indent = (Span(margin[-(width // 2) :], MUTED) for margin in (block.lead, block.indent))
    lines = setter.lines(block, max(width - len(lead.text), 8))
    placed = [[indent if n else lead, *line] for n, line in enumerate(lines)]
    return TypesetBlock([Line()] * block.gap + placed, setter.links)
