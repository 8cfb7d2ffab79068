"""One HTTP request, with the browser's cookies."""

import base64
import re
from collections.abc import Sequence
from typing import Annotated, NotRequired, TypedDict

from lsearch_tui.base import bodies
from lsearch_tui.base.credential_names import is_sensitive
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import (
    REDACTED,
    redact_body,
    redact_header,
    shown_address,
    without_userinfo,
)
from lsearch_tui.browser import transport
from lsearch_tui.browser.page import Request
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call

MAX_RESPONSE_BYTES = 20_000_000
_SET_BY_BROWSER = re.compile(
    r"accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date"
    r"|dnt|expect|host|keep-alive|origin|proxy-.*|referer|sec-.*|set-cookie|te|trailer"
    r"|transfer-encoding|upgrade|user-agent|via"
)


class HttpResponse(TypedDict):
    url: str
    status: int
    statusText: str
    headers: dict[str, str]
    text: str
    base64: NotRequired[str]


class RequestResult(TypedDict):
    response: HttpResponse
    ignoredHeaders: NotRequired[list[str]]


def _shown_header(line: str) -> str:
    name, colon, value = line.partition(":")
    return f"{name}{colon} {redact_header(name, value.strip())}"


def _effect(call: Call) -> Effect:
    method, headers = call.params["method"].upper(), transport.parse_headers(call.params["header"])
    return Effect.CHANGES if Request("", method, headers).writes else Effect.NAVIGATES


@action(
    "request",
    effect=_effect,
    example="https://example.com --header 'Accept: text/html'",
    says="request {method} {url}",
)
def request(
    call: Call,
    url: Annotated[str, Param("The address to request", url=True)],
    *,
    method: Annotated[str, Param("The HTTP method")] = "GET",
    header: Annotated[
        Sequence[str],
        Param(
            "A header to send",
            metavar="'NAME: VALUE'",
            private=True,
            on_card=_shown_header,
            sent=True,
        ),
    ] = (),
    body: Annotated[
        str | None,
        Param("The body to send", metavar="TEXT", private=True, on_card=redact_body, sent=True),
    ] = None,
) -> RequestResult:
    """Make an HTTP request with the browser's cookies. Any status is a result."""
    method, headers = method.upper(), transport.parse_headers(header)
    if not transport.TOKEN.fullmatch(method) or method in ("CONNECT", "TRACE", "TRACK"):
        raise LsearchError("invalid_argument", "A browser cannot send that --method.")
    if body is not None and method in ("GET", "HEAD"):
        raise LsearchError("invalid_argument", f"{method} takes no body.", "Add --method POST.")
    if not url.startswith("http"):
        raise LsearchError("url_error", "Only an http(s) address can be requested.")
    sent = transport.request_headers(url, headers)
    asked = Request(without_userinfo(url), method, sent, body, MAX_RESPONSE_BYTES)
    call.attendance.only_fetches = True
    with call.tabs.temporary() as page:
        got = page.fetch(asked, call.deadline)
        call.private.look_at(page, got.url, exchanged=got.cookie_names)
    text = bodies.as_text(got.body, got.headers.get("content-type", ""))
    response: HttpResponse = {
        "url": shown_address(got.url),
        "status": got.status,
        "statusText": got.status_text,
        "headers": {
            name: REDACTED if is_sensitive(name, value) else shown_address(value)
            for name, value in got.headers.items()
            if not name.startswith("set-cookie")  # Browsers keep these from a script too.
        },
        "text": text or "",
    }
    if text is None:
        response["base64"] = base64.b64encode(call.hub.vault.scrub_bytes(got.body)).decode()
    if ignored := [name for name in headers if _SET_BY_BROWSER.fullmatch(name)]:
        return {"response": response, "ignoredHeaders": ignored}
    return {"response": response}
