"""Waiting for a page to finish its work."""

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import Page
from lsearch_tui.page import extraction, frames
from lsearch_tui.page.targets import readable_frames, skipping_faults


def _shows_work(page: Page, rules: SiteRules, deadline: Deadline) -> bool:
    if not page.main.call("work.staysQuiet", deadline=deadline):
        return True
    for frame in readable_frames(page, rules, deadline):
        with skipping_faults(deadline) as share:
            if frame.call("work.isWorking", deadline=share) and frames.is_shown(frame, share):
                return True
    return False


def wait_for_quiet(page: Page, rules: SiteRules, deadline: Deadline, *, lately: float) -> None:
    """`lately` is the seconds after input in which a page may yet begin something."""

    def is_quiet() -> bool:
        if page.is_requesting(lately=lately) or _shows_work(page, rules, deadline):
            return False
        return not page.is_requesting(lately=lately)

    extraction.wait_until(page, deadline, is_quiet, "the page to finish its work")
