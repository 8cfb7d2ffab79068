"""Looking over the set-up."""

from contextlib import suppress
from typing import Annotated, Any, NotRequired, TypedDict

from lsearch_tui.actions.connection import (
    EndpointView,
    connection_view,
    endpoint_view,
)
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.drivers import all_drivers, broken_drivers, driver_for
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.connecting import managed, remote

PROBE_SECONDS = 1.0
_NOTES = {
    "unconfigured": "No browser has been chosen.",
    "awaiting_approval": "The browser is asking the person for consent.",
    "connected": "The helper holds the connection.",
    "denied": "The person refused the last connection.",
    "disconnected": "The chosen browser is not connected.",
}


class Support(TypedDict):
    supported: bool
    note: str
    installed: list[dict[str, str]]  # brand and path


class Diagnosis(TypedDict):
    browsers: dict[str, Support]
    endpoints: list[EndpointView]
    selection: dict[str, Any]
    config: str | None
    status: overview.Status
    engines: NotRequired[list[Any]]


def _support(call: Call) -> dict[str, Support]:
    faults = {"safari": "Safari lets automation use only an empty, isolated session."}
    faults |= broken_drivers()
    working: dict[str, Support] = {}
    for driver in all_drivers():
        try:
            installed = [vars(found) for found in driver.installed(call.caller.env)]
            working[driver.family] = {
                "supported": True,
                "note": driver.note,
                "installed": installed,
            }
        except Exception as error:  # Another package's driver can fail in any way.
            faults[driver.family] = one_line(f"Its driver failed: {error!r}", 200)
    broken = {
        name: Support(supported=False, note=why, installed=[]) for name, why in faults.items()
    }
    return broken | working


def _endpoints(call: Call) -> list[EndpointView]:
    """What is listening, found without opening a websocket, which would raise Chrome's dialog."""
    found = [
        endpoint_view(link.driver, link.endpoint.url, "connected")
        for link in call.hub.connection.links()
    ]
    driver = driver_for("chromium")
    for folder in driver.everyday_profiles(None, call.caller.env):
        with suppress(LsearchError):
            endpoint = driver.locate_in_profile(folder, call.deadline.within(PROBE_SECONDS))
            found.append(endpoint_view(driver, endpoint.url, folder))
    with suppress(LsearchError):
        for choice in call.hub.state.read().profiles.values():
            if choice.mode != "managed" or not choice.folder:
                continue
            driver = driver_for(choice.browser)
            if running := managed.find(driver, choice.folder, choice.port):
                endpoint = driver.locate(running.address, {}, call.deadline.within(PROBE_SECONDS))
                found.append(endpoint_view(driver, endpoint.url, "managed"))
    return list({view["websocket_url"]: view for view in reversed(found)}.values())


@action(
    "doctor",
    effect=lambda call: Effect.NAVIGATES if call.params["engines"] else Effect.INSPECTS,
    example="--pretty",
    says="check the search engines",
    timeout_ms=60_000,
)
def doctor(
    call: Call,
    *,
    engines: Annotated[bool, Param("Also try a search on each engine")] = False,
) -> Diagnosis:
    """Report the installed browsers, endpoints and choice. Never raises a dialog."""
    status, link = overview.status(call.hub), call.hub.connection.chosen
    selection: dict[str, Any] = {"error": status.get("error")}
    if "error" not in status:
        choice = call.hub.state.read().choice
        selection = {
            "connection": choice and connection_view(choice),
            "endpoint": link and remote.without_tokens(link.endpoint.url),
            "note": _NOTES[status["state"]],
        }
    diagnosis: Diagnosis = {
        "browsers": _support(call),
        "endpoints": _endpoints(call),
        "selection": selection,
        "config": str(call.hub.config.path),
        "status": status,
    }
    if engines:
        from lsearch_tui.actions.search import check_engines

        diagnosis["engines"] = list(check_engines(call))
    return diagnosis
