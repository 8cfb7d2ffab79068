"""HTTP requests with the browser's cookies, made from a page of the URL's own origin."""

import base64
import http.client
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.interception import Intercept, is_redirect
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import TargetSession
from lsearch_tui.browser.cdp.world import run_everywhere, withdraw
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.page import Request, Response
from lsearch_tui.browser.requests import Trace, request_failed, script_options
from lsearch_tui.browser.tab import Handlers

_BLANK_PAGE = base64.b64encode(b'<!doctype html><link rel="icon" href="data:,">').decode()
# Chrome 150 holds our isolated world's requests to the page's policy too.
_POLICY = "default-src 'none'; connect-src 'self'; sandbox allow-same-origin"
_INERT = [
    {"name": "Content-Type", "value": "text/html"},
    {"name": "Content-Security-Policy", "value": _POLICY},
    {"name": "Cache-Control", "value": "no-store"},
]
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|\[::1\]")


@contextmanager
def beginning_on_arrival(page: PageParts, request: Request, deadline: Deadline) -> Iterator[None]:
    """The page that a blank tab goes to sends a GET at once, a round trip before it is asked to."""
    session, added = page.tab.session, None
    if page.is_far and page.url == "about:blank" and request.method == "GET" and not request.writes:
        options = script_options(request, deadline, follows=False)
        added = run_everywhere(session, "request.begin", request.url, options)
    try:
        yield
    finally:
        withdraw(session, added)


def stand_at(page: PageParts, origin: str, deadline: Deadline) -> None:
    def answer(session: TargetSession, paused: Json) -> bool:
        request = paused["requestId"]
        session.send(
            "Fetch.fulfillRequest",
            requestId=request,
            responseCode=200,
            responseHeaders=_INERT,
            body=_BLANK_PAGE,
        )
        return True

    def ask_for_nothing(session: TargetSession, paused: Json) -> bool:
        session.send("Fetch.continueRequest", requestId=paused["requestId"], method="OPTIONS")
        return True

    def answer_instead(session: TargetSession, paused: Json) -> bool:
        if "responseStatusCode" not in paused:
            return False
        if is_redirect(paused):  # Continuing would follow it, whatever the headers are changed to.
            return answer(session, paused)
        request = paused["requestId"]
        session.send(
            "Fetch.continueResponse", requestId=request, responseCode=200, responseHeaders=_INERT
        )
        return True

    # Chrome lets a plain http page reach a private address only if it came from one itself.
    address = urls.parse(origin)
    trusted = not address or address.scheme == "https" or _LOOPBACK.fullmatch(address.host)
    with ExitStack() as intercepts:
        on_request = Intercept("Request", answer if trusted else ask_for_nothing, "Document")
        intercepts.enter_context(page.interceptor.during(on_request, first=True))
        if not trusted:
            intercepts.enter_context(
                page.interceptor.during(Intercept("Response", answer_instead, "Document"))
            )
        page.tab.send("Network.setBypassServiceWorker", bypass=True)
        try:
            page.navigator.navigate(f"{origin}/favicon.ico", deadline, until_parsed=True)
        except LsearchError as error:
            if "netError" not in error.details:
                raise
            raise request_failed(origin, error.details["netError"]) from None


def tracing(url: str, trace: Trace) -> Handlers:
    def note_redirect(request: str, status: int, headers: Json) -> None:
        named = {name.lower(): value for name, value in headers.items()}
        phrase = http.client.responses.get(status, "")
        trace.redirects.setdefault(request, Response(url, status, phrase, named, b""))

    def on_request(_: TargetSession, params: Json) -> None:
        if redirect := params.get("redirectResponse"):  # No more is said of one from the cache.
            note_redirect(params["requestId"], redirect["status"], redirect["headers"])
        elif params["request"]["url"] == url and params.get("type") == "Fetch":
            trace.ours.add(params["requestId"])

    def on_sent(_: TargetSession, params: Json) -> None:
        names = [it["cookie"]["name"] for it in params["associatedCookies"]]
        trace.cookies_sent.setdefault(params["requestId"], []).extend(names)

    def on_headers(_: TargetSession, params: Json) -> None:
        given = (text for name, text in params["headers"].items() if name.lower() == "set-cookie")
        names = [line.partition("=")[0] for text in given for line in text.split("\n")]
        trace.cookies_set.setdefault(params["requestId"], []).extend(names)
        if 300 < params["statusCode"] < 400:
            note_redirect(params["requestId"], params["statusCode"], params["headers"])

    def on_failure(_: TargetSession, params: Json) -> None:
        if params["requestId"] in trace.ours and not trace.error:
            trace.error = params["errorText"] or params.get("blockedReason", "blocked")

    return {
        "Network.requestWillBeSent": on_request,
        "Network.requestWillBeSentExtraInfo": on_sent,
        "Network.responseReceivedExtraInfo": on_headers,
        "Network.loadingFailed": on_failure,
    }
