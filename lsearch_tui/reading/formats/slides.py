"""A PowerPoint file as a tree: each slide a section, with its speaker's notes."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any

from lxml import etree
from lxml.html import HtmlElement
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.package import Package
from pptx.shapes.group import GroupShape

from lsearch_tui.reading.formats import cell_text, equations, office

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(body: bytes, package: zipfile.ZipFile, found: office.Converted, with_hidden: bool) -> None:
    # `Presentation` would refuse a slide show or a template.
    deck: Any = Package.open(io.BytesIO(body)).main_document_part
    hidden = []
    for number, slide in enumerate(deck.presentation.slides, 1):
        is_hidden = slide.element.get("show") in ("0", "false")
        if is_hidden and not with_hidden:
            hidden.append(str(number))
            continue
        _choose_alternatives(slide.element)
        title = slide.shapes.title
        words = " ".join(title.text.split()) if title is not None and title.has_text_frame else ""
        name = f"Slide {number}{' (hidden)' * is_hidden}"
        office.add(found.root, "h2", f"{name}: {words}" if words else name)
        _add_shapes(found.root, (it for it in slide.shapes if not (words and it == title)))
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            office.add(found.root, "p", "Speaker's notes:")
            _add_text(office.add(found.root, "blockquote"), notes, is_list=False)
    if hidden:
        found.notes.append(f"Hidden slides ({', '.join(hidden[:20])}) are only in a `full` read.")


def _choose_alternatives(slide: etree._Element) -> None:
    """A shape with an equation comes with a picture of itself, and the library skips both."""
    etree.strip_elements(slide, "{*}Fallback")
    etree.strip_tags(slide, "{*}AlternateContent", "{*}Choice")


def _add_shapes(root: HtmlElement, shapes: Iterable[Any]) -> None:
    for shape in shapes:
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if role in _FURNITURE or shape.element.xpath("*/p:cNvPr[@hidden='1']"):
            continue
        if isinstance(shape, GroupShape):
            _add_shapes(root, shape.shapes)
        elif shape.has_text_frame:
            _add_text(root, shape.text_frame, is_list=role in _BULLETED)
        elif getattr(shape, "has_table", False):
            _add_table(root, shape.table)
        elif getattr(shape, "has_chart", False):
            _add_chart(root, shape.chart.part.blob)
        elif (diagram := shape.element.find(".//{*}relIds")) is not None:
            data = next(value for name, value in diagram.items() if name.endswith("}dm"))
            listed = office.add(root, "ul")
            for paragraph in office.parsed(shape.part.related_part(data).blob).iter("{*}p"):
                office.add(listed, "li", "".join(paragraph.itertext("{*}t", with_tail=False)))


def _add_text(root: HtmlElement, frame: Any, *, is_list: bool) -> None:
    lists: list[HtmlElement] = []  # those that are open, outermost first
    for paragraph in (it for it in frame.paragraphs if len(it._p)):
        marks = {etree.QName(it).localname: it for it in paragraph._p.iterfind("{*}pPr/*")}
        counted = marks.get("buAutoNum")
        if "buNone" in marks or not (is_list or "buChar" in marks or counted is not None):
            lists.clear()
            _add_runs(office.add(root, "p"), paragraph)
            continue
        tag = "ul" if counted is None else "ol"
        del lists[paragraph.level + 1 :]
        if len(lists) > paragraph.level and lists[-1].tag != tag:
            lists.pop()
        if len(lists) <= paragraph.level and not (
            lists and lists[-1].get("level") == str(paragraph.level)
        ):
            lists.append(office.add(lists[-1][-1] if lists else root, tag))
            lists[-1].set("level", str(paragraph.level))
            if counted is not None:
                lists[-1].set("start", counted.get("startAt", "1"))
        _add_runs(office.add(lists[-1], "li"), paragraph)


def _add_runs(holder: HtmlElement, paragraph: Any) -> None:
    for run in paragraph._p.iterchildren("{*}r", "{*}fld", "{*}br", "{*}m"):
        kind, style = etree.QName(run).localname, run.find("{*}rPr")
        text = equations.linear(run) if kind == "m" else run.findtext("{*}t") or ""
        settings = {} if style is None else style.attrib
        rise = settings.get("baseline", "0").rstrip("%")
        tag = "br" if kind == "br" else "span" if rise == "0" else "sub" if "-" in rise else "sup"
        if settings.get("strike", "noStrike") != "noStrike":
            tag = "s"
        link, parent = run.find("{*}rPr/{*}hlinkClick"), holder
        if link is not None and link.rId in paragraph.part.rels:
            parent = office.add(holder, "a")
            parent.set("href", paragraph.part.target_ref(link.rId))
        office.add(parent, tag, text)


def _add_table(root: HtmlElement, table: Any) -> None:
    built = office.add(root, "table")
    for at, row in enumerate(table.rows):
        line = office.add(built, "tr")
        for cell in (it for it in row.cells if not it.is_spanned):
            slot = office.add(line, "td" if at else "th")
            slot.attrib.update({"colspan": str(cell.span_width), "rowspan": str(cell.span_height)})
            _add_text(slot, cell.text_frame, is_list=False)


def _add_chart(root: HtmlElement, markup: bytes) -> None:
    """The figures that it draws. The library's own model lacks many kinds of chart."""
    chart = office.parsed(markup)
    words = chart.iterfind("{*}chart/{*}title//{*}t")
    office.add(root, "p", f"Chart: {''.join(it.text or '' for it in words)}".removesuffix(": "))
    rows: dict[tuple[str, str], dict[int, str]] = {}
    names = []
    for column, series in enumerate(chart.iter("{*}ser")):
        names.append(series.findtext("{*}tx//{*}v") or "")
        labels = _points(series, "cat") or _points(series, "xVal")
        for at, value in (_points(series, "val") or _points(series, "yVal")).items():
            rows.setdefault((at, labels.get(at, "")), {})[column] = value
    table = office.add(root, "table")
    header = office.add(table, "tr")
    for name in ("", *names):
        office.add(header, "th", name)
    for (_, label), values in rows.items():
        line = office.add(table, "tr")
        for text in (label, *(values.get(column, "") for column in range(len(names)))):
            office.add(line, "td", text)


def _points(series: etree._Element, axis: str) -> dict[str, str]:
    found: dict[str, str] = {}
    number_format = series.findtext(f"{{*}}{axis}//{{*}}formatCode")
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        text = point.findtext("{*}v") or ""
        found.setdefault(point.get("idx", ""), cell_text.stored(text, number_format))
    return found
