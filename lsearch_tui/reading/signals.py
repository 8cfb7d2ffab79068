"""What is known about each run of text on a page that bears on whether it is content."""

import copy
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import trafilatura
from lxml import html
from lxml.html import HtmlElement

from lsearch_tui.reading.parts import Part, coverage, words_of
from lsearch_tui.reading.tree import HEADINGS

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
_SCOPES = {"near": 40, "around": 250}  # words in the smallest ancestor that stands for each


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
    # A manual's ids are its headings, such as "filter-objects", and do not name a kind of part.
    anchor = "" if element.tag in ("section", "dt", *HEADINGS) else get("id", "")
    return _kinds(f"{element.tag!s} {get('class', '')} {anchor} {get('role', '')}")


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
