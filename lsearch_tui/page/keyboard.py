"""Filling, typing and pressing keys, only while the element really has the focus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict, TypeVar, get_args

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Modifier
from lsearch_tui.page import frames, keys, pointer, readback, steps
from lsearch_tui.page.gestures import Attempt, Gesture, Guard, afterwards, lifetime, perform_within
from lsearch_tui.page.steps import Answers, Step

T = TypeVar("T")
MAX_FILLED = 1_000_000
MAX_TYPED = 10_000


class FieldKind(TypedDict):
    isSecret: bool
    isPicker: bool
    isSplit: bool


class Mismatch(TypedDict):
    before: str
    wanted: str
    hasChanged: NotRequired[bool]
    isExact: bool
    called: str


class FieldReading(TypedDict):
    value: str
    isSecret: bool
    differs: NotRequired[Mismatch]


class FieldValue(TypedDict):
    value: str | None  # None if what followed took the field out of reach
    reformatted: NotRequired[bool]


class _Focusing(Gesture[T]):
    """Its checks give the element the focus, which each frame above must then pass down."""

    guard: Guard = "keys"

    def check_apart(self, attempt: Attempt) -> Answers:
        element, deadline = attempt.element, attempt.deadline
        above = list(frames.outward(element.frame, deadline))
        usable = ("owners.checkUsable", element.label)
        for parent, child in above:
            steps.run(parent, child.id, usable, deadline=deadline).last()
        checked = super().check_apart(attempt)
        if checked.values and checked.values[-1] is False:  # See `focus` in fields.js.
            perform_within(attempt, pointer.Click())
            checked = super().check_apart(attempt)
        for parent, child in () if checked.failure else above:
            if not parent.call("owners.awaitFocus", child.id, deadline=deadline):
                problem = f"The frame of {element.label} did not take the focus."
                raise LsearchError("element_not_focused", problem)
        return checked


@dataclass
class EnterText(_Focusing[FieldValue]):
    text: str
    append: bool = False
    origin: str | None = None  # a secret's: the only origin whose frames may receive it
    # Called once the field is known, with whether it is a password.
    on_field: Callable[[bool], None] = lambda is_secret: None
    before_typing: Callable[[], None] = lambda: None
    read_back = (("fields.finish",),)

    def __post_init__(self) -> None:
        limit = MAX_TYPED if self.append else MAX_FILLED
        if len(self.text) > limit:
            hint = "Use `fill` for long text." if self.append else None
            problem = f"The text may have {limit:,} characters at most."
            raise LsearchError("too_large", problem, hint)
        self.text = self.text.replace("\r\n", "\n")

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        wish = {"append": self.append, "origin": self.origin, "lifetime": lifetime(deadline)}
        inspect, begin = (("fields.inspect", self.text, wish), ("fields.begin", self.text, wish))
        return [inspect, ("fields.focus", True), begin]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        if checked.values:
            self._kind: FieldKind = checked.values[0]
            self.on_field(self._kind["isSecret"])
        self._has_text: bool = checked.last()["hasText"]
        self.before_typing()
        return True

    def send(self, attempt: Attempt) -> None:
        if self._kind["isPicker"]:
            afterwards(lambda: attempt.ask(("fields.pick",)).last())
        elif self.append or self._kind["isSplit"]:
            self._type(attempt)
        elif self.text:
            attempt.page.insert_text(self.text, attempt.deadline)
        elif self._has_text:
            attempt.page.press(keys.DELETE, attempt.deadline)

    def _type(self, attempt: Attempt) -> None:
        page, url = attempt.page, attempt.page.url
        for index, character in enumerate(self.text):
            share = f"{index} of {len(self.text)} characters"
            try:
                goes_on = not index or afterwards(lambda: attempt.ask(("fields.proceed",)).last())
            except LsearchError as error:
                error.message += f" {share} were typed."
                raise
            if not goes_on:
                cause = "a dialog opened" if page.dialog else "the page changed"
                cause = "the page navigated" if page.url != url else cause
                code = "dialog_open" if page.dialog else "action_had_no_effect"
                raise LsearchError(code, f"Typing stopped after {share}: {cause}.")
            # A line break or a tab goes in as text: as a key it would submit, or move the focus.
            if chord := keys.for_character(character):
                page.press(chord.key, attempt.deadline, chord.modifiers)
            else:
                page.insert_text(character, attempt.deadline)

    def report(self, attempt: Attempt, read: Answers) -> FieldValue:
        reading: FieldReading | None = read.last()
        if not reading:
            return {"value": None}
        value, differs = reading["value"], reading.get("differs")
        shown = REDACTED if reading["isSecret"] and value else value[:MAX_FILLED]
        if not differs:
            return {"value": shown}
        before = "" if self.append else differs["before"]
        is_kept = value != differs["before"] or not self.append
        is_kept = is_kept and readback.is_reformatted(before, differs["wanted"], value)
        is_consumed = differs.get("hasChanged") and readback.is_consumed(self.text, value)
        if (is_kept or is_consumed) and not differs["isExact"]:
            return {"value": shown, "reformatted": True}
        hint = "Check what the field accepts."
        if not self.append:
            hint += " If it wants real keys, empty it and use `type`."
        problem = f'{differs["called"]} did not keep the text: it holds "{one_line(shown, 200)}".'
        raise LsearchError("action_had_no_effect", problem, hint, {"value": shown})


@dataclass
class PressKey(_Focusing[bool]):
    """The result is whether the key went to a password."""

    chord: keys.Chord
    is_aimed: bool  # at an element, and not at whatever has the focus

    def __post_init__(self) -> None:
        self.guard = "keys" if self.is_aimed else None

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        before = ("fields.beforeKey", {"isAimed": self.is_aimed, "lifetime": lifetime(deadline)})
        return [("fields.focus", False), before] if self.is_aimed else [before]

    def check_apart(self, attempt: Attempt) -> Answers:
        if self.is_aimed:
            return super().check_apart(attempt)
        return attempt.ask(*self.checks(attempt.deadline))

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._is_secret: bool = checked.last()["isSecret"]
        return True

    def send(self, attempt: Attempt) -> None:
        attempt.page.press(self.chord.key, attempt.deadline, self.chord.modifiers)

    def report(self, attempt: Attempt, read: Answers) -> bool:
        is_modifier = self.chord.key.key in get_args(Modifier)
        if not (attempt.was_delivered or attempt.is_eventful or is_modifier):
            problem = f"The key never reached {attempt.element.label}."
            raise LsearchError("action_had_no_effect", problem)
        return self._is_secret
