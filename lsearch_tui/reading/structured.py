"""A page's tables, JSON-LD, meta tags and headings, within a budget."""

from collections.abc import Iterable
from typing import TypeVar

from lxml.html import HtmlElement

from lsearch_tui.base.cutting import short_address, shortened
from lsearch_tui.base.text import one_line, to_json
from lsearch_tui.reading import grids, marks, tables, tree
from lsearch_tui.reading.metadata import json_ld
from lsearch_tui.reading.model import Data, Source, Table

T = TypeVar("T")


def data_of(source: Source, root: HtmlElement) -> Data:
    grids.assemble(root)
    marks.spell_out(root)
    marks.join_struck(root, markdown=False)
    # An inner table is taken before it is folded into its cell.
    inside_out = filter(None, map(tables.grid_of, reversed(root.findall(".//table"))))
    return {
        "url": short_address(source.url),
        "status": source.status,
        "title": one_line(source.title, 1000),
        "meta": shortened(source.meta),
        "jsonLd": shortened(json_ld(source)),
        "tables": [tables.records_of(grid) for grid in inside_out][::-1],
        "headings": tree.headings_in(root),
        "truncated": source.truncated,
    }


def within(data: Data, room: int) -> Data:
    """The data in `room` characters of JSON. Rows, blocks and tags are kept whole or left out."""
    if _size(data) <= room:
        return data
    small: Data = {
        **data,
        "meta": {},
        "jsonLd": [],
        "tables": [],
        "headings": [],
        "truncated": True,
    }
    if "text" in data:
        small["text"] = ""

    def share(parts_left: int) -> int:
        return (room - _size(small)) // parts_left

    small["meta"] = dict(_fitting(data["meta"].items(), share(6)))
    small["headings"] = _fitting(data["headings"], share(5))
    small["jsonLd"] = _fitting(data["jsonLd"], share(2 if data["tables"] else 1))
    small["tables"] = _first_rows(data["tables"], share(2 if "text" in data else 1))
    if "text" in data:
        text = data["text"][: max(0, share(1))]
        small["text"] = text[: max(0, len(text) - max(0, _size(text) - share(1)))]
    return small


def _size(value: object) -> int:
    return len(to_json(value)) + 1


def _fitting(items: Iterable[T], room: int, *, stop: bool = False) -> list[T]:
    kept = []
    for item in items:
        if (size := _size(item)) <= room:
            kept.append(item)
            room -= size
        elif stop:
            break
    return kept


def _first_rows(found: list[Table], room: int) -> list[Table]:
    """The tables share the room evenly, and short ones leave theirs to the long."""
    heads: list[Table] = [{**one, "rows": [], "totalRows": len(one["rows"])} for one in found]
    heads = _fitting(heads, room // 2, stop=True)
    room -= _size(heads)
    for done, index in enumerate(sorted(range(len(heads)), key=lambda n: _size(found[n]))):
        rows = _fitting(found[index]["rows"], room // (len(heads) - done), stop=True)
        heads[index]["rows"] = rows
        room -= sum(map(_size, rows))
    return heads
