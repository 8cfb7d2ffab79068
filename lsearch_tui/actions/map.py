"""`map`: a site's pages and their links, breadth first."""

import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.acting_links import address_acts, label_acts, signs_out
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.browser.page import DocumentGone, Page
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.tab_pool import WIDTH, TabPool
from lsearch_tui.search.failures import costs_only_this_page, http_error
from lsearch_tui.search.robots import Robots
from lsearch_tui.search.spacing import Spacing, seconds_asked

MAX_LINKS = 5000  # of one page
FEW_LINKS = 3
MAX_SKIPPED = 200
LINK_TEXT_CHARS = 160
PAGE_SECONDS = 15.0
SLOW_SECONDS = 1.0  # between pages, once a site has asked for fewer requests
_FILE = re.compile(
    r"\.(?:zip|gz|tgz|bz2|xz|7z|rar|tar|exe|msi|dmg|iso|deb|rpm|apk|whl|jar|pdf|docx?|xlsx?|pptx?|epub"
    r"|png|jpe?g|gif|webp|avif|ico|mp[34]|mov|webm|ogg|wav|woff2?)$",
    re.IGNORECASE,
)
Reason = Literal["robots", "robots_unreadable", "site_blocked", "signs_out", "acts", "file"]


class MappedLink(TypedDict):
    url: str
    text: str


class MappedPage(TypedDict):
    url: str
    title: str
    links: list[MappedLink]
    redirectedFrom: NotRequired[str]
    linksTruncated: NotRequired[bool]
    error: NotRequired[dict[str, Any]]


class Skipped(TypedDict):
    url: str
    reason: Reason


class SiteMap(TypedDict):
    url: str
    origin: str
    pages: list[MappedPage]
    blockedPages: int  # by the site policy
    skipped: NotRequired[list[Skipped]]  # the first MAX_SKIPPED
    skippedCount: NotRequired[int]
    truncated: NotRequired[Literal["limit", "timeout"]]  # why pages in reach were left out


@action("map", effect=Effect.NAVIGATES, example="example.com --depth 1", timeout_ms=60_000)
def map_site(
    call: Call,
    url: Annotated[str, Param("The page to start from", url=True)],
    *,
    depth: Annotated[int, Param("How many links deep to go; 0 is the start page alone")] = 1,
    limit: Annotated[int, Param("Most pages to visit")] = 100,
    ignore_robots: Annotated[bool, Param("Also visit what robots.txt disallows")] = False,
) -> SiteMap:
    """List a site's pages and their links, breadth first, within one origin.

    A page that fails carries its own error. When time runs out, the pages so far are returned.
    """
    start = url.partition("#")[0]
    if not start.startswith(("http:", "https:")):
        raise LsearchError("url_error", "Only http and https sites can be mapped.")
    with TabPool(call) as pool:
        return _Crawl(call, pool, start, depth, limit, obeys_robots=not ignore_robots).run()


def _links_of(page: Page, deadline: Deadline) -> Any:
    """A page with scripts and next to no links may be about to draw them."""
    while True:
        with suppress(DocumentGone):
            found = page.main.call("site-links.list", MAX_LINKS, deadline=deadline)
            if len(found["links"]) >= FEW_LINKS or not found["scripted"]:
                return found
            with page.awake(deadline):
                page.main.call("settling.settle", deadline.remaining() * 500, deadline=deadline)
            return page.main.call("site-links.list", MAX_LINKS, deadline=deadline)
        deadline.check("waiting for the page to stop redirecting")


def _documents_of(page: Page) -> dict[object, str]:
    """The address of each that the tab has loaded, or where the browser keeps no log, the last."""
    with suppress(LsearchError):
        return {
            it.id: it.url for it in page.network().entries if it.kind == "document" and it.status
        }
    return {page.url: page.url}


def _retry_after(page: Page) -> float:
    """How long the site asked for, with the tab's document. 0 if the browser keeps no log."""
    with suppress(LsearchError):
        entries = page.requests_of_document()
        for document in (it for it in reversed(entries) if it.kind == "document"):
            if document.status == HTTPStatus.TOO_MANY_REQUESTS:
                headers = {name.lower(): value for name, value in document.response_headers}
                return seconds_asked(headers.get("retry-after", ""))
    return 0.0


def _acting_links(told: list[dict[str, Any]]) -> dict[str, Reason]:
    return {
        it["url"]: "signs_out" if any(map(signs_out, (it["url"], *it["names"]))) else "acts"
        for it in told
        if it["writes"] or address_acts(it["url"]) or any(map(label_acts, it["names"]))
    }


class _Crawl:
    """Pages load side by side but are taken in order, so the map does not depend on timing."""

    def __init__(
        self, call: Call, pool: TabPool, start: str, depth: int, limit: int, *, obeys_robots: bool
    ) -> None:
        self.call, self.pool, self.depth, self.limit = call, pool, depth, limit
        self.obeys_robots = obeys_robots
        self.map = SiteMap(url=start, origin=urls.origin_of(start), pages=[], blockedPages=0)
        self.page_seconds = min(PAGE_SECONDS, call.deadline.remaining() / 2)
        self.robots = Robots()
        self.spacing, self.least_gap = Spacing(), 0.0
        self.seen: set[str] = set()
        self.acting: dict[str, Reason] = {}  # The crawl carries the person's cookies.
        self.requested: set[str] = set()
        self.listed: set[str] = set()
        self.waiting: deque[tuple[str, int]] = deque()
        self.loading: deque[tuple[str, int, Future[MappedPage]]] = deque()

    def run(self) -> SiteMap:
        pages = self.map["pages"]
        if self.depth:  # These open while robots.txt and the start page load.
            self.pool.prepare(min(WIDTH, self.limit) - 1)
        self._read_robots()
        self._consider(self.map["url"], 0)
        while self.loading or (self.waiting and len(pages) < self.limit):
            while self.waiting and len(pages) + len(self.loading) < self.limit:
                url, depth = self.waiting.popleft()
                self.loading.append(
                    (url, depth, self.pool.submit(partial(self._visit, url, depth)))
                )
            self.call.progress("Mapping", len(pages), len(pages) + len(self.loading))
            self._take(*self.loading.popleft())
        if self.waiting:
            self.map.setdefault("truncated", "limit")
        for page in pages:
            page["url"] = shown_address(page["url"])
        return self.map

    def _read_robots(self) -> None:
        if self.obeys_robots:
            self.robots = self.pool.submit(self._fetch_robots).result()

    def _fetch_robots(self, page: Page) -> Robots:
        origin, deadline = self.map["origin"], self.call.deadline.within(self.page_seconds / 2)
        self.call.tabs.restrict(page, acting=())
        robots = Robots.fetch(page, origin, deadline)
        self.call.record.visited(
            f"{origin}/robots.txt", "http_error" if robots.unreadable else "ok"
        )
        return robots

    def _consider(self, url: str, depth: int) -> None:
        address = urls.parse(url)
        if url in self.seen or not address or address.origin != self.map["origin"]:
            return
        self.seen.add(url)
        if self.call.rules.refusal(url):
            self._skip(url, "site_blocked")
        elif not self.robots.allows(url):
            self._skip(url, "robots")
        elif depth and self.robots.unreadable:
            self._skip(url, "robots_unreadable")
        elif depth and (reason := self.acting.get(url)):
            self._skip(url, reason)
        elif depth and _FILE.search(address.path):
            self._skip(url, "file")
        else:
            self.waiting.append((url, depth))

    def _skip(self, url: str, reason: Reason) -> None:
        self.map["blockedPages"] += reason == "site_blocked"
        self.map["skippedCount"] = self.map.get("skippedCount", 0) + 1
        if self.map["skippedCount"] <= MAX_SKIPPED:
            self.map.setdefault("skipped", []).append(Skipped(url=url, reason=reason))

    def _take(self, url: str, depth: int, future: Future[MappedPage]) -> None:
        try:
            page = future.result()
        except LsearchError as error:
            if depth == 0 or not costs_only_this_page(error, self.call.deadline):
                raise
            if error.code == "site_blocked":
                return self._skip(url, "site_blocked")
            if error.code == "timeout" and url not in self.requested:
                self.map["truncated"] = "timeout"
                return None
            if not self.call.deadline.remaining():
                self.map["truncated"] = "timeout"
            page = MappedPage(url=url, title="", links=[], error=error.to_json())
        if (
            depth == 0 and urls.origin_of(page["url"]) != self.map["origin"]
        ):  # as from example.com to www.
            self.map["origin"] = urls.origin_of(page["url"])
            self._read_robots()
        if page["url"] in self.listed:
            return None
        self.listed.add(page["url"])
        self.seen.add(page["url"])
        self.map["pages"].append(page)
        if depth < self.depth:
            for link in page["links"]:
                self._consider(link["url"], depth + 1)
        return None

    @contextmanager
    def _journalled(self, page: Page, url: str) -> Iterator[None]:
        """Journal an address, and every other that loading it leads to."""
        outcome, earlier = "ok", _documents_of(page)
        try:
            yield
        except LsearchError as error:
            outcome = error.code
            raise
        finally:
            led_to = [it for key, it in _documents_of(page).items() if key not in earlier]
            for address in dict.fromkeys([url, *led_to]):
                self.call.record.visited(address, outcome if address == url else "ok")

    def _visit(self, url: str, depth: int, page: Page) -> MappedPage:
        """A page that is refused as one too many is asked for once more, after the wait."""
        self._wait_for_turn()
        mapped = self._load(url, depth, page)
        if self._slows_down(mapped, page):
            try:
                self._wait_for_turn()
            except LsearchError:
                self.call.deadline.check_cancelled()
                return mapped
            self._slows_down(mapped := self._load(url, depth, page), page)
        return mapped

    def _wait_for_turn(self) -> None:
        gap = max(self.robots.delay, self.least_gap)
        self.spacing.wait(self.map["origin"], gap, self.call.deadline)

    def _slows_down(self, mapped: MappedPage, page: Page) -> bool:
        if mapped.get("error", {}).get("status") != HTTPStatus.TOO_MANY_REQUESTS:
            return False
        self.least_gap = SLOW_SECONDS
        self.spacing.hold_off(self.map["origin"], max(_retry_after(page), SLOW_SECONDS))
        return True

    def _load(self, url: str, depth: int, page: Page) -> MappedPage:
        self.requested.add(url)
        deadline = self.call.deadline.within(self.page_seconds) if depth else self.call.deadline
        # A harmless address can still redirect to one that acts.
        self.call.tabs.restrict(page, acting=list(self.acting) if depth else None)
        with self._journalled(page, url):
            loaded = page.navigate(url, deadline)
            if loaded.is_download:
                raise LsearchError("unsupported", "This is a file, not a page.", "Use `read`.")
            found = _links_of(page, deadline)
            self.call.private.look_at(page)
        final = found["url"].partition("#")[0]
        self.call.rules.check(final)
        if depth < self.depth:
            self.acting |= _acting_links(found["told"])
        links = [MappedLink(url=link, text=text[:LINK_TEXT_CHARS]) for link, text in found["links"]]
        mapped = MappedPage(url=final, title=found["title"], links=links)
        if final != url:
            mapped["redirectedFrom"] = url
        if found["truncated"]:
            mapped["linksTruncated"] = True
        if depth and urls.origin_of(final) != self.map["origin"]:
            mapped["links"] = []
        if error := http_error(loaded.status):
            mapped |= {"links": [], "error": error.to_json()}
        return mapped
