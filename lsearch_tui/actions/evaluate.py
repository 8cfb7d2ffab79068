"""Running the caller's JavaScript."""

from typing import Annotated, Any, TypedDict

from lsearch_tui.core.call import Call
from lsearch_tui.core.catalogue import Effect, action
from lsearch_tui.core.params import Param


class Evaluated(TypedDict):
    value: Any


@action("eval", effect=Effect.CHANGES, group="Act", example="eval document.title")
def evaluate(
    call: Call,
    expression: Annotated[str, Param("JavaScript to run", metavar="EXPR", private=True)],
) -> Evaluated:
    """Run JavaScript in the page and give its value.

    A promise is awaited. Several statements that use `await` give their value with `return`.
    """
    with call.tab() as page:
        call.refuse_if_holding_secret(page)
        return {"value": page.evaluate(expression, call.deadline)}
