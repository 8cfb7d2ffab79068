"""Running the caller's script in the page's own world."""

import json
from collections.abc import Callable
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import scripts
from lsearch_tui.browser.cdp import recovery
from lsearch_tui.browser.cdp.frames import CdpFrame
from lsearch_tui.browser.cdp.tab import CdpTab
from lsearch_tui.browser.cdp.world import is_gone, result_of
from lsearch_tui.browser.connection import Json, Refused
from lsearch_tui.browser.page import DocumentGone


def evaluate(tab: CdpTab, expression: str, deadline: Deadline) -> Any:
    call = f"(\n{scripts.source('evaluate')}\n)({json.dumps(expression)}, {scripts.MAX_EVAL_CHARS})"
    return _value(
        tab, lambda: tab.call("Runtime.evaluate", deadline, expression=call, awaitPromise=True)
    )


def evaluate_on(frame: CdpFrame, expression: str, deadline: Deadline) -> Any:
    with frame.world(deadline) as world:
        theirs = world.node_for_page("revealed.handed", deadline)
    params = {
        "objectId": theirs,
        "functionDeclaration": f"\n{scripts.source('evaluate')}\n",
        "arguments": [
            {"value": expression},
            {"value": scripts.MAX_EVAL_CHARS},
            {"objectId": theirs},
        ],
        "awaitPromise": True,
    }
    try:
        return _value(frame.tab, lambda: world.ask("Runtime.callFunctionOn", deadline, **params))
    finally:
        world.session.send("Runtime.releaseObject", objectId=theirs)


def _value(tab: CdpTab, run: Callable[[], Json]) -> Any:
    try:
        reply = run()
    except LsearchError as error:
        if isinstance(error, DocumentGone) or (isinstance(error, Refused) and is_gone(error)):
            raise LsearchError(
                "javascript_error",
                "The page was replaced before the script had finished.",
                "It did run, so look at the page before running it again.",
            ) from None
        if error.code in ("timeout", "cancelled"):
            recovery.stop_if_stuck(tab)
        raise
    return scripts.evaluated(result_of(reply).get("value"))
