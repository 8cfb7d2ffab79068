"""One element, as an approval card or a screenshot needs it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.page import Box
from lsearch_tui.page import frames
from lsearch_tui.page.retrying import patiently
from lsearch_tui.page.steps import Step
from lsearch_tui.page.targets import ElementTarget


@dataclass(frozen=True)
class PageField:
    name: str
    label: str
    value: str = field(repr=False)
    option: str  # what a list shows for that value
    is_secret: bool


@dataclass(frozen=True)
class Surroundings:
    """The fields of a control's form, or else of its page, and the prices that stand near it."""

    fields: Sequence[PageField] = ()
    prices: Sequence[str] = ()


@dataclass(frozen=True)
class Described:
    role: str
    name: str
    context: str
    url: str  # of its frame
    origin: str
    is_password: bool
    takes_text: bool
    submits: bool  # activating it, or Enter in it, would submit a form
    is_visible: bool
    box: Box  # in the tab's viewport
    href: str | None
    form_address: str | None  # where its form goes, if that is by GET
    # Changes with the document, the element, its meaning, or the values of its form.
    fingerprint: str
    around: Surroundings = Surroundings()


def describe(
    sought: ElementTarget,
    deadline: Deadline,
    *,
    scroll: bool = False,
    around: bool = False,
    for_click: bool = False,
) -> Described:
    """Only `scroll` acts. `for_click`: it `submits` if a click on it might, as on a label."""
    steps: list[Step] = [("describe.describe", scroll)]
    steps += [("surroundings.around",)] * around + [("submitting.mightSubmit",)] * for_click

    def attempt() -> Described:
        found, ran = sought.find_and_check(steps, deadline)
        ran = ran or found.run(*steps, deadline=deadline)
        last, seen = ran.last(), ran.values[0]
        seen["submits"] = seen["submits"] or (for_click and last)
        x, y, width, height = seen.pop("box")
        if scroll and seen["is_visible"]:
            point = [x + width / 2, y + height / 2]
            for parent, child in frames.outward(found.frame, deadline):
                point = parent.call("owners.show", child.id, point, deadline=deadline)
        box = frames.matrix_of(found.frame, deadline).box(x, y, width, height)
        if around:
            near = ran.values[1]
            seen["around"] = Surroundings(
                [PageField(**it) for it in near["fields"]], near["prices"]
            )
        return Described(found.role, found.name, box=box, **seen)

    return patiently(sought.page, deadline, attempt)
