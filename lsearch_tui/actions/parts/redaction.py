"""Keeping credentials out of logs and recordings.

A credential is known by where it stands: a cookie, an authorization header, a parameter or field
with a telling name, a password field. Its value is then hidden wherever else it turns up.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import unquote_plus

from lsearch_tui.base.credential_names import is_sensitive
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import KnownValues, is_common, map_strings
from lsearch_tui.base.redact import credentials, hide_credentials, redact_header, redact_urls
from lsearch_tui.browser.logs import Exchange, Headers
from lsearch_tui.browser.page import Frame, Page
from lsearch_tui.browser.requests import origin_of
from lsearch_tui.core.call import Call

T = TypeVar("T")
Passwords = dict[str, bool]  # a secret field's value → whether its document has that text anyway

# Shorter values, such as "true" or "en-GB", are hidden only where they stand.
_SHORTEST_TOKEN = 8
_MAX_VALUES = 1000
_SMALL_REPLY_BYTES = 20_000
_REPLIES_READ = 50
_LOOK_SECONDS = 1.0


def _passwords_in_frame(frame: Frame, deadline: Deadline) -> Passwords:
    seen = frame.call("markup.passwords", deadline=deadline)
    if seen["mayHaveClosedRoots"]:
        frame.reveal(deadline, listeners=False)
        seen = frame.call("markup.passwords", deadline=deadline)
    return dict(seen["passwords"])


def passwords_in(call: Call, page: Page, *, frames: bool = True) -> Passwords:
    """What the page's secret fields hold or have held, as far as its frames answer."""
    found: Passwords = {}
    with suppress(LsearchError):
        every = page.frames(call.deadline.within(_LOOK_SECONDS)) if frames else [page.main]
        # Other sites' frames share a short time: they may hang, and the page cannot read them.
        own = [it for it in every if origin_of(it.url) in (origin_of(page.url), "null")]
        foreign = [it for it in every if it not in own]
        for group, share in ((own, 0.5), (foreign, 0)):
            patience = call.deadline.within(max(_LOOK_SECONDS, call.deadline.remaining() * share))
            for frame in group:
                with suppress(LsearchError):
                    found |= _passwords_in_frame(frame, patience if frame.parent else call.deadline)
    call.deadline.check("looking for passwords to hide")
    return found


def telling(passwords: Passwords) -> list[str]:
    """Hiding a common word where the page had it anyway would give the password away."""
    return [it for it, is_elsewhere in passwords.items() if not (is_elsewhere and is_common(it))]


class Redactor:
    """First `learn` from everything, then `hide` in it."""

    def __init__(self, call: Call, passwords: Iterable[str] = ()) -> None:
        self._call = call
        self._anywhere, self._alone = set(passwords), set[str]()

    @classmethod
    def for_logs(cls, call: Call, page: Page) -> "Redactor":
        """One that knows the page's passwords and cookies, and what its requests carried."""
        passwords = passwords_in(call, page)
        redactor = cls(call, telling(passwords))
        redactor._alone.update(passwords, list(call.hub.vault.private))
        if page.url.startswith("http"):
            redactor._add(cookie["value"] for cookie in page.cookies(page.url, call.deadline))
        exchanges = page.network().entries[::-1]
        for exchange in exchanges:
            redactor._learn_exchange(exchange)
        # A token that a site has just issued is known by nothing but its name in the reply.
        replies = [
            it for it in exchanges if "json" in it.mime_type and it.size < _SMALL_REPLY_BYTES
        ]
        deadline = call.deadline.within(_LOOK_SECONDS * 2)
        with suppress(LsearchError):
            for reply in replies[:_REPLIES_READ]:
                redactor.learn((page.response_body(reply.id, deadline) or b"").decode("latin-1"))
        return redactor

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
        joined = self._call.without_secrets("\0".join(strings))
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


def redactor_for(call: Call, page: Page, *, show_values: bool) -> Redactor:
    return Unredacted(call) if show_values else Redactor.for_logs(call, page)
