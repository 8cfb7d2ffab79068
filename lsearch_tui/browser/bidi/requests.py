"""HTTP requests with the browser's cookies, made from a page of the URL's own origin."""

from typing import TYPE_CHECKING
from urllib.parse import urljoin

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.bidi.frames import text
from lsearch_tui.browser.bidi.interception import headers_of
from lsearch_tui.browser.page import Response
from lsearch_tui.browser.requests import MAX_REDIRECTS, Request, origin_of, redirected
from lsearch_tui.browser.w3c import Json, send_request

if TYPE_CHECKING:
    from lsearch_tui.browser.bidi.page import BidiPage

_BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,">'
_EVENT_PATIENCE = 2.0


def _stands_at(page: "BidiPage", url: str) -> bool:
    return origin_of(page.url) == origin_of(url) and not page.navigator.document.failed


def fetch(
    page: "BidiPage", request: Request, deadline: Deadline, *, may_move: bool = False, hops: int = 0
) -> Response:
    """Follow redirects one at a time, so that each meets the site rules and none meets CORS."""
    if hops > MAX_REDIRECTS:
        raise LsearchError("javascript_error", "The request failed: too many redirects.")
    page.interceptor.rules.check(request.url)
    if not _stands_at(page, request.url):
        if hops and not may_move:
            with page.sibling(deadline) as other:
                return fetch(other, request, deadline, may_move=True, hops=hops)
        _stand_at(page, origin_of(request.url), deadline)
        may_move = True
    response, location = send(page, request, deadline)
    if location and (following := redirected(request, response.status, location)):
        return fetch(page, following, deadline, may_move=may_move, hops=hops + 1)
    return response


def _stand_at(page: "BidiPage", origin: str, deadline: Deadline) -> None:
    """Put the tab on an empty page of the origin, without a word to its server."""

    def answer(paused: Json) -> bool:
        if paused["navigation"]:
            page.tab.send(
                "network.provideResponse",
                request=paused["request"]["request"],
                statusCode=200,
                headers=[
                    {"name": "Content-Type", "value": text("text/html")},
                    {"name": "Cache-Control", "value": text("no-store")},
                ],
                body=text(_BLANK_PAGE),
            )
        return bool(paused["navigation"])

    with page.interceptor.hooked("beforeRequestSent", answer, deadline):
        page.navigate(f"{origin}/", deadline, until_parsed=True)


def send(page: "BidiPage", request: Request, deadline: Deadline) -> tuple[Response, str | None]:
    """One request, and where it redirects. Scripts cannot see that, so the network is asked."""
    address = urls.parse(request.url)
    url = (address.href if address else request.url).partition("#")[0]
    seen: list[Json] = []

    def note(event: Json) -> None:
        if event["request"]["url"] == url and not event["navigation"]:
            seen.append(event["response"])

    with page.tab.listening({"responseStarted": note}):
        if response := send_request(page.main, request, "manual", deadline):
            return response, None
        what = "waiting to learn where the request was redirected"
        answer = page.tab.wait(lambda: seen, deadline.within(_EVENT_PATIENCE), what)[0]
    headers = headers_of(answer)
    location = urljoin(url, headers["location"]) if "location" in headers else None
    return Response(url, answer["status"], answer["statusText"], headers, b""), location
