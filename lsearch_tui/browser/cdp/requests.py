"""HTTP requests with the browser's cookies, made from a page of the URL's own origin."""

import base64
from contextlib import ExitStack
from typing import TYPE_CHECKING

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import Params
from lsearch_tui.browser.cdp.interception import Hook
from lsearch_tui.browser.cdp.tab import Session
from lsearch_tui.browser.page import Response
from lsearch_tui.browser.requests import MAX_REDIRECTS, Request, origin_of, redirected

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

_BLANK_PAGE = base64.b64encode(b'<!doctype html><link rel="icon" href="data:,">').decode()
_EVENT_PATIENCE = 2.0  # The network's account of a request may trail the page's.


def fetch(page: "CdpPage", request: Request, deadline: Deadline) -> Response:
    """Follow redirects one at a time, so that each meets the site rules and none meets CORS."""
    rules = page.fence.rules
    may_move = origin_of(page.url) != origin_of(request.url) or page.navigator.document.failed
    with ExitStack() as cleanup:
        for _ in range(MAX_REDIRECTS + 1):
            rules.check(request.url)
            if origin_of(page.url) != origin_of(request.url) or page.navigator.document.failed:
                if not may_move:
                    page, may_move = cleanup.enter_context(page.sibling(deadline)), True
                _stand_at(page, origin_of(request.url), deadline)
            response, location = send(page, request, deadline)
            if not location or not (following := redirected(request, response.status, location)):
                return response
            request = following
    raise LsearchError("javascript_error", "The request failed: net::ERR_TOO_MANY_REDIRECTS.")


def _stand_at(page: "CdpPage", origin: str, deadline: Deadline) -> None:
    """Put the tab on an empty page of the origin, without a word to its server."""

    def answer(session: Session, paused: Params) -> bool:
        session.send(
            "Fetch.fulfillRequest",
            requestId=paused["requestId"],
            responseCode=200,
            responseHeaders=[{"name": "Content-Type", "value": "text/html"}],
            body=_BLANK_PAGE,
        )
        return True

    with page.interceptor.hooked(Hook("Request", answer, "Document"), first=True):
        page.tab.session.send("Network.setBypassServiceWorker", bypass=True)
        page.navigator.navigate(f"{origin}/", deadline, until_parsed=True)


def send(page: "CdpPage", request: Request, deadline: Deadline) -> tuple[Response, str | None]:
    """One request, and where it redirects. Scripts cannot see that, so the network is asked."""
    address = urls.parse(request.url)
    url = (address.href if address else request.url).partition("#")[0]
    ours: set[str] = set()
    outcome: Params = {}

    def on_request(_: Session, params: Params) -> None:
        if params["requestId"] in ours and "redirectResponse" in params:
            outcome.update(params["redirectResponse"], location=params["request"]["url"])
        elif params["request"]["url"] == url and params.get("type") == "Fetch":
            ours.add(params["requestId"])

    def on_failure(_: Session, params: Params) -> None:
        if params["requestId"] in ours:
            outcome["error"] = params["errorText"] or params.get("blockedReason")

    options = {
        "method": request.method,
        "headers": dict(request.headers),
        "body": request.body,
        "redirect": "manual",
        "maxBytes": request.max_bytes,
        "ms": int(deadline.remaining() * 1000) + 100,
    }
    handlers = {"Network.requestWillBeSent": on_request, "Network.loadingFailed": on_failure}
    with page.tab.subscribed(handlers):
        try:
            got = page.main.call("request.send", url, options, deadline=deadline)
        except LsearchError as error:
            if error.code == "timeout":
                raise LsearchError(
                    "timeout", f"Timed out waiting for {urls.site_of(url)}."
                ) from None
            if error.code != "javascript_error":
                raise
            reason = str(outcome.get("error") or error.message).rstrip(".")
            raise LsearchError(
                "javascript_error", f"The request to {urls.site_of(url)} failed: {reason}."
            ) from None
        if got:
            body = base64.b64decode(got["body"])
            return Response(url, got["status"], got["statusText"], got["headers"], body), None
        page.tab.wait(
            lambda: "location" in outcome,
            deadline.within(_EVENT_PATIENCE),
            "waiting to learn where the request was redirected",
        )
    headers = {name.lower(): value for name, value in outcome["headers"].items()}
    return Response(url, outcome["status"], outcome["statusText"], headers, b""), outcome[
        "location"
    ]
