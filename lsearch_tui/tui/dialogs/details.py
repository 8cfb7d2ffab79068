"""Something to read, and perhaps to copy."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from lsearch_tui.tui import document
from lsearch_tui.tui.dialogs.dialog import DialogScreen
from lsearch_tui.tui.text import Line
from lsearch_tui.tui.widgets.document_view import DocumentView
from lsearch_tui.tui.widgets.rows import MOVES
from lsearch_tui.tui.widgets.text_lines import TextLines


class Details(DialogScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy", "copy"),
        Binding("enter,q,question_mark", "leave", show=False),
    ]

    def __init__(self, title: str, lines: Sequence[Line], copyable: str = "") -> None:
        super().__init__(title)
        self._lines, self._copyable = lines, copyable

    def parts(self) -> Iterator[Widget]:
        yield VerticalScroll(TextLines(self._lines))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "copy" or bool(self._copyable)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._copyable)
        self.notify("Copied.")


class Output(Details):
    """Text of any length, such as an action's result."""

    BINDINGS: ClassVar[list[BindingType]] = [*MOVES]

    def __init__(self, title: str, text: str, prepared: document.TextDocument) -> None:
        super().__init__(title, [], text)
        self._reader = DocumentView()
        self._reader.document = prepared
        wanted = max(text.count("\n") + 3, len(text) // 60)
        self._reader.styles.height = min(wanted, self.app.size.height * 9 // 10 - 4)

    def parts(self) -> Iterator[Widget]:
        yield self._reader

    def action_move(self, where: str) -> None:
        self._reader.move(where)
