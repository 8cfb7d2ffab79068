"""A request made on the caller's behalf, and what a redirect makes of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lsearch_tui.base import urls
from lsearch_tui.base.credential_names import is_sensitive

MAX_REDIRECTS = 20
METHOD_OVERRIDE = re.compile(r"x-(http-)?method(-override)?", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    url: str
    method: str
    headers: Mapping[str, str]
    body: str | None
    max_bytes: int | None  # None leaves the body unread

    @property
    def writes(self) -> bool:
        overridden = any(METHOD_OVERRIDE.fullmatch(name) for name in self.headers)
        return overridden or self.method not in ("GET", "HEAD")


def origin_of(url: str) -> str:
    address = urls.parse(url)
    return address.origin if address else "null"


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
