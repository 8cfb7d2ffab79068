"""What the panes of the work area share: each shows the person's work, or an agent's."""

from __future__ import annotations

from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.panes.pane import Pane
from lsearch_tui.tui.text import MUTED, Line, Span


class WorkPane(Pane):
    owner = ""  # the session that got what is shown
    fresh = False  # it changed while out of sight

    def present(self, result: Json, session: str) -> None:
        """Show an action's result."""
        self.owner, self.error, self.fresh = session, None, not self.display

    def credit(self) -> Line:
        """Whose work this is, unless it is the person's."""
        if self.owner in ("", self.scene.seat):
            return []
        return [Span("by ", MUTED), self.scene.who(self.owner)]
