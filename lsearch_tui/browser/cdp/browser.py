"""A connected browser: its tabs and its isolated contexts."""

import re
from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import DEBUGGING_IS_CLOSED, SiteRules
from lsearch_tui.base.timers import call_later
from lsearch_tui.browser.cdp.connected_profile import ConnectedProfile
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.cdp.debugging_port import DebuggingPortGuard
from lsearch_tui.browser.cdp.page import CdpPage
from lsearch_tui.browser.cdp.popups import PopupHolder
from lsearch_tui.browser.cdp.shared_workers import SharedWorkers
from lsearch_tui.browser.cdp.sockets import OpenSockets
from lsearch_tui.browser.cdp.tab import CdpTab
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.event_browser import PARTING_SECONDS, EventBrowser
from lsearch_tui.browser.failures import no_such_tab
from lsearch_tui.browser.page import TabInfo

OLDEST_CHROME = 144
_CLOSE_AGAIN_AFTER = 1.5  # Chrome forgets a request to close that crosses a navigation.


def _is_tab(target: Json) -> bool:
    return target["type"] == "page" and not target.get("subtype")


class CdpBrowser(EventBrowser[CdpPage]):
    holds_requests = keeps_tab_ids = True

    connection: CdpConnection

    def __init__(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> None:
        super().__init__(connection := CdpConnection(endpoint))
        self._targets: dict[str, TabInfo] = {}
        self._contexts: set[str] = set()
        self._discarded: set[str] = set()  # tabs that have yet to go
        self._sockets: OpenSockets = {}
        self.popup_holder = PopupHolder(connection)
        self._workers = SharedWorkers(connection, self.popup_holder, self._owner_of_worker)
        self._port_guard = DebuggingPortGuard(connection, self._on_port_refused)
        connection.set_listener(None, self._on_event)
        connection.open(deadline)
        try:
            version = connection.send("Browser.getVersion")
            kinds = [{"type": "page"}, {"type": "shared_worker"}]
            discovering = connection.send("Target.setDiscoverTargets", discover=True, filter=kinds)
            answer = deadline.result(version, "waiting for the browser to answer")
            deadline.result(discovering, "waiting for the browser to list its tabs")
            self._profile = ConnectedProfile(connection, deadline)
            # A browser that asks for consent answers nothing else on its port.
            if not endpoint.asks_consent and (closing := self._port_guard.start(endpoint.url)):
                deadline.result(closing, "closing the debugging port to pages")
        except LsearchError as error:
            connection.stop()
            if error.code == "cancelled":
                raise
            code = "browser_connection_failed" if endpoint.asks_consent else "websocket_error"
            raise LsearchError(code, f"The endpoint is not a working browser. {error}") from None
        self.product = str(answer.get("product", "Chromium"))
        if found := re.match(r"(?:(?:Headless)?Chrome|Edg)/(\d+)", self.product):
            connection.version = int(found[1])
        if connection.is_older_than(OLDEST_CHROME):
            self.warning = (
                f"This is {self.product}, and lsearch needs Chrome {OLDEST_CHROME} or later. "
                "Until it is updated, site rules and the loading of pages may fail."
            )
        self.is_mac = "Macintosh" in answer.get("userAgent", "")
        self._listener = listener

    def _describe(self, target: Json) -> TabInfo:
        context = target.get("browserContextId")
        return TabInfo(
            target["targetId"],
            target.get("title", ""),
            target.get("url", ""),
            target.get("attached", False),
            context if context in self._contexts else None,
            target.get("openerId"),
        )

    def _on_event(self, method: str, params: Json) -> None:
        if method in ("Target.targetCreated", "Target.targetInfoChanged"):
            if _is_tab(target := params["targetInfo"]):
                self._on_target(target, created=method == "Target.targetCreated")
            elif method == "Target.targetCreated":
                self._workers.on_created(target)
        elif method == "Fetch.requestPaused":
            self._port_guard.on_paused(params)
        elif method == "Target.targetDestroyed":
            self._on_destroyed(params["targetId"])
        elif method == "Target.detachedFromTarget":
            self._on_detached(params["sessionId"])

    def _on_port_refused(self, frame: str) -> None:
        if page := self._pages.get(frame):
            page.tab.refusal = LsearchError("site_blocked", DEBUGGING_IS_CLOSED)

    def _on_detached(self, session: str) -> None:
        pages = (it for it in list(self._pages.values()) if it.tab.session.id == session)
        if page := next(pages, None):
            self._drop_page(page.id)
        elif session == self.popup_holder.session:
            self.popup_holder.close()
        else:
            self._workers.on_detached(session)

    def _owner_of_worker(self, url: str) -> CdpPage | None:
        for page in list(self._pages.values()):
            # The browser tells of a tab's new address before it tells of that page's workers.
            shown = self._targets.get(page.id, page.tab.info).url
            if page.restrictions.may_have_started(url, shown):
                return page
        return None

    def _on_target(self, target: Json, *, created: bool) -> None:
        info = self._describe(target)
        with self._changed:
            known = self._targets.get(info.id)
            if not known and not created:
                return
            self._targets[info.id] = info
        if not known:
            claimants = (page.id for page in list(self._pages.values()) if page.claims(info.url))
            self._on_new_tab(info.id, target.get("openerId") or next(claimants, None))
        if info != known:
            self._listener.tabs_changed()

    def _on_new_tab(self, tab: str, opener: str | None) -> None:
        page = self._pages.get(opener or "")
        if opener:
            self._listener.tab_opened(tab, opener)
        # A dialog can be answered only by one who was attached before it opened.
        if not page or not (page.adopted or self.popup_holder.holds(page.id)):
            if page:
                self.popup_holder.release(tab)
                page.tab.emit("popup", {"id": tab})
            return

        def attached(reply: Reply) -> None:
            popup = succeeded(reply) and self._register(tab, reply.result()["sessionId"])
            page.tab.emit("popup", {"id": tab, "page": popup})
            self.popup_holder.release(tab)

        self._attach(tab).add_done_callback(attached)

    def _on_destroyed(self, tab: str) -> None:
        self._workers.free.pop(tab, None)
        self._discarded.discard(tab)
        self._drop_page(tab)
        if tab in self._targets:
            self._listener.tab_closed(tab)
            with self._changed:
                del self._targets[tab]
                self._changed.notify_all()
            self._listener.tabs_changed()

    def _drop_page(self, tab: str) -> None:
        with self._changed:
            page = self._pages.pop(tab, None)
        if page:
            self.popup_holder.forget(tab)
            page.tab.end(LsearchError("target_not_found", f"Tab {tab} was closed."))
            self._workers.on_tab_gone(page)

    def tabs(self, deadline: Deadline) -> list[TabInfo]:
        discarded = set(self._discarded)  # One may go just after the browser has listed it.
        # Events do not report every change of title, but they do give the order of opening.
        targets = self.connection.call("Target.getTargets", deadline)["targetInfos"]
        with self._changed:
            order = {tab: position for position, tab in enumerate(self._targets)}
        tabs = [self._describe(target) for target in targets if _is_tab(target)]
        tabs = [tab for tab in tabs if tab.id not in discarded]
        return sorted(tabs, key=lambda tab: order.get(tab.id, len(order)))

    def new_tab(self, deadline: Deadline, context: str | None = None) -> CdpPage:
        try:
            return self._new_tab(deadline, context or self._profile.context)
        except Refused:
            if context or not self._profile.context:
                raise
        with self._profile.used_last(deadline):
            return self._new_tab(deadline, None)

    def _new_tab(self, deadline: Deadline, context: str | None) -> CdpPage:
        params: Json = {"url": "about:blank", "background": True}
        if context:
            params["browserContextId"] = context
        created = self.connection.send("Target.createTarget", **params)
        try:
            tab = deadline.result(created, "waiting for the browser to open a tab")["targetId"]
            page = self.page(tab, deadline)
        except LsearchError:
            self._close_when_created(created, "Target.closeTarget")
            raise
        page.adopt()
        return page

    def page(self, tab: str, deadline: Deadline) -> CdpPage:
        if page := self._pages.get(tab):
            return page
        self._check_exists(tab, deadline)
        try:
            attached = deadline.result(self._attach(tab), f"waiting for tab {tab} to answer")
        except Refused:
            raise no_such_tab(tab) from None
        if not (page := self._register(tab, attached["sessionId"])):
            raise no_such_tab(tab)
        return page

    def _attach(self, tab: str) -> Reply:
        return self.connection.send("Target.attachToTarget", targetId=tab, flatten=True)

    def _register(self, tab: str, session: str) -> CdpPage | None:
        with self._changed:
            if tab in self._pages:
                self.connection.send("Target.detachFromTarget", sessionId=session)
            elif (info := self._targets.get(tab)) and not self.connection.failure:
                state = CdpTab(self.connection, info, session)
                events = ("Page.javascriptDialogOpening", "Page.javascriptDialogClosed")
                state.subscribe(
                    dict.fromkeys(events, lambda *_: self._listener.dialog_changed(tab))
                )
                page = CdpPage(
                    self,
                    state,
                    self.popup_holder,
                    self._targets,
                    self.is_mac,
                    self._workers.free,
                    self._sockets,
                )
                self._pages[tab] = page
            return self._pages.get(tab)

    def _check_exists(self, tab: str, deadline: Deadline) -> None:
        """Only tabs count: workers and the browser itself have target ids too."""
        if tab not in self._targets:
            targets = self.connection.call("Target.getTargets", deadline)["targetInfos"]
            found = next((it for it in targets if it["targetId"] == tab and _is_tab(it)), None)
            if not found:
                raise no_such_tab(tab)
            self._on_target(found, created=True)

    def close_tab(self, tab: str, deadline: Deadline) -> None:
        self._check_exists(tab, deadline)
        what = f"waiting for tab {tab} to close"
        if page := self._pages.get(tab):
            page.restrictions.before_closing(deadline)
        while tab in self._targets:
            with suppress(Refused):
                self.connection.call("Target.closeTarget", deadline, targetId=tab)
            with self._changed, suppress(LsearchError):
                deadline.within(_CLOSE_AGAIN_AFTER).wait_for(
                    self._changed, lambda: tab not in self._targets or self.connection.failure, what
                )
                if tab not in self._targets:
                    return
            deadline.check(what)

    def discard_tab(self, tab: str, deadline: Deadline) -> None:
        """On a slow line, the word that it has gone is not waited for."""
        if not (self.connection.is_far and (page := self._pages.get(tab))):
            return self.close_tab(tab, deadline)
        page.restrictions.before_closing(deadline)
        self._discarded.add(tab)
        return self._close_until_gone(tab)

    def _close_until_gone(self, tab: str) -> None:
        if tab in self._targets and not self.connection.failure:
            self.connection.send("Target.closeTarget", targetId=tab)
            call_later(_CLOSE_AGAIN_AFTER, lambda: self._close_until_gone(tab))

    def focus_tab(self, tab: str, deadline: Deadline) -> None:
        self._check_exists(tab, deadline)
        self.connection.call("Target.activateTarget", deadline, targetId=tab)

    def ping(self, deadline: Deadline) -> None:
        self.connection.call("Browser.getVersion", deadline)

    def new_context(self, deadline: Deadline) -> str:
        made = self.connection.call("Target.createBrowserContext", deadline, disposeOnDetach=True)
        context: str = made["browserContextId"]
        self._contexts.add(context)
        return context

    def close_context(self, context: str, deadline: Deadline) -> None:
        if context in self._contexts:
            self.connection.call("Target.disposeBrowserContext", deadline, browserContextId=context)
            self._contexts.discard(context)

    def check_enforceable(self, rules: SiteRules) -> None:
        """Every kind of rule is."""

    def disconnect(self) -> None:
        # Left as it is, such a page would retry a refused write, or send one that it had put off.
        deadline = Deadline(PARTING_SECONDS)
        if pages := [it for it in list(self._pages.values()) if it.restrictions.may_yet_send]:
            for page in pages:
                page.restrictions.before_closing(deadline)
            with suppress(LsearchError):
                self.ping(deadline)
        self.connection.stop("The browser was disconnected.")

    def quit(self, deadline: Deadline) -> None:
        self._exit("Browser.close", deadline)
