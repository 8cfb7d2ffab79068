"""Keeping credentials out of logs and recordings.

A credential is known by where it stands: a cookie, an authorization header, a parameter or field
with a telling name, a password field. Its value is then hidden wherever else it turns up.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import unquote_plus

from lsearch_tui.base import bodies
from lsearch_tui.base.credential_names import is_sensitive
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import KnownValues, is_common, map_strings
from lsearch_tui.base.redact import credentials, hide_credentials, redact_header, redact_urls
from lsearch_tui.browser.logs import Exchange, Headers
from lsearch_tui.browser.page import Page

T = TypeVar("T")
# Shorter values, such as "true" or "en-GB", are hidden only where they stand.
_SHORTEST_TOKEN = 8
_MAX_VALUES = 1000
_SMALL_REPLY_BYTES = 20_000
_REPLIES_READ = 50
_REPLIES_SECONDS = 2.0


class Redactor:
    """First `learn` from everything, then `hide` in it."""

    def __init__(
        self, scrub: Callable[[str], str], anywhere: Iterable[str] = (), alone: Iterable[str] = ()
    ) -> None:
        """`scrub` hides what the helper knows already. The rest is as for `KnownValues`."""
        self._scrub, self._anywhere, self._alone = scrub, set(anywhere), set(alone)

    def learn_traffic(self, page: Page, deadline: Deadline) -> None:
        """The page's cookies, and what its requests carried."""
        if page.url.startswith("http"):
            self._add(cookie["value"] for cookie in page.cookies(page.url, deadline))
        exchanges = page.network().entries[::-1]
        for exchange in exchanges:
            self._learn_exchange(exchange)
        # A token that a site has just issued is known by nothing but its name in the reply.
        replies = [
            it for it in exchanges if "json" in it.mime_type and it.size < _SMALL_REPLY_BYTES
        ]
        deadline = deadline.within(_REPLIES_SECONDS)
        with suppress(LsearchError):
            for reply in replies[:_REPLIES_READ]:
                self.learn(bodies.decode(page.response_body(reply.id, deadline) or b"", "utf-8"))

    def _add(self, values: Iterable[str]) -> None:
        for value in values:
            if len(value) >= _SHORTEST_TOKEN and len(self._anywhere) < _MAX_VALUES:
                known = self._alone if is_common(value) else self._anywhere
                known.update((value, unquote_plus(value)))

    def _learn_exchange(self, exchange: Exchange) -> None:
        for name, value in (*exchange.request_headers, *exchange.response_headers):
            if name.lower() in ("cookie", "set-cookie"):
                pairs = value.split(";")[: 1 if name.lower() == "set-cookie" else None]
                self._add(pair.partition("=")[2].strip(' "') for pair in pairs)
            elif is_sensitive(name):
                self._add([value.rpartition(" ")[2]])
        self.learn(exchange.url)
        self.learn(exchange.request_body or "")

    def learn(self, text: str) -> None:
        self._add(it.value for it in credentials(text))

    def text(self, text: str) -> str:
        return hide_credentials(text)

    def url(self, url: str) -> str:
        return redact_urls(url)

    def headers(self, headers: Headers) -> Headers:
        return [(name, redact_header(name, value)) for name, value in headers]

    def hide(self, data: T) -> T:
        """Hide every known value in the strings of some JSON data."""
        strings: list[str] = []
        map_strings(data, lambda text: strings.append(text.replace("\0", "\ufffd")))
        # One pass for each value over all the text, rather than one for each string.
        joined = self._scrub("\0".join(strings))
        hidden = iter(KnownValues(self._anywhere, self._alone).hide(joined).split("\0"))
        result: T = map_strings(data, lambda _: next(hidden))
        return result


class Unredacted(Redactor):
    """For a caller who asked for the values."""

    def text(self, text: str) -> str:
        return text

    def url(self, url: str) -> str:
        return url

    def headers(self, headers: Headers) -> Headers:
        return headers

    def hide(self, data: T) -> T:
        return data
