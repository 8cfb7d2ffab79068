"""An Excel workbook as a tree: each sheet a table under its name."""

import io
import zipfile
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import openpyxl
from lxml.html import HtmlElement
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from lsearch_tui.reading.formats import cell_text, office

MAX_CELLS = 50_000
MAX_CHARS = 10_000_000
_LEAST_CELLS_A_SHEET = 2000  # so that one huge sheet does not crowd out those after it
_WIDEST_GAP = 3  # empty columns that keep their place
_TRUE = ("1", "true")

Rows = dict[int, dict[int, str]]  # by row and column


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's public stream does not say what is hidden or merged, and its other way is to
    load all of a sheet, however large."""

    uncalculated = False

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        is_blank = cell["value"] is None and element.get("t") != "str"
        if is_blank and element.find(FORMULA_TAG) is not None:
            self.uncalculated = True
            formula = self.parse_formula(element)
            cell["value"] = getattr(formula, "text", formula)
        return cell


@dataclass
class _Reading:
    with_hidden: bool
    cells: int = 0
    chars: int = 0
    has_hidden: bool = False
    has_uncalculated: bool = False

    def rows_of(self, sheet: Any, room: int) -> tuple[Rows, int | None]:
        """With the number of the first row that there was no room for."""
        book, rows, columns = sheet.parent, Rows(), set[int]()
        formats: dict[int, str] = {}
        unseen: set[int] | None = None
        passed, end = 0, None
        with sheet._get_source() as source:
            dates = book.epoch, book._date_formats, book._timedelta_formats
            parser = _Parser(source, sheet._shared_strings, True, *dates)
            for number, cells in parser.parse():
                unseen = _hidden_columns(parser) if unseen is None else unseen
                is_hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in _TRUE
                passed += len(cells) + 1
                row = {}
                for cell in (it for it in cells if it["value"] is not None):
                    if (is_hidden or cell["column"] in unseen) and not self.with_hidden:
                        self.has_hidden = True
                        continue
                    if (style := cell["style_id"] or 0) not in formats:
                        formats[style] = ReadOnlyCell(sheet, 1, 1, None, "n", style).number_format
                    if text := unescape(cell_text.shown(cell["value"], formats[style])).strip():
                        row[cell["column"]] = text
                        self.chars += len(text)
                columns |= row.keys()
                is_full = (len(rows) + 1) * len(columns) > room or self.chars > MAX_CHARS
                if (row and is_full) or passed > 5 * room:
                    end = number
                    break
                if row:
                    rows[number] = row
        self.cells += len(rows) * len(columns)
        self.has_uncalculated |= parser.uncalculated
        self._fill_merged(rows, parser.merged_cells.mergeCell if parser.merged_cells else [])
        return rows, end

    def _fill_merged(self, rows: Rows, merged: list[Any]) -> None:
        """A cell that spans rows belongs to each of them."""
        for area in merged:
            if text := rows.get(area.min_row, {}).get(area.min_col):
                for number in range(area.min_row + 1, min(area.max_row, area.min_row + 1000) + 1):
                    if number in rows and self.chars < MAX_CHARS:
                        rows[number][area.min_col] = text
                        self.chars += len(text)


def _hidden_columns(parser: _Parser) -> set[int]:
    hidden = (it for it in parser.column_dimensions.values() if it.get("hidden") in _TRUE)
    return {n for it in hidden for n in range(int(it["min"]), min(int(it["max"]), 16_384) + 1)}


def read(body: bytes, package: zipfile.ZipFile, found: office.Converted, with_hidden: bool) -> None:
    book = openpyxl.load_workbook(io.BytesIO(body), read_only=True, keep_links=False)
    sheets = [it for it in book.worksheets if with_hidden or it.sheet_state == "visible"]
    reading = _Reading(with_hidden, has_hidden=len(sheets) < len(book.worksheets))
    for position, sheet in enumerate(sheets, 1):
        office.add(found.root, "h2", sheet.title + " (hidden)" * (sheet.sheet_state != "visible"))
        kept_back = min((len(sheets) - position) * _LEAST_CELLS_A_SHEET, MAX_CELLS // 2)
        room = max(MAX_CELLS - reading.cells - kept_back, MAX_CELLS // 2 // len(sheets))
        rows, end = reading.rows_of(sheet, room)
        _add_table(found.root, list(rows.values()))
        if end:
            found.is_cut = True
            office.add(found.root, "p", f"[Not read from row {end:,} on.]")
    if reading.has_hidden:
        found.notes.append("Hidden sheets, rows and columns are only in a `full` read.")
    if reading.has_uncalculated:
        found.notes.append("Formulas whose results the file does not hold are given as written.")


def _add_table(root: HtmlElement, rows: list[dict[int, str]]) -> None:
    # Lone cells above a wider table are its title.
    for _ in range(next((at for at, row in enumerate(rows[:10]) if len(row) > 1), 0)):
        office.add(root, "p", *rows.pop(0).values())
    used = sorted({column for row in rows for column in row})
    gaps = [range(a + 1, b) for a, b in pairwise(used) if b - a <= _WIDEST_GAP + 1]
    columns = sorted([*used, *(column for gap in gaps for column in gap)])
    table = office.add(root, "table") if rows else root
    for at, row in enumerate(rows):
        line = office.add(table, "tr")
        for column in columns:
            office.add(line, "td" if at else "th", row.get(column, ""))
