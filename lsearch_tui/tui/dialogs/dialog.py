"""What every dialog shares: a titled box, its keys on the border, and Escape to leave."""

import asyncio
from collections.abc import Iterable
from typing import ClassVar, Generic, TypeVar

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.reactive import Reactive
from textual.screen import ModalScreen
from textual.widget import Widget

from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.text import Span, button, content, joined

T = TypeVar("T")


class DialogScreen(ModalScreen[None], Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave", "close")]

    app = getters.app(BaseApp)
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title
        self._answer: asyncio.Future[T | None] = asyncio.Future()

    async def ask(self) -> T | None:
        """Open it from a worker, and wait for the answer. None if the person backs out."""
        if self._answer.done():  # It is being used again.
            self._answer = asyncio.Future()
        self.app.push_screen(self)
        return await self._answer

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.parts(), classes="box")
        box.border_title = content([[Span(self._heading)]])
        keys = [
            button(self.app.get_key_display(key), key.description, f"screen.{key.action}")
            for node, key, _, _ in self.active_bindings.values()
            if key.show and node is self
        ]
        box.border_subtitle = content([joined([*keys[1:], *keys[:1]], Span("  "))])
        yield box

    def finish(self, result: T | None) -> None:
        if self.is_active:
            self.dismiss()
            if not self._answer.cancelled():
                self._answer.set_result(result)

    def action_leave(self) -> None:
        self.finish(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_leave()
