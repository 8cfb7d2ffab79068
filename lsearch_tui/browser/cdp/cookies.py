"""The cookies of an address, whatever page the tab shows."""

from collections.abc import Callable

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.browser import w3c
from lsearch_tui.browser.cdp.tab import CdpTab
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.driver import Cookie

_IDENTITY = ("name", "domain", "path", "partitionKey")
_ATTRIBUTES = ("secure", "httpOnly", "sameSite", "priority", "sourceScheme", "sourcePort")


def _only(cookie: Cookie, keys: tuple[str, ...]) -> Json:
    return {key: cookie[key] for key in keys if key in cookie}


def _is_in_own_partition(cookie: Cookie, url: str) -> bool:
    key = cookie.get("partitionKey")
    if not key or key.get("hasCrossSiteAncestor") or not w3c.is_sent_to(cookie, url):
        return False
    return owner_of(key["topLevelSite"]).split(":")[0] == owner_of(url).split(":")[0]


def sent_to(tab: CdpTab, url: str, deadline: Deadline) -> list[Cookie]:
    """Of partitioned cookies, Chrome gives only those under the tab's own page."""
    every = tab.send("Storage.getCookies")
    found: list[Cookie] = tab.ask_browser("Network.getCookies", deadline, urls=[url])["cookies"]
    stored = deadline.result(every, "waiting for the cookies")["cookies"]
    known = [_only(it, _IDENTITY) for it in found]
    own = (it for it in stored if _is_in_own_partition(it, url))
    return found + [it for it in own if _only(it, _IDENTITY) not in known]


def of_own_origin(tab: CdpTab, url: str) -> Callable[[Deadline], list[Cookie]]:
    """For the origin that the tab shows, which needs no search through a whole profile's."""
    reply = tab.send("Network.getCookies", urls=[url])
    return lambda deadline: list(deadline.result(reply, "waiting for the cookies")["cookies"])


def set_value(tab: CdpTab, name: str, value: str, url: str, deadline: Deadline) -> None:
    old = [it for it in sent_to(tab, url, deadline) if it["name"] == name]
    kept = [_only(it, _IDENTITY + _ATTRIBUTES + ("expires",) * (not it["session"])) for it in old]
    for cookie in kept or [{"name": name, "url": url}]:
        done = tab.ask_browser("Network.setCookie", deadline, **cookie, value=value)
        if not done.get("success", True):
            raise LsearchError("protocol_error", "The browser refused that cookie.")


def delete(tab: CdpTab, name: str, url: str, deadline: Deadline) -> None:
    for cookie in sent_to(tab, url, deadline):
        if cookie["name"] == name:
            tab.ask_browser("Network.deleteCookies", deadline, **_only(cookie, _IDENTITY))
