"""Choosing in a combobox or a listbox that the page draws: open, search, click, and look."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypedDict, TypeVar

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Followed, Modifier, Page
from lsearch_tui.page import keyboard, keys, pointer
from lsearch_tui.page.choices import ChosenOption
from lsearch_tui.page.gestures import Gesture, afterwards
from lsearch_tui.page.refs import Refs
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import ElementTarget, HeldElement

T = TypeVar("T")
Part = Literal["control", "face", "search", "option"]
OPENING_MS = 500
PATIENCE_MS = 1500


class Actor(Protocol):
    page: Page
    followed: Followed

    def perform(self, gesture: Gesture[T], target: ElementTarget | None = None) -> T: ...


class ListState(TypedDict):
    called: str
    isSecret: bool
    isInline: bool  # always open
    isOpen: bool
    isMultiple: bool
    isSearchable: bool
    isMac: bool
    text: str | None  # in the control itself, if it takes any
    shown: str
    chosen: list[ChosenOption]  # if it takes several
    offered: list[str]


class Found(ChosenOption):
    isChosen: bool


class _PartTarget(ElementTarget):
    """Looked up afresh at each attempt, since such lists redraw at every move."""

    def __init__(self, page: Page, refs: Refs, control: HeldElement, part: Part) -> None:
        super().__init__(page, refs, None)
        self._control, self._part = control, part

    def find_and_check(
        self, checks: Sequence[Step], deadline: Deadline
    ) -> tuple[HeldElement, Answers | None]:
        control, part = self._control, self._part
        found = control.call("lists.holdPart", part, deadline=deadline)
        key = f"{control.hold} {part}"
        return HeldElement(control.frame, key, control.label, found["role"], found["name"]), None


@dataclass
class DrawnList:
    actor: Actor
    refs: Refs
    control: HeldElement
    deadline: Deadline
    _has_searched: bool = field(default=False, init=False)

    def _ask(self, function: str, *args: object) -> Any:
        return self.control.call(f"lists.{function}", *args, deadline=self.deadline)

    def state(self, opening_ms: int = 0) -> ListState:
        state: ListState = self._ask("state", opening_ms)
        return state

    def _perform(self, gesture: Gesture[T], part: Part) -> T:
        return self.actor.perform(
            gesture, _PartTarget(self.actor.page, self.refs, self.control, part)
        )

    def _click(self, part: Part, modifiers: Sequence[Modifier] = ()) -> None:
        try:
            self._perform(pointer.Click(modifiers=modifiers), part)
        except LsearchError as error:  # Many act on the press. The list's state will tell.
            if error.code != "action_had_no_effect":
                raise

    def _press(self, name: str, *, is_aimed: bool = True) -> None:
        self._perform(keyboard.PressKey(keys.parse_chord(name), is_aimed), "control")

    def _enter(self, text: str, part: Part) -> None:
        self._perform(keyboard.EnterText(text), part)

    def _open(self) -> ListState:
        state = self.state()
        if state["isOpen"] or state["isInline"]:
            return state
        self._click("face")
        takes_text = state["text"] is not None
        if not (state := self.state(0 if takes_text else OPENING_MS))["isOpen"]:
            # Without Alt, the key may choose the next option of a list that takes no text.
            with suppress(LsearchError):
                self._press("ArrowDown" if takes_text else "Alt+ArrowDown")
            state = self.state(OPENING_MS // 5 if takes_text else OPENING_MS)
        return state

    def _find(self, text: str) -> Found:
        state = self._open()
        found: Found | None = self._ask("find", text, 0)
        if not found and self.state()["isSearchable"]:
            self._has_searched = True
            self._enter(text, "search")
        if found := found or self._ask("find", text, PATIENCE_MS):
            return found
        offered = self.state()["offered"]
        if not (offered or state["isOpen"] or self._has_searched or state["isInline"]):
            problem = f"{state['called']} opened no list of options."
            raise LsearchError("element_unsuitable", problem, "Use `click`, and see what opens.")
        listed = ", ".join(json.dumps(it, ensure_ascii=False) for it in offered) or "none"
        problem = f'{state["called"]} has no option "{one_line(text, 200)}". It offered {listed}.'
        options = [{"value": it, "label": it} for it in offered]
        raise LsearchError("option_not_found", problem, details={"options": options})

    def _toggle(self, option: ChosenOption, is_wanted: bool) -> bool:
        """False if what followed took the list out of reach."""
        state = self.state()
        adds: Modifier = "Meta" if state["isMac"] else "Control"
        self._click("option", [adds] if state["isInline"] and state["isMultiple"] else [])
        if self.actor.followed.navigation_error:
            return False
        has_taken = afterwards(lambda: self._ask("hasTaken", is_wanted, PATIENCE_MS))
        if has_taken is False:
            now = "did not take it" if state["isInline"] else f'shows "{self.state()["shown"]}"'
            problem = f'"{option["label"]}" was clicked, and {state["called"]} {now}.'
            raise LsearchError("action_had_no_effect", problem)
        return bool(has_taken)

    def _close(self, text: str | None = None) -> None:
        """`text` is what its own field held, if that is to be put back."""
        state = self.state()
        if state["text"] is None:
            if state["isOpen"] and not state["isInline"]:
                self._press("Escape", is_aimed=False)
            return
        if text is not None and state["text"] != text:
            self._enter(text, "control")
        if self.state()["isOpen"]:  # Escape might empty it, or close a dialog around it.
            self._ask("leave")

    def choose(self, wanted: Sequence[str]) -> tuple[list[ChosenOption], str | None]:
        """The options, and what the closed list then shows."""
        start = self.state()
        try:
            chosen, is_there = self._choose(list(dict.fromkeys(wanted)))
        except LsearchError:
            with suppress(LsearchError):
                self._close(start["text"] if self._has_searched else None)
            raise
        if not is_there or start["isInline"]:
            return chosen, None
        if self.actor.followed == Followed():
            afterwards(self._close)
        end = afterwards(self.state)
        return chosen, end["shown"] if end else None

    def _choose(self, wanted: list[str]) -> tuple[list[ChosenOption], bool]:
        state = self._open()
        if len(wanted) > 1 and state["isInline"] and not state["isMultiple"]:
            problem = f"{state['called']} takes one option, not {len(wanted)}."
            raise LsearchError("invalid_argument", problem)
        for text in wanted if state["isInline"] else ():  # A missing one is to change nothing.
            self._find(text)
        chosen: list[ChosenOption] = []
        for text in wanted:
            found = self._find(text)
            chosen.append({"value": found["value"], "label": found["label"]})
            if not found["isChosen"] and not self._toggle(found, True):
                if len(chosen) < len(wanted):
                    raise LsearchError("action_had_no_effect", "The page moved on after a choice.")
                return chosen, False
        for extra in (it for it in state["chosen"] if it not in chosen):
            if self._find(extra["label"])["isChosen"] and not self._toggle(extra, False):
                return chosen, False
        if len(chosen) > 1 and not self._ask("holdsAll", [it["label"] for it in chosen]):
            problem = (
                f'{state["called"]} did not keep them all: it shows "{self.state()["shown"]}".'
            )
            raise LsearchError("action_had_no_effect", problem, "It may take only one option.")
        return chosen, True
