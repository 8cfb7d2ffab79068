"""Named profiles, each with its own browser and policy."""

import os
import shutil
from typing import Annotated, Any, TypedDict

from lsearch_tui.actions import connection
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.catalogue import Effect, action
from lsearch_tui.core.connecting import managed
from lsearch_tui.core.connecting.sessions import check_name
from lsearch_tui.core.params import Param
from lsearch_tui.core.stored.state import BUILT_IN_PROFILES, Choice

Name = Annotated[str, Param("The profile's name")]


class Profile(TypedDict):
    name: str
    active: bool
    builtIn: bool
    browser: str
    connection: dict[str, Any]
    policy: overview.PolicyView


class Profiles(TypedDict):
    profiles: list[Profile]
    active: str | None


class OneProfile(TypedDict):
    profile: Profile


class UsedProfile(OneProfile):
    endpoint: connection.EndpointView


class RemovedProfile(TypedDict):
    removed: str
    deletedFolder: str | None


def _choices(call: Call) -> dict[str, Choice]:
    call.hub.carry_over()
    unused = {name: Choice(mode) for mode, name in BUILT_IN_PROFILES.items()}
    return unused | call.hub.state.read().profiles


def find_profile(call: Call, name: str) -> Choice:
    if choice := _choices(call).get(name):
        return choice
    raise LsearchError("profile_not_found", f"There is no profile {one_line(name, 64)!r}.")


def _view(call: Call, name: str) -> Profile:
    choice = find_profile(call, name)
    return {
        "name": name,
        "active": name == call.hub.state.read().active,
        "builtIn": name in BUILT_IN_PROFILES.values(),
        "browser": choice.browser,
        "connection": connection.connection_view(choice),
        "policy": overview.policy_view(call.hub, call.hub.config.read().policy_for(name)),
    }


@action("profile list", effect=Effect.INSPECTS, group="Connect", example="profile list")
def list_profiles(call: Call) -> Profiles:
    """List the profiles. `everyday`, `agent` and `custom` are built in."""
    profiles = [_view(call, name) for name in _choices(call)]
    return {"profiles": profiles, "active": call.hub.state.read().active}


@action(
    "profile create",
    effect=Effect.TIGHTENS,
    group="Connect",
    example="profile create work",
    says="create the profile {name}",
)
def create_profile(
    call: Call,
    name: Name,
    *,
    dir: Annotated[str | None, Param("Its user-data folder; else one is made", "DIR")] = None,
    existing: Annotated[bool, Param("--dir is an everyday browser's, reached by consent")] = False,
    port: Annotated[int | None, Param("Its debugging port", minimum=1, maximum=65535)] = None,
    browser_path: Annotated[str | None, Param("The browser's executable", "PATH")] = None,
) -> OneProfile:
    """Add a profile, for the browser that --browser names. Its policy starts open."""
    driver_for(call.options.browser)
    if existing and not dir:
        raise LsearchError("usage_error", "--existing needs --dir.")
    if check_name(name, "profile").casefold() in map(str.casefold, _choices(call)):
        raise LsearchError("invalid_argument", f"There is already a profile {name!r}.")
    folder = connection.callers_path(call, dir) if dir else str(call.hub.folder / "profiles" / name)
    choice = Choice("existing", call.options.browser, folder)
    if not existing:
        choice = Choice(
            "managed",
            call.options.browser,
            folder,
            port or managed.free_port(),
            connection.executable_path(call, browser_path),
            created_folder=not dir and not os.path.lexists(folder),
        )
    with call.hub.state.editing() as state:
        state.profiles[name] = choice
    return {"profile": _view(call, name)}


@action(
    "profile use",
    effect=Effect.LOOSENS,
    group="Connect",
    example="profile use work",
    says="switch to the profile {name}",
    timeout_ms=connection.START_TIMEOUT_MS,
    needs_helper=True,
)
def use_profile(call: Call, name: Name) -> UsedProfile:
    """Connect a profile's browser, starting it if need be, and apply its policy."""
    choice = find_profile(call, name)
    if choice.mode == "endpoint" and not choice.address:
        raise LsearchError("browser_not_configured", "That profile has no endpoint yet.")
    connected = connection.reconnect(call, name, choice)
    return {"profile": _view(call, name), "endpoint": connected["endpoint"]}


@action(
    "profile remove",
    effect=Effect.LOOSENS,
    group="Connect",
    example="profile remove work",
    says="remove the profile {name}",
)
def remove_profile(call: Call, name: Name) -> RemovedProfile:
    """Remove a profile and its policy. Its folder goes too only if lsearch made it."""
    choice, hub = find_profile(call, name), call.hub
    if name in BUILT_IN_PROFILES.values():
        raise LsearchError("invalid_argument", f"{name} is built in.", "Leave it unused instead.")
    folder = hub.folder / "profiles" / name
    sharers = [other for other in _choices(call).values() if other.folder == str(folder)]
    doomed = choice.created_folder and sharers == [choice] and not folder.is_symlink()
    is_active = hub.state.read().active == name
    if (is_active and hub.connection.chosen) or (doomed and managed.is_in_use(str(folder))):
        stop = f"cleanup --kill --port {choice.port}" if choice.port else "disconnect"
        raise LsearchError(
            "browser_busy", "That profile is in use.", f"Run `lsearch {stop}` first."
        )
    with hub.config.editing_table() as table:
        table.get("profiles", {}).pop(name, None)
    with hub.state.editing() as state:
        del state.profiles[name]
        state.active = None if is_active else state.active
    if deleting := doomed and folder.exists():
        shutil.rmtree(folder)
    return {"removed": name, "deletedFolder": str(folder) if deleting else None}
