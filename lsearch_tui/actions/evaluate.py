"""Running the caller's JavaScript."""

from contextlib import suppress
from typing import Annotated, Any, TypedDict

from lsearch_tui.actions.parts.redaction import Passwords, passwords_in, telling
from lsearch_tui.base import sending
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import KnownValues, is_common
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.core.call import Call
from lsearch_tui.core.catalogue import Effect, action
from lsearch_tui.core.params import Param


class Evaluated(TypedDict):
    value: Any


def _without(passwords: Passwords, value: Any) -> Any:
    known = KnownValues(telling(passwords), passwords)

    def hide(it: Any) -> Any:
        if isinstance(it, dict):
            return {
                key if is_common(key) else known.hide(key): hide(one) for key, one in it.items()
            }
        if isinstance(it, list):
            return [hide(one) for one in it]
        if isinstance(it, str):
            return known.hide(it)
        return REDACTED if type(it) is int and it > 99 and str(it) in passwords else it

    return hide(value) if known else value


@action("eval", effect=Effect.CHANGES, group="Act", example="eval document.title")
def evaluate(
    call: Call,
    expression: Annotated[str, Param("JavaScript to run", metavar="EXPR", private=True)],
) -> Evaluated:
    """Run JavaScript in the page and give its value.

    A promise is awaited. Several statements that use `await` give their value with `return`.
    What the page's password, card and one-time-code fields hold is hidden in the value.
    """
    with call.tab() as page:
        call.refuse_if_holding_secret(page)
        passwords = passwords_in(call, page)  # First, since the script may clear its field.

        def hidden(value: Any) -> Any:
            if passwords:  # The page may have filled a field meanwhile.
                with suppress(LsearchError):
                    passwords.update(passwords_in(call, page))
            return _without(passwords, value)

        sending.mark()
        try:
            return {"value": hidden(page.evaluate(expression, call.deadline))}
        except LsearchError as error:
            error.message, error.details = hidden([error.message, error.details])
            raise
