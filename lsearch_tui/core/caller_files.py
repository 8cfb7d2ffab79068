"""The files that a caller names. No agent may upload or overwrite one of lsearch's own."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import Caller
from lsearch_tui.core.hub import Hub
from lsearch_tui.storage.config import PROJECT_FILE

_IN_CONFIG_FOLDER = (
    *("config.toml", "state.toml", "journal.sqlite*", "helper.*", "managed-*.pid"),
    *("config.json", "profiles.json", "*-profile", "profiles", "run"),
)


def _real(*parts: str | Path) -> Path:
    # Some file systems ignore case.
    return Path(os.path.realpath(os.path.join(*parts)).casefold())


def _is_own(hub: Hub, cwd: str, path: str) -> bool:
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


class CallerFiles:
    """They are read and written in the caller's own process."""

    def __init__(self, hub: Hub, caller: Caller) -> None:
        self._hub, self._caller = hub, caller
        self._read: dict[str, bytes] = {}

    def read(self, path: str) -> bytes:
        """Only once, so that what is sent is what the person was asked about."""
        if path not in self._read:
            self._read[path] = self._have_caller("read", path)
        return self._read[path]

    def write(self, path: str, data: bytes) -> int:
        """Whole or not at all. Returns its size."""
        self._have_caller("write", path, data := self._hub.vault.scrub_bytes(data))
        return len(data)

    def _have_caller(self, task: str, path: str, data: bytes = b"") -> bytes:
        if not self._caller.is_person and _is_own(self._hub, self._caller.cwd, path):
            message = f"{one_line(path, 200)!r} holds lsearch's rules or a browser's logins."
            raise LsearchError("invalid_argument", message, "Name another file.")
        return self._caller.do_task(task, path, data)
