"""A tab's text for the workbench. It passes no gate and takes no turn, so no agent can tell."""

from typing import NotRequired, TypedDict

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.known_values import KnownValues, is_common, map_strings
from lsearch_tui.base.redact import shown_address
from lsearch_tui.core import overview
from lsearch_tui.core.hub import Hub


class Control(TypedDict):
    role: str
    name: str
    value: str | None
    checked: NotRequired[bool | str]


class TabText(TypedDict):
    stamp: int  # equal for as long as the page shows the same
    url: str
    lines: list[list[str | Control]]
    above: int  # how many of them come before the first that is on screen
    isCut: bool


def tab_text(hub: Hub, tab: str, known: int | None, cancellation: Cancellation) -> TabText | None:
    """None if its stamp is still `known`. It times out while the page's navigation is held."""
    deadline = Deadline(overview.LOOK_SECONDS, cancellation)
    page = overview.page_of(hub, tab, deadline)
    if not (taken := page.main.call("preview.take", known, deadline=deadline)):
        return None
    typed = KnownValues(it for it in taken["secrets"] if not is_common(it))
    return {
        "stamp": taken["stamp"],
        "url": shown_address(hub.vault.hide(taken["url"])),
        "lines": map_strings(taken["lines"], lambda it: typed.hide(hub.vault.scrub_record(it))),
        "above": taken["above"],
        "isCut": taken["isCut"],
    }
