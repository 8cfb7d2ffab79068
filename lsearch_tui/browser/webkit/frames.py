"""A tab's frames, and running scripts in them. WebDriver has only the page's own world."""

import itertools
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser import scripts
from lsearch_tui.browser.page import DocumentGone, Frame
from lsearch_tui.browser.w3c import Json
from lsearch_tui.browser.webkit.session import Session

_TURN_MS = 100  # how long a script may keep the other tabs waiting
_FRAME_PATIENCE = 2.0
_tickets = itertools.count()


class WebKitFrame(Frame):
    parent: "WebKitFrame | None"

    def __init__(
        self, session: Session, window: str, frame: str, parent: "WebKitFrame | None" = None
    ) -> None:
        self.id, self.parent, self.url = frame, parent, "about:blank"
        self._session, self._window = session, window
        self._path: list[Json] = []
        self._children: dict[str, WebKitFrame] = {}
        # What js/errand.js last said of the document: url, title, identity, stage and type.
        self.facts: Json = {}

    def turn(self, deadline: Deadline) -> AbstractContextManager[None]:
        return self._session.within(self._window, self._path, deadline)

    def _errand(self, start: str, args: list[Any], ticket: int, deadline: Deadline) -> Json | None:
        script = f"return (\n{scripts.source('errand')}\n)({start}, {ticket}, {_TURN_MS})"
        with self.turn(deadline):
            self.facts = self._session.post("/execute/sync", deadline, script=script, args=args)
            if not isinstance(self.facts, dict):  # A dialog cut it short.
                self.facts = {}
                self._session.get("/title", deadline)
                return None
            self.url = self.facts["url"]
            # An error page is a blank document that stands for the address that failed.
            if self.parent is None and self.url == "about:blank":
                self.url = self._session.get("/url", deadline)
            outcome: Json | None = self.facts.pop("outcome")
        return outcome

    def invoke(self, source: str, args: list[Any], deadline: Deadline) -> Any:
        ticket = next(_tickets)
        outcome = self._errand(f"() => (\n{source}\n)(...arguments)", args, ticket, deadline)
        while not outcome:
            outcome = self._errand("null", [], ticket, deadline)
        if "lost" in outcome:
            raise DocumentGone()
        if "thrown" in outcome:
            raise LsearchError("javascript_error", one_line(outcome["thrown"], 2000))
        return outcome["value"]

    def look(self, deadline: Deadline) -> Json:
        self.invoke("() => null", [], deadline)
        return self.facts

    def run(self, source: str, argument: str, deadline: Deadline) -> str:
        return str(self.invoke(source, [argument], deadline) or "")

    def introduce(self, child: Frame, deadline: Deadline) -> None:
        """Listing the frames has done it."""

    def reveal(self, deadline: Deadline, *, listeners: bool) -> None:
        if listeners:
            self.call("unveil.noteHandlers", deadline=deadline)

    def descendants(self, deadline: Deadline) -> Iterator["WebKitFrame"]:
        listing = scripts.with_module("framing", "(framing) => framing.list()")
        earlier, self._children = self._children, {}
        for name, element in self.invoke(listing, [], deadline):
            child = earlier.get(name) or WebKitFrame(self._session, self._window, name, self)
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
