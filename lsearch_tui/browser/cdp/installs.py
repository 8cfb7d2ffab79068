"""Where each operating system keeps the Chromium family's programs and everyday profiles."""

import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lsearch_tui.base.places import user_config_folder
from lsearch_tui.browser.driver import Installed
from lsearch_tui.browser.processes import find_executable


@dataclass(frozen=True)
class _Brand:
    linux_programs: tuple[str, ...]
    linux_profiles: tuple[str, ...]  # under the config folder, or under the home if "~/…"
    flatpak: str
    mac_app: str
    mac_profile: str
    windows_folder: str
    windows_program: str


BRANDS = {
    "chrome": _Brand(
        ("google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome", "chrome"),
        ("google-chrome", "google-chrome-beta", "google-chrome-unstable"),
        "com.google.Chrome",
        "Google Chrome",
        "Google/Chrome",
        "Google/Chrome",
        "chrome.exe",
    ),
    "chromium": _Brand(
        ("chromium", "chromium-browser", "/usr/bin/chromium", "/snap/bin/chromium"),
        ("chromium", "~/snap/chromium/common/chromium"),
        "org.chromium.Chromium",
        "Chromium",
        "Chromium",
        "Chromium",
        "chrome.exe",
    ),
    "edge": _Brand(
        ("microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/msedge"),
        ("microsoft-edge",),
        "com.microsoft.Edge",
        "Microsoft Edge",
        "Microsoft Edge",
        "Microsoft/Edge",
        "msedge.exe",
    ),
    "brave": _Brand(
        ("brave-browser", "brave", "/opt/brave.com/brave/brave", "/snap/bin/brave"),
        ("BraveSoftware/Brave-Browser", "~/snap/brave/current/.config/BraveSoftware/Brave-Browser"),
        "com.brave.Browser",
        "Brave Browser",
        "BraveSoftware/Brave-Browser",
        "BraveSoftware/Brave-Browser",
        "brave.exe",
    ),
}
_STORE_APPS = "/Microsoft/WindowsApps"


def _home(env: Mapping[str, str]) -> str:
    return env.get("HOME") or os.path.expanduser("~")


def _programs(brand: _Brand, env: Mapping[str, str], platform: str) -> Iterator[str]:
    if platform == "darwin":
        for root in ("", _home(env)):
            yield f"{root}/Applications/{brand.mac_app}.app/Contents/MacOS/{brand.mac_app}"
    elif platform == "win32":
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if folder := env.get(variable):
                yield f"{folder}/{brand.windows_folder}/Application/{brand.windows_program}"
    else:
        yield from brand.linux_programs
        for root in ("/var/lib", f"{_home(env)}/.local/share"):
            yield f"{root}/flatpak/exports/bin/{brand.flatpak}"


def _windows_beside_wsl(env: Mapping[str, str]) -> str | None:
    """%LOCALAPPDATA%. By default WSL passes on only Windows' PATH, which has a folder in there."""
    folders = (it.rstrip("/") for it in env.get("PATH", "").split(":"))
    inside = (it.removesuffix(_STORE_APPS) for it in folders if it.endswith(_STORE_APPS))
    return env.get("LOCALAPPDATA") or next(inside, None)


def _profiles(brand: _Brand, env: Mapping[str, str], platform: str) -> Iterator[str]:
    if platform == "darwin":
        yield f"{_home(env)}/Library/Application Support/{brand.mac_profile}"
    elif platform == "win32":
        yield f"{env.get('LOCALAPPDATA', _home(env))}/{brand.windows_folder}/User Data"
    else:
        for folder in brand.linux_profiles:
            root = _home(env) if folder.startswith("~/") else user_config_folder(env)
            yield f"{root}/{folder.removeprefix('~/')}"
        yield f"{_home(env)}/.var/app/{brand.flatpak}/config/{brand.linux_profiles[0]}"
        if windows := _windows_beside_wsl(env):
            yield f"{windows}/{brand.windows_folder}/User Data"


def named_executable(env: Mapping[str, str]) -> str | None:
    return env.get("LOCAL_SEARCH_CHROME") or env.get("LOCAL_BROWSER_CHROME")


def _brand_of(path: str) -> str:
    name = os.path.basename(path).lower()
    return next((brand for brand in ("edge", "brave", "chrome") if brand in name), "chromium")


def installed(env: Mapping[str, str], platform: str = sys.platform) -> list[Installed]:
    found = []
    if (named := named_executable(env)) and (path := find_executable(named, env)):
        found.append(Installed(_brand_of(path), path))
    for name, brand in BRANDS.items():
        paths = (find_executable(program, env) for program in _programs(brand, env, platform))
        if (path := next(filter(None, paths), None)) and all(path != it.path for it in found):
            found.append(Installed(name, path))
    return found


def matches(brand: str, wanted: str | None) -> bool:
    return wanted in (None, "auto", "chromium", brand)


def everyday_profiles(
    wanted: str | None, env: Mapping[str, str], platform: str = sys.platform
) -> list[str]:
    folders = [
        os.path.normpath(folder)
        for name, brand in BRANDS.items()
        if matches(name, wanted)
        for folder in _profiles(brand, env, platform)
        if os.path.isdir(folder)
    ]
    # One that has had remote debugging switched on is the one that the person means.
    return sorted(folders, key=lambda it: not os.path.exists(f"{it}/DevToolsActivePort"))
