"""Named profiles, each with its own browser and policy."""

import itertools
import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypedDict

from lsearch_tui.actions import connection
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.processes import claim_port
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.connecting import confinement, managed
from lsearch_tui.core.sessions import check_name
from lsearch_tui.storage.state import BUILT_IN_PROFILES, Choice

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


class CreatedProfile(OneProfile):
    note: NotRequired[str]


class UsedProfile(OneProfile):
    endpoint: connection.EndpointView


class RemovedProfile(TypedDict):
    removed: str
    deletedFolder: str | None
    keptFolder: str | None  # where its logins still are


def _choices(call: Call) -> dict[str, Choice]:
    call.hub.carry_over()
    unused = {name: Choice(mode) for mode, name in BUILT_IN_PROFILES.items()}
    return unused | call.hub.state.read().profiles


def find_profile(call: Call, name: str) -> Choice:
    if choice := _choices(call).get(name):
        return choice
    raise LsearchError("profile_not_found", f"There is no profile {one_line(name, 64)!r}.")


def _made_in(call: Call, choice: Choice) -> Path:
    return confinement.home_of_profiles(call.hub.folder, choice, call.caller.env) / "profiles"


def _view(call: Call, name: str) -> Profile:
    choice = find_profile(call, name)
    return {
        "name": name,
        "active": name == call.hub.state.read().active,
        "builtIn": name in BUILT_IN_PROFILES.values(),
        "browser": choice.browser,
        "connection": connection.connection_view(choice),
        "policy": overview.policy_view(call.hub, call.hub.policy_for(name)),
    }


@action("profile list", effect=Effect.INSPECTS)
def list_profiles(call: Call) -> Profiles:
    """List the profiles. `everyday`, `agent` and `custom` are built in."""
    profiles = [_view(call, name) for name in _choices(call)]
    return {"profiles": profiles, "active": call.hub.state.read().active}


@action("profile create", effect=Effect.TIGHTENS, example="work", says="create the profile {name}")
def create_profile(
    call: Call,
    name: Name,
    *,
    dir: Annotated[str | None, Param("Its user-data folder; else one is made", "DIR")] = None,
    existing: Annotated[bool, Param("--dir is an everyday browser's, reached by consent")] = False,
    port: Annotated[
        int | None, Param("Open this debugging port to all local users", minimum=1, maximum=65535)
    ] = None,
    browser_path: Annotated[str | None, Param("The browser's executable", "PATH")] = None,
) -> CreatedProfile:
    """Add a profile, for the browser that --browser names. Its policy starts open."""
    driver = driver_for(call.options.browser)
    if existing and not dir:
        raise LsearchError("usage_error", "--existing needs --dir.")
    if check_name(name, "profile").casefold() in map(str.casefold, _choices(call)):
        raise LsearchError("invalid_argument", f"There is already a profile {name!r}.")
    executable = connection.executable_path(call, browser_path)
    usual = _made_in(call, Choice("managed", call.options.browser, browser_path=executable)) / name
    # A new profile never starts with the logins that a removed one left.
    places = itertools.chain([str(usual)], (f"{usual}~{n}" for n in itertools.count(2)))
    unused = itertools.filterfalse(os.path.lexists, places)
    folder = connection.callers_path(call, dir) if dir else next(unused)
    choice = Choice("existing", call.options.browser, folder)
    if not existing:
        choice = Choice(
            "managed",
            call.options.browser,
            folder,
            port or (None if driver.private_socket(folder) else claim_port(0)),
            executable,
            created_folder=Path(folder).parent == usual.parent,
            port_given=port is not None,
        )
    with call.hub.state.editing() as state:
        state.profiles[name] = choice
    created: CreatedProfile = {"profile": _view(call, name)}
    if not dir and folder != str(usual):
        created["note"] = (
            "It starts with no logins. To have those of the earlier profile of this name, "
            f"create one with --dir {shlex.quote(str(usual))}."
        )
    return created


@action(
    "profile use",
    reach="its own check",
    effect=Effect.LOOSENS,
    example="work",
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


def _is_its_own(call: Call, choice: Choice, folder: Path) -> bool:
    every = (Path(it.folder).resolve() for it in _choices(call).values() if it.folder)
    users = sum(it.is_relative_to(folder.resolve()) for it in every)
    is_made = choice.created_folder and folder.parent in (
        call.hub.folder / "profiles",
        _made_in(call, choice),
    )
    return is_made and users == 1 and not folder.is_symlink()


def _removing(params: Mapping[str, Any]) -> str:
    return "remove the profile {name}" + (" and its logins" if params["delete_data"] else "")


@action("profile remove", effect=Effect.LOOSENS, example="work", says=_removing)
def remove_profile(
    call: Call,
    name: Name,
    *,
    delete_data: Annotated[bool, Param("Also delete its folder, with its logins")] = False,
) -> RemovedProfile:
    """Remove a profile and its policy. Its folder stays, with its logins."""
    choice, hub = find_profile(call, name), call.hub
    if name in BUILT_IN_PROFILES.values():
        raise LsearchError("invalid_argument", f"{name} is built in.", "Leave it unused instead.")
    folder = choice.folder if choice.folder and os.path.exists(choice.folder) else None
    if delete_data and folder and not _is_its_own(call, choice, Path(folder)):
        raise LsearchError(
            "invalid_argument",
            f"Nothing was removed: lsearch did not make {folder}, or another profile uses it.",
            "Leave --delete-data out, and delete the folder yourself if you mean to.",
        )
    is_active = hub.state.read().active == name
    is_open = folder and choice.created_folder and managed.is_in_use(folder)
    if (is_active and hub.connection.chosen) or is_open:
        is_ours = folder and choice.mode == "managed"
        stop = connection.closing_command(str(folder)) if is_ours else "lsearch disconnect"
        raise LsearchError("browser_busy", "That profile is in use.", f"Run `{stop}` first.")
    with hub.config.editing_table() as table:
        table.get("profiles", {}).pop(name, None)
    with hub.state.editing() as state:
        del state.profiles[name]
        state.active = None if is_active else state.active
    if delete_data and folder:
        shutil.rmtree(folder)
        return {"removed": name, "deletedFolder": folder, "keptFolder": None}
    return {"removed": name, "deletedFolder": None, "keptFolder": folder}
