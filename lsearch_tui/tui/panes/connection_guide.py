"""The work area while the person chooses a browser: what the choice means, and what to do next."""

from textual import getters

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import wording
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, hint
from lsearch_tui.tui.widgets.framed import Framed
from lsearch_tui.tui.widgets.text_lines import TextLines

_SITUATIONS = {
    "unconfigured": "Agents use the web through a browser that you choose. You stay in charge.",
    "disconnected": "Agents cannot reach the browser. Nothing reconnects until you say so.",
    "denied": "The connection was refused in Chrome. Nothing asks again until you say so.",
    "no_helper": "The helper that holds the browser is not running.",
    "connected": "Another choice replaces this browser only once it has connected.",
}


class ConnectionGuide(Framed):
    app = getters.app(BaseApp)

    def __init__(self) -> None:
        super().__init__()
        self._state, self._words = self.app.state, TextLines()
        self.compose_add_child(self._words)

    def explain(self, choice: list[Line], error: LsearchError | None, busy: str) -> None:
        if self.display:
            self._words.show(self._lines(choice, error or self._state.helper_error, busy))

    def _lines(self, choice: list[Line], error: LsearchError | None, busy: str) -> list[Line]:
        state = self._state
        if ends := state.consent_ends:
            return [
                [Span("◔ Chrome is asking for your consent", f"bold {WARNING}")],
                [],
                hint("Switch to Chrome, and choose `Allow` in its dialog.", ""),
                hint("It asks once. Your choice then holds until you disconnect."),
                [],
                [Span(wording.time_left(ends), BOLD), Span(" left", MUTED)],
            ]
        welcome = [Span("Welcome to lsearch", "bold $primary")]
        lines = [welcome if state.connection == "unconfigured" else wording.connection(state)]
        situation = [[Span(_SITUATIONS.get(state.connection, ""), MUTED)]]
        lines += [*(wording.failure(error) if error else situation), []]
        if busy:
            lines.append(hint(f"◌ {busy}…", ""))
        elif choice:
            lines += [*choice, [], hint("`↑` `↓` choose   `enter` connect")]
        return lines
