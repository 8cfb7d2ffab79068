"""Shared workers name no parent, so each is held to the rules of a tab that may have started it."""

from collections.abc import Callable

from lsearch_tui.base.timers import call_later
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.cdp.page import CdpPage
from lsearch_tui.browser.cdp.popups import PopupHolder
from lsearch_tui.browser.cdp.tab import TargetSession
from lsearch_tui.browser.connection import Json, Reply, succeeded

_ENDING_SECONDS = 2.0  # A worker that outlives its tab by more serves the person's tabs.


class SharedWorkers:
    def __init__(
        self, connection: CdpConnection, holder: PopupHolder, owner: Callable[[str], CdpPage | None]
    ) -> None:
        self._connection, self._holder, self._owner_of = connection, holder, owner
        self._owned: dict[str, tuple[CdpPage, TargetSession, Json]] = {}  # by session
        self.free: dict[str, str] = {}  # the origins of those that no tab's filter sees, by id

    def _give(self, page: CdpPage, session: str, target: Json) -> None:
        page.tab.emit("Target.attachedToTarget", {"sessionId": session, "targetInfo": target})
        if attached := page.tab.sessions.get(session):
            self._owned[session] = page, attached, target
        else:  # The tab has closed meanwhile.
            self._detach(session)

    def _detach(self, session: str) -> None:
        self._connection.set_listener(session, None)
        self._connection.send("Target.detachFromTarget", sessionId=session)

    def on_created(self, target: Json) -> None:
        worker = target["targetId"]
        if not (page := target["type"] == "shared_worker" and self._owner_of(target["url"])):
            if target["type"] == "shared_worker":
                self.free[worker] = origin_of(target["url"])
            return self._holder.release(worker)

        def attached(reply: Reply) -> None:
            if not succeeded(reply):
                return self._holder.release(worker)
            session = TargetSession(
                self._connection, reply.result()["sessionId"], worker, target["type"]
            )

            def started(_: Reply) -> None:
                self._give(page, session.id, target)
                self._holder.release(worker)

            with page.tab.changed:  # Once its script has loaded, it is too late to pause requests.
                page.interceptor.apply(session)
            # Until the worker's thread answers, the browser drops the other settings for it.
            return session.send("Network.enable").add_done_callback(started)

        attaching = self._connection.send("Target.attachToTarget", targetId=worker, flatten=True)
        return attaching.add_done_callback(attached)

    def on_detached(self, session: str) -> None:
        if owned := self._owned.pop(session, None):
            owned[0].tab.emit("Target.detachedFromTarget", {"sessionId": session})

    def on_tab_gone(self, page: CdpPage) -> None:
        """Left attached, a worker would hang at its next start, in the person's tabs too."""
        for _, session, target in [it for it in self._owned.values() if it[0] is page]:
            del self._owned[session.id]
            if session.crashed:
                self._detach(session.id)
            elif heir := self._owner_of(target["url"]):
                self._give(heir, session.id, target)
            else:
                self.free[target["targetId"]] = origin_of(target["url"])
                self._detach_once_ended(session.id)

    def _detach_once_ended(self, session: str) -> None:
        def on_event(method: str, _: Json) -> None:
            if method == "Inspector.targetCrashed":
                self._detach(session)

        self._connection.set_listener(session, on_event)
        call_later(_ENDING_SECONDS, lambda: self._detach(session))
