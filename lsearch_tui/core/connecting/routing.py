"""Which browser a call goes to: the chosen one, or the one that --cdp names."""

from typing import TYPE_CHECKING

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.core.connecting.link import Link

if TYPE_CHECKING:
    from lsearch_tui.core.call import Call

_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")


def link_for(call: "Call") -> Link:
    hub, wanted = call.hub, call.options.browser
    driver = None if wanted == "auto" else driver_for(wanted)
    if address := call.options.cdp:
        return hub.connection.override(address, lambda: _reach(call, address), call.deadline)
    if (link := hub.connection.chosen) is None:
        raise not_connected(call)
    if driver not in (None, link.driver):
        raise LsearchError(
            "invalid_argument",
            f"The connected browser is {link.browser.product}, not {wanted}.",
            "Leave --browser out, or ask the person to switch.",
        )
    return link


def _reach(call: "Call", address: str) -> Link:
    from lsearch_tui.browser import transport

    driver, connection = driver_for(call.options.browser), call.hub.connection
    url = address.strip() if transport.socket_path(address) else transport.normalise(address)
    # Finding the endpoint is already a request, so a new host is judged before that.
    is_new = all(
        urls.site_of(link.endpoint.url) != urls.site_of(url) for link in connection.links()
    )
    if is_new:
        _check_new_browser(call, url)
    endpoint = driver.locate(address, {}, call.deadline)
    if not (is_new or connection.known(endpoint)):
        _check_new_browser(call, url)
    return connection.dial(driver, endpoint, call.deadline)


def _check_new_browser(call: "Call", url: str) -> None:
    if call.caller.throwaway:
        return
    with call.clock_stopped():
        call.hub.supervision.require_supervisor(call.caller)
    # A rule about this machine means its sites, not its browsers.
    address = urls.parse(url)
    is_local = address is not None and (address.scheme == "unix" or address.host in _THIS_MACHINE)
    if not (is_local or call.rules.allows_request(url)):
        raise LsearchError("site_blocked", f"{urls.site_of(url)} is blocked.")


def not_connected(call: "Call") -> LsearchError:
    hub = call.hub
    hub.carry_over()
    # Under supervision, connecting is the person's to do, so no command is named.
    supervised = hub.supervision.workbench_is_open or hub.supervision.locked
    if hub.state.read().choice:
        hint = "Ask the person to reconnect with `lsearch connect`."
        return LsearchError(
            "browser_disconnected",
            "The chosen browser is not connected.",
            None if supervised else hint,
        )
    hint = (
        "Ask the person to choose: `lsearch connect --existing` for their everyday Chrome, or "
        "`lsearch connect --managed` for a separate profile."
    )
    return LsearchError(
        "browser_not_configured", "No browser has been chosen.", None if supervised else hint
    )
