"""The one way by which input reaches a page: aim, check, send, settle, report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Generic, Literal, TypedDict, TypeVar

from lsearch_tui.base import sending
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import DocumentGone, Followed, Frame, Page, Watch
from lsearch_tui.page import frames
from lsearch_tui.page.retrying import final, patiently
from lsearch_tui.page.steps import Answers, ScriptFailure, Step, error_of
from lsearch_tui.page.targets import ElementTarget, HeldElement

T = TypeVar("T")
Guard = Literal["pointer", "keys"] | None
TIDY_SECONDS = 0.5
LONGEST_GUARD_SECONDS = 120
_ASK_GUARD: Sequence[Step] = (("guard.collect",), ("guard.allPassed",))
_Ahead = Callable[[Deadline], Answers]
_OUT_OF_REACH = ("stale_ref", "dialog_open", "target_not_found")


class GuardReport(TypedDict):
    delivered: int  # the presses or keys that reached the element
    miss: ScriptFailure | None  # why some were held back


@dataclass
class Attempt:
    """One try at a gesture. `watch` and what follows it are set as the try gets that far."""

    page: Page
    element: HeldElement
    deadline: Deadline
    guarded: list[Frame]  # those in which a guard may be standing
    witness: "Witness | None" = None
    watch: Watch = field(init=False)
    followed: Followed = field(default_factory=Followed)
    was_delivered: bool = True  # as far as a guard can say

    def ask(self, *steps: Step) -> Answers:
        return self.element.run(*steps, deadline=self.deadline)

    @property
    def is_eventful(self) -> bool:
        return self.followed != Followed()


class Gesture(Generic[T]):
    """What is a gesture's own, in the order in which `perform` uses it."""

    guard: Guard = None  # what `checks` or `confirm` puts a guard on
    is_repeatable = False  # It is no input in the sense of `inputSent`.
    keeps_download = False
    reads_ahead = False  # Its `read_back` can be run early, and again if more was to come.
    read_back: Sequence[Step] = ()  # They run in the call that collects the guard's report.

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        """In the top document, these run in the call that finds the element."""
        return ()

    def check_apart(self, attempt: Attempt) -> Answers:
        """Run the checks in a call of their own, as for an element in a frame."""
        return attempt.ask(*self.checks(attempt.deadline))

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        """Raise a failed check, and get ready. False if the page is as it is wanted already."""
        checked.last()
        return True

    def confirm(self, attempt: Attempt) -> None:
        """The last moment at which the try can fail and be made again."""

    def send(self, attempt: Attempt) -> None:
        """The events."""

    def report(self, attempt: Attempt, read: Answers) -> T:
        """The result, or why there is none. `read` is empty if the element went out of reach."""
        raise NotImplementedError


class Witness:
    """Sees the page before and after a gesture, in round trips that it makes anyway."""

    def opening(self) -> Sequence[Step]:
        """Until it has begun: to run before a gesture's checks. False leaves those undone."""
        return ()

    def begin(self, opened: Answers) -> None:
        """`opened` is empty if `opening` could not run in the call that finds the element."""

    def before(self, element: HeldElement) -> None:
        """At each try."""

    def after(self, watch: Watch) -> None:
        """The input is in, and nothing has followed so far."""


def perform(
    target: ElementTarget, gesture: Gesture[T], deadline: Deadline, witness: Witness | None = None
) -> tuple[Followed, T]:
    """Try until the page is ready for the gesture, and never again once it has had some of it."""
    page, witness = target.page, witness or Witness()

    def once() -> tuple[Followed, T]:
        # Checks for keys leave a guard, even if the call that makes them is never answered.
        guards = [page.main] if gesture.guard == "keys" else []
        with _dismissing(guards) as guarded, page.ready_for_input():
            with sending.approaching() if gesture.guard == "keys" else nullcontext():
                element, checked = _find(target, gesture.checks(deadline), witness, deadline)
            attempt = Attempt(page, element, deadline, guarded, witness)
            result = _carry_out(gesture, attempt, checked)
            return attempt.followed, result

    return patiently(page, deadline, once)


def _find(
    target: ElementTarget, checks: Sequence[Step], witness: Witness, deadline: Deadline
) -> tuple[HeldElement, Answers | None]:
    found: tuple[HeldElement, Answers | None] | None = None
    opened = []
    if (opening := witness.opening()) and target.is_found_in_one_call:
        element, ran = target.find_and_check([*opening, *checks], deadline)
        opened = ran.values[: len(opening)] if ran else []
        if ran and len(opened) == len(opening) and False not in opened:
            found = element, Answers(ran.values[len(opening) :], ran.failure)
    if opening:
        witness.begin(Answers(opened))
    # Otherwise it is found after the witness's walk, which tells its row.
    found = found or target.find_and_check(checks, deadline)
    witness.before(found[0])
    return found


def perform_within(outer: Attempt, gesture: Gesture[T]) -> T:
    """A gesture that another needs first, on the same element."""
    with _dismissing([]) as guarded:
        return _carry_out(gesture, Attempt(outer.page, outer.element, outer.deadline, guarded))


def _carry_out(gesture: Gesture[T], attempt: Attempt, checked: Answers | None = None) -> T:
    element, deadline = attempt.element, attempt.deadline
    attempt.guarded[:] = [element.frame] if gesture.guard == "keys" else []
    with sending.approaching() if gesture.guard == "keys" else nullcontext():
        checked = checked or gesture.check_apart(attempt)
    if not gesture.aim(attempt, checked):
        return gesture.report(attempt, Answers([]))
    with attempt.page.watch(keep_download=gesture.keeps_download) as attempt.watch:
        attempt.guarded[:] = [element.frame] if gesture.guard else []
        gesture.confirm(attempt)
        for parent, _ in frames.outward(element.frame, deadline) if gesture.guard else ():
            attempt.guarded.append(parent)
            watched = gesture.guard, element.label, lifetime(deadline)
            parent.call("guard.overFrame", *watched, deadline=deadline)
        if not gesture.is_repeatable:
            sending.mark()
        with _irrevocably():
            gesture.send(attempt)
            ahead = _read_ahead(gesture, attempt)
            attempt.followed = settle(attempt.watch, deadline)
            miss, read = _look_back(gesture, attempt, ahead)
            if not miss:
                return gesture.report(attempt, read)
            if attempt.was_delivered:
                raise error_of(miss)
        sending.unmark()  # The guard held all of it back.
        raise error_of(miss)


def _read_ahead(gesture: Gesture[T], attempt: Attempt) -> _Ahead | None:
    """Most input sets off nothing, and then one round trip settles it and reads it back."""
    if not (gesture.reads_ahead and attempt.watch.is_quiet()):
        return None
    steps = [*(_ASK_GUARD if gesture.guard else ()), *gesture.read_back]
    ahead = attempt.element.run_ahead(("waiting.nextTask",), *steps)
    if attempt.witness:
        attempt.witness.after(attempt.watch)
    return ahead


def _read(attempt: Attempt, steps: Sequence[Step], ahead: _Ahead | None) -> Answers:
    if ahead and not attempt.is_eventful:
        early = ahead(attempt.deadline)
        if attempt.watch.is_quiet():
            return Answers(early.values[1:], early.failure)
    return attempt.ask(*steps)


def _look_back(
    gesture: Gesture[T], attempt: Attempt, ahead: _Ahead | None
) -> tuple[ScriptFailure | None, Answers]:
    """Why the guards held input back, if they did, and what the gesture reads back."""
    followed, deadline = attempt.followed, attempt.deadline
    # The input did something then, and the page may be in no state to answer.
    is_busy = followed.dialog or followed.navigation_error or followed.download
    asks_guard = bool(gesture.guard and not is_busy and not gesture.keeps_download)
    steps: list[Step] = [*_ASK_GUARD] if asks_guard else []
    steps += () if followed.navigation_error else gesture.read_back
    read = afterwards(lambda: _read(attempt, steps, ahead)) or Answers([])
    is_gone = read.failure and read.failure["code"] in _OUT_OF_REACH
    values, miss = read.values, None
    if asks_guard:
        reports: list[GuardReport | None] = [values[0] if values else None]
        while len(attempt.guarded) > 1:
            reports.append(afterwards(lambda: _dismiss(attempt.guarded.pop(1), deadline)))
        attempt.guarded.clear()
        if own := reports[0]:  # Otherwise the input took its document away.
            attempt.was_delivered = own["delivered"] > 0
            miss = next((each["miss"] for each in reports if each and each["miss"]), None)
        values = values[2:]
    return miss, Answers([]) if is_gone else Answers(values, read.failure)


def _dismiss(frame: Frame, deadline: Deadline) -> GuardReport | None:
    report: GuardReport | None = frame.call("guard.dismiss", deadline=deadline)
    return report


@contextmanager
def _dismissing(guarded: list[Frame]) -> Iterator[list[Frame]]:
    try:
        yield guarded
    finally:
        tidy = Deadline(TIDY_SECONDS)
        for frame in guarded:
            with suppress(LsearchError):
                _dismiss(frame, tidy)


@contextmanager
def _irrevocably() -> Iterator[None]:
    try:
        yield
    except LsearchError as error:
        raise final(error) from None


def lifetime(deadline: Deadline) -> float:
    """Milliseconds after which a guard stands down by itself."""
    return min(deadline.remaining() + TIDY_SECONDS, LONGEST_GUARD_SECONDS) * 1000


def afterwards(ask: Callable[[], T]) -> T | None:
    """Ask about input that was sent. None if the input took the page away, or a dialog holds it."""
    try:
        return ask()
    except LsearchError as error:
        if isinstance(error, DocumentGone) or error.code in _OUT_OF_REACH:
            return None
        raise


def settle(watch: Watch, deadline: Deadline) -> Followed:
    return afterwards(lambda: watch.settle(deadline)) or Followed()
