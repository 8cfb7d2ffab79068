"""Markdown as a flat list of small blocks, which can each be typeset alone when it is seen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from rich.cells import cell_len

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_BLOCK_CHARS = 2000
MEASURED_ROWS = 100
Kind = Literal["heading", "prose", "plain", "code", "language", "header", "row", "rule"]
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^)\s\[]{0,2000}\)")
_MARK = re.compile(r"\\([^\w\s]|_)|[*`]")


@dataclass(frozen=True, slots=True)
class TextBlock:
    kind: Kind
    text: str
    gap: bool = False  # a blank line comes first
    lead: str = ""  # a list's mark or a quote's bar, before the first line
    indent: str = ""  # and before the others
    level: int = 0
    cells: Sequence[str] = ()
    columns: Sequence[int] = ()  # how wide the table's columns would like to be

    @property
    def words(self) -> str:
        """The text roughly as it is seen, for finding and listing."""
        return self.text if self.kind in ("code", "plain") else _bare(self.text)


@dataclass
class TextDocument:
    blocks: list[TextBlock]
    _searchable: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self._searchable = [block.words.casefold() for block in self.blocks]

    def find(self, words: str) -> list[int]:
        wanted = words.casefold()
        return [n for n, text in enumerate(self._searchable) if wanted in text] if wanted else []

    def headings(self) -> list[tuple[int, TextBlock]]:
        return [(n, block) for n, block in enumerate(self.blocks) if block.kind == "heading"]


def _bare(markdown: str) -> str:
    return _MARK.sub(r"\1", _LINK.sub(r"\1", markdown))


@cache
def parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    made = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return made if inline else made.disable("inline")


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_BLOCK_CHARS:
        limit = start + MAX_BLOCK_CHARS
        ends = (text.rfind(mark, start + MAX_BLOCK_CHARS // 2, limit) for mark in (". ", " "))
        end = next((end + 1 for end in ends if end > 0), limit)
        yield text[start:end]
        start = end
    yield text[start:]


def from_text(text: str) -> TextDocument:
    lines = text.expandtabs(4).split("\n")
    return TextDocument([TextBlock("plain", piece) for line in lines for piece in _pieces(line)])


class _BlockCollector:
    def __init__(self) -> None:
        self.blocks: list[TextBlock] = []
        self._margins: list[str] = []  # one for each open quote or list item
        self._gap = False

    def _add(self, kind: Kind, text: str, level: int = 0, **table: Sequence) -> None:  # type: ignore[type-arg]
        lead = "".join(self._margins)
        self._margins = [mark if mark == "┃ " else " " * len(mark) for mark in self._margins]
        gap, self._gap = self._gap and bool(self.blocks), False
        self.blocks.append(TextBlock(kind, text, gap, lead, "".join(self._margins), level, **table))

    def _table(self, tokens: Iterator["Token"]) -> None:
        rows: list[list[str]] = []
        while (token := next(tokens)).type != "table_close":
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(token.content[:MAX_BLOCK_CHARS])
        measured = zip(*rows[:MEASURED_ROWS], strict=False)
        columns = [max(1, *(cell_len(_bare(cell)) for cell in column)) for column in measured]
        for number, row in enumerate(rows):
            self._add("row" if number else "header", " ".join(row), cells=row, columns=columns)

    def take(self, token: "Token", rest: Iterator["Token"]) -> None:
        self._gap |= token.nesting >= 0 and token.level == 0
        if token.type == "heading_open":
            self._add("heading", next(rest).content[:MAX_BLOCK_CHARS], int(token.tag[1]))
        elif token.type == "inline":
            for piece in _pieces(token.content):
                self._add("prose", piece)
        elif token.type in ("fence", "code_block"):
            self._add("language", token.info.strip()[:40])
            for line in token.content.expandtabs(4).removesuffix("\n").split("\n"):
                for piece in _pieces(line):
                    self._add("code", piece)
            self._add("code", "")
        elif token.type == "table_open":
            self._table(rest)
        elif token.type == "hr":
            self._add("rule", "")
        elif token.type == "blockquote_open":
            self._margins.append("┃ ")
        elif token.type == "list_item_open":
            self._margins.append(f"{token.info}. " if token.info else "• ")
        elif token.type in ("blockquote_close", "list_item_close"):
            self._margins.pop()


def from_markdown(markdown: str) -> TextDocument:
    parser(inline=True)  # Made here, off the event loop, for the typesetter.
    collector, tokens = _BlockCollector(), iter(parser(inline=False).parse(markdown))
    for token in tokens:
        collector.take(token, tokens)
    return TextDocument(collector.blocks)
