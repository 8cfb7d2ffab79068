"""`search` and `engines`."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from lsearch_tui.actions.read import read_in
from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.search_run import SearchRun, raise_if_all_failed
from lsearch_tui.core.tab_pool import WIDTH, TabPool
from lsearch_tui.search import chain, filters, registry, report
from lsearch_tui.search.answer import PAGE_SIZE, Hit, Query, Wall
from lsearch_tui.search.failures import costs_only_this_page, http_error
from lsearch_tui.search.merge import fuse

MAX_QUERY_CHARS = 2000
MAX_RESULTS = 1000
CONTENT_SHARE = 0.4  # of the time, kept for --with-content however slow an engine is
CHECK_QUERY = "python tutorial"
Content = dict[str, Any]  # a page as `read` gives it, or its `url` with `error` or `blocked`


class SearchResults(TypedDict):
    url: str
    title: str
    blocked: bool
    results: list[report.Result]
    blockedKind: NotRequired[Wall]
    hint: NotRequired[str]
    contents: NotRequired[list[Content]]


class Searched(TypedDict):
    query: str
    engine: str
    search: SearchResults
    meta: report.Meta
    targetId: NotRequired[str]


@action("search", effect=Effect.NAVIGATES, example='"rust async" --limit 3', followed=True)
def search(
    call: Call,
    query: Annotated[str, Param("What to search for", sent=True)],
    *,
    engine: Annotated[
        str | None,
        Param(
            "google (the default), bing, brave, duckduckgo, baidu or a custom engine; "
            "several, with commas, are tried in turn; all merges every one",
            metavar="NAMES",
            setting="search.engine",
        ),
    ] = None,
    merge: Annotated[
        bool, Param("Ask the engines at once (all, if none is named) and merge")
    ] = False,
    limit: Annotated[
        int | None,
        Param(
            "Most results: 10, or with --pages all",
            aliases=("--max-results",),
            setting="search.limit",
        ),
    ] = None,
    pages: Annotated[
        int | None, Param("Read up to this many pages", minimum=1, maximum=100)
    ] = None,
    lang: Annotated[str | None, Param("Language, such as en or zh-Hans", metavar="CODE")] = None,
    region: Annotated[str | None, Param("Country, such as US", metavar="CODE")] = None,
    freshness: Annotated[
        Literal["day", "week", "month", "year"] | None, Param("Only pages this recent")
    ] = None,
    safesearch: Annotated[
        Literal["off", "moderate", "strict"] | None, Param("Filter adult pages")
    ] = None,
    site: Annotated[str | None, Param("Only this site", metavar="HOST", sent=True)] = None,
    filetype: Annotated[
        str | None, Param("Only this kind of file, such as pdf", metavar="EXT", sent=True)
    ] = None,
    retry: Annotated[int, Param("Retries after a network error, with back-off")] = 0,
    snippet_chars: Annotated[int, Param("Cut each snippet to this length")] = 120,
    compact: Annotated[bool, Param("Only rank, title and url")] = False,
    details: Annotated[bool, Param("Add https, publishedAt, kind and urlResolved")] = False,
    ads: Annotated[bool, Param("Include ads, marked isAd")] = False,
    with_content: Annotated[bool, Param("Also read each result's page")] = False,
    content_chars: Annotated[int, Param("Cut each page's text to this length")] = 2000,
    focus: Annotated[
        str | None,
        Param("Read only the passages about this (implies --with-content)", metavar="TEXT"),
    ] = None,
    cache_ttl: Annotated[int, Param("Reuse an answer up to this old", metavar="SECONDS")] = 300,
    no_cache: Annotated[bool, Param("Neither read nor write the cache")] = False,
    new_tab: Annotated[bool, Param("Search in a new background tab, which stays open")] = False,
    format: Annotated[
        Literal["auto", "json", "table"], Param("auto is a table on a terminal")
    ] = "auto",
) -> Searched:
    """Search the web, with one engine, a chain of them, or several merged.

    A captcha or consent wall gives blocked:true and a hint. meta says which engines were passed
    over, and which filters an engine lacks.
    """
    began = time.monotonic()
    _check(query, compact and details)
    names = registry.names_in(
        engine if engine is not None else "all" if merge else registry.DEFAULT
    )
    merge = merge or "all" in names
    engines = registry.find_each(names, call.settings["engines"])
    if limit is None:
        limit = MAX_RESULTS if pages else PAGE_SIZE
    wanted = filters.Filters.parse(
        lang=lang,
        region=region,
        freshness=freshness,
        safesearch=safesearch,
        site=site,
        filetype=filetype,
    )
    question = Query(
        query, wanted, max(limit, 1), pages, retry, call.settings["search.spacing_ms"] / 1000
    )
    style = report.ResultFormat(limit, snippet_chars, compact, details, ads)
    with_content = with_content or focus is not None
    deadline = call.deadline.within(call.deadline.remaining() * (1 - CONTENT_SHARE * with_content))
    run = SearchRun(call, question, style, deadline, 0 if no_cache else cache_ttl)

    outcome = run.at_once(engines) if merge else run.in_turn(engines, new_tab=new_tab)
    raise_if_all_failed(outcome.tried)
    used = [chain.best(outcome.tried, question.limit)]
    if merge:
        used = [answer for answer in outcome.tried if answer.organic] or used
    listed = style.chosen(fuse(used) if merge else report.unmerged(used[0]))
    first = used[0]
    found = SearchResults(
        url=first.url, title=first.title, blocked=bool(first.wall), results=style.results(listed)
    )
    if first.wall:
        found |= {"blockedKind": first.wall, "hint": report.wall_hint(first.wall)}
    if with_content:
        call.admission.exempt = ()  # A result may be on the engine's own site.
        found["contents"] = _contents(call, [entry.hit for entry in listed], focus, content_chars)
    meta = report.meta(
        outcome.tried, used, listed, limit, cached=outcome.cached, seconds=time.monotonic() - began
    )
    searched = Searched(
        query=query, engine=",".join(one.engine for one in used), search=found, meta=meta
    )
    if outcome.tab:
        searched["targetId"] = outcome.tab
    return searched


def _check(query: str, contradictory: bool) -> None:
    if not query.strip():
        raise LsearchError("invalid_argument", "The query is blank.", "Say what to search for.")
    if len(query) > MAX_QUERY_CHARS:
        raise LsearchError("too_large", f"A query may have {MAX_QUERY_CHARS:,} characters at most.")
    if contradictory:
        raise LsearchError("usage_error", "--compact and --details exclude each other.")


def _contents(call: Call, hits: Sequence[Hit], focus: str | None, max_chars: int) -> list[Content]:
    """The results' pages, in order. One that cannot be read carries its own error."""
    share = call.deadline.remaining() / (1 if len(hits) <= WIDTH else 2)

    def read(hit: Hit, page: Page) -> Content:
        if hit.ad and not hit.resolved:
            message = "Opening this ad's link would count as a click on it."
            raise LsearchError("unsupported", message, "Use the other results.")
        call.rules.check(url := urls.complete(hit.url))
        deadline = call.deadline.within(share)
        found = read_in(call, page, url, focus=focus, max_chars=max_chars, deadline=deadline)
        error = http_error(found.get("status"))
        return {**found, "error": error.to_json()} if error else dict(found)

    contents: list[Content] = []
    with TabPool(call) as pool:
        for hit, future in [(hit, pool.submit(partial(read, hit))) for hit in hits]:
            call.progress("Reading results", len(contents), len(hits))
            try:
                contents.append(future.result())
            except LsearchError as error:
                if not costs_only_this_page(error, call.deadline):
                    raise
                blocked = error.code == "site_blocked"
                why = (
                    {"blocked": True} if blocked else {"title": hit.title, "error": error.to_json()}
                )
                contents.append({"url": hit.url, "text": "", **why})
    return contents


class EngineInfo(TypedDict):
    name: str
    source: registry.Source
    url: NotRequired[str]
    filters: list[str]
    paging: bool
    error: NotRequired[dict[str, Any]]  # why it cannot be used


class Engines(TypedDict):
    default: str
    engines: list[EngineInfo]


@action("engines", effect=Effect.INSPECTS)
def engines(call: Call) -> Engines:
    """List the search engines, and the filters that each supports."""
    tables = call.settings["engines"]
    listed = []
    for name, source in registry.sources(tables).items():
        info = EngineInfo(name=name, source=source, filters=[], paging=False)
        try:
            engine = registry.find(name, tables)
        except LsearchError as error:
            info["error"] = error.to_json()
        else:
            supported = [name for name in filters.NAMES if engine.supports(name)]
            info |= {
                "url": engine.url,
                "filters": supported,
                "paging": engine.numbers_pages or bool(engine.next or engine.more),
            }
        listed.append(info)
    return Engines(default=call.settings["search.engine"] or registry.DEFAULT, engines=listed)


def check_engines(call: Call) -> list[dict[str, Any]]:
    """Search once with every engine. `verdict` is ok, fallback, or the reason to pass it over."""
    tables = call.settings["engines"]
    verdicts: dict[str, dict[str, Any]] = {}
    usable = []
    for name in registry.sources(tables):
        verdicts[name] = {"engine": name, "verdict": "failed", "results": 0}
        try:
            usable.append(registry.find(name, tables))
        except LsearchError as error:
            verdicts[name] |= {"code": error.code, "message": error.message}
    call.tabs.link.browser.ping(call.deadline)
    question = Query(CHECK_QUERY, spacing=call.settings["search.spacing_ms"] / 1000)
    for answer in (
        SearchRun(call, question, report.ResultFormat(PAGE_SIZE), call.deadline)
        .at_once(usable)
        .tried
    ):
        trouble: dict[str, Any] = dict(report.passed_over(answer, PAGE_SIZE) or {})
        verdict = trouble.pop("reason", "fallback" if answer.fallback else "ok")
        verdicts[answer.engine] |= {**trouble, "verdict": verdict, "results": len(answer.organic)}
    return list(verdicts.values())
