"""Receipts."""

from datetime import UTC, datetime
from typing import Annotated, Literal, TypedDict

from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.storage.database import JOURNAL_ROWS
from lsearch_tui.supervision.journal import as_shown
from lsearch_tui.supervision.receipts import html, markdown, outline, replay
from lsearch_tui.supervision.receipts.jobs import Receipt, jobs_of
from lsearch_tui.supervision.receipts.since import parse


class ReceiptResult(TypedDict, total=False):
    text: str
    receipt: Receipt  # in its place, for json


@action("receipt", effect=Effect.INSPECTS, example="--since 2h --format html")
def receipt(
    call: Call,
    *,
    since: Annotated[
        str | None, Param("From this time on: 30m, 2h, 7d, 14:05 or an ISO date", "TIME")
    ] = None,
    format: Annotated[
        Literal["markdown", "html", "json", "batch"],
        Param("batch gives the steps that do it again", aliases=("-f",)),
    ] = "markdown",
) -> ReceiptResult:
    """Tell what agents read, sent and were refused, job by job. --session narrows it."""
    start = None if since is None else parse(since, datetime.now(UTC))
    entries = call.hub.entries(JOURNAL_ROWS, call.options.session, start or "")
    jobs = jobs_of(as_shown(call.caller, it) for it in entries)
    if format == "json":
        return {"receipt": {"since": start, "jobs": jobs}}
    if format == "batch":
        return {"text": replay.render(jobs, is_whole=start is not None)}
    return {
        "text": (html if format == "html" else markdown).render(list(map(outline.chapter, jobs)))
    }
