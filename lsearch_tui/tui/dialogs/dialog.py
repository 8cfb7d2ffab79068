"""What every dialog shares: a titled box, its keys on the border, and Escape to leave."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.reactive import Reactive
from textual.screen import ModalScreen
from textual.widget import Widget

from lsearch_tui.tui.text import Span, button, content, joined

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Gives None when the person backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave", "close")]

    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.parts(), classes="box")
        box.border_title = content([[Span(self._heading)]])
        keys = [
            button(self.app.get_key_display(key), key.description, f"screen.{key.action}")
            for _, key in self._bindings
            if key.show and self.check_action(key.action, ())
        ]
        box.border_subtitle = content([joined([*keys[1:], *keys[:1]], Span("  "))])
        yield box

    def finish(self, result: T | None) -> None:
        if self.is_active:
            self.dismiss(result)

    def action_leave(self) -> None:
        self.finish(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_leave()
