"""Finding where a result's link leads, without loading that page."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypedDict
from urllib.parse import urlsplit

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page
from lsearch_tui.search import dates
from lsearch_tui.search.answer import Hit
from lsearch_tui.search.engine import Engine

MAX_WRAPPERS = 4
RESOLVE_SECONDS = 3.0
RESOLVERS = 12
_CITED_HOST = re.compile(r"(?:https?://)?(?:www\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})(?:[/ ›]|$)")
_FORWARDS = (
    re.compile(
        r"""<meta\b[^<>]{0,200}?content=["']?[\d.]+\s*;\s*url=['"]?(?P<markup>[^'"<>\s]+)""", re.I
    ),
    re.compile(
        r"""(?:location(?:\.href)?\s*=|location\.(?:replace|assign)\(|[uU]rl\s*=)\s*(["'])(?P<script>http[^\n]{1,8000}?)\1"""
    ),
)
_SCRIPT_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))")


class RawHit(TypedDict):
    """A hit as serp-hit.js reports it."""

    title: str
    snippet: str
    href: str
    stated: str
    cite: str
    date: str
    ad: bool


def _web_address(url: str | None) -> urls.Address | None:
    address = urls.parse(url) if url else None
    return address if address and address.scheme in ("http", "https") else None


def _domain(address: urls.Address) -> str:
    return address.host.removeprefix("www.")


def _is_redirect(engine: Engine, address: urls.Address) -> bool:
    pattern = engine.redirect_path
    return bool(pattern and re.search(pattern, address.path)) and engine.owns(address.href)


def _follow(engine: Engine, address: urls.Address) -> tuple[urls.Address, bool, bool]:
    """Decode wrappers as far as possible: the address, whether it is final, whether it is an ad."""
    ad = False
    for _ in range(MAX_WRAPPERS):
        is_ad_link = bool(engine.ad_url and re.search(engine.ad_url, address.href))
        ad = ad or is_ad_link
        if not is_ad_link and not _is_redirect(engine, address):
            return address, True, ad
        if not (inner := _web_address(engine.unwrap(address.href))):
            break
        address = inner
    return address, False, ad


def _is_navigation(engine: Engine, address: urls.Address) -> bool:
    """Whether this is another search on the engine itself, such as "Images for …"."""
    searches = re.search(r"/(?:s|v?search|html)?/?\?(?:.*&)?(?:q|wd|word)=", address.href)
    return not engine.internal and bool(searches) and engine.owns(address.href)


def hit_from(engine: Engine, seen: RawHit) -> Hit | None:
    if not seen["title"] or not (link := _web_address(seen["href"])):
        return None
    address, resolved, ad = _follow(engine, link)
    if not resolved and (stated := _web_address(seen["stated"])):
        address, resolved, _ = _follow(engine, stated)
    if resolved and _is_navigation(engine, address):
        return None
    cited = None if resolved else _CITED_HOST.match(seen["cite"].lower())
    return Hit(
        title=seen["title"],
        url=address.href,
        domain=cited[1] if cited else _domain(address),
        snippet=seen["snippet"],
        published=dates.published(seen["date"], seen["snippet"]),
        resolved=resolved,
        ad=ad or seen["ad"],
    )


def forwarded_to(source: str) -> str | None:
    """The address in a page that forwards by a meta refresh or by script."""
    markup, script = (pattern.search(source) for pattern in _FORWARDS)
    if markup:
        # Not html.unescape on the whole, which would take "&copy=1" for an entity.
        return re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), markup["markup"])
    if script:
        return _SCRIPT_ESCAPE.sub(lambda m: m[3] or chr(int(m[1] or m[2], 16)), script["script"])
    return None


def resolve(engine: Engine, page: Page, hits: list[Hit], deadline: Deadline) -> list[Hit]:
    """Ask the engine about its opaque links, all at once. To request an ad's would be a click."""
    opaque = [hit for hit in hits if not hit.resolved and not hit.ad]
    here = _web_address(page.url)
    if not opaque or not here or not engine.owns(here.href):
        return hits
    brief = deadline.within(min(RESOLVE_SECONDS, deadline.remaining() * 0.8))

    def resolved(hit: Hit) -> Hit:
        # Baidu links to its http site from its https one.
        link = here.origin + urlsplit(hit.url)._replace(scheme="", netloc="").geturl()
        try:
            target = page.redirect_of(link, brief) or forwarded_to(
                page.main.call("serp.forwarding", link, deadline=brief)
            )
        except LsearchError:
            deadline.check_cancelled()
            return hit
        if not (address := _web_address(target)):
            return hit
        address, final, ad = _follow(engine, address)
        walled = any(
            p and re.search(p, address.href) for p in (engine.captcha_url, engine.consent_url)
        )
        if not final or walled:
            return replace(hit, ad=ad)
        return replace(hit, url=address.href, domain=_domain(address), resolved=True, ad=ad)

    with ThreadPoolExecutor(RESOLVERS) as pool:
        found = dict(zip(opaque, pool.map(resolved, opaque), strict=True))
    return [found.get(hit, hit) for hit in hits]
