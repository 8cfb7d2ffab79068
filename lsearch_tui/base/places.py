"""Where lsearch keeps things: Local-Search's folders, so that its profile carries over.

The thin command uses this, so it imports only `os` and `sys`.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def _user_folder(env: "Mapping[str, str]", xdg: str, unix: str, mac: str, windows: str) -> str:
    home = env.get("HOME") or os.path.expanduser("~")
    chosen = {
        "darwin": os.path.join(home, "Library", mac),
        "win32": env.get(windows) or home,
    }
    return chosen.get(sys.platform) or env.get(xdg) or os.path.join(home, unix)


def user_config_folder(env: "Mapping[str, str]") -> str:
    return _user_folder(env, "XDG_CONFIG_HOME", ".config", "Application Support", "APPDATA")


def config_folder(env: "Mapping[str, str]") -> str:
    return os.path.abspath(
        env.get("LOCAL_SEARCH_CONFIG_DIR") or os.path.join(user_config_folder(env), "local-search")
    )


def cache_folder(env: "Mapping[str, str]") -> str:
    parent = _user_folder(env, "XDG_CACHE_HOME", ".cache", "Caches", "LOCALAPPDATA")
    return env.get("LOCAL_SEARCH_CACHE_DIR") or os.path.join(parent, "local-search", "searches")
