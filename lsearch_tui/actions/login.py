"""A window on the separate profile, for the person to sign in."""

from typing import Annotated, TypedDict

from lsearch_tui.actions.connection import START_TIMEOUT_MS, launch
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call


class LoginWindow(TypedDict):
    profile: str
    url: str
    chosen: bool  # agents use this profile
    note: str


def _show(call: Call, family: str, address: str, url: str) -> None:
    """In a tab that belongs to no session, so that it is the person's own."""
    connection = call.hub.connection
    link = connection.dial(driver_for(family), Endpoint(address), call.deadline)
    try:
        page = link.browser.new_tab(call.deadline)
        link.browser.focus_tab(page.id, call.deadline)
        page.navigate(url, call.deadline)
    finally:
        if link not in connection.links():
            link.browser.disconnect()


@action(
    "login",
    effect=Effect.LOOSENS,
    reach="its own check",
    example="https://example.com",
    says="open a window to sign in {url}",
    timeout_ms=START_TIMEOUT_MS,
    needs_helper=True,
)
def login(
    call: Call, url: Annotated[str, Param("The page to sign in at", url=True)] = "about:blank"
) -> LoginWindow:
    """Open the separate profile in a window, for you to sign in.

    The profile keeps its logins. It becomes the chosen browser unless you chose another kind.
    """
    from lsearch_tui.browser.processes import has_display

    if not has_display(call.caller.env):
        hint = "Run it from a desktop session, or over `ssh -X`."
        raise LsearchError("unsupported", "There is no display to open a window on.", hint)
    window = launch(call, url=url, no_persist=True)
    if window["headless"]:
        raise LsearchError(
            "browser_busy",
            "The separate profile is open in a headless browser, which cannot show a window.",
            "Close that with `lsearch cleanup --kill`, which keeps its logins, then try again.",
        )
    with call.hub.state.editing() as state:
        state.logins[window["profile"]] = True
    endpoint, choice = window["endpoint"], call.hub.state.read().choice
    if chosen := choice is None or choice.mode == "managed":
        launch(call)
    if window["alreadyRunning"]:
        _show(call, endpoint["backend"], endpoint["websocket_url"], url)
    note = "Sign in, and leave the window open for agents to use."
    if not chosen:
        note = "Sign in. Agents stay in the browser that you chose until you choose this one."
    return {"profile": window["profile"], "url": url, "chosen": chosen, "note": note}
