"""Reading and changing settings."""

from typing import Annotated, Any, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.config_edits import Edit
from lsearch_tui.search import registry
from lsearch_tui.storage.config import SETTINGS, Setting, unknown_key
from lsearch_tui.supervision.settings import find_project_file

_TRUTHS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


class Values(TypedDict, total=False):
    """One key and its value, or with no key every setting."""

    key: str
    value: Any
    settings: dict[str, Any]


class Paths(TypedDict):
    path: str
    project: str | None
    folder: str


def _setting(key: str) -> Setting:
    if key not in SETTINGS:
        raise LsearchError("invalid_argument", unknown_key(key), "`lsearch config get` lists them.")
    return SETTINGS[key]


def _in_force(call: Call) -> dict[str, Any]:
    settings = call.hub.settings(call.caller.cwd)
    policy = settings.policy
    return {key: settings[key] for key in SETTINGS} | {
        "policy.mode": policy.mode,
        "policy.tabs": policy.tabs,
        "policy.block": [str(site) for site in policy.rules.block],
        "policy.allow": [str(site) for sites in policy.rules.allow for site in sites],
        "policy.files": policy.rules.files,
        "limits.actions_per_day": policy.actions_per_day,
        "limits.tokens_per_day": policy.tokens_per_day,
    }


def _edit(call: Call) -> Edit:
    key, text = call.params["key"], call.params["value"].strip()
    kind, value = _setting(key).kind, text or None
    if kind is dict:
        raise LsearchError("invalid_argument", f"Edit {key} in {call.hub.config.path}.")
    if kind is list:
        value = text.replace(",", " ").split()
    elif kind is bool and text:
        value = _TRUTHS.get(text.lower(), text)
    elif kind is int and text.isdecimal():
        value = int(text[:20])
    return Edit(call, {key: value})


@action("config get", effect=Effect.INSPECTS, example="search.engine")
def get(call: Call, key: Annotated[str | None, Param("The setting; else all")] = None) -> Values:
    """Show the settings in force here, a project's included."""
    if key is None:
        return {"settings": _in_force(call)}
    _setting(key)
    return {"key": key, "value": _in_force(call)[key]}


@action(
    "config set",
    effect=lambda call: _edit(call).effect(),
    example="limits.actions_per_day 500",
    says="set {key} to {value}",
)
def set_value(
    call: Call,
    key: Annotated[str, Param("The setting")],
    value: Annotated[str, Param("Its value; an empty one unsets it")],
) -> Values:
    """Change a setting in config.toml."""
    if key == "search.engine" and value.strip():
        registry.find_each(registry.names_in(value), call.settings["engines"])
    _edit(call).save()
    return get(call, key)


@action("config path", effect=Effect.INSPECTS)
def path(call: Call) -> Paths:
    """Show where the settings are kept."""
    return {
        "path": str(call.hub.config.path),
        "project": find_project_file(call.caller.cwd),
        "folder": str(call.hub.folder),
    }
