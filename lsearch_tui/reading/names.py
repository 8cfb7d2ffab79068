"""What authors call the parts of a page, in classes, ids, roles and tags."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from lsearch_tui.reading.tree import HEADINGS

_NAMES = {
    "menu": "nav navbar navigation menu menubar megamenu submenu dropdown toolbar topbar drawer",
    "trail": "breadcrumb breadcrumbs pagination pager toc skip prev previous next",
    "header": "header masthead banner announcement",
    "footer": "footer contentinfo copyright legal disclaimer disclosure",
    "aside": "aside sidebar complementary rail",
    "widget": "widget",
    "related": "related recommended recommendations recommendation similar upsell popular "
    "trending recent recently latest more also teaser",
    "promo": "promo ad ads advert advertisement sponsor sponsored cta newsletter subscribe signup",
    "social": "share sharing social follow actions reactions vote controls buttons",
    "popup": "modal popup dialog overlay tooltip cart minicart login search",
    "filter": "filter filters facet facets sort refinement refinements",
    "form": "form",
    "byline": "meta author byline tags date signature user username avatar stats bio timestamp",
    "caption": "caption figcaption credit credits",
    "review": "review reviews testimonial testimonials rating",
    "comment": "comment comments commentlist reply replies",
    "answer": "answer answers",
    "thread": "thread topic forum discussion",
    "slides": "carousel slider swiper slick slide gallery",
    "main": "main",
    "article": "article post entry message story",
    "prose": "content body text description prose markdown rte richtext",
    "lead": "hero intro lead summary excerpt subtitle",
    "quote": "quote blockquote",
    "detail": "faq accordion spec specs specifications features details tab tabs",
    "card": "card item tile result",
    "product": "product products price",
    "button": "btn button",
    "hidden": "hidden sr mobile",
    "notice": "alert warning caution danger error notice note admonition callout correction",
    "footnote": "footnote footnotes endnote endnotes",
}
CLUTTER = frozenset(
    ("menu", "trail", "header", "footer", "aside", "related", "promo", "social", "popup", "filter")
)
_KIND_OF_NAME = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")

Names = frozenset[str]


@lru_cache(maxsize=4096)
def _split(label: str) -> tuple[Names, Names]:
    # A utility class, such as `md:top-header` or `pt-[var(--nav)]`, names a style and not a part.
    plain = " ".join(name for name in label.split() if ":" not in name and "[" not in name)
    names = frozenset(word.lower() for word in _NAME_PART.findall(plain) if len(word) > 1)
    return names, frozenset(_KIND_OF_NAME[name] for name in names if name in _KIND_OF_NAME)


def names_of(element: HtmlElement) -> tuple[Names, Names]:
    """The words in an element's names, and the kinds of part that they stand for."""
    get, tag = element.get, element.tag
    # A manual's ids are its headings, such as "filter-objects", and do not name a kind of part.
    anchor = "" if tag in ("section", "dt") or tag in HEADINGS else get("id", "")
    return _split(f"{tag!s} {get('class', '')} {anchor} {get('role', '')} {get('itemprop', '')}")
