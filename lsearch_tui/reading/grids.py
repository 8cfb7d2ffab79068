"""Making one table of a grid that a page builds from roles, or draws in several parts."""

from collections import defaultdict

from lxml import html
from lxml.html import HtmlElement

from lsearch_tui.reading.tables import nearest
from lsearch_tui.reading.tree import line_of

_ARIA_TAGS = {"row": "tr", "cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_ARIA_TABLES = ".//*[@role='table' or @role='grid' or @role='treegrid']"
_ROW_KEYS = ("aria-rowindex", "data-top")


def assemble(root: HtmlElement) -> None:
    for grid in root.xpath(_ARIA_TABLES):
        _adopt(grid)
    for joins in (_join_beside, _join_below):
        before = None
        for table in list(root.iter("table")):
            if before is None or before in table.iterancestors() or not joins(before, table):
                before = table


def _adopt(grid: HtmlElement) -> None:
    """Give what is built from roles the tags of a real table."""
    if grid.tag != "table":
        if not grid.xpath(".//*[@role='row'][not(self::tr) or @aria-rowindex]"):
            return
        for part in grid.xpath(".//table[not(ancestor::*[@role='row'])]"):
            part.tag = "div"
        grid.tag = "table"
    for part in grid.iterfind(".//*[@role]"):
        if part.tag not in ("tr", "td", "th"):
            part.tag = _ARIA_TAGS.get(part.get("role", ""), part.tag)
    rows = nearest(grid, "tr")
    for key in _ROW_KEYS:
        if rows and all(_index(row, key) is not None for row in rows if line_of(row)):
            _merge_rows(grid, rows, key)
            return


def _index(element: HtmlElement, name: str) -> int | None:
    text = element.get(name, "")[:10]
    return int(text) if text.removeprefix("-").isdecimal() else None


def _merge_rows(grid: HtmlElement, rows: list[HtmlElement], key: str) -> None:
    """Pinned columns are rows of their own, which share a number or a place with the others."""
    cells: dict[int, list[HtmlElement]] = defaultdict(list)
    for row in rows:
        if (number := _index(row, key)) is not None:
            cells[number] += nearest(row, "td", "th")
    every = [cell for row in cells.values() for cell in row]
    columns = {_index(cell, "aria-colindex") for cell in every}
    is_placed = None not in columns and len(columns) * len(cells) <= 30 * len(every)
    grid.text, grid[:] = None, grid.findall("caption")
    for number in sorted(cells):
        line = html.Element("tr")
        line.extend(
            _by_column(cells[number], sorted(filter(None, columns))) if is_placed else cells[number]
        )
        grid.append(line)


def _by_column(cells: list[HtmlElement], columns: list[int]) -> list[HtmlElement]:
    placed = {_index(cell, "aria-colindex"): cell for cell in cells}
    line, free = [], 0
    for column in columns:
        if (cell := placed.get(column)) is not None:
            free = column + (_index(cell, "colspan") or _index(cell, "aria-colspan") or 1)
            cell.set("colspan", str(sum(column <= other < free for other in columns)))
            line.append(cell)
        elif column >= free:
            line.append(html.Element(cells[0].tag if cells else "td"))
    return line


def _join_beside(left: HtmlElement, right: HtmlElement) -> bool:
    if right.get("data-continues") is None:
        return False
    starts, ends = nearest(left, "tr"), nearest(right, "tr")
    if len(starts) != len(ends):
        return False
    for start, end in zip(starts, ends, strict=True):
        start.extend(nearest(end, "td", "th"))
    right.drop_tree()
    return True


def _join_below(head: HtmlElement, body: HtmlElement) -> bool:
    """A header that stays in view is often a table of its own, above the one that scrolls."""
    if head.find(".//td") is not None or head.find(".//th") is None:
        return False
    if any(map(line_of, body.iterfind("thead"))) or _has_text_between(head, body):
        return False
    rows = [row for row in nearest(body, "tr") if line_of(row)]
    named = sum(_index(cell, "colspan") or 1 for cell in next(head.iter("tr"), ()))
    # The header may have one more cell, above the scroll bar.
    if not rows or not 0 <= named - len(rows[0]) <= 1:
        return False
    head.extend(rows)
    body.drop_tree()
    return True


def _has_text_between(first: HtmlElement, second: HtmlElement) -> bool:
    after = first.xpath("following::text()[normalize-space()][1]")
    own = second.xpath("descendant::text()[normalize-space()][1]")
    return not (after and own and after[0].getparent() is own[0].getparent())
