"""The cookies of a tab's container."""

from typing import TYPE_CHECKING, Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser import w3c
from lsearch_tui.browser.bidi.frames import text
from lsearch_tui.browser.driver import Cookie

if TYPE_CHECKING:
    from lsearch_tui.browser.bidi.page import BidiPage


def _call(page: "BidiPage", command: str, deadline: Deadline, **params: Any) -> w3c.Json:
    partition = {"type": "storageKey", "userContext": page.container}
    connection = page.browser.connection
    return connection.call(f"storage.{command}", deadline, partition=partition, **params)


def sent_to(page: "BidiPage", url: str, deadline: Deadline) -> list[Cookie]:
    stored = _call(page, "getCookies", deadline)["cookies"]
    return [w3c.cookie_view(it, it["value"]["value"]) for it in stored if w3c.is_sent_to(it, url)]


def store(page: "BidiPage", name: str, value: str, url: str, deadline: Deadline) -> None:
    _call(page, "setCookie", deadline, cookie={**w3c.new_cookie(name, url), "value": text(value)})
    w3c.check_kept(sent_to(page, url, deadline), name, value)


def delete(page: "BidiPage", name: str, url: str, deadline: Deadline) -> None:
    for cookie in sent_to(page, url, deadline):
        if cookie["name"] == name:
            which = {key: cookie[key] for key in ("name", "domain", "path")}
            _call(page, "deleteCookies", deadline, filter=which)
