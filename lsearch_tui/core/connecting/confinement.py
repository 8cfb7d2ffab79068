"""Where a browser that is a snap or a Flatpak may keep a profile: not in the config folder."""

import os
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.processes import find_executable
from lsearch_tui.storage.state import Choice

_SNAP = re.compile(r"/snap/bin/([a-z0-9-]+)")
_FLATPAK = re.compile(r"/flatpak/exports/bin/([\w.-]+)$")
_LONGEST_WRAPPER = 16_384


def _executable(choice: Choice, env: Mapping[str, str]) -> str:
    if choice.browser_path:
        return find_executable(choice.browser_path, env) or ""
    driver = driver_for(choice.browser)
    is_any = choice.browser in ("auto", driver.family)
    return next(
        (it.path for it in driver.installed(env) if is_any or it.brand == choice.browser), ""
    )


def _script(executable: str) -> str:
    """Ubuntu's /usr/bin/chromium-browser and /usr/bin/firefox only start the snaps."""
    with suppress(OSError), open(executable, "rb") as file:
        if file.read(2) == b"#!":
            return file.read(_LONGEST_WRAPPER).decode(errors="replace")
    return ""


def home_of_profiles(config_folder: Path, choice: Choice, env: Mapping[str, str]) -> Path:
    """The config folder, or else one that stands for it where that browser may write."""
    executable, home = _executable(choice, env), Path(env.get("HOME") or Path.home())
    name = f"lsearch-{zlib.crc32(os.fsencode(os.path.realpath(config_folder))):08x}"
    if flatpak := _FLATPAK.search(executable):
        return home / ".var" / "app" / flatpak[1] / name
    if snap := _SNAP.search(executable) or _SNAP.search(_script(executable)):
        return home / "snap" / snap[1] / "common" / name
    return config_folder
