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
        self._around: list[str] | None = attempt.ask(("selecting.around",)).last()
        self._drawn = editor.drawn() if kind != "field" else ""
        if not self.text:
            if attempt.ask(("selecting.hasSelection",)).last() or kind == "code":
                attempt.page.press(keys.DELETE, attempt.deadline)
        elif kind in ("code", "terminal") or (kind == "rich" and "\n" in self.text):
            editor.paste(self.text)
        else:
            editors.insert(attempt, self.text)
        if kind != "field":
            self.outcome = self._judged(attempt, editor.drawn())

    def _judged(self, attempt: Attempt, drawn: str) -> keyboard.FieldValue:
        kind, text = self.field["kind"], squashed(self.text)
        if kind == "terminal":
            return {"value": None}
        if kind == "rich" and self._around and not self.field["isExcerpt"]:
            before, after = map(squashed, self._around)
            is_kept = squashed(drawn) == before + text + after
            is_kept = is_kept and (drawn != self._drawn or bool(text) or not self.text)
            if is_kept:
                return self.showing(drawn)
        # The caret is in view, and with it the last line that went in.
        elif squashed(self.text.rstrip().rpartition("\n")[2][-40:]) in squashed(drawn) and (
            drawn != self._drawn
        ):
            return {"value": None}
        raise self.not_kept(attempt.element.label, drawn)
