"""Tables as rectangular grids, with their spans filled in."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from lsearch_tui.base.text import one_line
from lsearch_tui.reading.model import Table
from lsearch_tui.reading.tree import HEADINGS, line_of

_MOST_SLOTS_PER_CELL = 30  # spans and ragged rows may not blow a table up further than this
_LONGEST_UNHEADED_CELL, _LONGEST_INNER_TABLE = 600, 2000
_WIDEST_SPAN, _TALLEST_SPAN = 1000, 65534  # HTML's own limits
_NUMBER = re.compile(r"\s*\+?0*([0-9]{1,6})")
# Repeated text may come to so many times the table's own, and so many characters a cell.
_GROWTH, _CHARS_PER_CELL = 10, 200
_SHORTEST_REPEAT, _SHORTEST_HEADER = 40, 200

Row = list[HtmlElement | None]  # a cell that spans is in every slot that it covers


class _Placed(NamedTuple):
    left: int
    right: int
    bottom: int  # the first row that it does not cover
    cell: HtmlElement


@dataclass
class Grid:
    caption: str
    head: list[Row]
    body: list[Row]
    abridged: dict[HtmlElement, str]  # for the further slots of a cell that is too long to repeat
    longest_header: int

    def texts(self, rows: list[Row]) -> list[list[str]]:
        whole, seen = cache(text_of), set()

        def text(cell: HtmlElement | None) -> str:
            if cell in self.abridged and cell in seen:
                return self.abridged[cell]
            seen.add(cell)
            return whole(cell)

        return [list(map(text, row)) for row in rows]

    @property
    def headers(self) -> list[str]:
        """A name for each column, from all the header rows above it."""
        if not self.head:
            return [""] * len(self.body[0])
        names, whole = [], cache(text_of)
        for column in zip(*self.head, strict=True):
            parts = dict.fromkeys(self.abridged.get(cell) or whole(cell) for cell in column)
            name, half = " / ".join(filter(None, parts)), self.longest_header // 2
            names.append(name if len(name) <= 2 * half else f"{name[:half]}…{name[-half:]}")
        return names


def text_of(cell: HtmlElement | None) -> str:
    return "" if cell is None else line_of(cell)


def nearest(holder: HtmlElement, *tags: str) -> list[HtmlElement]:
    found = []
    for child in holder:
        if child.tag in tags:
            found.append(child)
        elif child.tag != "table":
            found += nearest(child, *tags)
    return found


def _span(cell: HtmlElement, name: str, most: int) -> int:
    stated = _NUMBER.match(cell.get(name, ""))
    return min(int(stated[1]) or (most if name == "rowspan" else 1), most) if stated else 1


def _slots(rows: list[tuple[HtmlElement, list[HtmlElement]]]) -> list[Row] | None:
    """A column in which no cell begins is left out, so a span's width costs nothing."""
    room = _MOST_SLOTS_PER_CELL * sum(len(cells) for _, cells in rows)
    height = sum(bool(cells) for _, cells in rows)
    lefts: set[int] = set()
    lines: list[list[_Placed]] = []
    line: list[_Placed] = []
    group = None
    for top, (row, cells) in enumerate(rows):
        if row.getparent() is not group:
            group, line = row.getparent(), []
        if not cells:  # It shows nothing, but a span counts it.
            continue
        line = [it for it in line if it.bottom > top]
        above, left = sorted((it.left, it.right) for it in line)[::-1], 0
        for cell in cells:
            while above and above[-1][0] <= left:
                left = max(left, above.pop()[1])
            right = left + _span(cell, "colspan", _WIDEST_SPAN)
            line.append(_Placed(left, right, top + _span(cell, "rowspan", _TALLEST_SPAN), cell))
            lefts.add(left)
            left = right
        if len(lefts) * height > room:
            return None
        lines.append(line)
    columns = sorted(lefts)
    filled: list[Row] = [[None] * len(columns) for _ in lines]
    for slots, line in zip(filled, lines, strict=True):
        for placed in line:
            first, end = bisect_left(columns, placed.left), bisect_left(columns, placed.right)
            slots[first:end] = [placed.cell] * (end - first)
    return filled


def grid_of(table: HtmlElement) -> Grid | None:
    """None for a table that only lays a page out."""
    inner = nearest(table, "table")
    if table.get("role") in ("presentation", "none") or any(map(_is_too_much_for_a_cell, inner)):
        return None
    rows = [(row, nearest(row, "td", "th")) for row in nearest(table, "tr")]
    if not (filled := _slots(rows)):
        return None
    rows = [(row, cells) for row, cells in rows if cells]
    depth = next((n for n, row in enumerate(rows) if not _is_header(*row)), 1)
    has_headers = depth or any(cell.tag == "th" for _, cells in rows for cell in cells)
    if not has_headers and (_is_layout(table, filled) or (inner and len(filled) == 1)):
        return None
    for one in inner:
        _fold(one)
    uses = Counter(cell for row in filled for cell in row if cell is not None)
    allowance = _GROWTH * _size(table) + _CHARS_PER_CELL * len(uses)
    longest = max(_SHORTEST_REPEAT, allowance // max(1, uses.total() - len(uses)))
    abridged = {
        cell: one_line(text_of(cell), longest)
        for cell, count in uses.items()
        if count > 1 and _size(cell) > longest
    }
    longest_header = max(_SHORTEST_HEADER, allowance // (len(filled) * len(filled[0])))
    caption = text_of(table.find("caption"))
    return Grid(caption, filled[:depth], filled[depth:], abridged, longest_header)


def _is_too_much_for_a_cell(table: HtmlElement) -> bool:
    has_parts = next(table.iter(*HEADINGS, "blockquote", "pre"), None) is not None
    return has_parts or len(table.text_content()) > _LONGEST_INNER_TABLE


def _fold(table: HtmlElement) -> None:
    """Put a table within a cell on one line: `Day · 12; Night · 30`."""
    rows = [nearest(row, "td", "th") for row in nearest(table, "tr")]
    rows = [cells for cells in rows if any(map(line_of, cells))]
    table.tag, table.text, table[:] = "div", None, table.findall("caption")
    for cells in rows:
        for cell in cells:
            cell.tag, cell.tail = "span", " · "
        cells[-1].tail = None if cells is rows[-1] else "; "
        table.extend(cells)


def _size(element: HtmlElement) -> int:
    return len(etree.tostring(element, encoding="unicode", with_tail=False))


def _is_header(row: HtmlElement, cells: list[HtmlElement]) -> bool:
    if next(row.iterancestors("thead"), None) is not None:
        return True
    if len(cells) == 1 and row.xpath("../preceding-sibling::thead"):
        return False  # it names a group of rows
    has_blank_corner = len(cells) > 1 and not line_of(cells[0])
    return all(cell.tag == "th" for cell in cells[has_blank_corner:])


def _is_layout(table: HtmlElement, rows: list[Row]) -> bool:
    return (
        len(rows[0]) == 1
        or next(table.iter(*HEADINGS, "blockquote"), None) is not None
        or any(len(cell.text_content()) > _LONGEST_UNHEADED_CELL for cell in table.iter("td"))
    )


def records_of(grid: Grid) -> Table:
    """Rows keyed by column name. A name that repeats is numbered; a header row that does goes."""
    headers: list[str] = []
    uses: Counter[str] = Counter()
    for number, stated in enumerate(grid.headers, 1):
        name = base = stated or f"column {number}"
        while uses[name]:
            uses[base] += 1
            name = f"{base} ({uses[base]})"
        uses[name] += 1
        headers.append(name)
    head = set(map(tuple, grid.texts(grid.head)))
    body = (row for row in grid.texts(grid.body) if any(row) and tuple(row) not in head)
    rows = [dict(zip(headers, row, strict=True)) for row in body]
    table: Table = {"headers": headers, "rows": rows}
    if grid.caption:
        table["caption"] = grid.caption
    return table
