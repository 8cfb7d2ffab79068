"""What every pane shares: a numbered border, and words for when it has nothing to show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import getters, work
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import steering, wording
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.receipt import show_receipt
from lsearch_tui.tui.state import NOTHING, Subject
from lsearch_tui.tui.text import MUTED, Line, Span, hint
from lsearch_tui.tui.widgets.framed import Framed
from lsearch_tui.tui.widgets.rows import MOVES, Rows
from lsearch_tui.tui.widgets.text_lines import TextInput, TextLines

T = TypeVar("T")
FILTER = Binding("f", "filter", "filter")
STEERING = [
    Binding("t", "tell", "tell", tooltip="Tell this agent something"),
    Binding("P", "hold('pause')", "pause it", tooltip="Pause or resume this agent alone"),
    Binding("P", "hold('resume')", "resume it"),
    Binding("r", "receipt", "receipt", tooltip="See or save this agent's receipt"),
]


@dataclass
class ReadRequested(Message):
    """Asks for the Page pane to show an address, or with none the person's tab."""

    url: str | None = None


class Pane(Framed, can_focus=True):
    """A heading over a body. The pane itself holds the focus, whatever it is showing."""

    NAME: ClassVar[str]
    NUMBER: ClassVar[int | None]
    NEEDS_BROWSER: ClassVar[bool] = True
    app = getters.app(BaseApp)
    body: Widget
    is_current = False  # it has the focus, or had it last
    neighbours: Sequence["Pane"] = ()  # those that take turns with it in one place
    fresh = False  # it changed while out of sight

    def __init__(self) -> None:
        super().__init__(id=self.NAME.lower())
        self.state = self.app.state
        self.busy = ""  # what it is waiting for
        self.error: LsearchError | None = None
        self._job = object()
        self._heading, self._notice = TextLines(classes="heading"), TextLines(classes="notice")
        self._filter: TextInput | None = None
        self.room = Size()  # inside its frame

    def on_mount(self) -> None:
        self.label(self.title(), [])

    def give_room(self, room: Size) -> None:
        """Textual knows a pane's size only once it has been drawn, which is a frame too late."""
        if room != self.room:
            self.room = room
            if self.body.is_attached:
                self.state_changed()

    async def fill(self) -> None:
        await self.mount(self._heading, self.body, self._notice)
        self.redraw()

    def state_changed(self) -> None:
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
        return wording.without_browser(self.state)

    def title(self) -> Line:
        if self.neighbours:
            return shared_title(self.neighbours, self)
        return [Span(f"{self.NUMBER} {self.NAME}")]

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
        if self.NEEDS_BROWSER and not self.state.connected:
            return self.when_disconnected()
        if self.busy:
            return [[Span(f"◌ {self.busy}…", MUTED)]]
        if self.error:
            return [*wording.failure(self.error), hint("Press `r` to try again.")]
        return self.when_empty()

    def redraw(self) -> None:
        if not (self.body.is_attached and self.display):
            return
        notice = self._instead_of_body()
        self._notice.show(notice)
        self.body.display = not (notice or self.is_folded())
        self._heading.show(self.heading())
        summary = self.summary()
        if self.busy:
            summary = hint(f"◌ {self.busy}… `esc` stops") if not notice else hint("`esc` stops")
        elif self.NEEDS_BROWSER and not self.state.connected and not notice:
            summary = wording.next_step(self.state)
        if self.has_focus:
            self.refresh_bindings()
        self.label(self.title(), summary)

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
                self.app.report(error)
        finally:
            if job is self._job:
                self.busy = ""
                self.redraw()

    @property
    def filter_text(self) -> str:
        """What the person has typed to filter or find."""
        return self._filter.value if self._filter else ""

    @property
    def is_filtering(self) -> bool:
        return bool(self._filter and self._filter.display)

    def filter_changed(self) -> None:
        self.state_changed()

    async def action_filter(self) -> None:
        if self._filter is None:
            self._filter = TextInput(placeholder="Type to find. Enter keeps it, Esc clears it.")
            await self.mount(self._filter)
        self._filter.display = True
        self.screen.set_focus(self._filter)

    def on_input_changed(self) -> None:
        self.filter_changed()

    def on_input_submitted(self, event: TextInput.Submitted) -> None:
        event.stop()
        self.screen.set_focus(self)
        event.input.display = bool(event.value)

    def clear_filter(self) -> None:
        """Never while the person is typing in it, or the rest would be taken as commands."""
        if self._filter and self.screen.focused is not self._filter:
            self._filter.value, self._filter.display = "", False

    def steered(self) -> str | None:
        """The agent that the `STEERING` keys are for."""
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action not in ("tell", "hold"):
            return True
        session = self.state.session(self.steered() or "")
        return bool(session and (action == "tell" or session["paused"] == ("resume" in parameters)))

    @work(group="steering")
    async def action_tell(self) -> None:
        await steering.tell(self.app, self.steered() or "")

    @work(group="steering")
    async def action_hold(self, verb: str) -> None:
        await self.app.attempt(f"sessions {verb}", {"name": self.steered()})

    @work(group="steering")
    async def action_receipt(self) -> None:
        await show_receipt(self.app, self.steered())

    def back_out(self) -> bool:
        """Undo one thing for Escape. False if there is nothing to undo."""
        if self.is_filtering:
            self.screen.set_focus(self)
            self.clear_filter()
        elif self.busy:
            self.workers.cancel_node(self)
        else:
            return False
        return True


class ListPane(Pane, Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = [*MOVES]
    TAIL: ClassVar[bool] = False

    def __init__(self) -> None:
        super().__init__()
        self.rows = Rows[T](self.draw, self.identify, height_of=self.height_of, tail=self.TAIL)
        self.body = self.rows

    def draw(self, item: T, width: int) -> Sequence[Line]:
        raise NotImplementedError

    def identify(self, item: T) -> object:
        raise NotImplementedError

    def height_of(self, item: T) -> int:
        return 1

    def wanted_rows(self) -> int:
        return len(self.rows.items)

    def subject(self) -> Subject:
        """What the Preview pane shows for the selected row."""
        return NOTHING

    def has_nothing(self) -> bool:
        return not self.rows.items

    def show(self, items: Sequence[T], *, from_top: bool = False) -> None:
        self.rows.show(items, from_top=from_top)
        self.redraw()

    def matching(self, described: Iterable[tuple[str, T]]) -> list[T]:
        """The items whose words, in lower case, hold every word of the filter."""
        for word in self.filter_text.casefold().split():
            described = [pair for pair in described if word in pair[0]]
        return [item for _, item in described]

    def action_move(self, where: str) -> None:
        self.rows.move(where)

    def light(self, is_lit: bool) -> None:
        super().light(is_lit)
        self.rows.activate(is_lit)

    def on_rows_moved(self) -> None:
        self.redraw()

    def on_rows_chosen(self) -> None:
        self.app.simulate_key("enter")


class WorkPane(Pane):
    """One of the panes that take turns in the work area, with the person's work or an agent's."""

    SHOWS: ClassVar[tuple[str, ...]] = ()  # the actions whose results it presents
    owner = ""  # the session that got what is shown

    def present(self, result: object, session: str) -> None:
        self.owner, self.error, self.fresh = session, None, not self.display

    def credit(self) -> Line:
        """Whose work this is, unless it is the person's."""
        if self.owner in ("", self.state.acting_as):
            return []
        return [Span("by ", MUTED), self.state.who(self.owner)]


def shared_title(panes: Sequence[Pane], front: Pane | None) -> Line:
    title = []
    for pane in panes:
        key = "" if pane.NUMBER is None else f" {pane.NUMBER}"
        name = f"{key} {pane.NAME}{'•' if pane.fresh else ' '}"
        style = "reverse" if pane is front else f"not bold {MUTED}"
        title.append(Span(name, style, f"app.pane({pane.NAME!r})"))
    return title
