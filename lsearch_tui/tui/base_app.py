"""What any pane or dialog may ask of the app: the state, the helper, and a word to the person."""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from textual import events
from textual.app import App
from textual.notifications import SeverityLevel

from lsearch_tui.base.deadline import Cancellation
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.supervision.notices import Notice
from lsearch_tui.tui import theming, wording
from lsearch_tui.tui.key_queue import KeyQueue
from lsearch_tui.tui.presence import Presence
from lsearch_tui.tui.state import PERSON, WorkbenchState
from lsearch_tui.tui.tab_texts import TabTexts
from lsearch_tui.tui.threads import in_thread, on_loop

_SIGNS_OF_LIFE = (events.Key, events.Paste, events.MouseEvent, events.AppFocus)


class BaseApp(App[None]):
    def __init__(self, client: HelperClient) -> None:
        super().__init__()
        self.client, self.state = client, WorkbenchState()
        self.helper_known = asyncio.Event()  # whether there is one to ask
        self.keys = KeyQueue(self, super().on_event)
        self.presence = Presence(client.folder)
        self.texts = TabTexts(client, self.state, self.show_text)
        self.themes = theming.load(client.folder)
        for theme in self.themes.by_name.values():
            self.register_theme(theme)
        self.theme = self.themes.chosen

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            self.presence.leave()
        elif isinstance(event, _SIGNS_OF_LIFE) and (since := self.presence.notice()):
            self.welcome_back(since, time.time())
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys.put(event)
        elif self.screen_stack or not isinstance(event, events.Key):  # One can outlast the screens.
            await super().on_event(event)

    def redraw(self) -> None:
        """Show the state as it is now."""
        raise NotImplementedError

    def show_text(self) -> None:
        """A tab's text has changed."""
        raise NotImplementedError

    def welcome_back(self, since: float, until: float) -> None:
        raise NotImplementedError

    async def call(
        self,
        action: str,
        params: Mapping[str, object] | None = None,
        options: Mapping[str, object] | None = None,
        on_notice: Callable[[Notice], object] = lambda notice: None,
    ) -> object:
        """Run an action as the person. To use the result, cast it to the action's result type."""
        if self.state.acting_as != PERSON:
            options = {"session": self.state.acting_as, **(options or {})}
        stop = Cancellation()
        hear: Callable[[Notice], None] = on_loop(lambda notice: stop.error or on_notice(notice))

        async def ask() -> object:
            await self.helper_known.wait()
            if self.state.helper_error:
                raise self.state.helper_error
            return await in_thread(
                lambda: self.client.call(action, params, options, on_notice=hear, cancellation=stop)
            )

        try:
            try:
                return await ask()
            except LsearchError as error:
                if error.code != "supervisor_only":
                    raise
                return await ask()  # It replaced a helper, and the new one did not know us yet.
        except asyncio.CancelledError:
            stop.cancel(LsearchError("cancelled", "The person stopped it."))
            raise

    async def attempt(self, action: str, params: Mapping[str, object] | None = None) -> bool:
        """Whether the action succeeded. If not, the person is told why."""
        with self.reporting_errors():
            await self.call(action, params)
            return True
        return False

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except LsearchError as error:
            self.report(error)

    def tell(self, words: str, severity: SeverityLevel = "information") -> None:
        self.notify(one_line(words, 400), severity=severity, markup=False)

    def report(self, error: LsearchError) -> None:
        self.tell(f"✗ {one_line(error.message, 280)} {wording.advice(error)}", "error")

    def ring(self, desktop_notice: str) -> None:
        self.bell()
        if sys.__stderr__ and not self.is_headless:  # Textual draws there, in whole frames.
            sys.__stderr__.buffer.write(desktop_notice.encode())
            sys.__stderr__.buffer.flush()

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(text)
        # macOS's Terminal ignores the escape sequence that Textual copies with.
        if pbcopy := shutil.which("pbcopy"):
            with suppress(OSError, subprocess.SubprocessError):
                env = {**os.environ, "LC_ALL": "en_US.UTF-8"}
                subprocess.run(
                    [pbcopy], input=text.encode(), env=env, capture_output=True, timeout=2
                )

    def copy(self, command: str) -> None:
        self.copy_to_clipboard(command)
        self.tell(f"Copied: {command}")

    def copy_command(self, action: str, params: Mapping[str, object]) -> None:
        from lsearch_tui.catalogue import command_line, declarations

        self.copy(command_line.render(declarations.actions()[action], params))
