"""Reduces a page's tree to the plain shapes that Markdown has, as a flat run of blocks."""

import copy
import re
from collections.abc import Iterator

from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.base.cutting import short_address
from lsearch_tui.reading import grids, marks, numbering, tables
from lsearch_tui.reading.model import ReadOptions
from lsearch_tui.reading.tree import HEADINGS, INLINE, line_of

_WHOLE = frozenset((*HEADINGS, "dt", "pre", "table", "ul", "ol", "blockquote", "hr"))
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption")
_EMPHASIS = {"strong": "b", "em": "i", "s": "del", "kbd": "code", "samp": "code"}
_COPY_BUTTON = re.compile(r"(copy|copied)\b.{0,16}", re.IGNORECASE)
_COPY_CONTROL = re.compile(r"copy[_-]?(button|btn)")
_KEPT_ATTRIBUTES = frozenset(
    ("href", "src", "alt", "start", "type", "checked", "lang", numbering.MARKER)
)


def blocks_of(root: HtmlElement, options: ReadOptions) -> list[tuple[HtmlElement, int]]:
    """Each block, with the number of definitions that it lies within. Consumes the tree."""
    links = options.links and options.markdown
    grids.assemble(root)
    _drop_decoration(root, images=options.images and options.markdown)
    marks.spell_out(root)
    _name_tabs(root)
    for formula in root.xpath(".//span[@data-tex]"):
        formula.tag = "var"
    for table in reversed(root.findall(".//table")):
        _square(table)
    _lift_blocks(root)
    for element in root.iter():
        element.tag = _EMPHASIS.get(str(element.tag), element.tag)
        if element.tag in ("q", "time", "label", "button") or (element.tag == "a" and not links):
            if element.tag == "q":
                element.text = f"“{element.text or ''}"
                element.tail = f"”{element.tail or ''}"
            element.tag = "span"
        for name in element.keys():  # noqa: SIM118
            if name not in _KEPT_ATTRIBUTES:
                del element.attrib[name]
            elif name in ("href", "src"):
                element.set(name, short_address(element.get(name, "")))
    marks.join_struck(root, markdown=options.markdown)
    for item in root.findall(".//li"):
        if not item.text_content().strip() and item.find(".//img") is None:
            item.drop_tree()
    for one_liner in list(root.iter(*HEADINGS, "dt", "td", "th")):
        _flatten(one_liner)
    numbering.renumber(root)
    return list(_split(root, 0))


def _name_tabs(root: HtmlElement) -> None:
    """A panel becomes the definition of its tab, so that a passage from it comes with the name."""
    for panel in root.xpath(".//*[@data-tab][normalize-space()]"):
        is_hidden = panel.get("data-collapsed") is not None
        name = f"[Tab: {panel.get('data-tab')}{' (not shown)' * is_hidden}]"
        is_in_line = next(panel.iterancestors("li", "blockquote", "td"), None) is not None
        panel.addprevious(_holding("p" if is_in_line else "dt", name))
        panel.tag = "div" if is_in_line else "dd"
        after = panel.getnext()
        if is_hidden and (after is None or after.get("data-tab") is None):
            panel.append(_holding("p", "[End of tab]"))


def _drop_decoration(root: HtmlElement, *, images: bool) -> None:
    for control in root.xpath(".//span[contains(@class, 'copy')]"):
        if _COPY_CONTROL.search(control.get("class")) and len(control.text_content()) < 20:
            control.drop_tree()
    for element in list(root.iter("img", "button", "input")):
        if element.tag == "img":
            if not (images and element.get("src")):
                # In a table, a picture is often the whole value: a tick, a flag.
                cell = next(element.iterancestors("td", "th"), None)
                element.tag = "span"
                element.text = element.get("alt") if cell is not None and not line_of(cell) else ""
        elif element.tag == "input":
            if next(element.iterancestors("li"), None) is None:
                element.drop_tree()
        elif _COPY_BUTTON.fullmatch(line_of(element)):
            element.drop_tree()
    for link in list(root.iter("a")):
        if not link.text_content().strip() and link.find(".//img") is None:
            link.tag = "span"


def _square(table: HtmlElement) -> None:
    """Rebuild a table without spans, or dissolve one that Markdown's tables cannot hold."""
    has_listing = any("\n" in (code.text or "").strip() for code in table.iter("pre"))
    grid = None if has_listing else tables.grid_of(table)
    if grid is None:
        _dissolve(table)
        return
    rows = [*grid.head, *grid.body]
    header = html.Element("tr")
    if len(grid.head) != 1:
        rows = grid.body
        for name in grid.headers:
            header.append(_holding("th", name))
    built = [header] if len(header) else []
    seen = set()
    for row in rows:
        line = html.Element("tr")
        for column, cell in enumerate(row):
            repeats = cell is None or (bool(built) and column > 0 and cell is row[column - 1])
            if cell is None or repeats:
                slot = html.Element("td")
            elif cell in seen and cell in grid.abridged:
                slot = _holding("td", grid.abridged[cell])
            else:
                slot = copy.deepcopy(cell)
            seen.add(cell)
            slot.tag, slot.tail = "td" if built else "th", None
            line.append(slot)
        built.append(line)
    table.text = None
    table[:] = built
    if grid.caption:
        table.addprevious(_holding("p", grid.caption))


def _dissolve(holder: HtmlElement) -> None:
    """Short cells stay on their row's line. Tables further in have been dealt with already."""
    if holder.tag in ("td", "th") and all(child.tag in INLINE for child in holder):
        holder.tag, holder.tail = "span", " "
    elif holder.tag in _TABLE_PARTS:
        holder.tag = "div"
    for child in holder:
        if child.tag != "table":
            _dissolve(child)


def _holding(tag: str, text: str) -> HtmlElement:
    element = html.Element(tag)
    element.text = text
    return element


def _lift_blocks(element: HtmlElement) -> bool:
    """Turn inline elements that hold blocks into blocks. Returns whether this is now a block."""
    holds_blocks = any([_lift_blocks(child) for child in element])  # noqa: C419
    if holds_blocks and element.tag == "a":
        _link_title(element)
    if holds_blocks and (element.tag in INLINE or element.tag == "p"):
        element.tag = "div"
    if element.tag in ("ul", "ol"):
        for child in element:
            if child.tag not in ("li", "ul", "ol"):
                child.tag = "wrapper" if child.find("li") is not None else "li"
        if element.find("wrapper") is not None:
            etree.strip_tags(element, "wrapper")
        loose = [element.text, *(child.tail for child in element)]
        # A list of whole articles or posts is a page's layout, and its headings are sections.
        if any(text and text.strip() for text in loose) or _has_headings(element):
            for part in (element, *element.findall("li")):
                part.tag = "div"
                numbering.write_marker(part)
    return element.tag not in INLINE


def _has_headings(element: HtmlElement) -> bool:
    return next(element.iter(*HEADINGS), None) is not None


def _link_title(card: HtmlElement) -> None:
    """A link around a whole card goes to the card's heading, or else to its first line."""
    lines = (
        part
        for part in card.iter()
        if part.tag != "pre" and all(child.tag in INLINE for child in part.iterdescendants())
    )
    title = next(card.iter(*HEADINGS), None)
    if title is None:
        title = next((line for line in lines if line.text_content().strip()), None)
    if title is not None and title.tag != "a" and title.find(".//a") is None:
        link = html.Element("a", href=card.get("href", ""))
        link.text, title.text = title.text, None
        link.extend(title)
        title.append(link)


def _flatten(holder: HtmlElement) -> None:
    for part in list(holder.iterdescendants()):
        numbering.write_marker(part)
        if part.tag == "pre":
            part.tag, part.text = "code", line_of(part)
        elif part.tag not in INLINE or part.tag == "br":
            part.text, part.tail = f" {part.text or ''}", f" {part.tail or ''}"
            part.tag = "span"
    etree.strip_tags(holder, "span")


def _split(holder: HtmlElement, depth: int) -> Iterator[tuple[HtmlElement, int]]:
    run = _holding("p", holder.text or "")
    for child in list(holder):
        if child.tag in INLINE:
            run.append(child)
            continue
        if len(run) or (run.text or "").strip():
            yield run, depth
        run, child.tail = _holding("p", child.tail or ""), None
        if child.tag in _WHOLE:
            yield child, depth
        else:
            yield from _split(child, depth + (child.tag == "dd"))
    if len(run) or (run.text or "").strip():
        yield run, depth
