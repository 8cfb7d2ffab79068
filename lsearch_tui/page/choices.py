"""Checking, selecting, uploading and downloading, each with proof that it happened."""

from collections.abc import Sequence
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import File, Followed, Frame, Watch
from lsearch_tui.page import pointer
from lsearch_tui.page.guarding import afterwards, irrevocably, settle
from lsearch_tui.page.retrying import patiently
from lsearch_tui.page.targets import Found, Target

CHOOSER_SECONDS = 3.0  # A browser lets a click open a file chooser for little longer than this.


def set_checked(target: Target, wanted: bool, deadline: Deadline) -> tuple[Followed, bool | None]:
    """Also whether it changed: None if a dialog or a new page keeps that from being seen."""
    page = target.page

    def verify(found: Found, followed: Followed) -> tuple[Followed, bool | None]:
        def look() -> Any:
            return found.call("choices.toggled", wanted, deadline=deadline)

        if followed.navigation_error:
            return followed, None
        return followed, afterwards(lambda: patiently(page, deadline, look))

    def attempt() -> tuple[Followed, bool | None]:
        found = target.find(deadline)
        if not found.call("choices.toggle", wanted, deadline=deadline):
            return Followed(), False
        return pointer.click_on(
            page, found, deadline, pointer.Press(), lambda _, followed: verify(found, followed)
        )

    return patiently(page, deadline, attempt)


def select(
    target: Target, wanted: Sequence[str], deadline: Deadline
) -> tuple[Followed, list[dict[str, str]]]:
    """Also the chosen options, as value and label."""
    page = target.page

    def attempt() -> tuple[Followed, list[dict[str, str]]]:
        found = target.find(deadline)
        found.call("choices.findOptions", wanted, deadline=deadline)
        pointer.aim(found, deadline)
        chosen = found.call("choices.findOptions", wanted, deadline=deadline)
        with page.watch() as watch, irrevocably():
            afterwards(lambda: found.call("choices.choose", deadline=deadline))
            followed = settle(watch, deadline)
            if not followed.navigation_error:
                afterwards(lambda: found.call("choices.checkChoice", deadline=deadline))
        return followed, chosen

    return patiently(page, deadline, attempt)


def _hand_files(frame: Frame, files: Sequence[File], watch: Watch, deadline: Deadline) -> Followed:
    frame.call("choices.expectFiles", len(files), deadline=deadline)
    afterwards(lambda: frame.set_files(files, deadline))
    followed = settle(watch, deadline)
    followed.file_chooser = None
    if not followed.navigation_error:
        taken = afterwards(lambda: frame.call("choices.filesTaken", deadline=deadline))
        if taken is not None and taken != len(files):
            raise LsearchError("action_had_no_effect", "The page did not take the files.")
    return followed


def upload(target: Target, files: Sequence[File], deadline: Deadline) -> Followed:
    """Into the target's own file input, or else into the chooser that clicking it opens."""
    page = target.page

    def through_chooser(found: Found, watch: Watch, followed: Followed) -> Followed:
        chooser = followed.file_chooser or watch.file_chooser(deadline.within(CHOOSER_SECONDS))
        if chooser is None:
            raise LsearchError(
                "element_unsuitable",
                f"{found.label} was clicked, and asked for no file.",
                "Give the file input, its label, or the button that opens the file chooser.",
            )
        return _hand_files(chooser, files, watch, deadline)

    def attempt() -> Followed:
        found = target.find(deadline)
        if found.call("choices.offerFileInput", deadline=deadline):
            with page.watch() as watch, irrevocably():
                return _hand_files(found.frame, files, watch, deadline)
        return pointer.click_on(
            page, found, deadline, pointer.Press(), lambda *seen: through_chooser(found, *seen)
        )

    return patiently(page, deadline, attempt)


def download(target: Target, deadline: Deadline) -> File:
    def receive(watch: Watch, followed: Followed) -> File:
        if followed.navigation_error and not followed.download:
            raise followed.navigation_error
        return watch.download(deadline)

    def attempt() -> File:
        found = target.find(deadline)
        return pointer.click_on(
            target.page, found, deadline, pointer.Press(), receive, keep_download=True
        )

    return patiently(target.page, deadline, attempt)
