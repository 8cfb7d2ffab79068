"""Giving text to a code or rich-text editor by the means that all share, and reading it back."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.page import copies, keys
from lsearch_tui.page.gestures import Attempt

MANY_LINES = 30
MOST_KEYS = 5000
Kind = Literal["field", "picker", "range", "rich", "code", "terminal", "text"]


class FieldKind(TypedDict):
    kind: Kind
    isMac: bool
    isSecret: bool
    isSplit: bool
    isNumeric: bool
    isPart: bool  # of a larger editor
    isExcerpt: bool  # It has drawn only some of its lines.


def squashed(text: str) -> str:
    return "".join(text.replace("\u200b", "").replace("\ufeff", "").split())


def insert(attempt: Attempt, text: str) -> None:
    """Replace the selection as the browser itself does."""
    is_long = text.count("\n") > MANY_LINES
    if not (is_long and attempt.ask(("editors.insertAtOnce", text)).last()):
        attempt.page.insert_text(text, attempt.deadline)


@dataclass
class Editor:
    """One that has the focus."""

    attempt: Attempt
    field: FieldKind

    @property
    def _is_rich(self) -> bool:
        return self.field["kind"] == "rich"

    def _press(self, name: str, times: int = 1) -> None:
        chord = keys.parse_chord(name.replace("Mod", "Meta" if self.field["isMac"] else "Control"))
        for _ in range(times):
            self.attempt.page.press(chord.key, self.attempt.deadline, chord.modifiers)

    def drawn(self) -> str:
        return str(self.attempt.ask(("editors.drawn",)).last())

    def count_formatted(self) -> int:
        return int(self.attempt.ask(("editors.countFormatted",)).last())

    def _selected(self) -> str:
        copies.tap(self.attempt.element, self.attempt.deadline)
        return str(self.attempt.ask(("editors.copy",)).last())

    def paste(self, text: str, *, with_markup: bool = False) -> bool:
        """Text that is pasted is neither indented nor completed. False if the page left it."""
        copies.tap(self.attempt.element, self.attempt.deadline)
        if is_taken := bool(self.attempt.ask(("editors.paste", text, with_markup)).last()):
            return is_taken
        insert(self.attempt, text)
        return False

    def _select_all(self) -> None:
        """By its key, since the editor may have drawn only some of its text."""
        if not self.field["isPart"]:
            self._press("Mod+a")
        self.attempt.ask(("editors.finishSelecting", self.field["isPart"])).last()

    def go_to_end(self) -> str:
        """Returns its text."""
        if not self._is_rich or self.field["isExcerpt"]:
            return self.whole_text()
        if not self.field["isPart"]:
            self._press("Mod+ArrowDown" if self.field["isMac"] else "Mod+End")
        return self.drawn()

    def whole_text(self) -> str:
        """From the editor's own model. It leaves the caret at the end."""
        self._select_all()
        text = self._selected()
        self._press("ArrowRight")
        self.attempt.ask(("editors.finishCollapsing",)).last()
        return "" if text == "\n" else text  # With nothing selected, it copies its empty line.

    def text_before_caret(self) -> str:
        self._press("Shift+Mod+ArrowUp" if self.field["isMac"] else "Shift+Mod+Home")
        text = self._selected()
        self._press("ArrowRight")
        return text

    def read(self, wanted: str) -> str:
        if not self._is_rich:
            return self.whole_text()
        drawn = self.drawn()
        is_excerpt = squashed(drawn) != squashed(wanted) and drawn.strip()
        whole = self.whole_text() if is_excerpt else ""
        return whole if len(squashed(whole)) > len(squashed(drawn)) else drawn

    def replace(self, text: str) -> str:
        """Returns what it then holds."""
        # Pasted over a selection, an address would only make a link of that.
        is_typed = self._is_rich and "\n" not in text
        self._clear_for(text)
        if not text:
            return self.read(text)
        is_pasted = False
        if is_typed:
            insert(self.attempt, text)
        else:
            is_pasted = self.paste(text)
        held = self.read(text)
        has_other_way = self._is_rich and not self.field["isPart"] and (is_typed or is_pasted)
        if held == text or not has_other_way:
            return held
        # An editor may rewrite what is typed, refuse a paste, or drop a plain one's blank lines.
        self._clear_for(text)
        if is_typed or squashed(held) == squashed(text):
            self.paste(text, with_markup=not is_typed)
        else:
            insert(self.attempt, text)
        return self.read(text)

    def _clear_for(self, text: str) -> None:
        # In an empty block of a larger document, the key would select all the other blocks.
        if self._is_rich and self.attempt.ask(("editors.isEmpty",)).last():
            return
        self._select_all()
        if not text or (self._is_rich and not self.field["isPart"]):
            self._press("Backspace")
            self.drawn()

    def select(self, words: str, occurrence: int | None) -> None:
        """Move the caret by keys, for text that is not in the page to be selected there."""
        text = self.whole_text()
        start, end = self.attempt.ask(("selecting.locate", text, words, occurrence)).last()
        units = text.encode("utf-16-le")
        before, wanted = (
            units[2 * a : 2 * b].decode("utf-16-le") for a, b in ((0, start), (start, end))
        )
        if before.count("\n") + len(before.rpartition("\n")[2]) + len(wanted) > MOST_KEYS:
            raise LsearchError(
                "too_large", "Those words are too far into the editor.", "Use `fill`."
            )
        self._press("Mod+ArrowUp" if self.field["isMac"] else "Mod+Home")
        passed = self._extend_over(before)
        self._press("ArrowRight", bool(before))
        if passed != before or self._extend_over(wanted) != wanted:
            problem = f"{self.attempt.element.label} did not select those words."
            raise LsearchError("action_had_no_effect", problem, "Use `fill` for the whole text.")

    def _extend_over(self, text: str) -> str:
        """A key may cover less than a line that wraps, or more than a character, so look often."""
        selected, lengths = "", set()
        while selected != text and len(selected) not in lengths:
            lengths.add(len(selected))
            rest = text[len(selected) :]
            if len(selected) > len(text):
                self._press("Shift+ArrowLeft", len(selected) - len(text))
            elif "\n" in rest:
                self._press("Shift+ArrowDown", rest.count("\n"))
            else:
                self._press("Shift+ArrowRight", len(rest))
            selected = self._selected()
        return selected
