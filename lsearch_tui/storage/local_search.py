"""Carrying over Local-Search's browser choice and site rules. Its files are only ever read."""

import json
from pathlib import Path
from typing import Any

from lsearch_tui.base.errors import LsearchError, config_error
from lsearch_tui.base.files import decode
from lsearch_tui.base.sites import Site
from lsearch_tui.storage.config import Config
from lsearch_tui.storage.state import BUILT_IN_PROFILES, Choice, State, StateFile
from lsearch_tui.storage.toml_file import Table, TomlFile

Json = dict[str, Any]


def import_local_search(folder: Path, state_file: StateFile, config: TomlFile[Config]) -> None:
    choice_file, profiles_file = folder / "config.json", folder / "profiles.json"
    if not (choice_file.exists() or profiles_file.exists()) or state_file.read().imported:
        return
    reading = profiles_file
    try:
        with state_file.editing() as state:
            if profiles_file.exists():
                _import_profiles(_load(profiles_file).get("profiles") or {}, state, config)
            if choice_file.exists() and not state.active:
                _import_choice(_load(reading := choice_file), state)
            state.imported = True
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise config_error(f"Local-Search's {reading} is not understood: {error}.") from None
    except LsearchError as error:
        if error.code != "invalid_argument":
            raise
        raise config_error(f"Local-Search's {reading}: {error.message}") from None


def _load(path: Path) -> Json:
    loaded: Json = json.loads(decode(path.read_bytes()))
    return loaded


def _choice(saved: Json) -> Choice | None:
    connection = saved.get("connection") or {}
    mode: Any = connection.get("mode") or "endpoint"
    if mode == "endpoint":
        return Choice(mode, address=saved["endpoint"]) if saved.get("endpoint") else None
    return Choice(
        mode,
        folder=connection["profile"],
        port=connection.get("port"),
        browser_path=connection.get("browser_path"),
    )


def _import_choice(saved: Json, state: State) -> None:
    if choice := _choice(saved):
        same = (name for name, other in state.profiles.items() if other == choice)
        state.active = next(same, BUILT_IN_PROFILES[choice.mode])
        state.profiles[state.active] = choice


def _import_profiles(profiles: Json, state: State, config: TomlFile[Config]) -> None:
    built_in = BUILT_IN_PROFILES.values()
    policies = {name: profile.get("policy") or {} for name, profile in profiles.items()}
    for name, profile in profiles.items():
        if choice := _choice(profile):
            state.profiles.setdefault(name, choice)
    # The built-in profiles share a policy here, so a site that one of them blocked stays blocked.
    shared = [site for name in built_in for site in policies.get(name, {}).get("block") or []]
    with config.editing_table() as table:
        if shared:
            _add(table.setdefault("policy", {}), "block", shared)
        for name, policy in policies.items():
            blocked = (shared if name in built_in else policy.get("block")) or []
            if (
                policy.get("allow")
                or policy.get("tabs") == "own"
                or (blocked and name not in built_in)
            ):
                inherited = dict(table.get("policy", {})) if name in built_in else {}
                entry = table.setdefault("profiles", {}).setdefault(name, {})
                own = entry.setdefault("policy", inherited)
                _add(own, "block", blocked)
                _add(own, "allow", policy.get("allow") or [])
                if policy.get("tabs") == "own":
                    own["tabs"] = "own"


def _add(policy: Table, key: str, sites: list[str]) -> None:
    before = policy.get(key, [])
    before = [before] if isinstance(before, str) else before
    if sites:
        policy[key] = list(dict.fromkeys([*before, *(str(Site.parse(site)) for site in sites)]))
