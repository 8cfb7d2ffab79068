"""Which tests may use Chromium's headless shell, at about half the cost of the whole browser.

Pages and the protocol are the same in it. Windows, background tabs, preloading, downloads and PDFs
are not, so the drivers, the gate, held requests, the gauntlet and any file not named here get the
whole browser.
"""

from pathlib import Path

_TESTS = Path(__file__).parents[1]
_WILL_DO = {
    ".": "compatibility docs",
    "actions": "batch credentials journal read_rendering secrets untrusted_text",
    "api": "client",
    "cli": "agent_guides program",
    "core": "approvals command_line settings stored_text",
    "elements": """changes editors forms frames guessing leaving library look names pointer points
        refs slow_line snapshot sorting values words""",
    "helper": "lifecycle stopping",
    "mcp": "clients lifetime tools waiting",
    "record": "entries receipts steering",
    "search": "captures many_engines one_engine",
    "tui": "cards untrusted_text watching working",
}


def shell_will_do(path):
    names = _WILL_DO.get(path.parent.relative_to(_TESTS).as_posix(), "").split()
    return path.stem.removeprefix("test_") in names
