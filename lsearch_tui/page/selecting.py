"""Selecting some words, and putting text where the caret is, with the rest left as it was."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.page import editors, keyboard, keys
from lsearch_tui.page.editors import Editor, FieldKind, squashed
from lsearch_tui.page.gestures import Attempt, Gesture, afterwards
from lsearch_tui.page.steps import Answers, Step

MAX_SELECTED = 10_000


@dataclass
class SelectText(Gesture[None]):
    words: str
    occurrence: int | None
    on_field: Callable[[], None]  # called once the element is known to hold no secret

    def __post_init__(self) -> None:
        if not self.words.strip():
            raise LsearchError("invalid_argument", "There are no words to select.")
        if len(self.words) > MAX_SELECTED:
            raise LsearchError("too_large", f"At most {MAX_SELECTED:,} characters can be selected.")

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [("selecting.inspect",)]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._field: FieldKind = checked.last()
        self.on_field()
        self._by_keys = self._field["kind"] == "code" or self._field["isExcerpt"]
        if self._by_keys:
            attempt.ask(("fields.focus", True)).last()
        else:
            attempt.ask(("selecting.find", self.words, self.occurrence)).last()
        return True

    def send(self, attempt: Attempt) -> None:
        if self._by_keys:
            Editor(attempt, self._field).select(self.words, self.occurrence)
        else:
            afterwards(
                lambda: attempt.ask(("selecting.select", self.words, self.occurrence)).last()
            )

    def report(self, attempt: Attempt, read: Answers) -> None:
        """`send` has seen the selection."""


@dataclass
class InsertText(keyboard.EnterText):
    """In place of the selection, or at the caret."""

    place: keyboard.Place = "caret"

    def enter(self, attempt: Attempt) -> None:
        editor, kind = Editor(attempt, self.field), self.field["kind"]
        around: list[str] | None = attempt.ask(("selecting.around",)).last()
        before = editor.drawn() if kind in ("rich", "code") else ""
        if not self.text:
            if kind == "code":  # With nothing selected it copies its line, so it cannot be asked.
                problem = f"{attempt.element.label} does not say whether anything is selected."
                raise LsearchError("element_unsuitable", problem, "Use `press Backspace`.")
            if attempt.ask(("selecting.hasSelection",)).last():
                attempt.page.press(keys.DELETE, attempt.deadline)
        elif kind in ("code", "terminal") or (kind == "rich" and "\n" in self.text):
            editor.paste(self.text)
        else:
            editors.insert(attempt, self.text)
        if kind == "code" or self.field["isExcerpt"]:
            if self.text and not editor.text_before_caret().endswith(self.text):
                raise self.not_kept(attempt.element.label, editor.drawn())
        elif kind == "rich":
            drawn = editor.drawn()
            if not self._is_in_place(around, before, drawn):
                raise self.not_kept(attempt.element.label, drawn)
            self.outcome = self.showing(drawn)

    def _is_in_place(self, around: list[str] | None, before: str, drawn: str) -> bool:
        if any(line.rstrip() not in drawn for line in self.text.split("\n")):
            return False
        if around is None or self.text.isspace():
            return drawn != before
        return squashed(drawn) == squashed(self.text.join(around))
