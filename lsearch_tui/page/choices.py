"""Checking, selecting, uploading and downloading, each with proof that it happened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import File
from lsearch_tui.page.gestures import Attempt, Gesture, afterwards, settle
from lsearch_tui.page.pointer import AIM, BEFORE_PRESS, Pressing, spot_on
from lsearch_tui.page.retrying import patiently
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import HeldElement

CHOOSER_SECONDS = 3.0  # A browser lets a click open a file chooser for little longer than this.


class SetChecked(Pressing[bool | None]):
    """The result is whether it changed: None if a dialog or a new page keeps that from view."""

    reads_ahead = True

    def __init__(self, wanted: bool) -> None:
        super().__init__()
        self._wanted, self.read_back = wanted, [("choices.toggled", wanted)]

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [("choices.toggle", self._wanted), *BEFORE_PRESS]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._needs_click = bool(checked.last())
        return self._needs_click and super().aim(attempt, checked)

    def report(self, attempt: Attempt, read: Answers) -> bool | None:
        def look_again() -> bool:
            return bool(attempt.ask(*self.read_back).last())

        if not self._needs_click:
            return False
        self.check_reached(attempt)
        if read.failure:  # A page may ask its server first.
            return afterwards(lambda: patiently(attempt.page, attempt.deadline, look_again))
        return True if read.values else None


class ChosenOption(TypedDict):
    value: str
    label: str


@dataclass
class SelectOptions(Gesture[list[ChosenOption] | HeldElement]):
    """In a <select>. A list that the page draws is only found, and is the result."""

    wanted: Sequence[str]
    on_field: Callable[[bool], None]  # called once the list is known, with whether it is secret
    read_back = (("choices.checkChoice",),)

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        finding = ("choices.findSelect",), ("choices.findOptions", self.wanted)
        return [("lists.isNative",), *finding, AIM]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._chosen: list[ChosenOption] = []
        if checked.values == [False]:
            return False
        if checked.values[1:]:
            self.on_field(checked.values[1]["isSecret"])
        spot_on(attempt.element, checked.last(), attempt.deadline)
        self._chosen = checked.values[2]
        return True

    def send(self, attempt: Attempt) -> None:
        afterwards(lambda: attempt.ask(("choices.choose",)).last())

    def report(self, attempt: Attempt, read: Answers) -> list[ChosenOption] | HeldElement:
        read.last()
        return self._chosen or attempt.element


class Upload(Pressing[None]):
    """Into the target's own file input, or else into the chooser that clicking it opens."""

    def __init__(self, files: Sequence[File]) -> None:
        super().__init__()
        self._files = files

    def checks(self, deadline: Deadline) -> Sequence[Step]:
        return [("choices.needsChooser", len(self._files)), *BEFORE_PRESS]

    def aim(self, attempt: Attempt, checked: Answers) -> bool:
        self._clicks = bool(checked.last())
        self.guard = "pointer" if self._clicks else None
        return not self._clicks or super().aim(attempt, checked)

    def confirm(self, attempt: Attempt) -> None:
        if self._clicks:
            super().confirm(attempt)

    def send(self, attempt: Attempt) -> None:
        if self._clicks:
            super().send(attempt)
        else:
            afterwards(lambda: attempt.element.frame.set_files(self._files, attempt.deadline))

    def report(self, attempt: Attempt, read: Answers) -> None:
        frame, watch, deadline = attempt.element.frame, attempt.watch, attempt.deadline
        if self._clicks:
            self.check_reached(attempt)
            asking = attempt.followed.file_chooser
            if not (asking := asking or watch.file_chooser(deadline.within(CHOOSER_SECONDS))):
                raise LsearchError(
                    "element_unsuitable",
                    f"{attempt.element.label} was clicked, and asked for no file.",
                    "Give the file input, its label, or the button that opens the file chooser.",
                )
            frame = asking
            frame.call("choices.expectFiles", len(self._files), deadline=deadline)
            afterwards(lambda: frame.set_files(self._files, deadline))
            attempt.followed = settle(watch, deadline)
        attempt.followed.file_chooser = None
        if not attempt.followed.navigation_error:
            taken = afterwards(lambda: frame.call("choices.filesTaken", deadline=deadline))
            if taken is not None and taken != len(self._files):
                raise LsearchError("action_had_no_effect", "The page did not take the files.")


class Download(Pressing[File]):
    keeps_download = True  # A page answers nothing while that is held; the file is proof enough.

    def report(self, attempt: Attempt, read: Answers) -> File:
        if attempt.followed.navigation_error and not attempt.followed.download:
            raise attempt.followed.navigation_error
        return attempt.watch.download(attempt.deadline)
