"""Cookies. Their values are redacted unless they are asked for."""

from typing import Annotated, Any, TypedDict

from lsearch_tui.base.redact import REDACTED
from lsearch_tui.catalogue.declarations import Done, Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call

Name = Annotated[str, Param("The cookie's name")]
Url = Annotated[str, Param("A page that the cookie is for", url=True, loaded=False)]


class Jar(TypedDict):
    cookies: list[dict[str, Any]]


class Cookies(TypedDict):
    cookies: Jar


class Deleted(TypedDict):
    result: dict[str, bool]
    deleted: int


@action(
    "cookies list",
    effect=lambda call: Effect.REVEALS if call.params["show_values"] else Effect.READS,
    example="--url https://example.com",
    says=lambda params: (
        "show the values of cookies {url}" if params["show_values"] else "list cookies {url}"
    ),
    may_stand=True,
)
def list_cookies(
    call: Call,
    *,
    url: Annotated[
        str | None, Param("Whose cookies; else the current page's", url=True, loaded=False)
    ] = None,
    show_values: Annotated[bool, Param("Show the values, which can sign anyone in")] = False,
) -> Cookies:
    """List a page's cookies."""
    with call.tabs.work(exclusive=False) as page:
        url = url or page.url
        cookies = page.cookies(url, call.deadline) if url.startswith("http") else []
    return {
        "cookies": {"cookies": [c if show_values else {**c, "value": REDACTED} for c in cookies]}
    }


@action(
    "cookies set",
    effect=Effect.CHANGES,
    example="theme dark --url https://example.com",
    says="set the cookie {name} for {url}",
    may_stand=True,
)
def set_cookie(
    call: Call,
    name: Name,
    value: Annotated[str, Param("Its value", private=True, sent=True)],
    *,
    url: Url,
) -> Done[dict[str, bool]]:
    """Set a cookie. One that is there keeps its attributes, and only its value changes."""
    call.hub.vault.keep_off_record(value)
    with call.tabs.work(exclusive=False) as page:
        page.set_cookie(name, value, url, call.deadline)
    return {"result": {"success": True}}


@action(
    "cookies delete",
    effect=Effect.CHANGES,
    example="theme --url https://example.com",
    says="delete the cookie {name} for {url}",
    may_stand=True,
)
def delete_cookie(call: Call, name: Name, *, url: Url) -> Deleted:
    """Delete a cookie. `deleted` counts those of that name that the page had."""
    with call.tabs.work(exclusive=False) as page:
        before = sum(it["name"] == name for it in page.cookies(url, call.deadline))
        page.delete_cookie(name, url, call.deadline)
        left = sum(it["name"] == name for it in page.cookies(url, call.deadline))
    return {"result": {}, "deleted": max(0, before - left)}
