"""Scrolling through a document, so that its next reading has what is drawn only in view."""

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.page import Frame, Page

_REQUEST_SECONDS = 5.0


def gather(page: Page, frame: Frame, deadline: Deadline, share: float) -> bool:
    """Whether it reached the end within a share of the time left. It then scrolls back."""
    patience = deadline.within(deadline.remaining() * share)
    with page.awake(deadline):
        frame.call("gathering.begin", patience.remaining() * 1000, deadline=deadline)
        while (
            has_more := frame.call("gathering.step", deadline=deadline)
        ) and patience.remaining():
            page.wait_for_requests(patience.within(_REQUEST_SECONDS))
        frame.call("gathering.finish", deadline=deadline)
    return not has_more
