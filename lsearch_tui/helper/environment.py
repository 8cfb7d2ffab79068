"""What of a caller's surroundings goes with its request. The thin command uses this."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_PREFIXES = ("LOCAL_SEARCH_", "LOCAL_BROWSER_", "XDG_", "PROGRAMFILES")
_NAMES = {
    *("HOME", "PATH", "APPDATA", "LOCALAPPDATA", "CHROME_CONFIG_HOME"),
    *("CI", "COLUMNS", "NO_COLOR", "TERM", "COLORTERM", "DISPLAY", "WAYLAND_DISPLAY"),
    *("DBUS_SESSION_BUS_ADDRESS", "PYTHON_KEYRING_BACKEND"),
}


def relevant(env: "Mapping[str, str]") -> dict[str, str]:
    """The rest may hold secrets."""
    return {name: env[name] for name in env if name in _NAMES or name.startswith(_PREFIXES)}


def is_terminal(descriptor: int) -> bool:
    if sys.platform == "win32" and os.isatty(descriptor):  # which NUL is too
        from lsearch_tui.helper import windows_console

        return windows_console.mode_of(descriptor) is not None
    return os.isatty(descriptor)
