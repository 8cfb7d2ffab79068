"""Choosing the lines of a look that fit its budget."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.reading.model import CHARS_PER_TOKEN

USUAL_TOKENS = 2000
FEWEST_TOKENS = 100
_FULLEST_SCREEN = 8000 * CHARS_PER_TOKEN  # With no budget given, a screen this full is still whole.
_MOST_UNCUT = 2000 * CHARS_PER_TOKEN  # of alerts, since a page can call anything one
_FOR_A_FOOTER = 80  # in which a face says how to get more
_GAP_CHARS = 45
_PIECE = re.compile(r"(?s).{1,200}(?:\s|\Z)|.{1,200}")
_LONGEST_WHOLE = 600
MUST, SHOULD = 2, 1


class TextLine(NamedTuple):
    words: Sequence[str]
    are_controls: Sequence[bool]
    seen: Sequence[float] | None  # from where to where it is on screen, as shares
    rank: int


@dataclass(frozen=True)
class Choice:
    max_tokens: int | None = None
    match: str | None = None
    offset: int | None = None
    is_scoped: bool = False  # to one element, which is read from its start


class Chosen(NamedTuple):
    text: str
    is_cut: bool
    next_offset: int | None


class _Piece(NamedTuple):
    """A line with its line break, or a part of a long one."""

    text: str
    start: int
    line: int
    is_seen: bool
    rank: int


def _pieces(lines: Sequence[TextLine], longest: int) -> list[_Piece]:
    pieces: list[_Piece] = []
    start = 0
    for number, (words, are_controls, seen, rank) in enumerate(lines):
        size = sum(map(len, words)) + 1
        texts = ["".join(words)]
        if size > longest:
            split = zip(words, are_controls, strict=True)
            texts = [
                it for word, whole in split for it in ([word] if whole else _PIECE.findall(word))
            ]
        texts[-1] += "\n"
        at = 0
        for text in texts:
            is_seen = seen is not None and at <= seen[1] * size and at + len(text) >= seen[0] * size
            pieces.append(_Piece(text, start + at, number, is_seen, rank))
            at += len(text)
        start += size
    return pieces


class _Purse:
    def __init__(self, pieces: Sequence[_Piece], room: int) -> None:
        self._pieces, self.room = pieces, room - _GAP_CHARS
        self.taken: set[int] = set()

    def _cost(self, index: int) -> int:
        neighbours = sum(
            it in self.taken or not 0 <= it < len(self._pieces) for it in (index - 1, index + 1)
        )
        return len(self._pieces[index].text) + (1 - neighbours) * _GAP_CHARS

    def take(self, indexes: Iterable[int], *, overdraft: int = 0) -> int | None:
        """Take them in turn, and return the first that does not fit."""
        for index in indexes:
            if index not in self.taken:
                if (cost := self._cost(index)) > self.room + overdraft:
                    return index
                self.room -= cost
                self.taken.add(index)
        return None


def _matching(pieces: Sequence[_Piece], match: str) -> list[int]:
    """The pieces that have the text, each between its neighbours."""
    wanted, found = " ".join(match.split()).casefold(), set()
    for _, group in groupby(range(len(pieces)), lambda index: pieces[index].line):
        indexes = list(group)
        for index in indexes:
            own = pieces[index].text.casefold()
            following = pieces[index + 1].text.casefold() if index < indexes[-1] else ""
            if wanted in own + following[: len(wanted) - 1]:
                found |= {index - 1, index, index + 1}
    return sorted(it for it in found if 0 <= it < len(pieces))


def _runs(indexes: Iterable[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(indexes), lambda it: it[1] - it[0]):
        yield [index for _, index in run]


def _around_the_screen(pieces: Sequence[_Piece], purse: _Purse, overdraft: int) -> int | None:
    seen = [index for index, piece in enumerate(pieces) if piece.is_seen]
    # A bar that stays put is on screen too, but is not where the reader is.
    runs = sorted(_runs(seen), key=lambda run: -sum(len(pieces[it].text) for it in run)) or [[0]]
    stop = purse.take((index for run in runs for index in run), overdraft=overdraft)
    purse.take(index for index, piece in enumerate(pieces) if piece.rank == SHOULD)
    if stop is None:
        stop = purse.take(range(runs[0][0], len(pieces)))
    if stop is None:
        purse.take(range(runs[0][0], -1, -1))
    return stop


def _joined(pieces: Sequence[_Piece], taken: set[int], *, is_search: bool) -> str:
    parts: list[str] = []
    for is_taken, group in groupby(range(len(pieces)), taken.__contains__):
        run = [pieces[index] for index in group]
        text = "".join(piece.text for piece in run)
        gap = f"(… {len(text):,} characters from offset {run[0].start})"
        parts.append(text.removesuffix("\n") if is_taken else "(…)" if is_search else gap)
    return "\n".join(parts)


def choose(lines: Sequence[TextLine], choice: Choice, spent: int) -> Chosen:
    """Alerts, then what is on screen, then what follows it. An offset is in characters."""
    room = (choice.max_tokens or USUAL_TOKENS) * CHARS_PER_TOKEN - spent - _FOR_A_FOOTER
    pieces = _pieces(lines, min(_LONGEST_WHOLE, room // 2))
    if not pieces:
        return Chosen("(nothing to see)", False, None)
    offset, size = choice.offset or 0, pieces[-1].start + len(pieces[-1].text)
    if offset >= size:
        raise LsearchError(
            "invalid_argument",
            f"The look has only {size:,} characters.",
            "Give a smaller `offset`.",
        )
    is_search = bool(choice.match and choice.match.strip())
    asked = _matching(pieces, choice.match or "") if is_search else range(len(pieces))
    asked = [it for it in asked if pieces[it].start + len(pieces[it].text) > offset]
    if not asked:
        return Chosen("(nothing matches)", False, None)
    if len(asked) == len(pieces) and size <= room:
        return Chosen("".join(it.text for it in pieces).removesuffix("\n"), False, None)
    purse = _Purse(pieces, room)
    if is_search or choice.is_scoped or choice.offset is not None:
        purse.take(asked[:1], overdraft=size)  # Or no offset would ever get past it.
        purse.take((n for n, it in enumerate(pieces) if it.rank == MUST), overdraft=_MOST_UNCUT)
        stop = purse.take(asked)
    else:
        purse.take((n for n, it in enumerate(pieces) if it.rank == MUST), overdraft=_MOST_UNCUT)
        stop = _around_the_screen(pieces, purse, 0 if choice.max_tokens else _FULLEST_SCREEN - room)
    text = _joined(pieces, purse.taken, is_search=is_search)
    return Chosen(
        text, not purse.taken.issuperset(asked), None if stop is None else pieces[stop].start
    )
