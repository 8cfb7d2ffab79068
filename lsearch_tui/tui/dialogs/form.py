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
from lsearch_tui.tui.dialogs.dialog import Dialog
from lsearch_tui.tui.text import MUTED, Line, Span, content, hint, joined
from lsearch_tui.tui.widgets.words import Field, Words

T = TypeVar("T")
Answers = dict[str, str]
NO, YES = "no", "yes"


@dataclass(frozen=True)
class Question:
    name: str
    label: str
    help: str = ""
    value: str = ""
    placeholder: str = ""
    choices: Sequence[str] = ()  # "" among them is no answer
    secret: bool = False


class Choice(Widget, can_focus=True):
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


class Form(Dialog[T]):
    """Stays open, with what was typed, until `submit` succeeds. Leaving cancels it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "go", priority=True),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(
        self,
        title: str,
        questions: Sequence[Question],
        submit: Callable[[Answers], Awaitable[T]],
        text: Sequence[Line] = (),
    ) -> None:
        super().__init__(title)
        self._submit, self._text, self._busy = submit, text, False
        self._controls: dict[Choice | Field, Question] = {
            Choice(one.choices, one.value)
            if one.choices
            else Field(one.value, one.placeholder, secret=one.secret): one
            for one in questions
        }
        self._help, self._outcome = Words(classes="help"), Words(classes="outcome")

    def parts(self) -> Iterator[Widget]:
        width = max((len(question.label) for question in self._controls.values()), default=0)
        rows = []
        for control, question in self._controls.items():
            label = Words([[Span(question.label)]], classes="label")
            label.styles.width = width + 2
            rows.append(Horizontal(label, control, classes="question"))
        yield Words(self._text, classes="text")
        yield _Questions(*rows, can_focus=False)
        yield self._help
        yield self._outcome

    @property
    def answers(self) -> Answers:
        return {question.name: control.value for control, question in self._controls.items()}

    def on_descendant_focus(self) -> None:
        if any(question.help for question in self._controls.values()):
            helps = (q.help for control, q in self._controls.items() if control is self.focused)
            self._help.show([[Span(next(helps, ""), MUTED)]])

    def action_submit(self) -> None:
        if not self._busy:
            self._busy = True
            self._send()

    @work
    async def _send(self) -> None:
        self._outcome.show([hint("◌ Working. `esc` stops it.")])
        try:
            self.finish(await self._submit(self.answers))
        except LsearchError as error:
            self._outcome.show(wording.failure(error))
        self._busy = False


class _Questions(VerticalScroll, inherit_bindings=False):
    """The arrows move between its questions, and do not scroll."""


async def as_given(answers: Answers) -> Answers:
    return answers
