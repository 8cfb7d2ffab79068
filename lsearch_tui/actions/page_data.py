"""A page's structured data, its links, and records of its repeated elements."""

import json
from typing import Annotated, Any, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.base.text import to_json
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import documents
from lsearch_tui.core.call import Call
from lsearch_tui.page import extraction
from lsearch_tui.reading import worker
from lsearch_tui.reading.model import CHARS_PER_TOKEN, Data, PageLink

_ENVELOPE = len('{"data":,"ok":true}\n')


class DataResult(TypedDict):
    data: Data


class Links(TypedDict):
    url: str
    links: list[PageLink]
    total: int
    truncated: bool
    llmsTxt: str | None


@action("data", effect=documents.effect, example="example.com")
def data(
    call: Call,
    url: documents.Url = None,
    *,
    schema: Annotated[
        str | None, Param("A shape to fill, given back with the page's text", "JSON")
    ] = None,
    max_tokens: Annotated[
        int | None, Param("Give at most this many tokens, of 4 characters", minimum=100)
    ] = None,
    scroll: documents.Scroll = False,
    wait_for: documents.WaitFor = None,
    new_tab: documents.NewTab = False,
) -> DataResult:
    """Get a page's tables, JSON-LD, meta tags and headings."""
    try:
        shape = None if schema is None else json.loads(schema, parse_constant=int)
        extra = len(to_json({"schema": shape}))
    except (ValueError, RecursionError) as error:
        raise LsearchError("invalid_argument", f"`schema` is not JSON: {error}.") from None
    worker.warm()
    with documents.tab(call, url, new_tab) as tab:
        reader = documents.DocumentLoader(call, tab, call.deadline, new_tab, scroll)
        source = reader.source(url, wait_for=wait_for)
    room = max_tokens * CHARS_PER_TOKEN - _ENVELOPE - extra if max_tokens else None
    found: Data = worker.run("data", source, room, schema is not None, deadline=call.deadline)
    found["url"] = shown_address(found["url"])
    if schema is not None:
        found["schema"] = shape
    return {"data": found}


@action("links", effect=documents.effect, example="example.com --same-origin")
def links(
    call: Call,
    url: documents.Url = None,
    *,
    same_origin: Annotated[bool, Param("Only links within the page's origin")] = False,
    match: Annotated[str | None, Param("Only links with this in text or address", "TEXT")] = None,
    limit: Annotated[int, Param("The most links to give", minimum=1)] = 1000,
    wait_for: documents.WaitFor = None,
    new_tab: documents.NewTab = False,
) -> Links:
    """List a page's links, and the site's /llms.txt if it has one."""
    worker.warm()
    with documents.tab(call, url, new_tab) as tab:
        reader = documents.DocumentLoader(call, tab, call.deadline, is_temporary=new_tab)
        source = reader.source(url, wait_for=wait_for)
        origin = urls.origin_of(source.url)
        guide = f"{origin}/llms.txt"
        has_guide = origin.startswith("http") and reader.text_at(guide, accept_plain=True)
    wanted = (match or "").casefold()
    found = [
        link
        for link in worker.run("links", source, deadline=call.deadline)
        if (wanted in link["url"].casefold() or wanted in link["text"].casefold())
        and (not same_origin or urls.origin_of(link["url"]) == origin)
    ]
    return {
        "url": shown_address(source.url),
        "links": found[:limit],
        "total": len(found),
        "truncated": len(found) > limit or source.truncated,
        "llmsTxt": guide if has_guide else None,
    }


class Records(TypedDict):
    records: list[dict[str, Any]]
    total: int
    truncated: bool


@action(
    "extract",
    effect=Effect.READS,
    example="a --field title=text --field url=href",
    says="extract {selector}",
)
def extract(
    call: Call,
    selector: Annotated[str, Param("A CSS selector; each match gives one record")],
    *,
    field: Annotated[list[str], Param("NAME=SOURCE or NAME=SELECTOR=>SOURCE", "SPEC")],
    limit: Annotated[int, Param("The most records to give")] = 100,
) -> Records:
    """Turn repeated elements into records.

    A source is `text` (what is visible), `html`, `href` or `src` (made absolute), or `@attribute`.
    A field that matches nothing is null.
    """
    fields = extraction.parse_fields(field)
    with call.tabs.work() as page:
        records, total = extraction.extract(page, selector, fields, limit, call.deadline)
    return {"records": records, "total": total, "truncated": total > len(records)}
