"""Keeping credentials out of logs and recordings.

A credential is known by where it stands: a cookie, an authorization header, a parameter or field
with a telling name, a password field. Its value is then hidden wherever else it turns up.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import unquote, unquote_plus

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED, is_sensitive, redact_urls
from lsearch_tui.browser.logs import Exchange, Headers
from lsearch_tui.browser.page import Page
from lsearch_tui.core.call import Call
from lsearch_tui.core.supervising.secrets import spellings

T = TypeVar("T")

# Shorter values, such as "true" or "en-GB", are hidden only where they stand.
_SHORTEST_TOKEN = 8
_SHORTEST_PASSWORD = 4
_SHORTEST_KEY = 16
_MAX_VALUES = 1000
_SMALL_REPLY_BYTES = 20_000
_REPLIES_READ = 50
_LOOK_SECONDS = 1.0
_NAMED_VALUE = re.compile(
    r"""(?<![\w.%\[\]-])(?P<name>[\w.%\[\]-]{1,80}+)(?P<json>\\?["'])?[ ]{0,3}[:=][ ]{0,3}(?!//)"""
    r"""(?=(?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote))(?:[^\\\n]|\\.)){1,4000})"""
    r"""|(?:(?:Bearer|Basic) )?(?P<bare>(?!=)[^\s"'&;,<>{}\[\]\\]{1,4000}))"""
)
# In data these usually name a status or a field. In a URL they are treated as credentials.
_EVERYDAY_NAME = re.compile(r"(?:.*[^a-z])?(?<!api.)(?:code|key)|accesskey", re.IGNORECASE)
_NOT_A_VALUE = re.compile(r"null|true|false|undefined|[a-z]+(?:\.[A-Za-z_]+)+\W*")
_FORM_FIELD = re.compile(
    r"""name=["'](?P<name>[^"'\n]{1,80})["']"""
    r"""(?:\r\n\r\n|[^<>]{0,200}?\b(?:value|content)=["'])(?P<bare>[^"'\r\n]{1,8000})"""
)
_BY_SHAPE = re.compile(
    r"(?<=\b[Bb]earer )[\w.~+/=-]{8,}|(?<![\w-])eyJ[\w-]{8,8000}\.[\w-]{8,8000}\.[\w-]*"
)


def _credentials(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each stands, and what can take its place."""
    for found in _NAMED_VALUE.finditer(text):
        name, bare = unquote(found["name"]), found["bare"]
        if not is_sensitive(name) or (bare and _NOT_A_VALUE.fullmatch(bare)):
            continue
        if len(bare or found["quoted"]) >= _SHORTEST_KEY or not _EVERYDAY_NAME.fullmatch(name):
            quote = (bare and found["json"]) or ""  # A number in JSON becomes a string.
            yield *found.span("bare" if bare else "quoted"), f"{quote}{REDACTED}{quote}"
    for found in _FORM_FIELD.finditer(text):
        if is_sensitive(found["name"]):
            yield *found.span("bare"), REDACTED
    for found in _BY_SHAPE.finditer(text):
        yield *found.span(), REDACTED


def hide_credentials(text: str) -> str:
    """Hide what is a credential by its place in this text."""
    pieces, position = [], 0
    for start, end, mark in sorted(_credentials(text)):
        if start >= position:
            pieces += [text[position:start], mark]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _is_secret_header(name: str) -> bool:
    return is_sensitive(name) and not name.lower().startswith("access-control-")


def passwords_in(call: Call, page: Page, *, frames: bool = True) -> set[str]:
    """What the page's password fields hold, as far as its frames answer."""
    found: set[str] = set()
    with suppress(LsearchError):
        inner = call.deadline.within(_LOOK_SECONDS)
        for frame in page.frames(inner) if frames else [page.main]:
            with suppress(LsearchError):
                deadline = inner if frame.parent else call.deadline
                found.update(frame.call("markup.passwords", deadline=deadline))
    call.deadline.check("looking for passwords to hide")
    # Hiding the word itself would garble the markup of every such field.
    return {it for it in found if len(it) >= _SHORTEST_PASSWORD and it.lower() != "password"}


class Redactor:
    """First `learn` from everything, then `hide` in it."""

    def __init__(self, call: Call, passwords: Iterable[str] = ()) -> None:
        self._call = call
        self._values = dict.fromkeys(passwords)

    @classmethod
    def for_logs(cls, call: Call, page: Page) -> "Redactor":
        """One that knows the page's passwords and cookies, and what its requests carried."""
        redactor = cls(call, passwords_in(call, page))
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
            if len(value) >= _SHORTEST_TOKEN and len(self._values) < _MAX_VALUES:
                self._values.update(dict.fromkeys((value, unquote_plus(value))))

    def _learn_exchange(self, exchange: Exchange) -> None:
        for name, value in (*exchange.request_headers, *exchange.response_headers):
            if name.lower() in ("cookie", "set-cookie"):
                pairs = value.split(";")[: 1 if name.lower() == "set-cookie" else None]
                self._add(pair.partition("=")[2].strip(' "') for pair in pairs)
            elif _is_secret_header(name):
                self._add([value.rpartition(" ")[2]])
        self.learn(exchange.url)
        self.learn(exchange.request_body or "")

    def learn(self, text: str) -> None:
        self._add(text[start:end] for start, end, _ in _credentials(text))

    def text(self, text: str) -> str:
        return hide_credentials(text)

    def url(self, url: str) -> str:
        return redact_urls(url)

    def headers(self, headers: Headers) -> Headers:
        return [
            (name, REDACTED if _is_secret_header(name) else redact_urls(value))
            for name, value in headers
        ]

    def hide(self, data: T) -> T:
        """Hide every known value in the strings of some JSON data."""
        strings: list[str] = []
        _map_strings(data, lambda text: strings.append(text.replace("\0", "\ufffd")))
        # One pass for each value over all the text, rather than one for each string.
        joined = self._call.without_secrets("\0".join(strings))
        every = {spelling for value in self._values for spelling in spellings(value)}
        for value in sorted(every, key=len, reverse=True):
            if "\0" not in value:
                joined = joined.replace(value, REDACTED)
        hidden = iter(joined.split("\0"))
        result: T = _map_strings(data, lambda _: next(hidden))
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


def _map_strings(data: Any, change: Any) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {key: _map_strings(item, change) for key, item in data.items()}
    if isinstance(data, list):
        return [_map_strings(item, change) for item in data]
    return data
