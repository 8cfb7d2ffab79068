"""Holding a tab's popups at birth, so that they are intercepted from their first request.

Chrome can only hold every new tab or none. Were lsearch the one to let them go, freezing it would
freeze the person's new tabs, so a script in a hidden page does that (gate.js). The page is made
for the first site rule or input, and dies with the connection.
"""

import threading
from collections import Counter
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.cdp.tab import TargetSession
from lsearch_tui.browser.cdp.world import result_of
from lsearch_tui.browser.connection import Refused, Reply
from lsearch_tui.browser.page import unsupported
from lsearch_tui.browser.scripts import module_function

_WHAT = "preparing to hold popups"


class PopupHolder:
    def __init__(self, connection: CdpConnection) -> None:
        self._connection = connection
        self._openers: Counter[str] = Counter()
        self._changed = threading.Condition()
        self._starting = False
        self._page: TargetSession | None = None
        self._handle = ""

    @property
    def session(self) -> str | None:
        return self._page.id if self._page else None

    def holds(self, tab: str) -> bool:
        return tab in self._openers

    def add(self, tab: str) -> None:
        """Hold this tab's popups until as many `remove`s. Follow with `ensure` to be sure of it."""
        with self._changed:
            self._openers[tab] += 1
            self._tell_openers()

    def remove(self, tab: str) -> None:
        with self._changed:
            self._openers -= Counter([tab])
            self._tell_openers()

    def forget(self, tab: str) -> None:
        """The tab has closed. The page stays, since the next tab will have the same rules."""
        with self._changed:
            if self._openers.pop(tab, 0):
                self._tell_openers()

    def close_if_idle(self) -> None:
        with self._changed:
            if not self._openers and not self._starting:
                self.close()

    def release(self, tab: str) -> None:
        self._call("release", tab)

    def undo_focus(self, opener: str, deadline: Deadline) -> None:
        """Give the person their tab back, when a popup has come to the front.

        Chrome puts a popup right after the tab that it displaced. After a pinned tab that is only
        a guess, and older browsers do not tell where a tab stands.
        """
        call = self._connection.call

        def window_of(tab: str) -> int:
            return int(call("Browser.getWindowForTarget", deadline, targetId=tab)["windowId"])

        listed = call("Target.getTargets", deadline, filter=[{"type": "tab"}])
        tabs = [it | it["embedderData"] for it in listed["targetInfos"] if "embedderData" in it]
        for popup in (it for it in tabs if it.get("tabActive") and it.get("openerId") == opener):
            for tab in tabs:
                precedes = tab.get("tabStripIndex") == popup["tabStripIndex"] - 1
                if precedes and window_of(tab["targetId"]) == window_of(popup["targetId"]):
                    call("Target.activateTarget", deadline, targetId=tab["targetId"])

    def close(self) -> None:
        with self._changed:
            page, self._page, self._handle = self._page, None, ""
        if page:
            self._connection.set_listener(page.id, None)
            self._connection.send("Target.closeTarget", targetId=page.target)

    def ensure(self, deadline: Deadline) -> None:
        with self._changed:
            deadline.wait_for(self._changed, lambda: not self._starting, _WHAT)
            if self._page:
                return
            self._starting = True
        try:
            self._start(deadline)
        except LsearchError as error:
            self.close()
            if isinstance(error, Refused) or error.code == "javascript_error":
                raise unsupported(f"hold popups to site rules ({error.message})") from None
            raise
        finally:
            with self._changed:
                self._starting = False
                self._changed.notify_all()

    def _start(self, deadline: Deadline) -> None:
        call = self._connection.call
        made = call(
            "Target.createTarget", deadline, url="about:blank", hidden=True, background=True
        )
        attached = call("Target.attachToTarget", deadline, flatten=True, **made)
        self._page = page = TargetSession(
            self._connection, attached["sessionId"], made["targetId"], "popup holder"
        )

        def on_event(method: str, _: object) -> None:
            # Dead but still attached, it would hold every new tab, the person's too, for ever.
            if method == "Inspector.targetCrashed" and self._page is page:
                self.close()

        self._connection.set_listener(page.id, on_event)
        page.send("Inspector.enable")
        found = deadline.result(page.send("Runtime.evaluate", expression="document"), _WHAT)
        call("Target.exposeDevToolsProtocol", deadline, bindingName="cdp", **made)
        self._handle = result_of(found)["objectId"]
        self._tell_openers()
        if started := self._call("start"):
            result_of(deadline.result(started, _WHAT))

    def _tell_openers(self) -> None:
        with self._changed:
            self._call("setOpeners", list(self._openers))

    def _call(self, function: str, *values: Any) -> Reply | None:
        page, handle = self._page, self._handle
        if not page or not handle:
            return None
        return page.send(
            "Runtime.callFunctionOn",
            objectId=handle,
            functionDeclaration=module_function(f"gate.{function}"),
            arguments=[{"value": value} for value in values],
            awaitPromise=True,
        )
