"""The tree that readable.js describes, and the questions that every reader asks of it."""

import re
from collections.abc import Iterable

from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.base.text import one_line, printable
from lsearch_tui.reading.model import PageHeading, PageLink, Source

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = "a b strong i em code kbd samp del s sub sup q time label button span img br input var"
INLINE = frozenset(_INLINE.split())
_FOLLOWABLE = re.compile(r"(https?|mailto|tel|ftp):", re.IGNORECASE)
_MAX_DEPTH = 180  # keeps recursion within Python's limit, however frames nest

# An XML parser keeps the nesting that the browser had, where an HTML parser would repair it.
_PARSER = html.XHTMLParser(huge_tree=True, resolve_entities=False)


def parse(source: Source) -> HtmlElement:
    """The page's body, with its frames in place."""
    root = _with_frames(source)
    if source.frames:
        limit_depth(root)
    normalise(root)
    return root


def normalise(root: HtmlElement) -> None:
    """Make headings of what has their role, and drop links that lead nowhere."""
    for heading in root.iterfind(".//*[@role='heading']"):
        level = f"h{heading.get('aria-level', '2')}"
        heading.tag = level if level in HEADINGS else "h6"
    for link in list(root.iter("a")):
        address = link.get("href", "")
        if "#" in address and link.text_content().strip(" \n\u200b") in ("¶", "#", "§", "🔗"):
            link.drop_tree()
        elif not _FOLLOWABLE.match(address):
            link.tag = "span"


def _with_frames(source: Source) -> HtmlElement:
    markup = source.markup or "<body/>"
    root: HtmlElement = etree.fromstring(markup.encode(errors="replace"), _PARSER)
    for holder in root.xpath(".//*[@data-frame]") if "data-frame" in markup else ():
        frame = source.frames.get(int(holder.get("data-frame", "")))
        if frame is None or frame.has_failed:
            if holder.get("src", "").startswith("http"):
                holder.set("data-missing", "frame" if frame else "document")
        elif frame.text:
            etree.SubElement(holder, "pre").text = printable(frame.text)
        else:
            body = _with_frames(frame)
            body.tag = "div"
            holder.append(body)
    return root


def limit_depth(root: HtmlElement) -> None:
    level = [root]
    for _ in range(_MAX_DEPTH):
        level = [child for element in level for child in element]
    for element in level:
        element.text = " ".join(element.itertext())
        del element[:]


def line_of(element: HtmlElement) -> str:
    """An element's text on one line, with a space wherever a block or a line ends."""
    if not len(element):
        return " ".join((element.text or "").split())
    parts = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if node.tag not in INLINE or node.tag == "br":
            parts.append(" ")
        if event == "start":
            parts.append(node.text or "")
        elif node is not element:
            parts.append(node.tail or "")
    return " ".join("".join(parts).split())


def headings_in(root: HtmlElement, tags: Iterable[str] = HEADINGS) -> list[PageHeading]:
    found = ((str(heading.tag), line_of(heading)) for heading in root.iter(*tags))
    return [{"level": level, "text": one_line(text, 300)} for level, text in found if text]


def links_in(root: HtmlElement, limit: int | None = None) -> list[PageLink]:
    """Each address once, under the first text that names it."""
    texts: dict[str, str] = {}
    for link in root.iter("a"):
        address = link.get("href", "")
        if not texts.get(address):
            if len(texts) == limit:
                break
            names = (image.get("alt", "") for image in link.iter("img"))
            text = line_of(link) or link.get("aria-label") or next(names, "")
            texts[address] = one_line(text)[:120]
    return [{"text": text, "url": address} for address, text in texts.items()]
