"""What lsearch knows of a search engine: its address, its filters, and how its pages look."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote_plus, urlencode, urlsplit

from lsearch_tui.search.filters import OPERATORS, Filters

Parameters = Mapping[str, str]
# Outside quotes: !w, w! and a lone !, and a leading backslash, which goes to the first result.
_BANG = re.compile(r'("[^"]*")|(?<!\S)(?:!\w[^\s"]*|\w*!(?!\S))|^\s*\\[^\s"]*')


@dataclass(frozen=True)
class Layout:
    """CSS selectors for one look of a results page. Of several, the first to match wins."""

    result: str  # each result's block, or its title link
    link: tuple[str, ...] = (":is(h1, h2, h3, h4) a[href]", "a[href]")
    block: str = ""  # around a title link; by default, all that holds no other result
    title: str = ""  # by default the link's heading, or its text
    snippet: tuple[str, ...] = ()  # by default the block's first real paragraph
    filler: str = ""  # parts of the snippet to leave out
    date: str = ""
    destination: str = ""  # an attribute of the block that holds the real address
    ad: str = ""  # ancestors that make a result an ad
    skip: str = ""  # ancestors that make it no result at all


@dataclass(frozen=True)
class Engine:
    """An engine is data, and a package adds one through the `lsearch.engines` entry point.

    Fields that end in `_path` or `_url` are regular expressions, searched for in one.
    """

    name: str
    url: str  # with {query}; {page} and filters such as {lang} may stand in it too
    layouts: tuple[Layout, ...] = ()
    # Each gives the parameters for one filter, or None for a value that the engine lacks.
    filters: Mapping[str, Callable[[Filters], Parameters | None]] = field(default_factory=dict)
    operators: bool = True  # whether it understands site: and filetype:
    paging: Callable[[int], Parameters] | None = None  # the parameters of page N, counted from 1
    next: str = ""  # the link to the next page
    more: str = ""  # or a button for it. Not for the config, which must not get a page clicked.
    empty: str = ""
    captcha: str = ""
    captcha_url: str = ""
    consent: str = ""
    consent_url: str = ""
    # Paths of the engine's own redirect links. Those that `unwrap` cannot decode are requested.
    redirect_path: str = ""
    ad_url: str = ""
    unwrap: Callable[[str], str | None] = lambda url: None
    hosts: str = ""  # a regular expression for the engine's hosts besides that of `url`
    internal: bool = False  # whether pages on those hosts can be results, as in a wiki
    bangs: bool = False  # whether a word such as !w sends the query on to another site
    unproven: tuple[str, ...] = ()  # filters that are sent, but not known to narrow the results
    max_query_chars: int | None = None
    max_pages: int | None = None

    def supports(self, name: str) -> bool:
        return name not in self.unproven and (
            name in self.filters
            or f"{{{name}}}" in self.url
            or (self.operators and name in OPERATORS)
        )

    def ignored(self, filters: Filters) -> list[str]:
        """The filters that were asked for and cannot be applied."""
        return [
            name
            for name in filters.given()
            if not self.supports(name)
            or (name in self.filters and self.filters[name](filters) is None)
        ]

    def spelled(self, query: str, filters: Filters) -> str:
        """The query as the engine gets it."""
        given = filters.given()
        if self.bangs:
            query = _BANG.sub(lambda found: found[1] or f"'{found[0]}'", query)
        for name in OPERATORS:
            if self.operators and name in given and f"{{{name}}}" not in self.url:
                query += f" {name}:{given[name]}"
        return query

    def address(self, query: str, filters: Filters, page: int = 1) -> str:
        url, query = self.url, self.spelled(query, filters)
        for name, value in {**vars(filters), "page": str(page), "query": query}.items():
            url = url.replace(f"{{{name}}}", quote_plus(value or ""))
        parameters: dict[str, str] = {}
        for name in filters.given().keys() & self.filters.keys():
            parameters |= self.filters[name](filters) or {}
        if page > 1 and self.paging:
            parameters |= self.paging(page)
        return with_parameters(url, dict(sorted(parameters.items())))

    def owns(self, url: str) -> bool:
        host = urlsplit(url).hostname or ""
        return host == urlsplit(self.url).hostname or bool(
            self.hosts and re.fullmatch(self.hosts, host)
        )

    @property
    def numbers_pages(self) -> bool:
        return self.paging is not None or "{page}" in self.url


def parameters_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))


def with_parameters(url: str, parameters: Parameters) -> str:
    """Add the parameters that the URL does not have yet."""
    present = parameters_of(url)
    added = urlencode({name: value for name, value in parameters.items() if name not in present})
    parts = urlsplit(url)
    return parts._replace(query="&".join(filter(None, (parts.query, added)))).geturl()
