"""Seeing a page's text and controls together."""

from typing import Annotated, TypedDict

from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import looking
from lsearch_tui.core.call import Call
from lsearch_tui.page.look import Look
from lsearch_tui.page.look_budget import FEWEST_TOKENS, Choice
from lsearch_tui.page.snapshot import as_listed


class Looked(TypedDict):
    look: Look


@action(
    "look", effect=Effect.READS, example="--match Total", says="look at the page", followed=True
)
def look(
    call: Call,
    *,
    max_tokens: Annotated[
        int | None,
        Param("Tokens of 4 characters; else 2,000, or a fuller screen", minimum=FEWEST_TOKENS),
    ] = None,
    within: Annotated[str | None, Param("Only what is inside this element", "EL")] = None,
    match: Annotated[str | None, Param("Only the lines around this text", "TEXT")] = None,
    offset: Annotated[int | None, Param("From this character on, not from the screen")] = None,
    elements: Annotated[bool, Param("Add each control as `snapshot` gives it")] = False,
) -> Looked:
    """Show the page's text and controls in reading order, each control with a ref such as @e3.

    What is on screen comes first, and alerts are never cut. It prints text unless --json is given.
    """
    with call.tabs.work() as page:
        taken = looking.taken_with_text(call, page, call.deadline, within)
        choice = Choice(max_tokens, match, offset, is_scoped=within is not None)
        seen = looking.look_of(call, page, taken, choice)
    if elements:
        seen["elements"] = [
            as_listed(it) for it in taken.elements if it["ref"] not in taken.outside
        ]
    return {"look": seen}
