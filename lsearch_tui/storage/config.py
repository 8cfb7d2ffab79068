"""config.toml and a project's .lsearch.toml: which keys exist, and what each takes."""

import difflib
from dataclasses import dataclass
from typing import Any, Literal, get_args

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site
from lsearch_tui.base.text import one_line
from lsearch_tui.storage.state import BUILT_IN_PROFILES
from lsearch_tui.storage.toml_file import Mistake, Table

PolicyMode = Literal["allow", "ask-to-send", "ask", "read-only"]
MODES: tuple[PolicyMode, ...] = get_args(PolicyMode)  # loosest first
MAX_NUMBER = 2**31 - 1
PROJECT_FILE = ".lsearch.toml"


@dataclass(frozen=True)
class Setting:
    kind: type  # a list is of site patterns
    help: str
    default: Any = None
    choices: tuple[str, ...] = ()
    minimum: int = 0
    in_project: bool = True


SETTINGS = {
    "timeout": Setting(int, "Default for --timeout, in ms", minimum=1),
    "approval_timeout": Setting(int, "Default for --approval-timeout, in ms"),
    "theme": Setting(str, "The workbench's theme", "dark", in_project=False),
    "search.engine": Setting(str, "Default engine, or a chain such as bing,duckduckgo"),
    "search.limit": Setting(int, "Default number of results", minimum=1),
    "search.spacing_ms": Setting(int, "Least time between requests to one engine", 500),
    "read.publisher_markdown": Setting(bool, "Prefer markdown that the site publishes", True),
    "read.max_tokens": Setting(int, "Default token budget for `read`", minimum=1),
    "policy.mode": Setting(str, "What agents may change", choices=MODES),
    "policy.tabs": Setting(str, "Whether agents may use your tabs", "all", ("all", "own")),
    "policy.block": Setting(list, "Sites that agents' tabs never contact", ()),
    "policy.allow": Setting(list, "If not empty, the only sites that agents may open", ()),
    "policy.files": Setting(bool, "Allow file: addresses", False),
    "limits.actions_per_day": Setting(int, "Daily cap on agents' actions"),
    "limits.tokens_per_day": Setting(int, "Daily cap on the tokens returned to agents"),
    "engines": Setting(dict, "Custom search engines, a table each", {}),
}
_TABLES = {key.split(".")[0] for key in SETTINGS if "." in key}


def unknown_key(key: str) -> str:
    if key in _TABLES:
        inside = ", ".join(name for name in SETTINGS if name.startswith(f"{key}."))
        return f"{key} is a table of settings: {inside}."
    known = [*SETTINGS, *_TABLES]
    misplaced = [name for name in known if name.split(".")[-1] == key.split(".")[-1]]
    close = misplaced or difflib.get_close_matches(key, known, 1)
    return f"{one_line(key, 60)} is not a setting." + (
        f" Did you mean {close[0]}?" if close else ""
    )


def _check_value(key: str, value: Any, where: tuple[str, ...]) -> Any:
    setting = SETTINGS[key]
    if setting.kind is list:
        sites = [value] if isinstance(value, str) else value
        if not isinstance(sites, list) or not all(isinstance(site, str) for site in sites):
            raise Mistake(where, f'{key} takes a list of sites, such as ["example.com"].')
        try:
            return tuple(Site.parse(site) for site in sites)
        except LsearchError as error:
            raise Mistake(where, f"{error.message} {error.hint}") from None
    if type(value) is not setting.kind:
        kinds = {int: "a whole number", bool: "true or false", str: "text", dict: "tables"}
        raise Mistake(where, f"{key} takes {kinds[setting.kind]}.")
    if setting.choices and value not in setting.choices:
        raise Mistake(where, f"{key} takes one of {', '.join(setting.choices)}.")
    if type(value) is int and not setting.minimum <= value <= MAX_NUMBER:
        raise Mistake(where, f"{key} takes a number from {setting.minimum} to {MAX_NUMBER}.")
    return value


def _flatten(table: Table, where: tuple[str, ...] = ()) -> dict[str, Any]:
    values = {}
    for name, content in table.items():
        if name in _TABLES and not isinstance(content, dict):
            raise Mistake((*where, name), f"{name} must be a table: [{name}].")
        entries = content.items() if name in _TABLES else [(None, content)]
        for inner, value in entries:
            path = (name,) if inner is None else (name, inner)
            key = ".".join(path)
            if key not in SETTINGS:
                raise Mistake((*where, *path), unknown_key(key))
            values[key] = _check_value(key, value, (*where, *path))
    return values


@dataclass(frozen=True)
class Config:
    values: dict[str, Any]
    profiles: dict[str, dict[str, Any]]  # the values under [profiles.NAME.policy]

    def has_own_policy(self, profile: str | None) -> bool:
        """The built-in profiles share [policy] until one is given its own."""
        return profile in self.profiles or profile not in (None, *BUILT_IN_PROFILES.values())

    def values_for(self, profile: str | None) -> dict[str, Any]:
        if not self.has_own_policy(profile):
            return self.values
        shared = {k: v for k, v in self.values.items() if not k.startswith("policy.")}
        return shared | self.profiles.get(profile or "", {})


def interpret_config(table: Table) -> Config:
    profiles = table.get("profiles", {})
    if not isinstance(profiles, dict):
        raise Mistake(("profiles",), "profiles must hold tables: [profiles.NAME.policy].")
    for name, entry in profiles.items():
        if not isinstance(entry, dict) or entry.keys() - {"policy"}:
            raise Mistake(("profiles", name), f"only [profiles.{name}.policy] belongs here.")
    return Config(
        _flatten({key: value for key, value in table.items() if key != "profiles"}),
        {name: _flatten(entry, ("profiles", name)) for name, entry in profiles.items()},
    )


def interpret_project(table: Table) -> dict[str, Any]:
    values = _flatten(table)
    for key in values:
        if not SETTINGS[key].in_project:
            raise Mistake(tuple(key.split(".")), f"a project cannot set {key}.")
    return values
