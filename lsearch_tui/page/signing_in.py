"""Whether the person is signed in to a page."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from lsearch_tui.base import acting_links
from lsearch_tui.base.credential_names import is_sensitive
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page

_LOOK_SECONDS = 2.0
_MAX_TEXT_CHARS = 500_000
# Every visitor gets these, from bot walls, load balancers, consent boxes and analytics.
_NO_LOGIN = re.compile(
    r"[cx]srf|consent|anon|visitor|^(__cf|cf_|_cfuvid|__ddg|awsalb|awselb|bigip|arraffinity|wmf-"
    r"|ak_bmsc|bm_|incap_|visid_|nlbi_|datadome|_px|_ga|_gid|_hj|_uet|_pk_|amp_|ajs_|nid$|aec$)",
    re.IGNORECASE,
)
_LOGIN = re.compile(r"sess|login|logged|user|remember|account", re.IGNORECASE)


def _may_be_a_login(cookie_name: str) -> bool:
    return not _NO_LOGIN.search(cookie_name)


def may_hold_a_login(cookie_header: str) -> bool:
    names = (it.partition("=")[0].strip() for it in cookie_header.split(";"))
    return any(map(_may_be_a_login, filter(None, names)))


def _is_login(cookie: dict[str, Any]) -> bool:
    name = cookie["name"]
    may_be = cookie.get("httpOnly") or is_sensitive(name) or _LOGIN.search(name)
    return bool(may_be) and _may_be_a_login(name)


def ask_if_signed_in(
    page: Page, url: str, *, needs_cookie: bool, exchanged: Sequence[str] | None = None
) -> Callable[[Deadline], bool]:
    """In doubt, yes. With `needs_cookie`, a page without one is not troubled with a script.

    `exchanged` names the cookies that went and came with a bare response, where that is known.
    """
    if exchanged is not None and not any(map(_may_be_a_login, exchanged)):
        return lambda _: False
    ask = partial(page.main.ask_ahead, "signing-in.signs")
    asked = ask() if url == page.url and not needs_cookie else None
    cookies = page.cookies_ahead(url)

    def answer(deadline: Deadline) -> bool:
        has_cookie, deadline = True, Deadline(_LOOK_SECONDS, deadline.cancellation)
        with suppress(LsearchError):
            has_cookie = any(map(_is_login, cookies(deadline)))
            if url == page.url and (has_cookie or not needs_cookie):
                signs = (asked or ask())(deadline)
                if signs["offers_out"] and (has_cookie or not acting_links.is_documentation(url)):
                    return True
                return bool((has_cookie or signs["has_token"]) and not signs["offers_in"])
        return has_cookie

    return answer


def text_of(page: Page, deadline: Deadline) -> str:
    return str(page.main.call("signing-in.text", _MAX_TEXT_CHARS, deadline=deadline))
