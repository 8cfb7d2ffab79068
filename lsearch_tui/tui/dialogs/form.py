"""Asking for some values."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from textual import work
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import wording
from lsearch_tui.tui.dialogs.dialog import DialogScreen
from lsearch_tui.tui.text import MUTED, Line, Span, content, hint, joined
from lsearch_tui.tui.widgets.text_lines import TextInput, TextLines

T = TypeVar("T")
Answers = dict[str, str]
NO, YES = "no", "yes"


@dataclass(frozen=True)
class FormField:
    name: str
    label: str
    help: str = ""
    value: str = ""
    placeholder: str = ""
    choices: Sequence[str] = ()  # "" among them is no answer
    secret: bool = False


class ChoiceInput(Widget, can_focus=True):
    """A few values side by side."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "step(1)", show=False),
        Binding("left", "step(-1)", show=False),
    ]

    class Changed(Message):
        pass

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__()
        self._choices, self.value = choices, value if value in choices else choices[0]

    def action_pick(self, number: int) -> None:
        self.value = self._choices[number % len(self._choices)]
        self.refresh()
        self.post_message(self.Changed())

    def action_step(self, step: int) -> None:
        self.action_pick(self._choices.index(self.value) + step)

    def render(self) -> Content:
        parts = []
        for number, choice in enumerate(self._choices):
            sign, style = ("●", "bold") if choice == self.value else ("○", MUTED)
            parts.append([Span(f"{sign} {choice or 'unset'}", style, f"pick({number})")])
        return content([joined(parts, Span("  "))])


class Form(DialogScreen[T]):
    """Stays open, with what was typed, until `submit` succeeds. Leaving cancels it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "go", priority=True),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[FormField],
        submit: Callable[[Answers], Awaitable[T]],
        text: Sequence[Line] = (),
    ) -> None:
        super().__init__(title)
        self._submit, self._text, self._busy = submit, text, False
        self._controls: dict[ChoiceInput | TextInput, FormField] = {
            ChoiceInput(one.choices, one.value)
            if one.choices
            else TextInput(one.value, one.placeholder, secret=one.secret): one
            for one in fields
        }
        self._help, self._outcome = TextLines(classes="help"), TextLines(classes="outcome")

    def parts(self) -> Iterator[Widget]:
        width = max((len(field.label) for field in self._controls.values()), default=0)
        rows = []
        for control, field in self._controls.items():
            label = TextLines([[Span(field.label)]], classes="label")
            label.styles.width = width + 2
            rows.append(Horizontal(label, control, classes="question"))
        yield TextLines(self._text, classes="text")
        yield _FieldList(*rows, can_focus=False)
        yield self._help
        yield self._outcome

    @property
    def answers(self) -> Answers:
        return {field.name: control.value for control, field in self._controls.items()}

    def on_descendant_focus(self) -> None:
        if any(field.help for field in self._controls.values()):
            helps = (q.help for control, q in self._controls.items() if control is self.focused)
            self._help.show([[Span(next(helps, ""), MUTED)]])

    @work
    async def action_submit(self) -> None:
        if self._busy:
            return
        self._busy = True
        self._outcome.show([hint("◌ Working. `esc` stops it.")])
        failure = []
        try:
            with self.app.keys.held():
                self.finish(await self._submit(self.answers))
        except LsearchError as error:
            failure = wording.failure(error)
        finally:
            self._busy = False
            self._outcome.show(failure)


class _FieldList(VerticalScroll, inherit_bindings=False):
    """The arrows move between its fields, and do not scroll."""


async def as_given(answers: Answers) -> Answers:
    return answers
