"""Keeping new tabs in the Chrome profile that was connected, and so in its accounts.

Chrome opens a tab only in the profile that was used last. It refuses any other, even by name.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.turns import Turns
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.connection import Json, Refused


def _is_in_front(tab: Json) -> bool:
    return bool(tab.get("embedderData", {}).get("tabActive"))


class ConnectedProfile:
    def __init__(self, connection: CdpConnection, deadline: Deadline) -> None:
        self._connection, self._turns = connection, Turns()
        self.context = self._last_used(deadline)  # None if the browser does not tell

    def _last_used(self, deadline: Deadline) -> str | None:
        try:
            contexts = self._connection.call("Target.getBrowserContexts", deadline)
        except Refused:
            return None
        return contexts.get("defaultBrowserContextId")

    @contextmanager
    def used_last(self, deadline: Deadline) -> Iterator[None]:
        """One of its windows comes forward for a moment, and then the person's does again."""
        with self._turns.held(deadline):
            if (theirs := self._last_used(deadline)) == self.context:
                yield
                return
            call = self._connection.call
            tabs = call("Target.getTargets", deadline, filter=[{"type": "tab"}])["targetInfos"]
            ours = (it for it in tabs if it.get("browserContextId") == self.context)
            left = (it for it in tabs if it.get("browserContextId") == theirs and _is_in_front(it))
            try:
                if shown := max(ours, key=_is_in_front, default=None):
                    call("Target.activateTarget", deadline, targetId=shown["targetId"])
                if self._last_used(deadline) != self.context:
                    raise LsearchError(
                        "browser_not_found",
                        "Chrome now opens tabs in another profile than the one that was connected.",
                        "Ask the person to click in its window, or to disconnect and connect.",
                    )
                yield
            finally:
                if shown and (back := next(left, None)):
                    self._connection.send("Target.activateTarget", targetId=back["targetId"])
