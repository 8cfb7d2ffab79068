"""How many rows each list gets, its border included. The one in use may grow."""

from typing import NamedTuple

BORDER = 2


class Heights(NamedTuple):
    """A list with none is hidden. In a column, Activity has what is left."""

    connection: int = 0
    policy: int = 0
    tabs: int = 0
    agents: int = 0
    activity: int = 0


def _rows(wanted: int, most: int) -> int:
    return BORDER + max(1, min(wanted, most))


def in_a_column(wanted: Heights, current: str, height: int) -> tuple[Heights, int]:
    """Beside the work area. Also how many lines an agent has."""

    def most(name: str, usual: int) -> int:
        return max(usual, height // 3) if name == current else usual

    policy = min(wanted.policy, most("policy", max(2, height // 11)))
    top = _rows(max(wanted.connection, policy), height // 2)
    tabs = _rows(wanted.tabs, most("tabs", max(2, height // 9)))
    room = height - top - tabs - max(5, height // (5 if current == "agents" else 3))
    lines_each = 2 if 2 * wanted.agents + BORDER <= room else 1
    agents = _rows(wanted.agents * lines_each, room - BORDER)
    return Heights(top, top, tabs, agents, max(3, height - top - tabs - agents)), lines_each


def in_a_stack(wanted: Heights, shown: str, current: str, height: int) -> Heights:
    """Above the work area, where the small lists take turns in one place."""
    if current == shown:
        rows = _rows(getattr(wanted, shown), max(8, height // 3))
        activity = height // 5 if height - rows >= 15 else 0
    elif current == "activity":
        rows, activity = _rows(getattr(wanted, shown), height // 6), height * 2 // 5
    else:
        rows, activity = _rows(getattr(wanted, shown), height // 12), max(3, height // 5)
    return Heights(**{shown: rows}, activity=activity)
