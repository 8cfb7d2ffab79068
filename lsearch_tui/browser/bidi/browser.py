"""A connected Firefox: its one session, its tabs and its containers."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.bidi.connection import BidiConnection
from lsearch_tui.browser.bidi.frames import SANDBOX
from lsearch_tui.browser.bidi.page import BidiPage
from lsearch_tui.browser.bidi.parts import Firefox
from lsearch_tui.browser.bidi.rules_addon import RulesAddon
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.event_browser import PARTING_SECONDS, EventBrowser
from lsearch_tui.browser.failures import copy_of, no_such_tab
from lsearch_tui.browser.page import TabInfo

_CAPABILITIES = {"alwaysMatch": {"unhandledPromptBehavior": {"default": "ignore"}}}
_TITLE_PATIENCE = 0.5  # A stuck tab keeps the title that it last gave.
_ATTACH_PATIENCE = 2.0
_INSTALL_SECONDS = 10.0
_CHANGES_A_TAB = ("navigationCommitted", "load", "fragmentNavigated", "historyUpdated")


def _is_local(capabilities: Json, url: str) -> bool:
    """Whether this is a process of this machine, rather than one behind a tunnel or a proxy."""
    address = urlsplit(url)
    with suppress(psutil.Error, LookupError, TypeError, ValueError):
        sockets = psutil.Process(capabilities["moz:processID"]).net_connections("tcp")
        listens = any(it.status == "LISTEN" and it.laddr.port == address.port for it in sockets)
        return listens and address.hostname in ("127.0.0.1", "localhost", "::1")
    return False


class BidiBrowser(EventBrowser[BidiPage]):
    connection: BidiConnection
    holds_requests = True

    def __init__(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> None:
        super().__init__(connection := BidiConnection(endpoint))
        self._opening = 0
        self._firefox = firefox = Firefox(connection, RulesAddon(connection))
        connection.on_event = self._on_event
        connection.open(deadline)
        try:
            found = connection.call("session.new", deadline, capabilities=_CAPABILITIES)
            self.product = f"Firefox/{found['capabilities']['browserVersion']}"
            firefox.headless = bool(found["capabilities"].get("moz:headless"))
            firefox.shares_disk = _is_local(found["capabilities"], endpoint.url)
            # This announces the tabs and frames that exist, too.
            connection.call("session.subscribe", deadline, events=["browsingContext"])
        except LsearchError as error:
            self.disconnect()
            raise _connection_failure(error) from None
        self._listener = listener

    def _on_event(self, method: str, event: Json) -> None:
        name = method.partition(".")[2]
        context = event.get("context") or event.get("source", {}).get("context")
        if name == "contextCreated" and not event["parent"]:
            return self._on_new_tab(event)
        if name == "contextDestroyed" and context in self._pages:
            return self._on_closed_tab(context)
        known = event["parent"] if name == "contextCreated" else context
        pages = list(self._pages.values())
        if page := next((it for it in pages if known in it.tree.by_id), None):
            page.tab.emit(name, event)
            if page.opener:  # Its opener may be waiting to see where it goes, or what it saves.
                told = {**event, "isTaken": page.file_guard.taking}
                page.opener.tab.emit(name if name.startswith("download") else "popupMoved", told)
            if name.startswith("userPrompt"):
                self._listener.dialog_changed(page.id)
            elif name in _CHANGES_A_TAB and context == page.id:
                self._listener.tabs_changed()
        return None

    def _on_new_tab(self, event: Json) -> None:
        if event["context"] in self._pages:
            return
        page, opener = (
            BidiPage(self, self._firefox, event),
            self._pages.get(event["originalOpener"]),
        )
        if not opener and not self._opening:
            opener = next((it for it in list(self._pages.values()) if it.expects_tab), None)
        with self._changed:
            self._pages[page.id] = page
            self._changed.notify_all()
        if opener:
            opener.expects_tab = False
            self._listener.tab_opened(page.id, opener.id)
            if opener.tab.subscription:
                page.opened_by(opener)
                opener.tab.emit("popup", {"page": page})
        self._listener.tabs_changed()

    def _on_closed_tab(self, tab: str) -> None:
        self._pages[tab].tab.end(LsearchError("target_not_found", f"Tab {tab} was closed."))
        self._listener.tab_closed(tab)
        with self._changed:
            self._pages.pop(tab, None)
            self._changed.notify_all()
        self._listener.tabs_changed()

    def _known(self, tab: str) -> BidiPage:
        if page := self._pages.get(tab):
            return page
        if failure := self.connection.failure:
            raise copy_of(failure)
        raise no_such_tab(tab)

    def _await_all(self, replies: Sequence[Reply], deadline: Deadline) -> None:
        for reply in replies:
            with suppress(LsearchError):
                deadline.result(reply, "")

    def tabs(self, deadline: Deadline) -> list[TabInfo]:
        self.ping(deadline)
        pages = list(self._pages.values())
        # Only a page can tell its title.
        titles = [
            self.connection.send(
                "script.evaluate",
                expression="document.title.slice(0, 10_000)",
                target={"context": page.id, "sandbox": SANDBOX},
                awaitPromise=False,
            )
            for page in pages
        ]
        self._await_all(titles, deadline.within(_TITLE_PATIENCE))
        for page, title in zip(pages, titles, strict=True):
            if succeeded(title):
                page.title = title.result().get("result", {}).get("value", "")
        return [page.info() for page in pages if not page.tab.failure]

    def new_tab(self, deadline: Deadline, context: str | None = None) -> BidiPage:
        params = {"type": "tab", "background": True, "userContext": context or "default"}
        with self._changed:
            self._opening += 1
        created = self.connection.send("browsingContext.create", **params)
        try:
            tab = deadline.result(created, "waiting for the browser to open a tab")["context"]
            page = self._known(tab)
            for reply in (page.attach(), *page.adopt()):
                deadline.result(reply, "waiting for the browser to open a tab")
        except LsearchError:
            self._close_when_created(created, "browsingContext.close")
            raise
        finally:
            with self._changed:
                self._opening -= 1
        return page

    def page(self, tab: str, deadline: Deadline) -> BidiPage:
        page = self._known(tab)
        self._await_all([page.attach()], deadline.within(_ATTACH_PATIENCE))
        return page

    def close_tab(self, tab: str, deadline: Deadline) -> None:
        page = self._known(tab)
        page.filter.is_closing = True
        page.filter.refuse_held()
        if len(self._pages) == 1:  # Firefox will not close its last tab.
            self.connection.call("browsingContext.create", deadline, type="tab", background=True)
        with suppress(Refused):
            self.connection.call("browsingContext.close", deadline, context=tab)
        with self._changed:
            what = f"waiting for tab {tab} to close"
            deadline.wait_for(self._changed, lambda: tab not in self._pages, what)

    def focus_tab(self, tab: str, deadline: Deadline) -> None:
        self.connection.call("browsingContext.activate", deadline, context=self._known(tab).id)
        self._firefox.focused = tab

    def ping(self, deadline: Deadline) -> None:
        self.connection.call("session.status", deadline)

    def new_context(self, deadline: Deadline) -> str:
        context: str = self.connection.call("browser.createUserContext", deadline)["userContext"]
        self._firefox.contexts.add(context)
        return context

    def close_context(self, context: str, deadline: Deadline) -> None:
        if context in self._firefox.contexts:
            self.connection.call("browser.removeUserContext", deadline, userContext=context)
            self._firefox.contexts.discard(context)

    def check_enforceable(self, rules: SiteRules) -> None:
        if rules.restrictive:
            self._firefox.addon.install(Deadline(_INSTALL_SECONDS))

    def _tidy_up(self, deadline: Deadline) -> None:
        """Containers and add-ons outlast the session, so they are removed first."""
        removals = [
            self.connection.send("browser.removeUserContext", userContext=context)
            for context in list(self._firefox.contexts)
        ]
        self._await_all([*removals, *self._firefox.addon.uninstall()], deadline)

    def disconnect(self) -> None:
        why = "The browser was disconnected."
        self._on_close(LsearchError("browser_disconnected", why))
        self.connection.on_event = None
        self._firefox.addon.outlast_closed_tabs()
        self._tidy_up(Deadline(PARTING_SECONDS))
        # Firefox accepts no other session until this one has been ended in so many words.
        self._await_all([self.connection.send("session.end")], Deadline(PARTING_SECONDS))
        self.connection.stop(why)

    def quit(self, deadline: Deadline) -> None:
        for page in list(self._pages.values()):
            if page.filter.hook:  # Once the add-on has gone, nothing stops its last requests.
                with suppress(LsearchError):
                    self.close_tab(page.id, deadline.within(PARTING_SECONDS))
        self._firefox.addon.outlast_closed_tabs()
        self._tidy_up(deadline.within(PARTING_SECONDS))
        self._exit("browser.close", deadline)


def _connection_failure(error: LsearchError) -> LsearchError:
    if isinstance(error, Refused) and "Maximum number" in error.reason:
        return LsearchError(
            "browser_busy",
            "Firefox allows one session, and it has one: another program's, or one left behind "
            "by a helper that was killed.",
            "Ask the person to restart Firefox. For the separate profile, that is "
            "`lsearch cleanup --kill --browser firefox`, then `lsearch connect`.",
        )
    if error.code in ("cancelled", "timeout"):
        return error
    return LsearchError("websocket_error", f"The endpoint is not a working Firefox. {error}")
