"""WebKit's one session. It has one current window and frame, so commands take turns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.turns import Turns
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.failures import copy_of, dialog_open, no_such_tab
from lsearch_tui.browser.page import Dialog, DocumentGone
from lsearch_tui.browser.webkit import commands

_GONE = ("no such frame", "stale element reference", "no such element")


class WebDriverClient:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.turns = Turns()
        self.listener = Listener()  # The caller hears nothing until it has a browser.
        self.last_acted: str | None = None  # the window that last got input
        self.life = Cancellation()
        self.window: str | None = None
        self.dialog: Dialog | None = None  # in the current window
        self._frames: Sequence[Json] | None = None

    def close(self, error: LsearchError) -> None:
        if not self.life.error:
            self.life.cancel(error)
            self.listener.closed(error)

    def send(self, method: str, path: str, body: Json | None, deadline: Deadline) -> Any:
        """A command that ends with the request or with the session, whichever is first."""
        step = Deadline(deadline.remaining())

        def stop() -> None:
            if error := self.life.error or deadline.cancellation.error:
                step.cancellation.cancel(error)

        with self.life.waking(stop), deadline.cancellation.waking(stop):
            stop()
            try:
                return commands.command(self.endpoint, method, path, body, step)
            except commands.Refused as error:
                raise self._meaning(error, deadline) from None
            except LsearchError as error:
                if error.code == "browser_disconnected":
                    self.close(error)
                raise

    def get(self, path: str, deadline: Deadline) -> Any:
        return self.send("GET", path, None, deadline)

    def post(self, path: str, deadline: Deadline, /, **body: Any) -> Any:
        return self.send("POST", path, body, deadline)

    def _meaning(self, error: commands.Refused, deadline: Deadline) -> LsearchError:
        if error.kind == "invalid session id" or (
            error.kind == "unknown error" and self._is_dead(deadline)
        ):
            self.close(gone := LsearchError("browser_disconnected", "WebKit has closed."))
            return copy_of(gone)
        if error.kind == "no such window":
            tab, self.window, self.dialog = self.window, None, None
            return no_such_tab(tab or "by that name")
        if error.kind == "unexpected alert open" and (dialog := self.look_for_dialog(deadline)):
            return dialog_open(dialog)
        if error.kind in _GONE:
            self._frames = None
            return DocumentGone()
        return error

    def _is_dead(self, deadline: Deadline) -> bool:
        try:
            commands.command(self.endpoint, "GET", "/window/handles", None, deadline)
        except LsearchError as error:
            return error.code not in ("timeout", "cancelled")
        return False

    def look_for_dialog(self, deadline: Deadline) -> Dialog | None:
        """WebDriver gives a dialog's text but not its kind."""
        try:
            message = commands.command(self.endpoint, "GET", "/alert/text", None, deadline)
            dialog = Dialog("unknown", str(message)[:10_000])
        except commands.Refused:
            dialog = None
        changed, self.dialog = dialog != self.dialog, dialog
        if changed and self.window:
            self.listener.dialog_changed(self.window)
        return dialog

    @contextmanager
    def within(self, window: str, frames: Sequence[Json], deadline: Deadline) -> Iterator[None]:
        """Take a turn in a window, and in the frame that a path of elements leads to."""
        with self.turns.held(deadline):
            if window != self.window:
                self._enter(window, deadline)
            if frames != self._frames and not self.dialog:
                self._frames = None
                for element in (None, *frames):
                    self.post("/frame", deadline, id=element)
                self._frames = frames
            yield

    def _enter(self, window: str, deadline: Deadline) -> None:
        # WebKit cannot return to a window that shows a dialog, so it is never left.
        if self.window and (dialog := self.look_for_dialog(deadline)):
            error = dialog_open(dialog)
            raise LsearchError(
                "browser_busy",
                f"Tab {self.window} holds up all of WebKit. {error.message}",
                f"{error.hint} Give {self.window} as the `target`.",
            )
        self.window = None
        try:
            self.post("/window", deadline, handle=window)
        except LsearchError as error:
            raise (no_such_tab(window) if error.code == "target_not_found" else error) from None
        self.window, self._frames = window, []

    def forget_frames(self) -> None:
        self._frames = None
