"""What a page copied in answer to an agent's input, known without the system's clipboard."""

from typing import TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser import scripts
from lsearch_tui.browser.page import Frame, Page
from lsearch_tui.page.steps import Step
from lsearch_tui.page.targets import HeldElement, readable_frames, skipping_faults


class Copy(TypedDict):
    text: str
    at: float


def _install(frame: Frame, deadline: Deadline) -> None:
    """The tap on permissions goes in with it, since each call is a round trip."""
    taps = "".join(f"(\n{scripts.source(it)}\n)();" for it in ("permission-tap", "clipboard-tap"))
    frame.run_in_page(f"() => {{{taps}}}", deadline)


def tap(element: HeldElement, deadline: Deadline) -> None:
    """From now on the page's calls to the clipboard can be seen, and refused."""
    if element.call("copies.needsTap", deadline=deadline):
        _install(element.frame, deadline)


def watching(presses: int) -> Step:
    """Notes what the next presses copy, once its answer has gone to `finish_watching`."""
    return "copies.watch", presses


def finish_watching(element: HeldElement, answer: dict[str, bool], deadline: Deadline) -> None:
    if answer["needsTap"]:
        _install(element.frame, deadline)


def latest(page: Page, rules: SiteRules, deadline: Deadline) -> str:
    found: list[Copy | None] = [page.main.call("copies.read", deadline=deadline)]
    for frame in readable_frames(page, rules, deadline):
        with skipping_faults(deadline) as share:
            found.append(frame.call("copies.read", deadline=share))
    if not any(found):
        raise LsearchError("nothing_copied", "No click or key of yours copied text on this page.")
    return max(filter(None, found), key=lambda it: it["at"])["text"]
