"""An attached tab: its sessions, its events, and waiting on it.

The other parts of a page subscribe here. Besides the protocol's events there are "attached" and
"detached" for each session, and "popup".
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import Connection, Params, Reply
from lsearch_tui.browser.failures import copy_of, dialog_open
from lsearch_tui.browser.page import Dialog, DocumentGone, TabInfo

T = TypeVar("T")
Handler = Callable[["Session", Params], object]

FRAMES = frozenset({"page", "iframe"})
SHARED_WORKERS = frozenset({"service_worker", "shared_worker"})
_MAX_DIALOG_CHARS = 10_000


class Session:
    """The line to one target: the tab itself, a frame in another process, or a worker."""

    def __init__(self, connection: Connection, session: str, target: str, kind: str) -> None:
        self.id, self.target, self.kind = session, target, kind
        self.crashed = False
        self._connection = connection

    @property
    def has_frames(self) -> bool:
        return self.kind in FRAMES

    def send(self, method: str, /, **params: Any) -> Reply:
        return self._connection.send(method, params, self.id)


class Tab:
    """Handlers run on the reading thread, holding `changed`, which guards all of a page's state."""

    def __init__(self, connection: Connection, info: TabInfo, session: str) -> None:
        self.id, self.info = info.id, info
        self.connection = connection
        self.changed = threading.Condition()
        self.session = Session(connection, session, info.id, "page")
        self.sessions: dict[str, Session] = {}
        self.dialog: Dialog | None = None
        self.failure: LsearchError | None = None
        self.readying: Reply | None = None  # must be answered before input, which could overtake it
        self._parents: dict[str, Session] = {}
        self._handlers: dict[str, tuple[Handler, ...]] = {}
        self.subscribe(
            {
                "Target.attachedToTarget": self._on_attached,
                "Target.detachedFromTarget": lambda _, params: self._detach(params["sessionId"]),
                "Inspector.targetCrashed": self._on_crashed,
                "Inspector.targetReloadedAfterCrash": self._on_revived,
                "Page.javascriptDialogOpening": self._on_dialog,
                "Page.javascriptDialogClosed": self._on_dialog_closed,
            }
        )

    def start(self) -> None:
        """Begin, once all parts have subscribed. Nothing waits, since the tab may be stuck."""
        with self.changed:
            self._attach(self.session, {})

    def subscribe(self, handlers: Mapping[str, Handler]) -> None:
        with self.changed:
            for event, handler in handlers.items():
                self._handlers[event] = (*self._handlers.get(event, ()), handler)

    @contextmanager
    def subscribed(self, handlers: Mapping[str, Handler]) -> Iterator[None]:
        self.subscribe(handlers)
        try:
            yield
        finally:
            with self.changed:
                for event, handler in handlers.items():
                    rest = (it for it in self._handlers.get(event, ()) if it is not handler)
                    self._handlers[event] = tuple(rest)

    def emit(self, event: str, params: Params, session: Session | None = None) -> None:
        if event in self._handlers:
            with self.changed:
                for handler in self._handlers.get(event, ()):
                    handler(session or self.session, params)
                self.changed.notify_all()

    def _attach(self, session: Session, target: Params) -> None:
        self.sessions[session.id] = session
        self.connection.listen(session.id, lambda event, params: self.emit(event, params, session))
        if session.has_frames:
            session.send("Inspector.enable")
            session.send("Page.enable")
        self.emit("attached", target, session)

    def _on_attached(self, parent: Session, params: Params) -> None:
        target = params["targetInfo"]
        session = Session(self.connection, params["sessionId"], target["targetId"], target["type"])
        self._parents[session.id] = parent
        self._attach(session, target)
        session.send("Runtime.runIfWaitingForDebugger")

    def _detach(self, session_id: str) -> None:
        for child in [it for it, parent in self._parents.items() if parent.id == session_id]:
            self._detach(child)
        self._parents.pop(session_id, None)
        if session := self.sessions.pop(session_id, None):
            self.connection.listen(session_id, None)
            self.emit("detached", {}, session)
            self.connection.abandon(session_id, self.failure or DocumentGone())

    def end(self, error: LsearchError) -> None:
        with self.changed:
            self.failure = error
            self._detach(self.session.id)
            self._handlers.clear()
            self.changed.notify_all()

    def frame_sessions(self) -> list[Session]:
        """The tab's own session, then those of its frames in other processes."""
        with self.changed:
            return [it for it in self.sessions.values() if it.has_frames and not it.crashed]

    def cancel_download(self, download: str) -> None:
        where = {"browserContextId": self.info.context} if self.info.context else {}
        self.connection.send("Browser.cancelDownload", {"guid": download, **where})

    def crash_error(self) -> LsearchError:
        return LsearchError("page_crashed", f"The page in tab {self.id} crashed.")

    def _on_crashed(self, session: Session, _: Params) -> None:
        session.crashed = True
        if session is self.session:
            self.dialog = None
        self.connection.abandon(session.id, self.crash_error())

    def _on_revived(self, session: Session, _: Params) -> None:
        session.crashed = False
        if not session.has_frames:  # A worker that is started anew waits as it did at first.
            session.send("Runtime.runIfWaitingForDebugger")

    def _on_dialog(self, _: Session, params: Params) -> None:
        message, default = params["message"], params.get("defaultPrompt", "")
        self.dialog = Dialog(
            params["type"], message[:_MAX_DIALOG_CHARS], default[:_MAX_DIALOG_CHARS]
        )

    def _on_dialog_closed(self, _: Session, params: Params) -> None:
        self.dialog = None

    def check_alive(self) -> None:
        if self.failure:
            raise copy_of(self.failure)

    def check_usable(self) -> None:
        """Raise whatever keeps the page from answering."""
        self.check_alive()
        if self.session.crashed:
            raise self.crash_error()
        if dialog := self.dialog:
            raise dialog_open(dialog)

    def wake(self, _: object = None) -> None:
        with self.changed:
            self.changed.notify_all()

    def wait(self, ready: Callable[[], T], deadline: Deadline, what: str) -> T:
        """Wait until `ready()`, or until the tab or the browser is gone."""

        def ready_or_gone() -> T:
            if not (value := ready()):
                self.check_alive()
            return value

        with self.changed:
            return deadline.wait_for(self.changed, ready_or_gone, what)

    def wait_briefly(self, ready: Callable[[], object], deadline: Deadline) -> bool:
        """Like `wait`, for when running out of time is an answer rather than a failure."""
        try:
            self.wait(ready, deadline, "")
        except LsearchError as error:
            if error.code != "timeout":
                raise
            return False
        return True

    def result(self, reply: "Future[T]", deadline: Deadline, what: str = "") -> T:
        """The reply to a call that the page must answer, which a dialog keeps it from doing."""
        reply.add_done_callback(self.wake)
        self.wait(
            lambda: reply.done() or self.dialog or self.session.crashed,
            deadline,
            what or f"waiting for tab {self.id} to answer",
        )
        if not reply.done():
            self.check_usable()
            return self.result(reply, deadline, what)
        if reply.exception():
            self.check_alive()
        return reply.result()

    def call(self, method: str, deadline: Deadline, **params: Any) -> Params:
        self.check_usable()
        deadline.check_cancelled()
        return self.result(self.session.send(method, **params), deadline)

    def ask_browser(self, method: str, deadline: Deadline, **params: Any) -> Params:
        """A call about this tab that the browser answers itself, whatever state the page is in."""
        self.check_alive()
        reply = self.session.send(method, **params)
        return deadline.result(reply, f"waiting for tab {self.id} to answer")
