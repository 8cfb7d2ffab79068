"""Which browser a call goes to: the chosen one, or the one that --cdp names."""

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core import everyday
from lsearch_tui.core.admission import Admission
from lsearch_tui.core.connecting.link import BrowserLink
from lsearch_tui.core.hub import Hub

_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")


def link_for(hub: Hub, request: ActionRequest, admission: Admission) -> BrowserLink:
    wanted = request.options.browser
    driver = None if wanted == "auto" else driver_for(wanted)
    if address := request.options.cdp:
        return hub.connection.override(
            address, lambda: _reach(hub, request, admission, address), request.deadline
        )
    if (link := hub.connection.chosen) is None:
        raise not_connected(hub)
    if driver not in (None, link.driver):
        raise LsearchError(
            "invalid_argument",
            f"The connected browser is {link.browser.product}, not {wanted}.",
            "Leave --browser out, or ask the person to switch.",
        )
    return link


def _reach(hub: Hub, request: ActionRequest, admission: Admission, address: str) -> BrowserLink:
    from lsearch_tui.browser import transport

    driver, connection = driver_for(request.options.browser), hub.connection
    url = address.strip() if transport.socket_path(address) else transport.normalise(address)
    # Finding the endpoint is already a request, so a new host is judged before that.
    is_new = all(
        urls.site_of(link.endpoint.url) != urls.site_of(url) for link in connection.links()
    )
    if is_new:
        _check_new_browser(hub, request, admission, url)
    endpoint = driver.locate(address, {}, request.deadline)
    if not (is_new or connection.known(endpoint)):
        _check_new_browser(hub, request, admission, url)
    return connection.dial(driver, endpoint, request.deadline)


def _check_new_browser(hub: Hub, request: ActionRequest, admission: Admission, url: str) -> None:
    if request.caller.throwaway:
        return
    admission.require_supervisor()
    everyday.check_address(hub, admission, url, request.deadline)
    # A rule about this machine means its sites, not its browsers.
    address = urls.parse(url)
    is_local = address is not None and (address.scheme == "unix" or address.host in _THIS_MACHINE)
    if not (is_local or admission.rules.allows_request(url)):
        raise LsearchError("site_blocked", f"{urls.site_of(url)} is blocked.")


def not_connected(hub: Hub) -> LsearchError:
    hub.carry_over()
    # Under supervision, connecting is the person's to do, so no command is named.
    supervised = hub.supervisor.workbench_is_open or hub.supervisor.locked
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
