"""One tab, to which its frames' events come too. They are named without their module."""

from typing import Any

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.connection import Connection, Json, Reply
from lsearch_tui.browser.logs import clipped
from lsearch_tui.browser.page import Dialog
from lsearch_tui.browser.tab import Tab


class BidiTab(Tab):
    def __init__(self, connection: Connection, tab: str) -> None:
        super().__init__(connection, tab)
        self.subscription: Reply | None = None  # to its requests and console
        self.subscribe(
            {"userPromptOpened": self._on_dialog, "userPromptClosed": self._on_dialog_closed}
        )

    def _on_dialog(self, event: Json) -> None:
        message, default = clipped(event["message"]), clipped(event.get("defaultValue", ""))
        self.dialog = Dialog(event["type"], message, default)

    def emit(self, name: str, event: Json) -> None:
        self._notify(name, event)

    def end(self, error: LsearchError) -> None:
        self.failure = self.failure or error
        self.emit("ended", {})

    def send(self, method: str, /, **params: Any) -> Reply:
        """A command whose reply wakes whoever waits on this tab."""
        reply = self.connection.send(method, **params)
        reply.add_done_callback(self.wake)
        return reply
