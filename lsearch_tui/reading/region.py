"""Choosing a page's content.

A linear model turns each run of text's signals, trafilatura's verdict among them, into the chance
that it is content. Whole containers are then kept or dropped, so that prose never gets holes.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path

from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.reading.furniture import drop_furniture, taken
from lsearch_tui.reading.metadata import Statements
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.parts import Part, parts_of
from lsearch_tui.reading.signals import CLUTTER, kinds_of, signals_of
from lsearch_tui.reading.tree import HEADINGS, INLINE, line_of

WEIGHTS_FILE = Path(__file__).with_name("region_weights.json")
Signals = Mapping[Part, Mapping[str, float]]

_WORDS_WORTH_A_NOTE = 250
_SWITCH_WORDS = 1.0  # what must be gained to treat a container unlike the one around it
_VITAL_WORDS = 10_000.0
_BOOK_WORDS = 25_000  # beside so much text, clutter is not worth the time to find
_SMALL_PAGE_WORDS = 500
_LONGEST_BYLINE = 12
_LONGEST_STRAY = 20  # words outside <main> that need no second look
_LINES = frozenset(("p", "pre", "blockquote", "li", "dt", "dd", "thead", "tbody", *HEADINGS))
_PROSE_PARTS = frozenset(("ul", "ol", "dl", "table", "figure", "details", "section"))
_CLUTTER_SIGNALS = (*(f"in {kind}" for kind in CLUTTER), "under a heading that leads away")


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def keep_content(root: HtmlElement, source: Source, *, with_rest: bool = False) -> list[str]:
    """Remove all that is not the page's content, and return notes on what is missing.

    `with_rest` moves it to the end instead, where a search can find it.
    """
    rest = html.Element("div")
    rest.extend(drop_furniture(root))
    parts = parts_of(root)
    kept = plain_content(parts)
    if kept is None:
        signals = signals_of(parts, source.title, Statements(source).is_product)
        kept = choose(parts, signals, _weights())
    prune(parts[0], kept, rest)
    if with_rest:
        _append_rest(root, rest, source.url)
        return []
    dropped = sum(len(part.words) - part.link_words for part in parts if part not in kept)
    if dropped < _WORDS_WORTH_A_NOTE:
        return []
    return [f"{dropped} words around the content are only in a `full` read."]


def _append_rest(root: HtmlElement, rest: HtmlElement, url: str) -> None:
    this_page = url.partition("#")[0] + "#"
    headings = {line_of(heading) for heading in root.iter(*HEADINGS)}
    for link in list(rest.iter("a")):  # A table of contents would match as well as its sections.
        if link.get("href", "").startswith(this_page) and line_of(link) in headings:
            link.drop_tree()
    if line_of(rest):
        etree.SubElement(root, "h1").text = "Around the content"
        root.append(rest)


def _declared_content(parts: list[Part]) -> set[Part]:
    """The parts of <main> and of frames; all parts if <main> lacks most of the prose."""
    root = parts[0]
    mains = (one for one in parts if "main" in (one.element.tag, one.element.get("role")))
    main = max(mains, key=lambda part: part.total, default=root)
    is_most = 2 * (main.total - main.total_links) > root.total - root.total_links
    inside = {main if is_most else root}
    for part in parts:
        if part.parent in inside or part.element.get("data-frame") is not None:
            inside.add(part)
    return inside


def plain_content(parts: list[Part]) -> set[Part] | None:
    """The content of a page with no clutter to choose among, such as a plain article."""
    inside = _declared_content(parts)
    is_book = parts[0].total > _BOOK_WORDS
    for part in parts:
        if part in inside:
            is_links = part.total_links > part.total / 2 and part.element.tag not in HEADINGS
            if not is_book and (is_links or (part.total and CLUTTER & kinds_of(part.element))):
                return None
        elif len(part.words) > _LONGEST_STRAY or _may_be_vital(part):
            return None
    return inside | {part for part in parts if part.element.tag == "h1"}


def _may_be_vital(part: Part) -> bool:
    return part.element.tag in ("pre", "table") or "reply" in kinds_of(part.element)


def _chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    score = weights["bias"] + sum(weights.get(name, 0) * value for name, value in signals.items())
    return 1 / (1 + math.exp(-score))


def _threshold(chances: Mapping[Part, float]) -> float:
    """Half the F1 to be expected, which maximises it. A page unlike any other keeps more."""
    runs = [(len(part.words), chance) for part, chance in chances.items()]
    content = sum(size * chance for size, chance in runs)
    threshold = 0.0
    for _ in range(4):
        kept = [(size, chance) for size, chance in runs if chance > threshold]
        found = sum(size * chance for size, chance in kept)
        threshold = found / (content + sum(size for size, _ in kept))
    return threshold


def _is_vital(part: Part, signals: Mapping[str, float], is_small_content: bool) -> bool:
    """What is kept whatever the model says.

    That is the title, code, tables, replies, trafilatura's paragraphs, and a small page's text.
    """
    is_aside = "in <aside>" in signals or "in <footer>" in signals
    if signals["the title"] or signals["code"] or ("in a data table" in signals and not is_aside):
        return True
    if is_aside or signals["links"] > 0.5 or signals["small print"]:
        return False
    if "in reply" in signals and "in form" not in signals and not signals["has copies"]:
        return True
    if any(signals.get(name) for name in _CLUTTER_SIGNALS):
        return False
    is_located = signals["located"] > 0.9 and len(part.words) > 15 and not signals["is a copy"]
    return is_located or (is_small_content and signals["links near"] < 0.5)


def _is_grid_part(part: Part) -> bool:
    """A cell with only a line in it, or a row of those, unlike a table that lays out a page."""
    if part.element.tag == "tr":
        return not any(cell.children for cell in part.children)
    return part.element.tag in ("td", "th") and not part.children


def _costs_of_dropping(parent: Part) -> dict[Part, float]:
    """What it takes to drop each child of a part that is kept."""
    is_prose = any(child.element.tag == "p" and child.total > 10 for child in parent.children)
    costs = {}
    for child in parent.children:
        tag = child.element.tag
        belongs = tag in _LINES or (is_prose and tag in _PROSE_PARTS) or _is_grid_part(child)
        costs[child] = (
            math.inf if belongs and not CLUTTER & kinds_of(child.element) else _SWITCH_WORDS
        )
    return costs


def choose(parts: list[Part], signals: Signals, weights: Mapping[str, float]) -> set[Part]:
    """The parts whose own text is kept: the labelling of the tree that is worth the most."""
    chances = {part: _chance(signals[part], weights) for part in signals}
    threshold = _threshold(chances)
    declared, is_small = _declared_content(parts), parts[0].total < _SMALL_PAGE_WORDS
    gain: dict[Part, float] = {}  # from keeping a part, with the best choice for those inside it
    to_drop: dict[Part, float] = {}
    to_keep = {
        part: math.inf if part.element.tag in _LINES - set(HEADINGS) else _SWITCH_WORDS
        for part in parts
    }
    for part in reversed(parts):
        to_drop |= _costs_of_dropping(part)
        gain[part] = sum(min(max(gain[one], -to_drop[one]), to_keep[one]) for one in part.children)
        if part in signals:
            chance = chances[part] * (part in declared)
            is_vital = _is_vital(part, signals[part], is_small and part in declared)
            gain[part] += _VITAL_WORDS if is_vital else len(part.words) * (chance - threshold)
    kept = {parts[0]} if gain[parts[0]] >= 0 else set()
    for part in parts[1:]:
        if gain[part] >= -to_drop[part] if part.parent in kept else gain[part] > to_keep[part]:
            kept.add(part)
    kept |= {run for run, then in pairwise(signals) if run.element.tag in HEADINGS and then in kept}
    return kept | _attributions(parts, signals, kept)


def _attributions(parts: list[Part], signals: Signals, kept: set[Part]) -> set[Part]:
    """Who wrote each post that is kept, and when. Without them a thread is one voice."""
    found: set[Part] = set()
    first: dict[Part, dict[str, Part]] = {}
    has_content: set[Part | None] = set()
    for part in reversed(parts):
        first[part] = {}
        for child in reversed(part.children):
            first[part] |= first[child]
        if part in signals and len(part.words) <= _LONGEST_BYLINE and len(part.text) > 2:
            inline = list(part.element.iter(*INLINE)) if not part.children else []
            if any(one.tag == "time" for one in inline):
                first[part]["when"] = part
            if "in byline" in signals[part] or any("byline" in kinds_of(one) for one in inline):
                first[part]["who"] = part
        if part in has_content or (part in kept and part.words):
            has_content.add(part.parent)
            kinds = kinds_of(part.element)
            if kinds & {"reply", "article"} and "card" not in kinds:
                found.update(first[part].values())
    return found


def prune(top: Part, kept: set[Part], rest: HtmlElement | None = None) -> None:
    """Leave only the kept parts' own text. What goes is added to `rest`."""
    holders: set[Part | None] = set()
    for kept_part in kept:
        up: Part | None = kept_part
        while up and up not in holders:
            holders.add(up)
            up = up.parent
    rest = html.Element("div") if rest is None else rest

    def visit(part: Part) -> None:
        if part not in kept and part.words:
            etree.SubElement(rest, "p").text = part.text
        for child in part.children:
            if child in holders:
                visit(child)
            else:
                rest.append(taken(child.element))
        if part not in kept:
            part.element.text = None
            part.element[:] = [child.element for child in part.children if child in holders]
            for element in part.element:
                element.tail = None

    visit(top)
