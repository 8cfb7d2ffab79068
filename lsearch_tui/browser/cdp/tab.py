"""An attached tab and its sessions. Handlers are given the session and the event.

Besides the protocol's events there are "attached" and "detached" for each session, and "popup".
"""

from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.connection import Json, Reply
from lsearch_tui.browser.page import Dialog, DocumentGone, TabInfo
from lsearch_tui.browser.tab import Tab

FRAMES = frozenset({"page", "iframe"})
SHARED_WORKERS = frozenset({"service_worker", "shared_worker"})
_MAX_DIALOG_CHARS = 10_000


class TargetSession:
    """The line to one target: the tab itself, a frame in another process, or a worker."""

    def __init__(self, connection: CdpConnection, session: str, target: str, kind: str) -> None:
        self.id, self.target, self.kind = session, target, kind
        self.crashed = False
        self._connection = connection

    @property
    def has_frames(self) -> bool:
        return self.kind in FRAMES

    def send(self, method: str, /, **params: Any) -> Reply:
        return self._connection.send_to(self.id, method, params)


class CdpTab(Tab):
    connection: CdpConnection

    def __init__(self, connection: CdpConnection, info: TabInfo, session: str) -> None:
        super().__init__(connection, info.id)
        self.info = info
        self.session = TargetSession(connection, session, info.id, "page")
        self.sessions: dict[str, TargetSession] = {}
        self._parents: dict[str, TargetSession] = {}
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

    def send(self, method: str, /, **params: Any) -> Reply:
        return self.session.send(method, **params)

    def emit(self, event: str, params: Json, session: TargetSession | None = None) -> None:
        if event in self._handlers:
            self._notify(event, session or self.session, params)

    def close(self) -> Reply:
        """Close the tab without waiting."""
        return self.connection.send("Target.closeTarget", targetId=self.id)

    def _attach(self, session: TargetSession, target: Json) -> None:
        self.sessions[session.id] = session
        self.connection.set_listener(
            session.id, lambda event, params: self.emit(event, params, session)
        )
        if session.has_frames:
            session.send("Inspector.enable")
            session.send("Page.enable")
        self.emit("attached", target, session)

    def _on_attached(self, parent: TargetSession, params: Json) -> None:
        target = params["targetInfo"]
        session = TargetSession(
            self.connection, params["sessionId"], target["targetId"], target["type"]
        )
        self._parents[session.id] = parent
        self._attach(session, target)
        session.send("Runtime.runIfWaitingForDebugger")

    def _detach(self, session_id: str) -> None:
        for child in [it for it, parent in self._parents.items() if parent.id == session_id]:
            self._detach(child)
        self._parents.pop(session_id, None)
        if session := self.sessions.pop(session_id, None):
            self.connection.set_listener(session_id, None)
            self.emit("detached", {}, session)
            self.connection.abandon(session_id, self.failure or DocumentGone())

    def end(self, error: LsearchError) -> None:
        with self.changed:
            self.failure = error
            self._detach(self.session.id)
            self._handlers.clear()
            self.changed.notify_all()

    def frame_sessions(self) -> list[TargetSession]:
        """The tab's own session, then those of its frames in other processes."""
        with self.changed:
            return [it for it in self.sessions.values() if it.has_frames and not it.crashed]

    def cancel_download(self, download: str) -> None:
        where = {"browserContextId": self.info.context} if self.info.context else {}
        self.connection.send("Browser.cancelDownload", guid=download, **where)

    def _on_crashed(self, session: TargetSession, _: Json) -> None:
        session.crashed = True
        if session is self.session:
            self.crashed, self.dialog = True, None
        self.connection.abandon(session.id, self.crash_error())

    def _on_revived(self, session: TargetSession, _: Json) -> None:
        session.crashed = False
        self.crashed = self.session.crashed
        if not session.has_frames:  # A worker that is started anew waits as it did at first.
            session.send("Runtime.runIfWaitingForDebugger")

    def _on_dialog(self, _: TargetSession, params: Json) -> None:
        message, default = params["message"], params.get("defaultPrompt", "")
        self.dialog = Dialog(
            params["type"], message[:_MAX_DIALOG_CHARS], default[:_MAX_DIALOG_CHARS]
        )

    def ask_browser(self, method: str, deadline: Deadline, **params: Any) -> Json:
        """A call about this tab that the browser answers itself, whatever state the page is in."""
        self.check_alive()
        reply = self.session.send(method, **params)
        return deadline.result(reply, f"waiting for tab {self.id} to answer")
