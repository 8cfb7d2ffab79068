"""Keeping the numbers that a page gives its lists' items, where Markdown would count for itself."""

import re
from itertools import groupby

from lxml import html
from lxml.html import HtmlElement

from lsearch_tui.reading.tree import INLINE

MARKER = "data-marker"
_NUMBER = re.compile(r"([0-9]{1,9})[.)]?")
_OWN_NUMBER = re.compile(r"\s*[(\[]?(\d{1,3}|[a-z])[.)\]]\s")


def renumber(root: HtmlElement) -> None:
    """Split a list where its numbers jump. Letters and the like become their items' first word."""
    for whole in list(root.iter("ol", "ul")):
        items = whole.findall("li")
        numbers = [_NUMBER.fullmatch(item.get(MARKER, "")) for item in items]
        if not any(item.get(MARKER) for item in items):
            if whole.tag == "ol" and all(_OWN_NUMBER.match(one.text_content()) for one in items):
                whole.tag = "ul"
        elif all(numbers):
            _split(whole, [int(number[1]) for number in numbers if number])
        else:
            whole.tag = "ul"
            for item in items:
                write_marker(item)


def _split(whole: HtmlElement, numbers: list[int]) -> None:
    items = whole.findall("li")
    runs = [list(run) for _, run in groupby(range(len(items)), lambda n: numbers[n] - n)]
    whole.tag = "ol"
    whole.set("start", str(numbers[0]))
    tail, whole.tail = whole.tail, None
    last = whole
    for run in reversed(runs[1:]):
        part = html.Element("ol", start=str(numbers[run[0]]))
        part.extend([items[run[0]], *items[run[0]].itersiblings()])
        whole.addnext(part)
        last = part if last is whole else last
    last.tail = tail


def write_marker(item: HtmlElement) -> None:
    """For an item that will not be a numbered one in Markdown."""
    if marker := item.attrib.pop(MARKER, ""):
        line = item
        while len(line) and not (line.text or "").strip() and line[0].tag not in INLINE:
            if line[0].tag in ("pre", "table", "ul", "ol"):
                break
            line = line[0]
        line.text = f"{marker} {(line.text or '').lstrip()}"
