"""View: a live picture of a tab, captured only while it is on screen. Or else its text."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui.panes.pane import WorkPane
from lsearch_tui.tui.previews.page_text import add_text
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.text import BOLD, GOOD, MUTED, Line, Span, hint, spread
from lsearch_tui.tui.threads import listen, on_loop
from lsearch_tui.tui.widgets.line_view import ScrollingLines
from lsearch_tui.tui.widgets.picture import PictureView
from lsearch_tui.tui.widgets.rows import MOVES
from lsearch_tui.tui.wording import site, title_of

if TYPE_CHECKING:
    from lsearch_tui.core.overview import Tab


class ViewPane(WorkPane):
    NAME, NUMBER = "View", 8
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("b", "raise", "bring forward", tooltip="Bring the tab to the front in the browser"),
        Binding("r", "restart", show=False),
        *MOVES,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._picture, self._text = PictureView(self.state.graphics), ScrollingLines()
        self._draws = self.state.graphics.draws_pictures
        self.body = self._picture if self._draws else self._text
        self.watching: str | None = None
        self._has_picture = False

    @property
    def _tab(self) -> Tab | None:
        return self.state.watched_tab

    def state_changed(self) -> None:
        tab = self._tab if self.display else None
        target = tab["targetId"] if tab else None
        if not self._draws:
            self._show_text(target)
        elif target != self.watching:
            self.watching, self._has_picture, self.error = target, False, None
            self.workers.cancel_node(self)
            self._picture.clear()
            if target:
                self._watch(target)
        self.redraw()

    def _show_text(self, target: str | None) -> None:
        sheet = Sheet(max(self.room.width - 3, 30), self.room.height)
        if target:
            add_text(sheet, self.state, target)
        self._text.write(sheet.lines, from_top=target != self.watching)
        self.watching = target
        self.app.texts.watch(self, target)

    @work
    async def _watch(self, tab: str) -> None:
        def see(jpeg: bytes) -> None:
            if self.watching == tab:
                self.run_worker(self._show(jpeg), group="picture", exclusive=True)

        seen, client = on_loop(see), self.app.client
        self.error = await listen(lambda ended: client.view(tab, seen, ended))
        self._has_picture = False
        self.redraw()

    async def _show(self, jpeg: bytes) -> None:
        await self._picture.show(jpeg)
        self._has_picture = True
        self.redraw()

    def has_nothing(self) -> bool:
        return not (self._has_picture if self._draws else self.watching)

    def when_empty(self) -> list[Line]:
        if self.watching:
            return [[Span("◌ Taking a picture…", MUTED)]]
        return [
            hint("An agent's tab shows here, live, once it opens one.", ""),
            hint("To watch any tab, press `2`, choose it, and press `v`."),
        ]

    def heading(self) -> list[Line]:
        if not (tab := self._tab):
            return []
        page = [Span(title_of(tab), BOLD), Span(f"  {site(tab['url'])}", GOOD)]
        whose = [self.state.who(tab["session"])] if tab["session"] else []
        return [spread(page, whose, self.room.width - 2)]

    def summary(self) -> Line:
        if self.has_nothing():
            return []
        return hint("live" if self._draws else "as text: this terminal draws no pictures")

    def action_move(self, where: str) -> None:
        self._text.move(where)

    def action_restart(self) -> None:
        self.watching = None
        self.state_changed()

    @work(group="asking")
    async def action_raise(self) -> None:
        if tab := self._tab:
            await self.app.attempt("tabs focus", {"id": tab["targetId"]})
