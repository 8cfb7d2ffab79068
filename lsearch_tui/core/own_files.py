"""The files that no agent may upload, or overwrite with what a page gave it."""

import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from lsearch_tui.core.stored.settings import PROJECT_FILE

if TYPE_CHECKING:
    from lsearch_tui.core.hub import Hub

_IN_CONFIG_FOLDER = (
    *("config.toml", "state.toml", "journal.sqlite*", "helper.*", "managed-*.pid"),
    *("config.json", "profiles.json", "*-profile", "profiles"),
)


def _real(*parts: str | Path) -> Path:
    # Some file systems ignore case.
    return Path(os.path.realpath(os.path.join(*parts)).casefold())


def includes(hub: "Hub", cwd: str, path: str) -> bool:
    if "\0" in path:  # No file has such a name, and opening it says so.
        return False
    real, folder = _real(cwd, os.path.expanduser(path)), _real(hub.folder)
    if PROJECT_FILE in (real.name, os.path.basename(path).casefold()):
        return True
    if folder in real.parents:
        first = real.relative_to(folder).parts[0]
        if any(fnmatchcase(first, pattern) for pattern in _IN_CONFIG_FOLDER):
            return True
    profiles = hub.state.read().profiles.values()
    return any(_real(choice.folder) in real.parents for choice in profiles if choice.folder)
