"""What every pane shares: a numbered border, and words for when it has nothing to show."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar, cast

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.geometry import Region
from textual.widget import Widget

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import wording
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.text import MUTED, Line, Span, content, hint
from lsearch_tui.tui.widgets.rows import MOVES, Rows
from lsearch_tui.tui.widgets.words import Field, Words

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench
    from lsearch_tui.tui.board import Board

T = TypeVar("T")


class Pane(Vertical, can_focus=True):
    """A heading over a body. The pane itself holds the focus, whatever it is showing."""

    NAME: ClassVar[str]
    NUMBER: ClassVar[int]
    NEEDS_BROWSER: ClassVar[bool] = True
    body: Widget

    def __init__(self, scene: Scene) -> None:
        super().__init__(id=self.NAME.lower())
        self.scene = scene
        self.busy = ""  # what it is waiting for
        self.error: LsearchError | None = None
        self._job = object()
        self._heading, self._notice = Words(classes="heading"), Words(classes="notice")
        self._filter: Field | None = None

    @property
    def bench(self) -> Workbench:
        return cast("Workbench", self.app)

    @property
    def board(self) -> Board:
        return self.bench.board

    def on_mount(self) -> None:
        self.border_title = content([self.board.title_for(self)])

    async def fill(self) -> None:
        await self.mount(self._heading, self.body, self._notice)
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_show(self) -> None:
        self.on_resize()

    def watch_has_focus(self, _has_focus: bool) -> None:
        """Textual would restyle all that is inside, which takes longer than a key may."""

    def mark_focused(self, focused: bool) -> None:
        if focused != self.has_class("focused"):
            self.set_class(focused, "focused", update=False)
            self.app.stylesheet.apply(self)

    def scene_changed(self) -> None:
        self.redraw()

    def shown(self) -> None:
        """The person has turned to it."""

    def has_nothing(self) -> bool:
        return False

    def is_folded(self) -> bool:
        """Its heading says enough for now."""
        return False

    def when_empty(self) -> list[Line]:
        return []

    def when_disconnected(self) -> list[Line]:
        return wording.without_browser(self.scene)

    def heading(self) -> list[Line]:
        return []

    def summary(self) -> Line:
        """For its lower border."""
        return []

    def shows_errors(self) -> bool:
        """If not, an error is shown in a toast."""
        return self.has_nothing() and self.display

    def _instead_of_body(self) -> list[Line]:
        if not self.has_nothing():
            return []
        if self.NEEDS_BROWSER and not self.scene.connected:
            return self.when_disconnected()
        if self.busy:
            return [[Span(f"◌ {self.busy}…", MUTED)]]
        if self.error:
            return [*wording.failure(self.error), hint("Press `r` to try again.")]
        return self.when_empty()

    def _refit_unless(self, drawn_for: tuple[int, int]) -> None:
        if self.size != drawn_for:
            self.on_resize()

    def redraw(self) -> None:
        if not (self.body.is_attached and self.display):
            return
        notice = self._instead_of_body()
        self._notice.show(notice)
        self.body.display = not (notice or self.is_folded())
        self._heading.show(self.heading())
        # Just shown, it has no size yet, and coming back at its old size brings no resize.
        self.call_after_refresh(self._refit_unless, self.size)
        summary = self.summary()
        if self.busy:
            summary = hint(f"◌ {self.busy}… `esc` stops") if not notice else hint("`esc` stops")
        elif self.NEEDS_BROWSER and not self.scene.connected and not notice:
            summary = hint("○ Offline: `R` reconnects", "$error")
        if self.has_focus:
            self.refresh_bindings()
        title, subtitle = content([self.board.title_for(self)]), content([summary])
        if not (self._border_title and title.is_same(self._border_title)):
            self.border_title = title
        if not subtitle.is_same(self._border_subtitle or content([])):
            # It changes with most keys, and `border_subtitle` would draw the whole pane again.
            self._border_subtitle = subtitle
            self.refresh(Region(-1, self.size.height, self.outer_size.width, 1))

    @contextmanager
    def working(self, what: str) -> Iterator[None]:
        """Show that the block is running, and then its error if it has one."""
        job = self._job = object()
        self.busy, self.error = what, None
        self.redraw()
        try:
            yield
        except LsearchError as error:
            self.error = error
            if not self.shows_errors():
                self.bench.report(error)
        finally:
            if job is self._job:
                self.busy = ""
                self.redraw()

    @property
    def wanted(self) -> str:
        """What the person has typed to filter or find."""
        return self._filter.value if self._filter else ""

    def wanted_changed(self) -> None:
        self.scene_changed()

    async def action_filter(self) -> None:
        if self._filter is None:
            self._filter = Field(placeholder="Type to find. Enter keeps it, Esc clears it.")
            await self.mount(self._filter)
        self._filter.display = True
        self.screen.set_focus(self._filter)

    def on_input_changed(self) -> None:
        self.wanted_changed()

    def on_input_submitted(self, event: Field.Submitted) -> None:
        event.stop()
        self.screen.set_focus(self)
        event.input.display = bool(event.value)

    def clear_filter(self) -> None:
        if self._filter:
            if self._filter.has_focus:
                self.screen.set_focus(self)
            self._filter.value, self._filter.display = "", False

    def back_out(self) -> bool:
        """Undo one thing for Escape. False if there is nothing to undo."""
        if self._filter and self._filter.display:
            self.clear_filter()
        elif self.busy:
            self.workers.cancel_node(self)
        else:
            return False
        return True


class ListPane(Pane, Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = [*MOVES]
    LINES_EACH: ClassVar[int] = 1
    TAIL: ClassVar[bool] = False

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.rows = Rows[T](self.draw, self.identify, lines_each=self.LINES_EACH, tail=self.TAIL)
        self.body = self.rows

    def draw(self, item: T, width: int) -> Sequence[Line]:
        raise NotImplementedError

    def identify(self, item: T) -> Hashable:
        raise NotImplementedError

    def has_nothing(self) -> bool:
        return not self.rows.items

    def action_move(self, where: str) -> None:
        self.rows.move(where)

    def mark_focused(self, focused: bool) -> None:
        super().mark_focused(focused)
        self.rows.activate(focused)

    def on_rows_moved(self) -> None:
        self.redraw()

    def on_rows_chosen(self) -> None:
        self.app.simulate_key("enter")


FILTER = Binding("f", "filter", "filter")
