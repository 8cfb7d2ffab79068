"""What is known about a whole page that tells an article from a forum, a shop or a manual."""

import re
from collections import Counter

from lsearch_tui.reading.landmarks import Landmarks
from lsearch_tui.reading.metadata import Statements, type_of
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.parts import words_of
from lsearch_tui.reading.tree import HEADINGS

_STATED = {
    "article": "Article|BlogPosting",
    "forum": "Discussion|QAPage",
    "collection": "Collection|ItemList",
    "service": "Service|Business|Software",
    "questions": "FAQ",
}
_IN_ADDRESS = {
    "article": r"blog|news|article|/20\d\d/",
    "forum": r"forum|thread|topic|communit|discuss|question|/t/|/comments/|/issues/",
    "manual": r"\bdocs?\b|manual|reference|wiki",
    "collection": "collection|categor|shop|/c/",
    "product": "/products?/|/p/",
    "service": "service|solution",
}
_TELLING = (
    "comment",
    "answer",
    "thread",
    "byline",
    "article",
    "product",
    "card",
    "filter",
    "quote",
)


def page_signals(page: Landmarks, source: Source) -> dict[str, float]:
    root, stated = page.parts[0], Statements(source)
    size, runs = root.total or 1, root.runs or 1
    types = " ".join(map(type_of, stated.nodes))
    og_type = (stated.meta("og:type") or "").lower()
    own_address = (source.canonical or stated.meta("og:url") or "").lower().partition("//")[2]
    slug = own_address.rstrip("/").partition("/")[2].rpartition("/")[2]
    counts = Counter(kind for part in page.parts for kind in part.kinds)
    copies = Counter(run.text for run in page.runs)
    linked_headings = sum(part.tag in HEADINGS and part.is_links for part in page.parts)
    return {
        "size": size,
        "links": root.total_links / size,
        "prose": root.total_prose / size,
        "run length": size / runs,
        "prices": root.prices / runs,
        "images": root.images / size,
        "headings": root.headings / size,
        "linked headings": linked_headings / (root.headings or 1),
        "dates": root.dates / size,
        "copies": sum(count for count in copies.values() if count > 2) / runs,
        "code": sum(run.tag == "pre" for run in page.runs),
        "body": page.body.total / size,
        "body size": page.body.total,
        "body prose": page.body.total_prose / (root.total_prose or 1),
        "heading length": page.title.total if page.title else 0,
        "title length": len(words_of(source.title)),
        "slug length": len(words_of(slug)) if own_address else -1,
        "shared as an article": og_type == "article",
        "shared as a product": "product" in og_type,
        "shared as a site": og_type == "website",
        "states a product": stated.is_product,
        "states a date": bool(stated.published),
        "states an author": bool(stated.author),
        **{f"states {name}": bool(re.search(one, types)) for name, one in _STATED.items()},
        **{
            f"{name} address": bool(re.search(one, own_address))
            for name, one in _IN_ADDRESS.items()
        },
        **{f"parts named {kind}": counts[kind] for kind in _TELLING},
    }
