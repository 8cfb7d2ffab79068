"""Using a driver directly, with no helper in between."""

import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import MouseClick

# An element with this style, first in its page, lies under the point that `click` aims at.
TARGET = 'style="display:block;width:200px;height:50px"'


def soon():
    return Deadline(60)


def click(page, point=(20, 20), **how):
    """Click, and return what followed."""
    with page.awake(soon()), page.watch() as watch:
        page.move_mouse(point, soon())
        page.click(MouseClick(point, **how), soon())
        return watch.settle(soon())


def failure(work, *args, **kwargs):
    with pytest.raises(LsearchError) as raised:
        work(*args, **kwargs)
    return raised.value
