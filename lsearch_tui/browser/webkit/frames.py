"""A tab's frames, and running scripts in them. WebDriver has only the page's own world."""

import itertools
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser import scripts
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.failures import copy_of, net_error
from lsearch_tui.browser.page import DocumentGone, Frame, TabInfo, unsupported
from lsearch_tui.browser.webkit.client import WebDriverClient
from lsearch_tui.browser.webkit.commands import Refused

_TURN_MS = 100  # how long a script may keep the other tabs waiting
_FRAME_PATIENCE = 2.0
_LOOK_SECONDS = 1.0
_tickets = itertools.count()


class WebKitFrame(Frame):
    parent: "WebKitFrame | None"

    def __init__(
        self, client: WebDriverClient, window: str, frame: str, parent: "WebKitFrame | None" = None
    ) -> None:
        self.id, self.parent, self.url = frame, parent, "about:blank"
        self._client, self._window = client, window
        self._path: list[Json] = []
        self._children: dict[str, WebKitFrame] = {}
        # What errand.js last said of the document: its url, identity, stage and so on.
        self.facts: Json = {}
        self.failure: LsearchError | None = None  # why it shows an error page
        self._may_have_failed = False

    def turn(self, deadline: Deadline) -> AbstractContextManager[None]:
        return self._client.within(self._window, self._path, deadline)

    def _task(self, start: str, args: list[Any], ticket: int, deadline: Deadline) -> Json | None:
        script = f"return (\n{scripts.source('errand')}\n)({start}, {ticket}, {_TURN_MS})"
        with self.turn(deadline):
            facts = self._client.post("/execute/sync", deadline, script=script, args=args)
            if not isinstance(facts, dict):  # A dialog cut it short.
                self._client.get("/title", deadline)
                return None
            outcome: Json | None = facts.pop("outcome")
            self._note(facts, deadline)
        return outcome

    def _note(self, facts: Json, deadline: Deadline) -> None:
        """An error page stands for the address that failed, which is the tab's when it appears."""
        if facts["identity"] != self.facts.get("identity"):
            self.failure, self._may_have_failed = None, self.parent is None
        if self._may_have_failed and facts["complaint"]:
            self._may_have_failed = False
            if (address := self._client.get("/url", deadline)).startswith(("http", "file")):
                self.url = address
                self.failure = net_error(address, one_line(facts["complaint"]).rstrip("."))
        self.facts, self.url = facts, self.url if self.failure else facts["url"]

    def invoke(self, source: str, args: list[Any], deadline: Deadline) -> Any:
        ticket = next(_tickets)
        outcome = self._task(f"() => (\n{source}\n)(...arguments)", args, ticket, deadline)
        while not outcome:
            outcome = self._task("null", [], ticket, deadline)
        if "lost" in outcome:
            raise DocumentGone()
        if "thrown" in outcome:
            raise LsearchError("javascript_error", one_line(outcome["thrown"], 2000))
        return outcome["value"]

    def run_in_page(self, source: str, deadline: Deadline) -> None:
        self.invoke(source, [], deadline)

    def look(self, deadline: Deadline) -> Json:
        self.invoke("() => null", [], deadline)
        return self.facts

    def described(self, deadline: Deadline) -> TabInfo:
        """The tab of a top frame. One that cannot be asked now keeps what it last said."""
        heading = None
        with suppress(LsearchError), self.turn(patience := deadline.within(_LOOK_SECONDS)):
            self.look(patience)
            heading = self._client.get("/url", patience)
        return TabInfo(self.id, self.facts.get("title", ""), heading or self.url, True)

    def run(self, source: str, argument: str, deadline: Deadline) -> str:
        answer = self.invoke(source, [argument], deadline)
        if self.failure:  # Nothing tells a script that these words are not the site's.
            raise copy_of(self.failure)
        return str(answer or "")

    def evaluate(self, expression: str, deadline: Deadline, *, on_handle: bool = False) -> Any:
        source = scripts.source("evaluate")
        may_eval = self.invoke("() => { try { return eval('true') } catch {} }", [], deadline)
        if on_handle and not may_eval:
            raise unsupported("run a script on an element of a page that forbids `eval`")
        if on_handle:
            handed = scripts.module_function("revealed.handed")
            source = f"(...given) => (\n{source}\n)(...given, ({handed})())"
        elif not may_eval:
            # The page's policy forbids `eval`, so WebDriver compiles the expression in its place.
            compiled = f"async () => (\n{expression}\n)"
            source = f"(...given) => (\n{source}\n)(...given, null, {compiled})"
        try:
            answer = self.invoke(source, [expression, scripts.MAX_EVAL_CHARS], deadline)
        except Refused as error:
            raise LsearchError("javascript_error", error.reason) from None
        return scripts.evaluated(answer)

    def introduce(self, child: Frame, deadline: Deadline) -> None:
        """Listing the frames has done it."""

    def reveal(self, deadline: Deadline, *, listeners: bool) -> None:
        if listeners:
            self.call("unveil.noteHandlers", deadline=deadline)

    def descendants(self, deadline: Deadline) -> Iterator["WebKitFrame"]:
        listing = scripts.with_module("framing", "(framing) => framing.list()")
        earlier, self._children = self._children, {}
        for name, element in self.invoke(listing, [], deadline):
            child = earlier.get(name) or WebKitFrame(self._client, self._window, name, self)
            child._path = [*self._path, element]
            self._children[name] = child
        for child in list(self._children.values()):
            try:
                inner = list(child.descendants(deadline.within(_FRAME_PATIENCE)))
            except LsearchError as error:
                if error.code not in ("timeout", "protocol_error"):
                    raise
                inner = []
            yield from (child, *inner)
