"""The isolated world of one document, where the page can neither see nor alter our scripts."""

import json
from collections.abc import Sequence
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser import scripts
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.page import DocumentGone
from lsearch_tui.browser.scripts import module_function

WORLD_NAME = "lsearch"
_NEVER_RAN = (
    "Cannot find context",
    "uniqueContextId not found",
    "Could not find object",
    "Session with given id not found",
)
_GONE = (*_NEVER_RAN, "context was destroyed", "navigated or closed", "Promise was collected")
TOO_EARLY = ""  # The answer of a call that has not run, since the click before it had not come.


def _behind_click(source: str) -> str:
    has_come = 'await globalThis[Symbol.for("lsearch")]?.release?.wasHandled()'
    return f'async (...args) => ({has_come}) ? (\n{source}\n)(...args) : "{TOO_EARLY}"'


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


def stop_everywhere(session: TargetSession, module: str, added: Reply | None) -> None:
    """Undo `run_everywhere` of a module's `start`, in the documents that have run it too."""
    withdraw(session, added)
    withdraw(session, run_everywhere(session, f"{module}.stop"))


class World:
    """Calls go by an id that no other document can have: its context's unique one, or its own.

    Context numbers repeat between processes, so after a navigation one could name a page's own.
    """

    def __init__(
        self,
        tab: CdpTab,
        session: TargetSession,
        frame: str,
        announced: Json | None,
        deadline: Deadline,
    ) -> None:
        """Nothing is waited for where the browser has `announced` the world's context."""
        self.tab, self.session = tab, session
        self._check(deadline)
        made = session.send(
            "Page.createIsolatedWorld",
            frameId=frame,
            worldName=WORLD_NAME,
            contentSecurityPolicy="object-src 'none'",  # Having one frees it from the page's.
        )
        self.context: int = (
            announced["id"] if announced else tab.result(made, deadline)["executionContextId"]
        )
        where = {"uniqueContextId": announced["uniqueId"]} if announced else {}
        self._document = session.send(
            "Runtime.evaluate", expression="document", **where or {"contextId": self.context}
        )
        self._receiver = where or {"objectId": self.document(deadline)}
        self._modules: frozenset[str] = frozenset()
        self.click: Reply | None = None  # Until this is answered, `begin_in_turn` waits for it.
        # What js/revealed.js has been told already, by node id and by frame id.
        self.closed_roots: set[int] = set()
        self.listeners: dict[int, frozenset[str]] = {}
        self.owners: set[str] = set()

    def document(self, deadline: Deadline) -> str:
        return self.object_in(self._document, deadline)

    def _check(self, deadline: Deadline) -> None:
        deadline.check_cancelled()
        self._check_process()

    def _check_process(self) -> None:
        if self.session.crashed:
            raise self.tab.crash_error()

    def ask(self, method: str, deadline: Deadline, **params: Any) -> Json:
        self._check(deadline)
        return self.tab.result(self.session.send(method, **params), deadline)

    def begin(self, source: str, arguments: Sequence[Json], *, by_value: bool = True) -> Reply:
        return self.session.send(
            "Runtime.callFunctionOn",
            **self._receiver,
            functionDeclaration=source,
            arguments=arguments,
            awaitPromise=True,
            returnByValue=by_value,
        )

    def begin_in_turn(self, source: str, arguments: Sequence[Json]) -> Reply:
        """Input and calls reach a page by different ways, so either could overtake the other."""
        is_behind = self.click and not self.click.done()
        return self.begin(_behind_click(source) if is_behind else source, arguments)

    def begin_call(self, function: str, args: Sequence[Any]) -> Reply:
        """The modules that it lacks go with the call."""
        self._check_process()
        module = function.split(".")[0]
        request = [{"value": scripts.request_for(function, args)}]
        reply = self.begin_in_turn(scripts.caller(module, self._modules), request)
        self._modules |= scripts.modules_for(module)
        return reply

    def value_of(self, reply: Reply, deadline: Deadline) -> Any:
        return result_of(self.tab.result(reply, deadline)).get("value")

    def call(self, source: str, arguments: Sequence[Json], deadline: Deadline) -> Any:
        self._check(deadline)
        return self.value_of(self.begin(source, arguments), deadline)

    def use(self, function: str, arguments: Sequence[Json], deadline: Deadline) -> Any:
        return self.call(module_function(function), arguments, deadline)

    def node_for_page(self, function: str, deadline: Deadline) -> str:
        """The node that a function returns, as an object of the page's own world."""
        return self.object_in(
            self.for_page(self.object_from(function, deadline), deadline), deadline
        )

    def for_page(self, ours: str, deadline: Deadline) -> Reply:
        node = self.ask("DOM.describeNode", deadline, objectId=ours)["node"]["backendNodeId"]
        return self.session.send("DOM.resolveNode", backendNodeId=node)

    def object_in(self, reply: Reply, deadline: Deadline) -> str:
        """The id of what was resolved or evaluated."""
        found = self.tab.result(reply, deadline)
        return str((found.get("object") or result_of(found))["objectId"])

    def object_from(self, function: str, deadline: Deadline) -> str:
        self._check(deadline)
        reply = self.begin(module_function(function), [], by_value=False)
        if not (found := result_of(self.tab.result(reply, deadline)).get("objectId")):
            raise DocumentGone()
        return str(found)
