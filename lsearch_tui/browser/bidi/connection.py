"""The connection to Firefox."""

from collections.abc import Callable

from lsearch_tui.base.text import one_line
from lsearch_tui.browser.connection import Connection, Json, Refused


class BidiConnection(Connection):
    peer = "Firefox"
    on_event: Callable[[str, Json], None] | None = None

    def _on_event(self, message: Json) -> None:
        if handler := self.on_event:
            handler(message["method"], message["params"])

    def _refusal(self, method: str, message: Json) -> Refused:
        said = f"Firefox refused {method}: {one_line(message['message'], 300)}"
        return Refused(said, message["message"], message["error"])

    def _hint(self, status: int) -> str | None:
        if status in (401, 403):
            return super()._hint(status)
        return "Check that it is a Firefox started with --remote-debugging-port."
