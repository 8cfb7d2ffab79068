"""A request made on the caller's behalf, and what a redirect makes of it."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from lsearch_tui.base import sending, urls
from lsearch_tui.base.credential_names import is_sensitive
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.failures import certificate_fault
from lsearch_tui.browser.page import Frame, Request, Response

MAX_REDIRECTS = 20
_NEVER_LEFT = re.compile(r"net::ERR_(CONNECTION_REFUSED|NAME_NOT_RESOLVED|CERT_|UNSAFE_PORT)")


@dataclass
class Trace:
    """What the network says of a request, which its script cannot see. The keys are its ids."""

    ours: set[str] = field(default_factory=set)
    redirects: dict[str, Response] = field(default_factory=dict)
    error: str = ""
    cookies_sent: dict[str, list[str]] = field(default_factory=dict)  # their names
    cookies_set: dict[str, list[str]] = field(default_factory=dict)

    def cookie_names(self) -> list[str] | None:
        ours = self.ours.copy()  # The driver's thread may still add to it.
        if not (ours and ours <= self.cookies_sent.keys() & self.cookies_set.keys()):
            return None
        return [name for it in ours for name in self.cookies_sent[it] + self.cookies_set[it]]

    def redirect(self) -> list[Response]:
        return [self.redirects[it] for it in self.ours if it in self.redirects]


def redirected(request: Request, status: int, location: str) -> Request | None:
    """The next request, unless it would let one site send a write, with cookies, to another."""
    headers = request.headers
    if (status == 303 and request.method != "HEAD") or (status < 303 and request.method == "POST"):
        headers = {k: v for k, v in headers.items() if not k.lower().startswith("content-")}
        request = replace(request, method="GET", body=None)
    if origin_of(location) != origin_of(request.url):
        if request.method not in ("GET", "HEAD"):
            return None
        headers = {name: value for name, value in headers.items() if not is_sensitive(name)}
    return replace(request, url=location, headers=headers)


def destination(redirect: Response) -> str | None:
    """Where a redirect leads, if that is somewhere on the web."""
    with suppress(ValueError, KeyError):
        address = urls.parse(urljoin(redirect.url, redirect.headers["location"]))
        if redirect.headers["location"] and address and address.scheme in ("http", "https"):
            return address.href
    return None


def request_failed(url: str, reason: str) -> LsearchError:
    reason, hint = reason.rstrip("."), None
    if fault := certificate_fault(reason):
        reason, hint = f"{fault[0]} ({reason})", fault[1]
    message = f"The request to {urls.site_of(url)} failed: {reason}."
    return LsearchError("javascript_error", message, hint)


def script_options(request: Request, deadline: Deadline, *, follows: bool) -> dict[str, object]:
    """For js/request.js."""
    return {
        "method": request.method,
        "headers": dict(request.headers),
        "body": request.body,
        "redirect": "follow" if follows else "manual",
        "cache": "force-cache" if request.prefers_cache else "default",
        "maxBytes": request.max_bytes,
        "ms": int(deadline.remaining() * 1000) + 100,
    }


def send_request(
    frame: Frame, request: Request, deadline: Deadline, trace: Trace | None = None
) -> Response | None:
    """Fetch from within a page. With a trace a redirect is not followed, and gives None."""
    options = script_options(request, deadline, follows=not trace)
    if request.writes:
        sending.mark()
    try:
        got = frame.call("request.send", request.url, options, deadline=deadline)
    except LsearchError as error:
        if error.code == "timeout":
            site = urls.site_of(request.url)
            raise LsearchError("timeout", f"Timed out waiting for {site}.") from None
        if error.code != "javascript_error":
            raise
        reason = trace.error if trace else ""
        if request.writes and _NEVER_LEFT.match(reason):
            sending.unmark()
        raise request_failed(request.url, reason or error.message) from None
    if not got:
        return None
    url, body = request.url if trace else got["url"], base64.b64decode(got["body"])
    cookies = trace.cookie_names() if trace else None
    return Response(url, got["status"], got["statusText"], got["headers"], body, cookies)
