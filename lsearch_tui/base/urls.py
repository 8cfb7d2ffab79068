"""Addresses, parsed by the same standard that browsers follow."""

import re
from functools import lru_cache
from typing import NamedTuple

import ada_url

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_urls, without_userinfo
from lsearch_tui.base.text import one_line, well_formed

MAX_URL_CHARS = 2_000_000
_LONGEST_KEPT = 2000
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_LOCAL_HOST = re.compile(r"(.+\.)?localhost|[^.]+|[\d.]+|\[.*\]")
_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}


class Address(NamedTuple):
    """`host` is lower-case punycode with no trailing dot; `port` is filled in from the scheme."""

    href: str
    scheme: str
    host: str
    port: int | None
    path: str
    origin: str


def parse(url: str) -> Address | None:
    """Each command and each request asks about the same few addresses many times."""
    return _parse(url) if len(url) <= _LONGEST_KEPT else _parse.__wrapped__(url)


@lru_cache(maxsize=128)
def _parse(url: str) -> Address | None:
    try:
        parts = ada_url.URL(well_formed(url))
    except ValueError:
        return None
    scheme = parts.protocol[:-1]
    port = int(parts.port) if parts.port else _DEFAULT_PORTS.get(scheme)
    host = parts.hostname.rstrip(".")
    return Address(parts.href, scheme, host, port, parts.pathname, parts.origin)


def complete(typed: str) -> str:
    """The full address for what someone typed: `example.com` is https, `localhost:3000` http."""
    text = typed.strip()
    if len(text) > MAX_URL_CHARS:
        raise LsearchError("too_large", f"A URL may have {MAX_URL_CHARS:,} characters at most.")
    if _SCHEME.match(text):
        address = parse(text)
    elif text.startswith(("/", ".", "@")) and not text.startswith("//"):
        address = None
    elif (address := parse("http://" + text)) and not _LOCAL_HOST.fullmatch(address.host):
        address = parse("https://" + text)
    if address is None or (address.host and re.search(r"[\s%]", address.host)):
        shown = redact_urls(without_userinfo(typed))
        note = "" if shown == typed else " Its credentials are left out here; percent-encode them."
        raise LsearchError("url_error", f"Not a URL: {one_line(shown, 200)!r}.{note}")
    return address.href


def origin_of(url: str | None) -> str:
    address = parse(url or "")
    return address.origin if address else "null"


def site_of(url: str) -> str:
    """The host as a person would name it, with its port unless that is the usual one."""
    address = parse(url)
    if address is None or not address.host:
        return one_line(without_userinfo(url), 60)
    usual = address.port in (None, _DEFAULT_PORTS.get(address.scheme))
    return address.host if usual else f"{address.host}:{address.port}"
