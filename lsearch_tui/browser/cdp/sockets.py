"""A tab's WebSockets, whose frames no debugger can pause."""

import json
from collections.abc import Callable

from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser import scripts
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import SHARED_WORKERS, TargetSession
from lsearch_tui.browser.cdp.world import withdraw
from lsearch_tui.browser.connection import Json, Reply
from lsearch_tui.browser.request_hook import PausedRequest

# Of all attached tabs, by id: where each is open, and the origin of the page that it serves.
OpenSockets = dict[str, tuple[TargetSession, str]]


def _tell(session: TargetSession, order: str) -> Reply:
    """In the page's own world, where its sockets are. A frame's order binds later frames too."""
    source = f"({scripts.source('socket-queue')}\n)({json.dumps(order)})"
    if not session.has_frames:
        return session.send("Runtime.evaluate", expression=source)
    return session.send("Page.addScriptToEvaluateOnNewDocument", source=source, runImmediately=True)


class Sockets:
    """Knows which are open, and can queue what new ones send until the request hook decides."""

    def __init__(self, page: PageParts, everywhere: OpenSockets) -> None:
        self._page, self._tab, self._filter, self._open = page, page.tab, page.filter, everywhere
        self._spares_next = False
        self._queueing: dict[TargetSession, Reply] = {}
        self._undecided: list[PausedRequest] = []
        self.were_any = False
        handlers: dict[str, Callable[[TargetSession, Json], object]] = {
            "attached": self._on_session,
            "detached": self._on_session_gone,
            "Page.frameNavigated": self._on_navigated,
        }
        for kind in ("webSocket", "webTransport"):
            handlers[f"Network.{kind}Created"] = self._on_created
            handlers[f"Network.{kind}Closed"] = lambda _, it: self._open.pop(_id_of(it), None)
        page.tab.subscribe(handlers)

    @property
    def any_open(self) -> bool:
        """A site's tabs and workers can hand each other what to send."""
        with self._tab.changed:
            own = [it for it in self._tab.sessions.values() if it.kind not in SHARED_WORKERS]
            origins = {origin_of(frame.url) for frame in self._page.tree.known()} - {"null"}
        return any(at in own or origin in origins for at, origin in list(self._open.values()))

    def queue(self) -> list[Reply]:
        with self._tab.changed:
            fresh = [it for it in self._tab.sessions.values() if it not in self._queueing]
            self._queueing |= {session: _tell(session, "queue") for session in fresh}
            return [self._queueing[session] for session in fresh if session.has_frames]

    def stop_queueing(self, *, send: bool = False) -> None:
        """What is still queued is dropped, unless it is to be sent."""
        with self._tab.changed:
            queueing, self._queueing = self._queueing, {}
            for session, added in queueing.items():
                stopping = _tell(session, "send" if send else "drop")
                if session.has_frames:
                    withdraw(session, added)
                    withdraw(session, stopping)

    def spare_next_document(self) -> None:
        """Its sockets are its own, as if it had been opened. This document's stay queued."""
        self._spares_next = True
        withdraw(self._tab.session, self._queueing.get(self._tab.session))

    def _forget(self, session: TargetSession) -> None:
        for key in [key for key, (at, _) in list(self._open.items()) if at is session]:
            self._open.pop(key, None)

    def _on_session(self, session: TargetSession, _: Json) -> None:
        if self._queueing:
            self._queueing[session] = _tell(session, "queue")

    def _on_session_gone(self, session: TargetSession, _: Json) -> None:
        self._forget(session)
        self._queueing.pop(session, None)

    def _on_navigated(self, _: TargetSession, params: Json) -> None:
        if params["frame"]["id"] == self._tab.id:
            self._forget(self._tab.session)
            for request in self._undecided:
                request.refuse()
            self._undecided, is_spared, self._spares_next = [], self._spares_next, False
            if is_spared:
                self.stop_queueing()
            elif added := self._queueing.pop(self._tab.session, None):  # It may be a restored one.
                self.queue()
                withdraw(self._tab.session, added)

    def _on_created(self, session: TargetSession, params: Json) -> None:
        frame = self._page.tree.get(session.target) or self._page.main
        self.were_any, self._open[_id_of(params)] = True, (session, origin_of(frame.url))
        if not self._queueing or "transportId" in params:
            return
        request = PausedRequest(params["url"], "GET", "websocket", False, {}, None)

        def finish(allowed: bool) -> None:
            if allowed:
                self.stop_queueing(send=True)
                request.has_left = True
                request.end()

        if self._filter.ask(request, finish) == "hold":
            self._undecided.append(request)


def _id_of(params: Json) -> str:
    return str(params.get("requestId") or params["transportId"])
