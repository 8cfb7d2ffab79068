"""An action's turn at a page, from before its input to the account of what that did."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from lsearch_tui.browser.page import Followed, Page
from lsearch_tui.catalogue.declarations import Done
from lsearch_tui.core.call import Call
from lsearch_tui.page import gestures
from lsearch_tui.page.consequences import Consequences, consequences
from lsearch_tui.page.targets import ElementTarget

T = TypeVar("T")
R = TypeVar("R", bound=Consequences)


class Act:
    def __init__(self, call: Call, page: Page) -> None:
        self._call, self.page = call, page
        self.followed = Followed()

    def perform(self, gesture: gestures.Gesture[T], target: ElementTarget | None = None) -> T:
        """On the call's `element`, unless another target is given."""
        target = target or self._call.target(self.page)
        self.followed, result = gestures.perform(target, gesture, self._call.deadline)
        return result

    def done(self, result: R) -> Done[R]:
        """The action's own result, with all that followed."""
        return {"result": cast(R, {**result, **consequences(self.page, self.followed)})}


@contextmanager
def acting(call: Call) -> Iterator[Act]:
    with call.tabs.awake() as page:
        yield Act(call, page)
