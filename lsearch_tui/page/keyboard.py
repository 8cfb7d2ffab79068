"""Filling, typing and pressing keys, only while the element really has the focus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NotRequired, TypedDict, TypeVar, get_args

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Modifier
from lsearch_tui.page import copies, editors, frames, keys, pointer, ranges, readback, steps
from lsearch_tui.page.editors import Editor, FieldKind
from lsearch_tui.page.gestures import Attempt, Gesture, Guard, afterwards, lifetime, perform_within
from lsearch_tui.page.steps import Answers, Step

T = TypeVar("T")
MAX_FILLED = 1_000_000
MAX_TYPED = 10_000
_KEYS_AHEAD = 100
Place = Literal["all", "end", "caret"]  # what the text replaces, or where it is added
_CHOICE_LEFT = "No option is chosen. If the field needs one it will drop this text: use `select`."
_UNSETTLED = "The page has yet to commit this. The next step that leaves the field checks it."
_PROPOSED = "The page proposes the rest of the text. `press Delete` removes that."


class Mismatch(TypedDict):
    before: str
    wanted: str
    hasChanged: NotRequired[bool]
    isExact: bool
    called: str


class FieldReading(TypedDict):
    value: str
    isSecret: bool
    options: list[str] | None  # of its list, if it has one
    isUnsettled: bool  # The field has a handler for being left.
    isProposal: NotRequired[bool]
    differs: NotRequired[Mismatch]


class FieldValue(TypedDict):
    value: str | None  # None if what followed took the field out of reach
    reformatted: NotRequired[bool]
    pending: NotRequired[str]  # what is left to do before the page holds it
    options: NotRequired[list[str]]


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
    place: Place = "all"
    origin: str | None = None  # a secret's: the only origin whose frames may receive it
    # Called once the field is known, with whether it is a password.
    on_field: Callable[[bool], None] = lambda is_secret: None
    before_typing: Callable[[], None] = lambda: None
    reads_ahead = True

    def __post_init__(self) -> None:
        limit = MAX_TYPED if self.place == "end" else MAX_FILLED
        if len(self.text) > limit:
            hint = "Use `fill` for long text." if self.place == "end" else None
            problem = f"The text may have {limit:,} characters at most."
            raise LsearchError("too_large", problem, hint)
        self.text = self.text.replace("\r\n", "\n")
        self.outcome: FieldValue = {"value": None}  # for a kind that `enter` itself reads back
        self._shortfall: LsearchError | None = None

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        wish = {"place": self.place, "origin": self.origin, "lifetime": lifetime(deadline)}
        inspect, begin = (("fields.inspect", self.text, wish), ("fields.begin", self.text, wish))
        return [inspect, ("fields.focus", True), begin]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        if checked.values:
            self.field: FieldKind = checked.values[0]
            self.on_field(self.field["isSecret"])
        self._has_text: bool = checked.last()["hasText"]
        self.read_back = [("fields.finish",)] if self.field["kind"] in ("field", "picker") else []
        self.before_typing()
        return True

    def send(self, attempt: Attempt) -> None:
        afterwards(lambda: self.enter(attempt))
        if self._shortfall:
            raise self._shortfall

    def enter(self, attempt: Attempt) -> None:
        kind, editor = self.field["kind"], Editor(attempt, self.field)
        if kind == "picker":
            attempt.ask(("fields.pick",)).last()
        elif kind == "range":
            self.outcome = {"value": ranges.move(attempt, self.text)}
        elif kind in ("rich", "code"):
            self._edit(attempt, editor)
        elif self.place == "end" or self.field["isSplit"]:
            self._type(attempt)
        else:
            if self.text:
                editors.insert(attempt, self.text)
            elif self._has_text:
                attempt.page.press(keys.DELETE, attempt.deadline)
            if self.field["isNumeric"]:
                attempt.ask(("fields.commit",)).last()

    def _edit(self, attempt: Attempt, editor: Editor) -> None:
        is_marked_up = False
        if self.place == "all":
            wanted, held = self.text, editor.replace(self.text)
        else:
            wanted, formatted = editor.go_to_end() + self.text, editor.count_formatted()
            self._type(attempt)
            held = editor.read(wanted)
            is_marked_up = editor.count_formatted() > formatted  # as `- ` becomes a bullet
        self.outcome = self.showing(held)
        if held != wanted:
            compared = map(readback.without_markdown if is_marked_up else str, (wanted, held))
            if not readback.keeps_lines(*compared):
                raise self.not_kept(attempt.element.label, held, wanted)
            self.outcome["reformatted"] = True

    def _type(self, attempt: Attempt) -> None:
        page, url, field = attempt.page, attempt.page.url, self.field
        # A secret, a code in boxes and an editor get each key only once the last has been judged.
        is_plain = field["kind"] == "field" and not (field["isSecret"] or field["isSplit"])
        index = judged = 0
        while index < len(self.text):
            share = f"{'at most ' * (index > judged + 1)}{index} of {len(self.text)} characters"
            try:
                goes_on = not index or afterwards(lambda: attempt.ask(("fields.proceed",)).last())
            except LsearchError as error:
                error.message += f" {share} were typed."
                raise
            if not goes_on:
                cause = "a dialog opened" if page.dialog else "the page changed"
                cause = "the page navigated" if page.url != url else cause
                code = "dialog_open" if page.dialog else "action_had_no_effect"
                self._shortfall = LsearchError(code, f"Typing stopped after {share}: {cause}.")
                return
            # The last key may well take the page away, so it goes by itself.
            judged, run = index, self.text[index : min(index + _KEYS_AHEAD, len(self.text) - 1)]
            if is_plain and len(run) > 2 and page.is_far:
                strokes = [keys.for_character(it) or it for it in run]
                sent = afterwards(partial(page.type_ahead, strokes, attempt.deadline))
                if sent != 0:
                    index += sent or len(run)
                    continue
            self._type_one(attempt, self.text[index])
            index += 1

    def _type_one(self, attempt: Attempt, character: str) -> None:
        # A line break or a tab goes in as text: as a key it would submit, or move the focus.
        if chord := keys.for_character(character):
            attempt.page.press(chord.key, attempt.deadline, chord.modifiers)
        elif character in "\n\t" and self.field["kind"] != "field":
            Editor(attempt, self.field).paste(character)
        else:
            attempt.page.insert_text(character, attempt.deadline)

    def showing(self, value: str) -> FieldValue:
        return {"value": REDACTED if self.field["isSecret"] and value else value[:MAX_FILLED]}

    def not_kept(self, called: str, value: str, wanted: str = "") -> LsearchError:
        shown = self.showing(value)["value"] or ""
        hint = "Check what the field accepts."
        if self.place == "all" and self.field["kind"] == "field":
            hint += " If it wants real keys, empty it and use `type`."
        elif self.place == "end" and self.field["kind"] != "field":
            hint = "An editor may complete or indent what is typed. `fill` and `insert` avoid that."
        holds = f'it holds "{one_line(shown, 200)}"'
        if "\n" in wanted and not self.field["isSecret"]:
            holds = readback.first_difference(wanted, value)
        problem = f"{called} did not keep the text: {holds}."
        return LsearchError("action_had_no_effect", problem, hint, {"value": shown})

    def report(self, attempt: Attempt, read: Answers) -> FieldValue:
        reading: FieldReading | None = read.last()
        if self.field["kind"] == "terminal" and self.place == "end" and self.text.strip():
            self._check_reached(attempt)
        if not reading:
            return self.outcome
        self.field["isSecret"] = reading["isSecret"]
        value, differs = reading["value"], reading.get("differs")
        result = self.showing(value)
        if differs:
            if not self._keeps_sense(value, differs):
                raise self.not_kept(differs["called"], value, differs["wanted"])
            result["reformatted"] = True
        if reading["options"] is not None:
            result["pending"], result["options"] = _CHOICE_LEFT, reading["options"]
        elif reading.get("isProposal"):
            result["pending"] = _PROPOSED
        elif reading["isUnsettled"]:
            result["pending"] = _UNSETTLED
        return result

    def _check_reached(self, attempt: Attempt) -> None:
        if not (attempt.was_delivered or attempt.is_eventful):
            problem = f"The keys never reached {attempt.element.label}."
            raise LsearchError("action_had_no_effect", problem)

    def _keeps_sense(self, value: str, differs: Mismatch) -> bool:
        replaces = self.place == "all"
        before = differs["before"] if replaces else ""
        is_kept = value != differs["before"] or replaces
        is_kept = is_kept and readback.is_reformatted(before, differs["wanted"], value)
        is_consumed = differs.get("hasChanged") and readback.is_consumed(self.text, value)
        return bool(is_kept or is_consumed) and not differs["isExact"]


@dataclass
class PressKey(_Focusing[bool]):
    """The result is whether the key went to a password."""

    chord: keys.Chord
    is_aimed: bool  # at an element, and not at whatever has the focus

    def __post_init__(self) -> None:
        self.guard = "keys" if self.is_aimed else None
        self.read_back = [("leaving.checkAfterKey",)] if self.chord.key.key == "Tab" else []
        self.reads_ahead = not self.read_back

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        before = ("fields.beforeKey", {"isAimed": self.is_aimed, "lifetime": lifetime(deadline)})
        return [("fields.focus", False)] * self.is_aimed + [before, copies.watching(1)]

    def check_apart(self, attempt: Attempt) -> Answers:
        if self.is_aimed:
            return super().check_apart(attempt)
        return attempt.ask(*self.checks(attempt.deadline))

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        copies.finish_watching(attempt.element, checked.last(), attempt.deadline)
        self._is_secret: bool = checked.values[-2]["isSecret"]
        return True

    def send(self, attempt: Attempt) -> None:
        attempt.page.press(self.chord.key, attempt.deadline, self.chord.modifiers)

    def report(self, attempt: Attempt, read: Answers) -> bool:
        read.last()
        is_modifier = self.chord.key.key in get_args(Modifier)
        if not (attempt.was_delivered or attempt.is_eventful or is_modifier):
            problem = f"The key never reached {attempt.element.label}."
            raise LsearchError("action_had_no_effect", problem)
        return self._is_secret
