"""Which browser a call goes to: the chosen one, or the one that --cdp names."""

from typing import TYPE_CHECKING

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.core.link import Link

if TYPE_CHECKING:
    from lsearch_tui.core.call import Call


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
    driver = driver_for(call.options.browser)
    endpoint = driver.locate(address, {}, call.deadline)
    if not call.hub.connection.known(endpoint) and not call.caller.throwaway:
        call.hub.supervision.require_supervisor(call.caller)
    return call.hub.connection.dial(driver, endpoint, call.deadline)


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
