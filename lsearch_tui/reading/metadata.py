"""What a page says about itself, in JSON-LD, OpenGraph, meta tags and microdata."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any, cast

from lsearch_tui.base.text import from_json, one_line
from lsearch_tui.reading.model import Card, Source

Node = dict[str, Any]

_WRAPPER = re.compile(r"^\s*(<!--|/[/*]\s*<!\[CDATA\[(\s*\*/)?)|(-->|/[/*] ?\]\]>( ?\*/)?)\s*$")
_TRAILING_COMMA = re.compile(r",(?=\s*[}\]])")
_MAX_NESTING = 40
# Types that describe the site or the page's parts, where the others describe its subject.
_SUPPORTING = re.compile(
    r"WebSite|Organization|Corporation|Person|BreadcrumbList|ImageObject|SiteNavigationElement|WP.*"
)
_GENERIC = re.compile(r".*Page|ItemList|VideoObject")


def json_ld(source: Source) -> list[Any]:
    """Every block that parses, allowing for the slips that browsers never complain of."""
    values = []
    for script in source.json_ld:
        text = _WRAPPER.sub("", script.strip())
        for attempt in (text, _TRAILING_COMMA.sub("", text)):
            try:
                value = json.loads(attempt, strict=False, parse_constant=lambda _: None)
                if _nests_within(value, _MAX_NESTING):
                    values += _many(from_json(json.dumps(value, allow_nan=False)))
                break
            except (ValueError, RecursionError):
                continue
    return values


def _nests_within(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels > 0 and all(_nests_within(part, levels - 1) for part in inner)


def _many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _nodes(values: list[Any]) -> Iterator[Node]:
    for value in values:
        if isinstance(value, dict):
            yield value
            yield from _nodes(_many(value.get("@graph")) + _many(value.get("mainEntity"))[:1])


def type_of(node: Node) -> str:
    names = (name for name in _many(node.get("@type")) if isinstance(name, str))
    return next(names, "").rpartition("/")[2]


class Statements:
    """Look-ups that give the first plain value stated, or None."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.nodes = [node for node in _nodes(json_ld(source)) if node.keys() - {"@graph"}]
        self._by_id = {str(node["@id"]): node for node in self.nodes if "@id" in node}
        subjects = (n for n in self.nodes if type_of(n) and not _SUPPORTING.fullmatch(type_of(n)))
        self.subjects = sorted(subjects, key=lambda node: bool(_GENERIC.fullmatch(type_of(node))))

    def follow(self, nodes: list[Any], path: str) -> list[Any]:
        for key in path.split("."):
            values = (v for node in nodes if isinstance(node, dict) for v in _many(node.get(key)))
            nodes = [
                {**self._by_id.get(str(value.get("@id")), {}), **value}
                if isinstance(value, dict)
                else value
                for value in list(values)[:50]
            ]
        return nodes

    def linked(self, *paths: str, within: list[Node] | None = None) -> str | None:
        for node in self.subjects if within is None else within:
            for path in paths:
                if found := next(filter(None, map(_plain, self.follow([node], path))), None):
                    return found
        return None

    def meta(self, *names: str) -> str | None:
        return next(filter(None, (_plain(self._source.meta.get(name)) for name in names)), None)

    def item(self, name: str, *scopes: str) -> str | None:
        """A microdata property, if it belongs to one of the scopes ("" is the outermost)."""
        values = (
            value
            for scope, names, value in self._source.microdata
            if name in names.split() and scope in ("", *scopes)
        )
        return next(filter(None, map(_plain, values)), None)

    @property
    def is_product(self) -> bool:
        """Whether the page is about one product."""
        products = [node for node in self.subjects if type_of(node) in ("Product", "ProductGroup")]
        return 0 < len(products) <= 2 or self.meta("og:type") == "product"

    @property
    def author(self) -> str | None:
        for node in self.subjects:
            people = self.follow([node], "author")
            names = [_plain(one.get("name") if isinstance(one, dict) else one) for one in people]
            if any(names):
                return ", ".join(dict.fromkeys(filter(None, names)))
        by_line = (
            value
            for scope, name, value in self._source.microdata
            if (scope, name) == ("author", "name")
        )
        stated = (
            self.meta("author"),
            self.meta("article:author", "dc.creator"),
            self.item("author"),
            next(by_line, None),
        )
        return next((name for name in stated if name and "://" not in name), None)

    @property
    def published(self) -> str | None:
        return (
            self.linked("datePublished", "uploadDate", "dateCreated")
            or self.meta(
                "article:published_time", "og:published_time", "date", "dc.date", "pubdate"
            )
            or self.item("datePublished")
        )


def _plain(value: Any) -> str | None:
    if isinstance(value, dict):
        value = value.get("@value")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    return one_line(html.unescape(str(value)), 500) or None


def card_of(source: Source, stated: Statements) -> Card:
    sites = [node for node in stated.nodes if type_of(node) == "WebSite"]
    kind = type_of(stated.subjects[0]) if stated.subjects else None
    card = {
        "type": _plain(kind) or stated.meta("og:type"),
        "site": stated.meta("og:site_name")
        or stated.linked("name", within=sites)
        or stated.linked("publisher.name")
        or stated.meta("application-name"),
        "author": stated.author,
        "published": stated.published,
        "modified": stated.linked("dateModified")
        or stated.meta("article:modified_time", "og:updated_time", "last-modified")
        or stated.item("dateModified"),
        "canonical": source.canonical or stated.meta("og:url"),
    }
    return cast(Card, {key: one_line(value, 500) for key, value in card.items() if value})
