"""HTTP requests with the browser's cookies, made from a page of the URL's own origin."""

import base64
import http.client
import re
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from lsearch_tui.base import sending, urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import Params
from lsearch_tui.browser.cdp.interception import Hook, is_redirect
from lsearch_tui.browser.cdp.tab import Session
from lsearch_tui.browser.page import Response
from lsearch_tui.browser.requests import MAX_REDIRECTS, Request, origin_of, redirected

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

_BLANK_PAGE = base64.b64encode(b'<!doctype html><link rel="icon" href="data:,">').decode()
_INERT = [
    {"name": "Content-Type", "value": "text/html"},
    {"name": "Content-Security-Policy", "value": "default-src 'none'; sandbox allow-same-origin"},
    {"name": "Cache-Control", "value": "no-store"},
]
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|\[::1\]")
_NEVER_LEFT = re.compile(r"net::ERR_(CONNECTION_REFUSED|NAME_NOT_RESOLVED|CERT_|UNSAFE_PORT)")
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
            with page.interceptor.hooked(
                Hook("Request", lambda *_: False, "XHR", declines_login=True)
            ) as switched:
                for reply in switched:
                    page.tab.result(reply, deadline)
                response, location = send(page, request, deadline)
            if not location or not (following := redirected(request, response.status, location)):
                return response
            request = following
    raise LsearchError("javascript_error", "The request failed: net::ERR_TOO_MANY_REDIRECTS.")


def _stand_at(page: "CdpPage", origin: str, deadline: Deadline) -> None:
    """Put the tab on an empty page of the origin, where possible without a word to its server."""

    def answer(session: Session, paused: Params) -> bool:
        request = paused["requestId"]
        session.send(
            "Fetch.fulfillRequest",
            requestId=request,
            responseCode=200,
            responseHeaders=_INERT,
            body=_BLANK_PAGE,
        )
        return True

    def ask_for_nothing(session: Session, paused: Params) -> bool:
        session.send("Fetch.continueRequest", requestId=paused["requestId"], method="OPTIONS")
        return True

    def answer_instead(session: Session, paused: Params) -> bool:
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
    with ExitStack() as hooks:
        on_request = Hook("Request", answer if trusted else ask_for_nothing, "Document")
        hooks.enter_context(page.interceptor.hooked(on_request, first=True))
        if not trusted:
            hooks.enter_context(
                page.interceptor.hooked(Hook("Response", answer_instead, "Document"))
            )
        page.tab.session.send("Network.setBypassServiceWorker", bypass=True)
        try:
            page.navigator.navigate(f"{origin}/favicon.ico", deadline, until_parsed=True)
        except LsearchError as error:
            if "netError" not in error.details:
                raise
            raise _failed(origin, error.details["netError"]) from None


def _failed(url: str, reason: str) -> LsearchError:
    message = f"The request to {urls.site_of(url)} failed: {reason.rstrip('.')}."
    return LsearchError("javascript_error", message)


def send(page: "CdpPage", request: Request, deadline: Deadline) -> tuple[Response, str | None]:
    """One request, and where it redirects. Scripts cannot see that, so the network is asked."""
    address = urls.parse(request.url)
    url = (address.href if address else request.url).partition("#")[0]
    ours: set[str] = set()
    redirects: dict[str, Params] = {}
    errors: list[str] = []

    def on_request(_: Session, params: Params) -> None:
        if "redirectResponse" in params:  # This is all that is said of one from the cache.
            redirects.setdefault(params["requestId"], params["redirectResponse"])
        elif params["request"]["url"] == url and params.get("type") == "Fetch":
            ours.add(params["requestId"])

    def on_headers(_: Session, params: Params) -> None:
        if 300 < params["statusCode"] < 400:
            redirects.setdefault(params["requestId"], params | {"status": params["statusCode"]})

    def on_failure(_: Session, params: Params) -> None:
        if params["requestId"] in ours:
            errors.append(params["errorText"] or params.get("blockedReason", "blocked"))

    options = {
        "method": request.method,
        "headers": dict(request.headers),
        "body": request.body,
        "redirect": "manual",
        "maxBytes": request.max_bytes,
        "ms": int(deadline.remaining() * 1000) + 100,
    }
    handlers = {
        "Network.requestWillBeSent": on_request,
        "Network.responseReceivedExtraInfo": on_headers,
        "Network.loadingFailed": on_failure,
    }
    if request.writes:
        sending.mark()
    with page.tab.subscribed(handlers):
        try:
            got = page.main.call("request.send", url, options, deadline=deadline)
        except LsearchError as error:
            if error.code == "timeout":
                site = urls.site_of(url)
                raise LsearchError("timeout", f"Timed out waiting for {site}.") from None
            if error.code != "javascript_error":
                raise
            if request.writes and errors and _NEVER_LEFT.match(errors[0]):
                sending.unmark()
            raise _failed(url, errors[0] if errors else error.message) from None
        if got:
            body = base64.b64decode(got["body"])
            return Response(url, got["status"], got["statusText"], got["headers"], body), None
        redirect = page.tab.wait(
            lambda: next((redirects[it] for it in ours if it in redirects), {}),
            deadline.within(_EVENT_PATIENCE),
            "waiting to learn where the request was redirected",
        )
    headers = {name.lower(): value for name, value in redirect["headers"].items()}
    headers.pop("set-cookie", None)
    status = redirect["status"]
    response = Response(url, status, http.client.responses.get(status, ""), headers, b"")
    return response, _destination(url, headers.get("location"))


def _destination(url: str, location: str | None) -> str | None:
    """Where a redirect leads, if that is somewhere on the web."""
    with suppress(ValueError):
        address = urls.parse(urljoin(url, location)) if location else None
        return address.href if address and address.scheme in ("http", "https") else None
    return None
