"""Tables as rectangular grids, with their spans filled in."""

from collections import Counter
from dataclasses import dataclass

from lxml.html import HtmlElement

from lsearch_tui.reading.model import Table
from lsearch_tui.reading.tree import HEADINGS, line_of

_ARIA_TAGS = {"row": "tr", "cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_ARIA_TABLES = ("table", "grid", "treegrid")
_MOST_SLOTS_PER_CELL = 30  # spans and ragged rows may not blow a table up further than this
_LONGEST_UNHEADED_CELL = 600

Row = list[HtmlElement | None]  # a cell that spans is in every slot that it covers


@dataclass
class Grid:
    caption: str
    head: list[Row]
    body: list[Row]

    @property
    def headers(self) -> list[str]:
        """A name for each column, from all the header rows above it."""
        if not self.head:
            return [""] * len(self.body[0])
        names = (dict.fromkeys(map(text_of, column)) for column in zip(*self.head, strict=True))
        return [" / ".join(filter(None, name)) for name in names]


def text_of(cell: HtmlElement | None) -> str:
    return "" if cell is None else line_of(cell)


def adopt_aria_tables(root: HtmlElement) -> None:
    """Give tables that are built from roles the tags of real ones."""
    for table in root.findall(".//div[@role]"):
        if table.get("role") in _ARIA_TABLES and table.find(".//div[@role='row']") is not None:
            table.tag = "table"
            for part in table.iterfind(".//*[@role]"):
                part.tag = _ARIA_TAGS.get(part.get("role", ""), part.tag)


def _nearest(holder: HtmlElement, *tags: str) -> list[HtmlElement]:
    found = []
    for child in holder:
        if child.tag in tags:
            found.append(child)
        elif child.tag != "table":
            found += _nearest(child, *tags)
    return found


def _span(cell: HtmlElement, name: str, most: int) -> int:
    stated = cell.get(name, "").strip()
    if not (stated.isascii() and stated.isdigit()):
        return 1
    return min(int(stated) or (most if name == "rowspan" else 1), most)


def grid_of(table: HtmlElement) -> Grid | None:
    """None for a table that only lays a page out."""
    if table.get("role") in ("presentation", "none") or table.find(".//table") is not None:
        return None
    rows = [(row, cells) for row in _nearest(table, "tr") if (cells := _nearest(row, "td", "th"))]
    room = _MOST_SLOTS_PER_CELL * sum(len(cells) for _, cells in rows)
    slots: list[dict[int, HtmlElement]] = [{} for _ in rows]
    width = 0
    for top, (row, cells) in enumerate(rows):
        left = 0
        for cell in cells:
            while left in slots[top]:
                left += 1
            across = _span(cell, "colspan", _MOST_SLOTS_PER_CELL)
            width = max(width, left + 1)
            if width * len(rows) > room:
                return None
            for below in range(top, top + _span(cell, "rowspan", len(rows) - top)):
                if rows[below][0].getparent() is not row.getparent():
                    break
                slots[below].update(dict.fromkeys(range(left, left + across), cell))
    filled = [[row.get(column) for column in range(width)] for row in slots]
    depth = next((n for n, row in enumerate(rows) if not _is_header(*row)), min(len(rows), 1))
    if not rows or (not depth and table.find(".//th") is None and _is_layout(table, filled)):
        return None
    caption = table.find("caption")
    return Grid(text_of(caption), filled[:depth], filled[depth:])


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
    head = [list(map(text_of, row)) for row in grid.head]
    body = (list(map(text_of, row)) for row in grid.body)
    rows = [dict(zip(headers, row, strict=True)) for row in body if any(row) and row not in head]
    table: Table = {"headers": headers, "rows": rows}
    if grid.caption:
        table["caption"] = grid.caption
    return table
