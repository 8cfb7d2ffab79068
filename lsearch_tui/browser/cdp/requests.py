"""HTTP requests with the browser's cookies, made from a page of the URL's own origin."""

import base64
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import is_sensitive
from lsearch_tui.browser.cdp.connection import Params
from lsearch_tui.browser.cdp.interception import Hook
from lsearch_tui.browser.cdp.tab import Session
from lsearch_tui.browser.page import Response

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

MAX_REDIRECTS = 20
_BLANK_PAGE = base64.b64encode(b'<!doctype html><link rel="icon" href="data:,">').decode()
_EVENT_PATIENCE = 2.0  # The network's account of a request may trail the page's.


@dataclass(frozen=True)
class Request:
    url: str
    method: str
    headers: Mapping[str, str]
    body: str | None
    max_bytes: int | None  # None leaves the body unread


def _origin(url: str) -> str:
    address = urls.parse(url)
    return address.origin if address else "null"


def fetch(page: "CdpPage", request: Request, deadline: Deadline) -> Response:
    """Follow redirects one at a time, so that each meets the site rules and none meets CORS."""
    rules = page.rules
    may_move = _origin(page.url) != _origin(request.url) or page.navigator.document.failed
    with ExitStack() as cleanup:
        for _ in range(MAX_REDIRECTS + 1):
            rules.check(request.url)
            if _origin(page.url) != _origin(request.url) or page.navigator.document.failed:
                if not may_move:
                    page, may_move = cleanup.enter_context(page.sibling(deadline)), True
                _stand_at(page, _origin(request.url), deadline)
            response, location = send(page, request, deadline)
            if not location or not (following := _redirected(request, response.status, location)):
                return response
            request = following
    raise LsearchError("javascript_error", "The request failed: net::ERR_TOO_MANY_REDIRECTS.")


def _redirected(request: Request, status: int, location: str) -> Request | None:
    """The next request, unless it would let one site send a write, with cookies, to another."""
    headers = request.headers
    if (status == 303 and request.method != "HEAD") or (status < 303 and request.method == "POST"):
        headers = {k: v for k, v in headers.items() if not k.lower().startswith("content-")}
        request = replace(request, method="GET", body=None)
    if _origin(location) != _origin(request.url):
        if request.method not in ("GET", "HEAD"):
            return None
        headers = {name: value for name, value in headers.items() if not is_sensitive(name)}
    return replace(request, url=location, headers=headers)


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
