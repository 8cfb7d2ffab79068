"""Closing a browser that lsearch started."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypedDict

from lsearch_tui.actions.connection import (
    callers_path,
)
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.driver import Driver
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.processes import end_process_tree
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.connecting import managed
from lsearch_tui.storage.state import BUILT_IN_PROFILES, Choice


class Cleanup(TypedDict):
    dryRun: bool
    port: int  # 0 if it has none
    pids: list[int]
    profile: str
    pidFile: str
    profileMarkerFiles: list[str]
    actions: list[str]


def _managed_choice(call: Call, port: int | None, folder: str | None) -> Choice:
    call.hub.carry_over()
    state, wanted = call.hub.state.read(), call.options.browser
    for choice in (
        *(it for it in state.profiles.values() if folder and it.folder == folder),
        state.choice,
        state.profiles.get(BUILT_IN_PROFILES["managed"]),
        *state.profiles.values(),
    ):
        if not choice or choice.mode != "managed" or port not in (None, choice.port):
            continue
        if wanted == "auto" or driver_for(wanted) is driver_for(choice.browser):
            return choice
    return Choice("managed", wanted)


def _stop(call: Call, driver: Driver, running: managed.Running, force: bool) -> None:
    connection, browsers = call.hub.connection, running.browsers
    mark = f":{running.port}/" if running.port else f"{running.address}/"
    links = [link for link in connection.links() if mark in link.endpoint.url + "/"]
    if force:
        for browser in browsers:
            end_process_tree(browser.pid)
    else:
        try:
            link = next(iter(links), None) or connection.dial(
                driver, driver.locate(running.address, {}, call.deadline), call.deadline
            )
            link.browser.quit(call.deadline)
        except LsearchError as error:
            if error.code == "browser_busy":  # A killed helper left its only session taken.
                for browser in browsers:
                    browser.terminate()
            elif error.code != "browser_disconnected":
                hint = "If losing its unsaved data is acceptable, add --force."
                raise LsearchError(error.code, f"It did not close: {error.message}", hint) from None
    managed.wait_until_gone(browsers, call.deadline)
    for link in links:
        connection.drop(link, "The browser was closed.")


def _effect_of_cleanup(call: Call) -> Effect:
    """Closing the browser closes the person's tabs, which agents may not always do."""
    if not call.params["kill"]:
        return Effect.INSPECTS
    with suppress(LsearchError):  # With a damaged config, the rules are unknown.
        policy = call.settings.policy
        if (policy.mode, policy.tabs) == ("allow", "all") and not call.hub.supervisor.paused:
            return Effect.TIGHTENS
    return Effect.LOOSENS


@action(
    "cleanup",
    reach="this browser",
    effect=_effect_of_cleanup,
    example="--kill",
    says="close the separate profile's browser",
)
def cleanup(
    call: Call,
    *,
    port: Annotated[int | None, Param("Its port, if it was given one", maximum=65535)] = None,
    profile: Annotated[str | None, Param("Its user-data folder", "DIR")] = None,
    kill: Annotated[bool, Param("Close it, and remove stale marker files")] = False,
    force: Annotated[bool, Param("With --kill: do not let it save first", aliases=("-f",))] = False,
) -> Cleanup:
    """Report on the browser that lsearch started, or close it. Its logins are kept."""
    folder = callers_path(call, profile) if profile else None
    choice = _managed_choice(call, port, folder)
    driver = driver_for(choice.browser)
    folder = folder or choice.folder
    folder = folder or str(managed.default_folder(call.hub.folder, choice, call.caller.env))
    running = managed.find(driver, folder, port or choice.port)
    private = driver.private_socket(folder)
    if running and port and running.port != port:  # Not the one meant, so its socket stays too.
        running = private = None
    usual = 0 if private else driver.default_port
    port = running.port if running else port or choice.port or usual
    browsers = running.browsers if running else []
    pid_file = managed.pid_file(call.hub.folder, folder, port)
    markers = [Path(folder, name) for name in driver.profile_markers]
    markers = [marker for marker in markers if os.path.lexists(marker)]
    files = [*markers, *(Path(it) for it in (pid_file, private) if it and os.path.exists(it))]
    steps = [f"{'kill' if force else 'close'} process {browser.pid}" for browser in browsers]
    if kill:
        _refuse_unless_ours(call, driver, folder, port, bool(browsers))
        if running:
            _stop(call, driver, running, force)
        for file in files:
            file.unlink(missing_ok=True)
    return {
        "dryRun": not kill,
        "port": port,
        "pids": [browser.pid for browser in browsers],
        "profile": folder,
        "pidFile": str(pid_file),
        "profileMarkerFiles": [str(marker) for marker in markers],
        "actions": steps + [f"remove {file}" for file in files],
    }


def _refuse_unless_ours(call: Call, driver: Driver, folder: str, port: int, verified: bool) -> None:
    saved = call.hub.state.read().profiles.values()
    everyday = [choice.folder for choice in saved if choice.mode == "existing" and choice.folder]
    everyday += driver.everyday_profiles(None, call.caller.env)
    if os.path.realpath(folder) in map(os.path.realpath, everyday):
        reason = f"{folder} is an everyday profile"
    elif not verified and port and managed.is_listening(port):
        reason = f"what listens on port {port} is not a browser on {folder}"
    elif not verified and managed.is_in_use(folder):
        reason = f"a browser that was launched in another way has {folder} open"
    else:
        return
    hint = "Give the --profile that it was launched with, and --port only if it was given one."
    raise LsearchError("invalid_argument", f"Nothing was stopped: {reason}.", hint)
