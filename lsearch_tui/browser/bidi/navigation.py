"""Following a tab's top frame by its events, and taking it somewhere else."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.bidi.file_guard import FileGuard
from lsearch_tui.browser.bidi.frames import SANDBOX, BidiFrame
from lsearch_tui.browser.bidi.interception import headers_of
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.failures import copy_of, net_error, overtaken, would_resend
from lsearch_tui.browser.navigation import Navigator, Visit
from lsearch_tui.browser.page import Loaded, is_error_page

_START_PATIENCE = 1.0


class BidiNavigator(Navigator):
    redirect_loop = "NS_ERROR_REDIRECT_LOOP"
    _main: BidiFrame

    def __init__(self, tab: BidiTab, main: BidiFrame, guard: FileGuard) -> None:
        super().__init__(tab, main)
        self._guard = guard
        self.pending: Visit | None = None
        handlers: dict[str, Callable[[Json], None]] = {
            "navigationStarted": self._on_started,
            "navigationCommitted": self._on_committed,
            "navigationFailed": self._on_abandoned,
            "downloadWillBegin": self._on_abandoned,
            "refused": self._on_abandoned,  # No event ends a navigation that was cancelled.
            "fragmentNavigated": self._on_moved,
            "historyUpdated": self._on_moved,
            "domContentLoaded": self._on_parsed,
            "load": self._on_loaded,
            "beforeRequestSent": self._on_request,
            "responseStarted": self._on_response,
            "fetchError": self._on_error,
        }
        tab.subscribe({name: self._if_top(handle) for name, handle in handlers.items()})
        tab.subscribe({"userPromptClosed": self._on_dialog_closed})

    @property
    def leaving(self) -> bool:
        return self.pending is not None

    def _if_top(self, handle: Callable[[Json], None]) -> Callable[[Json], None]:
        return lambda event: handle(event) if event["context"] == self._tab.id else None

    def _visit_of(self, event: Json) -> Visit | None:
        visits = (it for it in (self.pending, self.document) if it and it.id)
        return next((it for it in visits if it.id == event["navigation"]), None)

    def _on_started(self, event: Json) -> None:
        self.pending = Visit(event["navigation"])

    def _on_request(self, event: Json) -> None:
        if visit := self._visit_of(event):
            visit.method = event["request"]["method"]

    def _on_response(self, event: Json) -> None:
        if visit := self._visit_of(event):
            visit.status = event["response"]["status"]
            headers = headers_of(event["response"])
            visit.mime_type, visit.vary = downloads.mime_type(headers), headers.get("vary", "")
            visit.note_challenge(headers)

    def _on_error(self, event: Json) -> None:
        if visit := self._visit_of(event):
            visit.error = event["errorText"]

    def _on_committed(self, event: Json) -> None:
        self._commit(self._visit_of(event) or Visit(event["navigation"]))
        self.pending = None
        if is_error_page(event["url"]):
            named = re.search(r"[?&]e=(\w+)", event["url"])
            self.document.failed = True
            self.document.error = self.document.error or (named[1] if named else "failed")
        self._main.failure = self.failure()

    def _on_abandoned(self, event: Json) -> None:
        if self.pending and self.pending.id == event["navigation"]:
            self.pending = None
            # Setting out stopped the present document's own loading.
            self._on_loaded(event)

    def _on_dialog_closed(self, event: Json) -> None:
        if event["type"] == "beforeunload" and not event["accepted"]:
            self.pending = None

    def _on_moved(self, _: Json) -> None:
        self.moves += 1

    def _on_parsed(self, _: Json) -> None:
        self.document.parsed = True

    def _begin_blank(self) -> None:
        self._send("navigate", url="about:blank")

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        return self._go("navigate", {"url": url}, url, deadline, until_parsed)

    def reload(self, deadline: Deadline) -> None:
        if self.document.method != "GET":
            raise would_resend()
        self._go("reload", {}, self._main.url, deadline, False)

    def traverse(self, steps: int, deadline: Deadline) -> None:
        tab, moves = self._tab, self.moves
        self._clear_the_way()
        reply = self._send("traverseHistory", delta=steps)
        tab.wait(lambda: reply.done() or self._asks_to_stay(), deadline, self._what)
        if reply.done() and getattr(reply.exception(), "kind", "") == "no such history entry":
            return
        tab.wait_briefly(
            lambda: self.pending or self.moves != moves or self._asks_to_stay(),
            deadline.within(_START_PATIENCE),
        )
        tab.wait(lambda: not self.pending or tab.dialog, deadline, self._what)
        if self._asks_to_stay():
            tab.check_usable()
        with suppress(LsearchError):  # A page that is restored from memory does not load again.
            document = self.document
            if self._main.run("() => document.readyState", "", deadline) == "complete":
                document.parsed = document.loaded = True
        self._arrive(deadline)

    def _send(self, command: str, **params: Any) -> Reply:
        return self._tab.send(f"browsingContext.{command}", context=self._tab.id, **params)

    def _clear_the_way(self) -> None:
        self._tab.check_alive()
        self._tab.refusal = None
        if self._tab.dialog:
            self._send("handleUserPrompt", accept=False)

    def _go(
        self, command: str, params: Json, url: str, deadline: Deadline, until_parsed: bool
    ) -> Loaded:
        tab, commits = self._tab, self.commits
        files: list[Loaded] = []

        def on_file(paused: Json) -> None:
            response = paused["response"]
            kind = downloads.mime_type(headers_of(response))
            files.append(Loaded(response["url"], response["status"], kind, is_download=True))

        self._clear_the_way()
        earlier = tab.dialog
        with self._guard.refusing(deadline), tab.subscribed({"fileRefused": self._if_top(on_file)}):
            reply = self._send(command, **params, wait="none")
            try:
                tab.wait(
                    lambda: reply.done() or (self._asks_to_stay() and tab.dialog is not earlier),
                    deadline,
                    self._what,
                )
            except LsearchError:
                self._stop()
                raise
        tab.check_alive()
        if files and self.commits == commits:
            self.pending = None
            return files[0]
        if not reply.done():
            tab.check_usable()
        elif not succeeded(reply) and self.commits == commits:
            self._raise_unless_replaced(reply, url, commits, deadline)
        loaded = self._arrive(deadline, until_parsed)
        if not (succeeded(reply) or self.document.failed or loaded.url == url):
            raise overtaken(url)
        return loaded

    def _raise_unless_replaced(
        self, reply: Reply, url: str, commits: int, deadline: Deadline
    ) -> None:
        """Firefox may report a failure just before the error page, or the next page, arrives."""
        error = reply.exception()
        if not isinstance(error, Refused):
            reply.result()
            return
        self._tab.wait_briefly(lambda: not self.pending, deadline.within(_START_PATIENCE))
        if refusal := self._tab.refusal:
            raise copy_of(refusal)
        if self.commits == commits:
            raise net_error(url, error.reason.removeprefix("Error: ")[:200])

    def _stop(self) -> None:
        target = {"context": self._tab.id, "sandbox": SANDBOX}
        self._tab.send("script.evaluate", expression="stop()", target=target, awaitPromise=False)
