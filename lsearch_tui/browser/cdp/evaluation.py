"""Running the caller's script in the page's own world."""

from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp.tab import Tab
from lsearch_tui.browser.cdp.world import result_of


def evaluate(tab: Tab, expression: str, deadline: Deadline) -> Any:
    reply = tab.call(
        "Runtime.evaluate", deadline, expression=expression, awaitPromise=True, returnByValue=True
    )
    result = result_of(reply)
    return result.get("value", result)
