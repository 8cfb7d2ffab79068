"""The price, rating and byline that a page states. Nothing is guessed or defaulted."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from lsearch_tui.reading.metadata import Statements
from lsearch_tui.reading.tree import line_of

Value = str | float

# Spaces and apostrophes count as separators only before a group of three digits.
_NUMBER = r"\d{1,12}(?:[.,]\d{1,9}|[ '’\u00a0\u202f]\d{3}(?!\d)){0,5}"
_SYMBOLS = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD",
    "HK$": "HKD", "R$": "BRL", "MX$": "MXN", "S$": "SGD", "€": "EUR", "£": "GBP", "₹": "INR",
    "₩": "KRW", "₽": "RUB", "₺": "TRY", "zł": "PLN", "Kč": "CZK", "円": "JPY",
    "$": None, "元": None, "¥": None, "￥": None, "kr": None,  # several countries write these
}  # fmt: skip
_CODES = "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|KRW|SGD|HKD|ZAR"
_CURRENCY = "|".join([_CODES, *map(re.escape, _SYMBOLS)])
_MONEY = re.compile(
    rf"(?:({_CODES}) ?(?=[$¥]))?((?<![A-Z])(?:{_CURRENCY})|\$) ?({_NUMBER})(?: ?({_CODES}))?"
    rf"|({_NUMBER})(?:,-)? ?(?:\$ ?(?={_CODES}))?({_CURRENCY})"
)
_OUT_OF = re.compile(r"(\d{1,3}(?:[.,]\d+)?) ?(?:stars? )?(?:/|out of|of|von|sur|de) ?(5|10|100)\b")
_REVIEWS = re.compile(
    rf"({_NUMBER}) (?:\w+ )?(?:reviews?|ratings?|bewertungen|avis|reseñas)\b", re.IGNORECASE
)
_BARE_RATING = re.compile(r"(?i)(rating:? |rated )?[★☆ ]*\d[.,]\d+( ?stars?| ?★+)?")
_FORMER = re.compile(
    r"(?<![a-z])(old|was|compare|strike\w*|original|list|msrp|rrp|sav\w+|shipping)(?![a-z])"
)
_ELSEWHERE = re.compile(r"related|recommend|upsell|mini-?cart|shipping")
_PRICE_LABEL = re.compile(r"(?i)^(price|preis|prix) ?:? ")
_BY = re.compile(r"(?i)^(written |posted )?by:? ")
_LONGEST_LINE = 80


def number(text: str | None, *, machine: bool = False) -> float | None:
    """The first number in a text, as any country writes it.

    A lone separator before three digits groups thousands, except a point in `machine` data.
    """
    found = re.search(_NUMBER, text or "")
    if not found:
        return None
    digits = re.sub(r"[^\d.,]", "", found[0])
    marks = re.findall(r"[.,]", digits)
    whole, _, last = digits.rpartition(marks[-1]) if marks else (digits, "", "")
    is_grouping = marks.count(marks[-1]) > 1 if len(marks) > 1 else len(last) == 3
    if len(marks) == 1 and (len(whole) > 3 or whole == "0" or (machine and marks == ["."])):
        is_grouping = False
    value = float(re.sub(r"\D", "", whole) + ("" if is_grouping else ".") + last)
    return None if not math.isfinite(value) else int(value) if value.is_integer() else value


def _money(text: str | None) -> dict[str, Any]:
    found = _MONEY.search(text or "")
    if not found:
        return {}
    sign = found[1] or found[4] or found[2] or found[6]
    return {"price": number(found[3] or found[5]), "currency": _SYMBOLS.get(sign, sign)}


def _offer(price: str | None, currency: str | None) -> dict[str, Any]:
    written = _money(price)
    amount = written.get("price") or number(price, machine=True)
    return {"price": amount, "currency": currency or written.get("currency")}


def _from_json_ld(stated: Statements, _: HtmlElement) -> dict[str, Any]:
    priced = ("offers", "offers.priceSpecification", "offers.offers", "hasVariant.offers")
    offers = [o for path in priced for o in stated.follow(stated.subjects, path)] + stated.subjects
    offer = [one for one in offers if stated.linked("price", "lowPrice", within=[one])][:1]
    rated = stated.follow(stated.subjects, "aggregateRating")[:1]
    rated = rated or stated.follow(stated.subjects, "reviewRating")[:1]
    return {
        "title": stated.linked("headline", "name"),
        **_offer(
            stated.linked("price", "lowPrice", within=offer),
            stated.linked("priceCurrency", within=offer),
        ),
        "rating": number(stated.linked("ratingValue", within=rated), machine=True),
        "rating_max": number(stated.linked("bestRating", within=rated)),
        "reviews_count": number(stated.linked("reviewCount", "ratingCount", within=rated)),
    }


def _from_meta(stated: Statements, _: HtmlElement) -> dict[str, Any]:
    def rating(name: str) -> str | None:
        return stated.item(name, "aggregateRating")

    return {
        "title": stated.meta("og:title", "twitter:title") or stated.item("headline"),
        "author": stated.author,
        "published_at": stated.published,
        **_offer(
            stated.meta("product:price:amount", "og:price:amount")
            or stated.item("price", "offers", "priceSpecification"),
            stated.meta("product:price:currency", "og:price:currency")
            or stated.item("priceCurrency", "offers", "priceSpecification"),
        ),
        "rating": number(rating("ratingValue"), machine=True),
        "rating_max": number(rating("bestRating")),
        "reviews_count": number(rating("reviewCount") or rating("ratingCount")),
    }


def _name_of(element: HtmlElement) -> str:
    return " ".join(element.get(name, "") for name in ("class", "id", "rel", "itemprop")).lower()


def _named(root: HtmlElement, pattern: str) -> Iterator[HtmlElement]:
    """The innermost elements with such a name come first."""
    matches = re.compile(pattern).search
    found = [element for element in root.iter() if matches(_name_of(element))][:200]
    outer = {above for element in found for above in element.iterancestors()}
    return iter(sorted(found, key=lambda element: element in outer))


def _price_shown(root: HtmlElement, lines: list[str]) -> dict[str, Any]:
    """In an element that is named as the price, or else on the one line that is only a price."""
    for element in list(root.iter()):
        name = _name_of(element)
        if element.tag in ("del", "s") or ("price" in name and _FORMER.search(name)):
            element.clear(keep_tail=True)
        elif element.tag == "sup" and re.fullmatch(r"\d\d", element.text or ""):
            element.text = f".{element.text}"
    named = (
        line_of(element)
        for element in _named(root, "price|preis|prix")
        if not any(_ELSEWHERE.search(_name_of(up)) for up in islice(element.iterancestors(), 5))
    )
    alone = {line for line in lines if _MONEY.fullmatch(_PRICE_LABEL.sub("", line))}
    return next(filter(None, map(_money, (*named, *(alone if len(alone) == 1 else ())))), {})


def _rating_shown(root: HtmlElement, lines: list[str]) -> dict[str, Any]:
    stars = _named(root, r"(?<![a-z])(ratings?|stars?)(?![a-z])")
    texts = [f"{line_of(one)} {one.get('aria-label', '')}".strip() for one in stars]
    texts += [line for line in lines if re.search(r"(?i)\b(stars?|rated|rating)\b|★", line)]
    found = {}
    if scale := next(filter(None, map(_OUT_OF.search, texts)), None):
        found = {"rating": number(scale[1], machine=True), "rating_max": number(scale[2])}
    elif bare := next((text for text in texts if _BARE_RATING.fullmatch(text)), None):
        found = {"rating": number(bare, machine=True)}
    counts = (*texts, *map(line_of, _named(root, "review")), *lines)
    if count := next(
        filter(None, (_REVIEWS.search(text[:_LONGEST_LINE]) for text in counts)), None
    ):
        found["reviews_count"] = number(count[1])
    return found


def _from_page(_: Statements, root: HtmlElement) -> dict[str, Any]:
    short = (line_of(one) for one in root.iter("p", "div", "li", "td") if len(one) < 5)
    lines = [line for line in short if len(line) < _LONGEST_LINE]
    names = (_BY.sub("", line_of(one)) for one in _named(root, r"author(?!i)|byline"))
    return {
        "title": next(map(line_of, root.iter("h1")), None),
        "author": next((name for name in names if 0 < len(name) < 60), None),
        "published_at": next((time.get("datetime") for time in root.iter("time")), None),
        **_rating_shown(root, lines),
        **_price_shown(root, lines),
    }


def fields_of(
    wanted: Sequence[str], stated: Statements, content: HtmlElement, title: str
) -> dict[str, Value]:
    readers: list[Callable[[Statements, HtmlElement], dict[str, Any]]]
    readers = [_from_json_ld, _from_meta, _from_page, lambda *_: {"title": title}]
    found: dict[str, Value] = {}
    for reader in readers:
        if found.keys() >= set(wanted):
            break
        values = reader(stated, content)
        # A currency or a scale goes only with the number that it was stated beside.
        for amount, unit in (("price", "currency"), ("rating", "rating_max")):
            if amount in found and values.get(amount) not in (None, found[amount]):
                values[unit] = None
        found = {name: value for name, value in values.items() if value not in (None, "")} | found
    return {name: found[name] for name in wanted if name in found}
