"""Taking part of a text: a section, the outline, a slice that fits, or what changed."""

import difflib
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.reading.model import CHARS_PER_TOKEN, OutlineEntry
from lsearch_tui.reading.render import TERM, Block

# A fence may stand within quotes and list items.
_FENCE = re.compile(r"^((?:[ >]|[-*+] |\d+[.)] )*)(`{3,})([^`\n]*)$", re.MULTILINE)
_DESTINATION = re.compile(r"\]\(<?https?://[^\s\]]*")


class _Listing(NamedTuple):
    """A fenced block: where its opening line, its code and its closing line begin, and its end."""

    start: int
    code: int
    closing: int
    end: int
    closer: str

    @property
    def margin(self) -> str:
        """What stands before each of its lines, in a list or a quotation."""
        return self.closer.rstrip("`")


def offsets_of(blocks: list[Block]) -> list[int]:
    """Where each block begins in the joined text, then where a next one would."""
    return [0, *accumulate(len(block.text) + 2 for block in blocks)]


def _section_end(blocks: list[Block], start: int) -> int:
    opener = blocks[start]
    has_body = opener.level < TERM  # several terms in a row share one definition
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        left_definition = opener.level >= TERM and block.depth <= opener.depth and not block.level
        if left_definition or (
            0 < block.level <= opener.level and (has_body or block.level < TERM)
        ):
            return index
        has_body = has_body or not block.level
    return len(blocks)


def outline_of(blocks: list[Block]) -> list[OutlineEntry]:
    offsets = offsets_of(blocks)
    return [
        {
            "level": block.level,
            "text": one_line(block.plain, 200),
            "offset": offsets[index],
            "tokens": (offsets[_section_end(blocks, index)] - offsets[index]) // CHARS_PER_TOKEN,
        }
        for index, block in enumerate(blocks)
        if 0 < block.level < TERM
    ]


def section_of(blocks: list[Block], heading: str) -> list[Block]:
    """The section, with those under it, whose heading is closest: equal, a beginning, a part."""
    wanted = " ".join(heading.lstrip("# ").removesuffix("…").casefold().split())
    names = {n: " ".join(b.plain.casefold().split()) for n, b in enumerate(blocks) if b.level}
    whole_words = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    matches = [
        (name != wanted, not whole_words.match(name), not whole_words.search(name), index)
        for index, name in names.items()
        if wanted and wanted in name
    ]
    if not matches:
        titles = {name: one_line(blocks[index].plain, 80) for index, name in names.items()}
        close = [titles[name] for name in difflib.get_close_matches(wanted[:200], titles)]
        suggestion = f" Close ones: {'; '.join(close)}." if close else ""
        raise LsearchError(
            "section_not_found", f"No heading matches {one_line(heading, 80)!r}.{suggestion}"
        )
    start = min(matches)[-1]
    return blocks[start : _section_end(blocks, start)]


def _listings(text: str) -> list[_Listing]:
    found = []
    opening = None
    for line in _FENCE.finditer(text):
        if opening is None:
            opening = line
        elif len(line[2]) >= len(opening[2]) and not line[3].strip():
            found.append(
                _Listing(opening.start(), opening.end() + 1, line.start(), line.end(), line[0])
            )
            opening = None
    return found


def cut(
    text: str, start: int, room: int | None, *, markdown: bool, exact: bool = False
) -> tuple[str, int]:
    """At most `room` characters from `start`, and where the rest begins.

    A code block that is cut in two is closed in the first part and opened again in the second.
    Unless `exact`, the cut falls between paragraphs, lines or words where it can.
    """
    listings = _listings(text) if markdown and (start or room is not None) else []
    return _cut(text, listings, start, len(text) * 2 if room is None else room, exact)


def parts_of(text: str, size: int, *, markdown: bool) -> Iterator[str]:
    listings = _listings(text) if markdown else []
    start = 0
    while start < len(text):
        part, end = _cut(text, listings, start, size, False)
        size *= 1 if end > start else 2  # its fences alone were longer
        start = end
        if part.strip():
            yield part


def _around(listings: list[_Listing], offset: int) -> _Listing | None:
    index = bisect_left(listings, offset, key=lambda listing: listing.start) - 1
    return listings[index] if index >= 0 and offset < listings[index].end else None


def _clear_of_margin(text: str, listing: _Listing, offset: int) -> int:
    line = text.rfind("\n", 0, offset) + 1
    return line if offset - line < len(listing.margin) else offset


def _cut(
    text: str, listings: list[_Listing], start: int, room: int, exact: bool
) -> tuple[str, int]:
    opener = ""
    if listing := _around(listings, start):
        if start < listing.code:
            start = listing.start
        elif start < listing.closing - 1:
            opener = text[listing.start : listing.code]
            start = _clear_of_margin(text, listing, start)
            opener += "" if text[start - 1] == "\n" else listing.margin
        else:
            start = listing.end
    room -= len(opener)
    if len(text) - start <= room:
        return opener + text[start:], len(text)

    def boundary(end: int) -> int:
        floor = end if exact else end - (end - start) // 2
        breaks = (text.rfind(gap, max(floor, 0), max(end, 0)) for gap in ("\n\n", "\n", " "))
        return next((found + 1 for found in breaks if found > start), end)

    end, closer = boundary(start + room), ""
    if listing := _around(listings, end):
        closer = f"\n{listing.closer}"
        end = boundary(min(start + room - len(closer), listing.closing - 2))
        end = _clear_of_margin(text, listing, max(end, 0))
        if end <= listing.code:
            end, closer = listing.start, ""
    if end <= start:
        return "", start
    part = text[start:end]
    return opener + (part.removesuffix("\n") + closer if closer else part), end


def without_addresses(markdown: str) -> str:
    return _DESTINATION.sub("]", markdown)


def changes(before: str, after: str) -> str:
    """A unified diff with no context. Each run of changes is headed by its section, if any."""
    old, new = ([line for line in text.split("\n") if line.strip()] for text in (before, after))
    headings = list(
        accumulate(new, lambda last, line: line if line[0] == "#" else last, initial="")
    )
    lines = []
    for kind, old_start, old_end, start, end in difflib.SequenceMatcher(
        None, old, new
    ).get_opcodes():
        if kind != "equal":
            lines.append(f"@@ {headings[start].lstrip('# ')}".rstrip())
            lines += [f"-{line}" for line in old[old_start:old_end]]
            lines += [f"+{line}" for line in new[start:end]]
    return "\n".join(lines)
