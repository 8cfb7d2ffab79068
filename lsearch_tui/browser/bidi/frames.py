"""A tab's frames, and running scripts in them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, urlsplit

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser import scripts
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json, Refused, Reply
from lsearch_tui.browser.failures import copy_of, net_error
from lsearch_tui.browser.page import DocumentGone, File, Frame, is_error_page
from lsearch_tui.browser.scripts import module_function
from lsearch_tui.browser.uploads import UploadCopies

SANDBOX = "lsearch"
_GONE = ("no such frame", "no such handle", "no such node", "no such element")


def text(value: str) -> Json:
    return {"type": "string", "value": value}


def is_gone(error: Refused) -> bool:
    signs = ("AbortError", "DiscardedBrowsingContext", "destroyed before query", "not longer exist")
    return error.kind in _GONE or any(sign in error.reason for sign in signs)


class BidiFrame(Frame):
    parent: "BidiFrame | None"

    def __init__(self, frame: str, parent: "BidiFrame | None", tree: "FrameTree", url: str) -> None:
        self.id, self.parent, self.url = frame, parent, url
        self._tree, self._tab = tree, tree.tab
        self._anchor: Json | None = None
        self._introduced: set[str] = set()
        self.failure: LsearchError | None = None  # why it shows an error page

    @property
    def has_scripts(self) -> bool:
        """Whether any of ours have run in the present document."""
        return self._anchor is not None

    def forget_document(self) -> None:
        self._anchor, self._introduced = None, set()

    def _target(self, isolated: bool) -> Json:
        return {"context": self.id, **({"sandbox": SANDBOX} if isolated else {})}

    def _outcome(self, reply: Reply, deadline: Deadline) -> Json:
        try:
            outcome = self._tab.result(reply, deadline)
        except Refused as error:
            if not is_gone(error):
                raise
            self.forget_document()
            raise DocumentGone() from None
        if outcome["type"] == "exception":
            said = outcome["exceptionDetails"]["text"]
            raise LsearchError("javascript_error", one_line(said[:4000], 2000))
        return dict(outcome["result"])

    def _new_anchor(self, isolated: bool, deadline: Deadline) -> Json:
        """An object of this document alone. Firefox would rerun a plain call in the next one."""

        def make() -> Json:
            reply = self._tab.send(
                "script.evaluate",
                expression="({})",
                target=self._target(isolated),
                awaitPromise=False,
                resultOwnership="root",
            )
            return {"handle": self._outcome(reply, deadline)["handle"]}

        with suppress(DocumentGone):
            return make()
        return make()

    def begin(
        self, source: str, arguments: Sequence[Json], deadline: Deadline, *, isolated: bool = True
    ) -> Reply:
        self._tab.check_usable()
        deadline.check_cancelled()
        if isolated:
            anchor = self._anchor = self._anchor or self._new_anchor(True, deadline)
        else:
            anchor = self._new_anchor(False, deadline)
        return self._tab.send(
            "script.callFunction",
            functionDeclaration=source,
            arguments=arguments,
            this=anchor,
            target=self._target(isolated),
            awaitPromise=True,
            serializationOptions={"maxDomDepth": 0, "maxObjectDepth": 1},
        )

    def invoke(
        self, source: str, arguments: Sequence[Json], deadline: Deadline, *, isolated: bool = True
    ) -> Json:
        return self._outcome(self.begin(source, arguments, deadline, isolated=isolated), deadline)

    def run_in_page(self, source: str, deadline: Deadline) -> None:
        self.invoke(source, [], deadline, isolated=False)

    def run(self, source: str, argument: str, deadline: Deadline) -> str:
        if self.failure:  # A script would take Firefox's words for the site's.
            raise copy_of(self.failure)
        return str(self.invoke(source, [text(argument)], deadline).get("value", ""))

    def evaluate(self, expression: str, deadline: Deadline, *, on_handle: bool = False) -> Any:
        limit = {"type": "number", "value": scripts.MAX_EVAL_CHARS}
        source = f"\n{scripts.source('evaluate')}\n"
        arguments = [text(expression), limit]
        if on_handle:
            element = self.invoke(module_function("revealed.handed"), [], deadline)
            arguments.append({"sharedId": element["sharedId"]})
        answer = self.invoke(source, arguments, deadline, isolated=False)
        return scripts.evaluated(answer.get("value"))

    def tell(self, function: str, facts: list[str], nodes: list[Json], deadline: Deadline) -> None:
        """Call one of js/revealed.js's functions for drivers."""
        listed = {"type": "array", "value": [text(fact) for fact in facts]}
        shared = [{"sharedId": node["sharedId"]} for node in nodes]
        self.invoke(module_function(f"revealed.{function}"), [listed, *shared], deadline)

    def introduce(self, child: Frame, deadline: Deadline) -> None:
        if child.id not in (introduced := self._introduced):
            locator = {"type": "context", "value": {"context": child.id}}
            try:
                found = self._tab.call(
                    "browsingContext.locateNodes", deadline, context=self.id, locator=locator
                )
            except Refused:
                raise DocumentGone() from None
            self.tell("addFrames", [child.id], found["nodes"], deadline)
            introduced.add(child.id)

    def reveal(self, deadline: Deadline, *, listeners: bool) -> None:
        while True:
            hosts = self.invoke(module_function("unveil.possibleHosts"), [], deadline)["value"]
            roots = [root for host in hosts if (root := host["value"].get("shadowRoot"))]
            if not roots:
                break
            self.tell("addRoots", [], roots, deadline)
        if listeners:
            self.call("unveil.noteHandlers", deadline=deadline)

    def set_files(self, files: Sequence[File], deadline: Deadline) -> None:
        if not (files and self._tree.shares_disk):
            return super().set_files(files, deadline)
        paths = self._tree.copies.write(files)
        field = {"sharedId": self.invoke(module_function("upload.input"), [], deadline)["sharedId"]}
        self._tab.call("input.setFiles", deadline, context=self.id, element=field, files=paths)
        return None


class FrameTree:
    def __init__(self, tab: BidiTab, described: Json, *, shares_disk: bool) -> None:
        self.tab, self.shares_disk, self.copies = tab, shares_disk, UploadCopies()
        self.main = BidiFrame(tab.id, None, self, described["url"])
        self.by_id = {tab.id: self.main}
        self._merge(described)
        tab.subscribe(
            {
                "contextCreated": self._on_created,
                "contextDestroyed": self._on_destroyed,
                "navigationCommitted": self._on_committed,
                "fragmentNavigated": self._on_moved,
                "historyUpdated": self._on_moved,
                "ended": lambda _: self.copies.remove(),
            }
        )

    def _merge(self, described: Json) -> list[BidiFrame]:
        frames = [parent := self.by_id[described["context"]]]
        for child in described["children"] or ():
            if child["context"] not in self.by_id:
                self._on_created({**child, "parent": parent.id})
            frames += self._merge(child)
        return frames

    def _on_created(self, event: Json) -> None:
        if parent := self.by_id.get(event["parent"]):
            frame = BidiFrame(event["context"], parent, self, event["url"])
            self.by_id.setdefault(frame.id, frame)

    def _on_destroyed(self, event: Json) -> None:
        self.by_id.pop(event["context"], None)
        for child in event["children"] or ():
            self._on_destroyed(child)

    def _on_committed(self, event: Json) -> None:
        if frame := self.by_id.get(event["context"]):
            frame.forget_document()
            frame.url = shown_address(event["url"])
            frame.failure = net_error(frame.url, "it failed") if frame.url != event["url"] else None

    def _on_moved(self, event: Json) -> None:
        if frame := self.by_id.get(event["context"]):
            frame.url = event["url"]

    def all(self, deadline: Deadline) -> list[BidiFrame]:
        [described] = self.tab.call("browsingContext.getTree", deadline, root=self.tab.id)[
            "contexts"
        ]
        with self.tab.changed:
            self.tab.check_alive()
            return self._merge(described)


def shown_address(url: str) -> str:
    """An error page stands for the address that failed."""
    return parse_qs(urlsplit(url).query).get("u", [url])[0] if is_error_page(url) else url
