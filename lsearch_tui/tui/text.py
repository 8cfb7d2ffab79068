"""Styled text. Everything on screen is made of spans, which hold neither markup nor escapes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size
from textual.content import Content
from textual.style import Style

from lsearch_tui.base.text import printable

MUTED, KEY, LINK, BOLD = "$muted", "bold $accent", "underline $primary", "bold"
GOOD, WARNING, BAD = "$success", "$warning", "$error"
_BREAKS = re.compile("[\n\t\u2028\u2029]")
# A line may break after a space, and on either side of a CJK character.
_WORD = re.compile(r"[\u2e80-\ud7ff\uff00-\uffef] *|[^ \u2e80-\ud7ff\uff00-\uffef]+ *| +")


class Span:
    """Text on one line. `style` is in theme variables, and a click runs `action`."""

    __slots__ = ("action", "style", "text")

    def __init__(self, text: str, style: str = "", action: str = "") -> None:
        self.text = text if text.isprintable() else printable(_BREAKS.sub(" ", text))
        self.style, self.action = style, action

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.text, self.style, self.action

    def saying(self, text: str) -> "Span":
        return Span(text, self.style, self.action)


Line = list[Span]
DOT = Span(" · ", MUTED)


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def hint(words: str, style: str = MUTED) -> Line:
    """The workbench's own words, with keys in backticks. Never for text from a page."""
    return [Span(part, KEY if n % 2 else style) for n, part in enumerate(words.split("`"))]


def button(key: str, label: str, action: str, style: str = "") -> Line:
    return [Span(key, style or KEY, action), Span(f" {label}", style, action)]


def joined(parts: Iterable[Line], between: Span = DOT) -> Line:
    line: Line = []
    for part in filter(None, parts):
        line += [between, *part] if line else part
    return line


def run_on(parts: Iterable[Line]) -> Line:
    """Two words never touch, as do links that only a style sheet keeps apart."""
    line: Line = []
    for part in filter(None, parts):
        edges = (line[-1].text[-1:] if line else "") + part[0].text[:1]
        line += [Span(" "), *part] if re.fullmatch(r"\w[\w@[]", edges) else part
    return line


def crop(line: Line, width: int) -> Line:
    """The line, ending in an ellipsis if it is wider than `width` cells."""
    if width_of(line) <= width:
        return line
    kept: Line = []
    for span in line if width > 0 else ():
        if (size := cell_len(span.text)) >= width:
            return [*kept, span.saying(set_cell_size(span.text, width - 1) + "…")]
        kept.append(span)
        width -= size
    return kept


def fit(line: Line, width: int, style: str = "") -> Line:
    line = crop(line, width)
    return [*line, Span(" " * (width - width_of(line)), style)]


def spread(left: Line, right: Line, width: int) -> Line:
    """One part at each end. The left one gives way."""
    if not (size := width_of(right)):
        return fit(left, width)
    return crop([*fit(left, width - size - 1), Span(" "), *right], width)


def _words(line: Line, width: int) -> Iterator[tuple[Span, str]]:
    for span in line:
        for word in _WORD.findall(span.text):
            too_long = cell_len(word.rstrip()) > width
            for piece in chop_cells(word, width) if too_long else [word]:
                yield span, piece


def wrap(line: Line, width: int) -> list[Line]:
    width = max(width, 2)
    rows: list[list[tuple[Span, str]]] = [[]]
    used = 0
    for span, word in _words(line, width):
        if used and used + cell_len(word.rstrip()) > width:
            rows.append([])
            used = 0
        used += cell_len(word)
        row = rows[-1]
        if row and row[-1][0] is span:
            word = row.pop()[1] + word
        row.append((span, word))
    for row in filter(None, rows):
        row[-1] = (row[-1][0], row[-1][1].rstrip())
    return [[span.saying(text) for span, text in row] for row in rows]


def highlight(line: Line, words: str) -> Line:
    """Mark the words wherever they stand in the line."""
    if not words:
        return line
    pattern = re.compile(f"({re.escape(words)})", re.IGNORECASE)
    return [
        Span(part, "bold reverse $accent", span.action) if n % 2 else span.saying(part)
        for span in line
        for n, part in enumerate(pattern.split(span.text))
        if part
    ]


def content(lines: Sequence[Line]) -> Content:
    parts = []
    for span in (span for line in lines for span in (*line, None)):
        part = Content("\n") if span is None else Content(span.text)
        if span and span.style:
            part = part.stylize(span.style)
        if span and span.action:
            part = part.stylize(Style.from_meta({"action": span.action}))
        parts.append(part)
    return Content("").join(parts[:-1])
