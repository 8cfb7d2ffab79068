"""What is known about each run of text on a page that bears on whether it is content."""

import copy
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

import trafilatura
from lxml import html
from lxml.html import HtmlElement

from lsearch_tui.reading.tree import HEADINGS, INLINE

# What authors call the parts of a page, in classes, ids, roles and tags.
_NAMES = {
    "menu": "nav navbar navigation menu menubar megamenu submenu dropdown toolbar topbar drawer",
    "trail": "breadcrumb breadcrumbs pagination pager toc skip",
    "header": "header masthead banner announcement",
    "footer": "footer contentinfo copyright legal",
    "aside": "aside sidebar complementary widget rail",
    "related": "related recommended recommendations recommendation similar upsell popular "
    "trending recent recently latest more also",
    "promo": "promo ad ads advert advertisement sponsor sponsored cta newsletter subscribe signup",
    "social": "share sharing social follow actions reactions vote controls buttons",
    "popup": "modal popup dialog overlay tooltip cart minicart login search",
    "filter": "filter filters facet facets sort refinement refinements",
    "form": "form",
    "byline": "meta author byline tags date signature user username avatar stats",
    "review": "review reviews testimonial testimonials rating",
    "reply": "comment comments reply replies answer answers",
    "slides": "carousel slider swiper slick slide gallery",
    "main": "main",
    "article": "article post entry message",
    "prose": "content body text description prose markdown rte richtext",
    "detail": "faq accordion spec specs specifications features details tab tabs",
    "card": "card item product tile result",
}
CLUTTER = frozenset(
    ("menu", "trail", "header", "footer", "aside", "related", "promo", "social", "popup", "filter")
)
_KIND_OF_NAME = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ELSEWHERE = re.compile(
    r"\b(related|similar|recommended|also (like|bought|viewed|read)|you m(ay|ight)|recently|"
    r"more (from|like|in|articles|posts|stories)|popular|trending|latest|newsletter|subscribe|"
    r"sign up|follow us|share|reviews|leave a|about the author)\b",
    re.IGNORECASE,
)
_SMALL_PRINT = re.compile(
    r"©|\b(cookies?|privacy|rights reserved|sign (in|up)|log ?in|subscribe|newsletter|"
    r"add to|javascript|your browser)\b",
    re.IGNORECASE,
)
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€£]")
_BY_PAGE_TYPE = ("far from the title", "number alike", "in review", "price", "links", "located")
_PLAIN_WORD = re.compile(r"\w+", re.ASCII)
# In scripts without spaces, a few characters count as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|\w+")
_SHINGLE = 4
_SCOPES = {"near": 40, "around": 250}  # words in the smallest ancestor that stands for each


@dataclass(eq=False)
class Part:
    """A block element. Its own text is that of its inline children."""

    element: HtmlElement
    parent: "Part | None"
    children: list["Part"] = field(default_factory=list)
    text: str = ""
    words: list[str] = field(default_factory=list)
    link_words: int = 0
    control_words: int = 0
    located: float = 0.0  # the share of its own words that trafilatura extracted
    # With all that is inside it:
    total: int = 0
    total_links: int = 0
    total_located: float = 0.0
    total_runs: int = 0


def words_of(text: str) -> list[str]:
    return (_PLAIN_WORD if text.isascii() else _WORD).findall(text.lower())


def parts_of(root: HtmlElement) -> list[Part]:
    """Every block element, in document order."""
    parts: list[Part] = []

    def add(element: HtmlElement, parent: Part | None, within: str) -> Part:
        part = Part(element, parent)
        parts.append(part)
        pieces: dict[str, list[str]] = {"": [], "a": [], "control": []}
        in_order: list[str] = []

        def gather(holder: HtmlElement, within: str) -> None:
            texts = [holder.text or ""]
            in_order.append(texts[0])
            for child in holder:
                tag = child.tag
                if tag in INLINE:
                    is_control = tag in ("button", "label")
                    in_order.append(" " * (tag == "br"))
                    gather(child, "a" if tag == "a" else "control" if is_control else within)
                else:
                    part.children.append(add(child, part, within))
                    in_order.append(" ")
                texts.append(child.tail or "")
                in_order.append(texts[-1])
            pieces[within] += texts

        gather(element, within)
        part.text = "".join(in_order).strip()
        if part.text:
            part.words = words_of(part.text)
            part.link_words = min(len(part.words), len(words_of(" ".join(pieces["a"]))))
            part.control_words = min(len(part.words), len(words_of(" ".join(pieces["control"]))))
        part.total = len(part.words) + sum(child.total for child in part.children)
        part.total_links = part.link_words + sum(child.total_links for child in part.children)
        part.total_runs = bool(part.words) + sum(child.total_runs for child in part.children)
        return part

    add(root, None, "")
    return parts


def coverage(parts: list[Part], text: str) -> list[float]:
    """The share of each part's own words that `text` has, in the same order or as a line."""
    words = words_of(text)
    shingles = set(zip(*(words[n:] for n in range(_SHINGLE)), strict=False))
    lines = {tuple(words_of(line)) for line in text.split("\n")}
    page = [word for part in parts for word in part.words]
    covered = [False] * len(page)
    for start, shingle in enumerate(zip(*(page[n:] for n in range(_SHINGLE)), strict=False)):
        if shingle in shingles:
            covered[start : start + _SHINGLE] = [True] * _SHINGLE
    shares, start = [], 0
    for part in parts:
        size = len(part.words)
        is_line = size and tuple(part.words) in lines
        shares.append(1.0 if is_line else sum(covered[start : start + size]) / (size or 1))
        start += size
    return shares


def _locate(parts: list[Part]) -> None:
    page = html.Element("html")
    page.append(copy.deepcopy(parts[0].element))
    text = trafilatura.extract(page, fast=True, include_comments=False) or ""
    for part, share in zip(parts, coverage(parts, text), strict=True):
        part.located = share
    for part in reversed(parts):
        inner = sum(child.total_located for child in part.children)
        part.total_located = part.located * len(part.words) + inner


@lru_cache(maxsize=4096)
def _kinds(names: str) -> frozenset[str]:
    # A utility class, such as `md:top-header` or `pt-[var(--nav)]`, names a style and not a part.
    plain = " ".join(name for name in names.split() if ":" not in name and "[" not in name)
    found = (_KIND_OF_NAME.get(word.lower()) for word in _NAME_PART.findall(plain))
    return frozenset(filter(None, found))


def kinds_of(element: HtmlElement) -> frozenset[str]:
    get = element.get
    return _kinds(f"{element.tag!s} {get('class', '')} {get('id', '')} {get('role', '')}")


@dataclass(frozen=True)
class _Setting:
    """What a part inherits from those around it."""

    marks: frozenset[str]
    scopes: tuple[Part, ...]
    shape: tuple[str, ...]  # the same for each post of a thread, or card of a listing


def _is_data_table(part: Part) -> bool:
    table = part.element
    if table.tag != "table" or part.total_links > part.total / 2:
        return False
    return table.find(".//th") is not None and table.find(".//table") is None


def _settings(parts: list[Part]) -> dict[Part, _Setting]:
    root = parts[0]
    settings = {root: _Setting(frozenset(), (root,) * len(_SCOPES), ())}
    for part in parts[1:]:
        assert part.parent
        if not part.total:
            continue
        outer, element = settings[part.parent], part.element
        tag = str(element.tag)
        # A name on most of the page, such as `has-sidebar`, says nothing about one part of it.
        marks = (
            {f"in {kind}" for kind in kinds_of(element)} if part.total < 0.6 * root.total else set()
        )
        if tag in ("main", "article", "footer", "header", "aside", "table", "li"):
            marks.add(f"in <{tag}>")
        if _is_data_table(part):
            marks.add("in a data table")
        if element.get("role") == "main":
            marks.add("in <main>")
        if element.get("data-collapsed") is not None:
            marks.add("collapsed")
        scopes = (
            part if part.total >= size else scope
            for size, scope in zip(_SCOPES.values(), outer.scopes, strict=True)
        )
        name = tag + "".join(element.get("class", "").split()[:1])
        settings[part] = _Setting(outer.marks | marks, tuple(scopes), (*outer.shape[-3:], name))
    return settings


def _about(scope: Part, name: str) -> dict[str, float]:
    size = scope.total or 1
    return {
        f"links {name}": scope.total_links / size,
        f"located {name}": scope.total_located / size,
        f"run length {name}": math.log1p(size / (scope.total_runs or 1)) / 3,
    }


def _main_heading(parts: list[Part], title: set[str]) -> Part | None:
    headings = [part for part in parts if part.element.tag == "h1" and part.total]
    return max(headings, key=lambda part: len(title.intersection(part.words)), default=None)


def signals_of(parts: list[Part], title: str, is_product: bool) -> dict[Part, dict[str, float]]:
    """Named numbers, most from 0 to 1, for each part that has words of its own."""
    _locate(parts)
    root, topic = parts[0], {word for word in words_of(title) if len(word) > 3}
    heading = _main_heading(parts, topic)
    settings = _settings(parts)
    runs = [part for part in parts if part.words]
    copies = Counter(part.text for part in runs)
    alike: defaultdict[tuple[str, ...], list[float]] = defaultdict(lambda: [0, 0, 0])
    for part in runs:
        tally = alike[settings[part].shape]
        tally[0] += 1
        tally[1] += len(part.words)
        tally[2] += part.located * len(part.words)
    found = {}
    seen: set[str] = set()
    words_before = since_heading = 0
    is_before_heading, section = heading is not None, None
    for part in parts:
        is_before_heading = is_before_heading and part is not heading
        if not (size := len(part.words)):
            continue
        setting, text = settings[part], part.text
        is_heading = part.element.tag in HEADINGS
        if is_heading and size < 8 and _ELSEWHERE.search(text) and part is not heading:
            section = str(part.element.tag)
        elif is_heading and section and str(part.element.tag) <= section:
            section = None
        count, words_alike, located_alike = alike[setting.shape]
        signals = dict.fromkeys(setting.marks, 1.0) | {
            "length": math.log(size) / 4,
            "links": part.link_words / size,
            "controls": part.control_words / size,
            "located": part.located,
            "page size": math.log(root.total) / 4 - 2,
            "sentence": text[-1] in ".!?。:",
            "heading": is_heading,
            "the title": part is heading,
            "paragraph": part.element.tag == "p",
            "code": part.element.tag == "pre",
            "price": bool(_PRICE.search(text)),
            "small print": size < 60 and bool(_SMALL_PRINT.search(text)),
            "on topic": len(topic.intersection(part.words)) / (len(topic) or 1),
            "has copies": copies[text] > 1,
            "is a copy": text in seen,
            "before the title": is_before_heading,
            "far from the title": math.log1p(since_heading / 100) / 4,
            "position": words_before / root.total,
            "under a heading that leads away": section is not None,
            "number alike": math.log(count) / 4,
            "page share alike": words_alike / root.total,
            "located alike": located_alike / words_alike,
        }
        for name, scope in zip(_SCOPES, setting.scopes, strict=True):
            signals |= _about(scope, name)
        if is_product:  # Its long lists are of other products, where a listing's are the point.
            signals |= {
                f"{name}, on a product page": signals.get(name, 0) for name in _BY_PAGE_TYPE
            }
        found[part] = signals
        seen.add(text)
        words_before += size
        since_heading += size * (not is_before_heading)
    return found
