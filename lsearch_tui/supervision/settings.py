"""The settings in force in a folder: the person's, under those of the projects that hold it."""

import os
from collections import ChainMap
from functools import cached_property, lru_cache, reduce
from pathlib import Path
from typing import Any

from lsearch_tui.base.sites import SiteRules
from lsearch_tui.storage.config import PROJECT_FILE, SETTINGS, interpret_project
from lsearch_tui.storage.state import Logins
from lsearch_tui.storage.toml_file import Table, TomlFile
from lsearch_tui.supervision.policy import Policy


@lru_cache(maxsize=32)
def _project_file(path: str) -> TomlFile[dict[str, Any]]:
    return TomlFile(Path(path), interpret_project)


@lru_cache(maxsize=32)
def _places_for_project_file(cwd: str) -> list[str]:
    return [os.path.join(it, PROJECT_FILE) for it in (Path(cwd), *Path(cwd).parents) if cwd]


def project_files(cwd: str) -> list[str]:
    """Every .lsearch.toml at or above a folder, nearest first. One that is broken counts too."""
    return list(filter(os.path.lexists, _places_for_project_file(cwd)))


def find_project_file(cwd: str) -> str | None:
    return next(iter(project_files(cwd)), None)


def project_rules(path: str) -> SiteRules:
    return Policy.of(_project_file(path).read()).rules


class Settings:
    """The nearest project's defaults win, but a project's policy can only add to the person's."""

    def __init__(self, personal: Table, cwd: str, always: SiteRules, logins: Logins | None) -> None:
        self._personal, self._always, self._logins = personal, always, logins
        self._projects = {path: _project_file(path).read() for path in project_files(cwd)}

    def __getitem__(self, key: str) -> Any:
        values = [project[key] for project in self._projects.values() if key in project]
        if key == "engines":  # A project may add engines, but not redirect the person's own.
            return dict(ChainMap(self._personal.get(key, {}), *values))
        return values[0] if values else self._personal.get(key, SETTINGS[key].default)

    @property
    def project_rules(self) -> dict[str, SiteRules]:
        return {path: Policy.of(values).rules for path, values in self._projects.items()}

    @cached_property
    def policy(self) -> Policy:
        others = [*map(Policy.of, self._projects.values()), Policy(rules=self._always)]
        return reduce(Policy.tightened_by, others, Policy.of(self._personal, self._logins))
