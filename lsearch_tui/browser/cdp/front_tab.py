"""Giving the person their tab back when a popup of ours has come to the front."""

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp.connection import Connection


def undo_popup_focus(connection: Connection, opener: str, deadline: Deadline) -> None:
    """Chrome puts a popup right after the tab that it displaced, so nothing need be noted before.

    After a pinned tab that is only a guess, and older browsers do not tell where a tab stands.
    """

    def window_of(tab: str) -> int:
        return int(
            connection.call("Browser.getWindowForTarget", deadline, targetId=tab)["windowId"]
        )

    listed = connection.call("Target.getTargets", deadline, filter=[{"type": "tab"}])
    tabs = [it | it["embedderData"] for it in listed["targetInfos"] if "embedderData" in it]
    for popup in (it for it in tabs if it.get("tabActive") and it.get("openerId") == opener):
        for tab in tabs:
            precedes = tab.get("tabStripIndex") == popup["tabStripIndex"] - 1
            if precedes and window_of(tab["targetId"]) == window_of(popup["targetId"]):
                connection.call("Target.activateTarget", deadline, targetId=tab["targetId"])
