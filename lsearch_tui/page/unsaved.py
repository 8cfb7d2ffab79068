"""Whether loading another page would lose what someone has entered."""

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page
from lsearch_tui.page.frames import share_of
from lsearch_tui.page.targets import readable_frames, skipping_faults


def holds_input(page: Page, deadline: Deadline) -> bool:
    """A page that is busy or shows a dialog cannot say, and so may."""
    if page.url == "about:blank":
        return False
    try:
        if page.main.call("unsaved.holdsInput", deadline=(patience := share_of(deadline))):
            return True
        for frame in readable_frames(page, None, patience):
            with skipping_faults(patience) as share:
                if frame.call("unsaved.holdsInput", deadline=share):
                    return True
    except LsearchError as error:
        deadline.check_cancelled()
        return error.code in ("timeout", "dialog_open")
    return False
