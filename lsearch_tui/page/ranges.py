"""Moving a slider or a spinbutton with its keys, until it says that it holds what was asked."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import MouseClick
from lsearch_tui.page import keys, pointer
from lsearch_tui.page.gestures import Attempt, lifetime

MOST_NAMED_STOPS = 200
MOST_PRESSES = 200  # before the value is looked at again
MOST_ROUNDS = 60
FAR_STEPS = 20
_ARROWS = (("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft"))
_PAGES = ("PageUp", "PageDown")


class RangeState(TypedDict):
    now: float | None
    min: float | None
    max: float | None
    text: str | None  # the value in words
    shown: str
    called: str


@dataclass
class _Range:
    attempt: Attempt
    state: RangeState

    def _press(self, name: str, times: int = 1) -> bool:
        """Whether that moved it."""
        old = self.state
        for _ in range(times):
            self.attempt.page.press(keys.parse_chord(name).key, self.attempt.deadline)
        self.state = self.attempt.ask(("ranges.read", old["shown"])).last()
        return (self.state["shown"], self.state["now"]) != (old["shown"], old["now"])

    def _gap(self, wanted: float) -> float:
        now = self.state["now"]
        if now is None:
            return math.inf
        return 0 if math.isclose(now, wanted, rel_tol=1e-9, abs_tol=1e-9) else wanted - now

    def _stride(self, pair: tuple[str, str], wanted: float, longest: float = 0) -> bool:
        """Go as near as this pair of keys can. False if they do nothing."""
        step, was_turned = 0.0, False
        for _ in range(MOST_ROUNDS):
            gap = self._gap(wanted)
            times = min(int(abs(gap) / step + 1e-6), MOST_PRESSES) if step else 1
            if not gap or abs(gap) <= longest or (longest and not times):
                break
            # Steps may grow along the scale, so a long way is gone by halves.
            times = max(1, times // 2 if times > 4 else times)
            if not self._press(pair[gap < 0], times):
                return bool(step) or was_turned
            if math.isinf(gap):  # It was empty.
                continue
            moved = gap - self._gap(wanted)
            if not step and moved * gap < 0 and not was_turned:  # Its keys go the other way.
                pair, was_turned = (pair[1], pair[0]), True
                continue
            step = abs(moved) / times
            if times == 1 and self._gap(wanted) * gap < 0:
                break
        return True

    def _jump_natively(self, wanted: float) -> None:
        old = self.state["shown"]
        if way := self.attempt.ask(("ranges.approach", wanted)).last():
            self.state = self.attempt.ask(("ranges.read", None)).last()
            if not self._press(_ARROWS[0][way < 0]):
                self.attempt.ask(("ranges.retreat", old)).last()
                self.state = self.attempt.ask(("ranges.read", None)).last()

    def go_to(self, wanted: float) -> bool:
        if self._gap(wanted):
            self._jump_natively(wanted)
        for end, key in ((self.state["min"], "Home"), (self.state["max"], "End")):
            if self._gap(wanted) and wanted == end:
                self._press(key)
        for pair in _ARROWS:
            if not (gap := self._gap(wanted)):
                break
            # One press shows how far a step goes. At an end, only one of the pair does anything.
            if not (self._press(pair[gap < 0]) or self._press(pair[gap > 0])):
                continue
            step = abs(gap - self._gap(wanted))
            if abs(self._gap(wanted)) > FAR_STEPS * step:
                self._stride(_PAGES, wanted, longest=FAR_STEPS * step / 2)
            self._stride(pair, wanted)
            break
        return not self._gap(wanted)

    def let_go(self) -> None:
        """Press and release a native knob where it is, since some pages save only then."""
        attempt = self.attempt
        if not (knob := attempt.ask(("ranges.knobOf",)).last()):
            return
        point = pointer.spot_on(attempt.element, [knob], attempt.deadline, may_scroll=False).point
        attempt.page.move_mouse(point, attempt.deadline)
        if attempt.ask(("ranges.knobOf",)).last() == knob:  # Hovering may bring something over it.
            attempt.page.click(MouseClick(point), attempt.deadline)
            self.state = attempt.ask(("ranges.read", None)).last()

    def put_back(self) -> None:
        """A thumb that passes another swaps with it or pushes it, so all of them are restored."""
        ask, turn = self.attempt.ask, ("ranges.turnToStrayed", lifetime(self.attempt.deadline))
        while True:
            start, self.state = ask(turn).last(), ask(("ranges.read", None)).last()
            if start is None:
                return
            self.go_to(start)

    def _says(self, words: str) -> bool:
        return (self.state["text"] or "").casefold().split() == words.casefold().split()

    def go_to_words(self, words: str) -> bool:
        for key in (key for pair in _ARROWS for key in pair):
            seen: set[str] = set()
            while not self._says(words) and len(seen) < MOST_NAMED_STOPS:
                seen.add(self.state["shown"])
                if not self._press(key) or self.state["shown"] in seen:
                    break
            if self._says(words) or (key == "ArrowDown" and len(seen) > 1):
                break
        return self._says(words)


def move(attempt: Attempt, text: str) -> str:
    """Returns what it then shows. One that has no such stop is put back."""
    start: RangeState = attempt.ask(("ranges.begin",)).last()
    control, number = _Range(attempt, start), math.nan
    with suppress(ValueError):
        number = float(text)
    go = partial(control.go_to, number)
    go = go if math.isfinite(number) else partial(control.go_to_words, text)
    if go():
        if control.state["shown"] != start["shown"]:
            control.let_go()
        if go():
            return control.state["shown"]
    reached = control.state["shown"]
    has_met_another = attempt.ask(("ranges.hasMovedOthers",)).last()
    control.put_back()
    shown = control.state["shown"]
    nearest = f' It came to "{reached}",' if reached != shown else " Its keys were tried,"
    problem = f'{start["called"]} did not stop at that value.{nearest} and holds "{shown}".'
    hint = "Give a value that it stops at. If it takes no keys, `drag` it."
    if has_met_another:
        hint = "Another thumb is in the way. Move that one first."
        if attempt.ask(("ranges.hasMovedOthers",)).last():
            problem += " Another thumb moved, and could not be put back."
    raise LsearchError("action_had_no_effect", problem, hint, {"value": shown})
