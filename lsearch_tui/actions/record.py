"""Recording a page's load as a HAR file."""

import json
import time
from contextlib import suppress
from typing import Annotated, Any, NotRequired, TypedDict

from lsearch_tui import __version__
from lsearch_tui.actions.capture import redacted_mhtml
from lsearch_tui.actions.logs import ShowValues, redactor_for, revealing_if_asked, shown_messages
from lsearch_tui.actions.navigate import load
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.logs import Exchange
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.network import har as har_format
from lsearch_tui.network.har import iso_time

MAX_BODY_BYTES = 1_000_000
MAX_BODIES_BYTES = 10_000_000
_MAX_DURATION_MS = 3_600_000
_WITH_BODIES = ("document", "fetch", "xhr")


class Recorded(TypedDict):
    har: str
    eventCount: int
    requestCount: int
    messageCount: int
    truncated: bool
    mhtml: NotRequired[str]


@action(
    "record",
    effect=revealing_if_asked(Effect.NAVIGATES),
    example="https://example.com --har page.har",
    may_stand=True,
)
def record(
    call: Call,
    url: Annotated[str, Param("The page to load in the work tab", url=True)],
    *,
    har: Annotated[str, Param("The HAR file to write", metavar="PATH")],
    mhtml: Annotated[str | None, Param("Also archive the page here", metavar="PATH")] = None,
    duration: Annotated[
        int, Param("How long to go on after the load", metavar="MS", maximum=_MAX_DURATION_MS)
    ] = 2000,
    show_values: ShowValues = False,
) -> Recorded:
    """Load a page, and save its requests and console messages as HAR."""
    call.allow(duration / 1000)
    with call.tabs.work() as page:
        earlier_requests, earlier_messages = page.network().count, page.console().count
        began = time.time()
        call.progress("Recording")
        load(page, url, call.deadline)
        loaded_ms = round((time.time() - began) * 1000)
        call.deadline.pause(duration / 1000, "recording")
        requests = page.network().after(earlier_requests)
        messages = page.console().after(earlier_messages)
        bodies = _bodies(call, page, requests.entries)
        redactor = redactor_for(call, page, show_values=show_values)
        archive = None if mhtml is None else page.mhtml(call.deadline)
    for body in bodies.values():
        redactor.learn(body)
    log: dict[str, Any] = {
        "version": "1.2",
        "creator": {"name": "local-search", "version": __version__},
        "pages": [
            {
                "startedDateTime": iso_time(
                    requests.entries[0].time if requests.entries else began
                ),
                "id": har_format.PAGE_ID,
                "title": redactor.url(url),
                "pageTimings": {"onLoad": loaded_ms},
            }
        ],
        "entries": [har_format.entry(it, bodies.get(it.id), redactor) for it in requests.entries],
        "_console": shown_messages(messages.entries, redactor),
    }
    if truncated := bool(requests.dropped or messages.dropped):
        log["comment"] = f"Left out: {requests.dropped} requests, {messages.dropped} messages."
    log = har_format.with_valid_urls(redactor.hide(log))
    call.files.write(har, json.dumps({"log": log}, ensure_ascii=False, indent=1).encode() + b"\n")
    result: Recorded = {
        "har": har,
        "eventCount": len(requests.entries) + len(messages.entries),
        "requestCount": len(requests.entries),
        "messageCount": len(messages.entries),
        "truncated": truncated,
    }
    if mhtml is not None and archive is not None:
        call.files.write(mhtml, redacted_mhtml(archive, redactor))
        result["mhtml"] = mhtml
    return result


def _bodies(call: Call, page: Page, exchanges: list[Exchange]) -> dict[int, str]:
    """The text of documents and data. Scripts, styles and media would only add bulk."""
    bodies, room = {}, MAX_BODIES_BYTES
    deadline = call.deadline.within(call.deadline.remaining() / 2)
    with suppress(LsearchError):  # A dialog or a stuck page costs the bodies, not the recording.
        for it in exchanges:
            wanted = it.kind in _WITH_BODIES and it.size <= min(MAX_BODY_BYTES, room)
            data = page.response_body(it.id, deadline) if wanted and it.ms is not None else None
            if data and (text := har_format.body_text(it, data)) is not None:
                bodies[it.id], room = text, room - len(data)
    return bodies
