"""What a page copied in answer to an agent's input, known without the system's clipboard."""

from typing import TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser import scripts
from lsearch_tui.browser.page import Page
from lsearch_tui.page.steps import Step
from lsearch_tui.page.targets import HeldElement, readable_frames, skipping_faults

LACKS_TAP: Step = ("copies.lacksTap",)


class Copy(TypedDict):
    text: str
    at: float


def _taps() -> str:
    """The tap on permissions goes in with it, since each call is a round trip."""
    taps = "".join(f"(\n{scripts.source(it)}\n)();" for it in ("permission-tap", "clipboard-tap"))
    return f"() => {{{taps}}}"


def tap(element: HeldElement, deadline: Deadline) -> None:
    """From now on the page's calls to the clipboard can be seen, and refused."""
    if element.call("copies.needsTap", deadline=deadline):
        element.frame.run_in_page(_taps(), deadline)


def tap_ahead(element: HeldElement, answer: dict[str, bool], deadline: Deadline) -> list[Step]:
    """With the answer to `LACKS_TAP`. Its steps go first in the next call, before `watching`."""
    if not answer["needsTap"]:
        return []
    element.frame.run_in_page_ahead(_taps(), deadline)
    return [("copies.needsTap",)]


def watching(presses: int) -> Step:
    """Notes what the next presses copy, once its answer has gone to `finish_watching`."""
    return "copies.watch", presses


def finish_watching(element: HeldElement, answer: dict[str, bool], deadline: Deadline) -> None:
    if answer["needsTap"]:
        element.frame.run_in_page(_taps(), deadline)


def latest(page: Page, rules: SiteRules, deadline: Deadline) -> str:
    found: list[Copy | None] = [page.main.call("copies.read", deadline=deadline)]
    for frame in readable_frames(page, rules, deadline):
        with skipping_faults(deadline) as share:
            found.append(frame.call("copies.read", deadline=share))
    if not any(found):
        raise LsearchError("nothing_copied", "No click or key of yours copied text on this page.")
    return max(filter(None, found), key=lambda it: it["at"])["text"]
