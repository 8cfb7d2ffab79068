"""The work area while the person chooses a browser: what the choice means, and what to do next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.containers import Container

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import wording
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, hint
from lsearch_tui.tui.widgets.words import Words

if TYPE_CHECKING:
    from lsearch_tui.tui.panes.connection import Way

_SITUATIONS = {
    "unconfigured": "Agents use the web through a browser that you choose. You stay in charge.",
    "disconnected": "Agents cannot reach the browser. Nothing reconnects until you say so.",
    "denied": "The connection was refused in Chrome. Nothing asks again until you say so.",
    "no_helper": "The helper that holds the browser is not running.",
    "connected": "Another choice replaces this browser only once it has connected.",
}


class Guide(Container):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene, self._words = scene, Words()
        self.compose_add_child(self._words)

    def explain(self, way: Way | None, error: LsearchError | None, busy: str) -> None:
        if self.display:
            self._words.show(self._lines(way, error or self._scene.trouble, busy))

    def _lines(self, way: Way | None, error: LsearchError | None, busy: str) -> list[Line]:
        scene = self._scene
        if ends := scene.consent_ends:
            return [
                [Span("◔ Chrome is asking for your consent", f"bold {WARNING}")],
                [],
                hint("Switch to Chrome, and choose `Allow` in its dialog.", ""),
                hint("It asks once. Your choice then holds until you disconnect."),
                [],
                [Span(wording.time_left(ends), BOLD), Span(" left", MUTED)],
            ]
        welcome = [Span("Welcome to lsearch", "bold $primary")]
        lines = [welcome if scene.state == "unconfigured" else wording.connection(scene)]
        situation = [[Span(_SITUATIONS.get(scene.state, ""), MUTED)]]
        lines += [*(wording.failure(error) if error else situation), []]
        if busy:
            lines.append(hint(f"◌ {busy}…", ""))
        elif way:
            lines += [[Span(way.label, BOLD)], *(hint(words, "") for words in way.about), []]
            lines.append(hint("`↑` `↓` choose   `enter` connect"))
        return lines
