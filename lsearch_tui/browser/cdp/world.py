"""The isolated world of one document, where the page can neither see nor alter our scripts."""

import json
from collections.abc import Sequence
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.page import DocumentGone
from lsearch_tui.browser.scripts import module_function

WORLD_NAME = "lsearch"
_NEVER_RAN = ("Cannot find context", "Could not find object", "Session with given id not found")
_GONE = (*_NEVER_RAN, "context was destroyed", "navigated or closed", "Promise was collected")


def never_ran(error: BaseException | None) -> bool:
    return isinstance(error, Refused) and any(sign in error.reason for sign in _NEVER_RAN)


def is_gone(error: Refused) -> bool:
    return any(sign in error.reason for sign in _GONE)


def result_of(reply: Json) -> Json:
    """The remote object that a script returned. What it threw becomes a `javascript_error`."""
    if not (details := reply.get("exceptionDetails")):
        return dict(reply["result"])
    thrown = details.get("exception", {})
    text = str(
        thrown.get("description") or thrown.get("value") or "The script threw an empty value."
    )
    raise LsearchError("javascript_error", one_line(text[:4000].split("\n    at ")[0], 2000))


def run_everywhere(session: TargetSession, function: str, *values: object) -> Reply:
    """Call `module.function` in a session's documents, those to come too, until withdrawn."""
    return session.send(
        "Page.addScriptToEvaluateOnNewDocument",
        source=f"({module_function(function)})(...{json.dumps(values)})",
        worldName=WORLD_NAME,
        runImmediately=True,
    )


def withdraw(session: TargetSession, added: Reply | None) -> None:
    def remove(reply: Reply) -> None:
        if succeeded(reply):
            session.send("Page.removeScriptToEvaluateOnNewDocument", **reply.result())

    if added:
        added.add_done_callback(remove)


class World:
    """Calls go through the document's object id, which no other document can have.

    Context numbers repeat between processes, so after a navigation one could name a page's own.
    """

    def __init__(self, tab: CdpTab, session: TargetSession, frame: str, deadline: Deadline) -> None:
        self.tab, self.session = tab, session
        made = self.ask(
            "Page.createIsolatedWorld",
            deadline,
            frameId=frame,
            worldName=WORLD_NAME,
            contentSecurityPolicy="object-src 'none'",  # Having one frees it from the page's.
        )
        self.context: int = made["executionContextId"]
        found = self.ask(
            "Runtime.evaluate", deadline, expression="document", contextId=self.context
        )
        self.document: str = result_of(found)["objectId"]
        # What js/revealed.js has been told already, by node id and by frame id.
        self.closed_roots: set[int] = set()
        self.listeners: dict[int, frozenset[str]] = {}
        self.owners: set[str] = set()

    def _check(self, deadline: Deadline) -> None:
        deadline.check_cancelled()
        if self.session.crashed:
            raise self.tab.crash_error()

    def ask(self, method: str, deadline: Deadline, **params: Any) -> Json:
        self._check(deadline)
        return self.tab.result(self.session.send(method, **params), deadline)

    def begin(self, source: str, arguments: Sequence[Json], *, by_value: bool = True) -> Reply:
        return self.session.send(
            "Runtime.callFunctionOn",
            objectId=self.document,
            functionDeclaration=source,
            arguments=arguments,
            awaitPromise=True,
            returnByValue=by_value,
        )

    def call(self, source: str, arguments: Sequence[Json], deadline: Deadline) -> Any:
        self._check(deadline)
        return result_of(self.tab.result(self.begin(source, arguments), deadline)).get("value")

    def use(self, function: str, arguments: Sequence[Json], deadline: Deadline) -> Any:
        return self.call(module_function(function), arguments, deadline)

    def node_for_page(self, function: str, deadline: Deadline) -> str:
        """The node that a function returns, as an object of the page's own world."""
        ours = self.object_from(function, deadline)
        node = self.ask("DOM.describeNode", deadline, objectId=ours)["node"]["backendNodeId"]
        return str(self.ask("DOM.resolveNode", deadline, backendNodeId=node)["object"]["objectId"])

    def object_from(self, function: str, deadline: Deadline) -> str:
        self._check(deadline)
        reply = self.begin(module_function(function), [], by_value=False)
        if not (found := result_of(self.tab.result(reply, deadline)).get("objectId")):
            raise DocumentGone()
        return str(found)
