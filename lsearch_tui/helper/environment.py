"""The part of a caller's environment that goes with its request. The rest may hold secrets."""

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
    return {name: env[name] for name in env if name in _NAMES or name.startswith(_PREFIXES)}
