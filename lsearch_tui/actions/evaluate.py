"""Running the caller's JavaScript."""

import re
from contextlib import suppress
from typing import Annotated, Any, TypedDict

from lsearch_tui.base import sending
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import KnownValues, is_common
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.catalogue.declarations import Effect, Params, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.page.secret_fields import Passwords, passwords_in, telling

# After a slash, which may begin a comment or a pattern, a quote need not begin a string.
_STRING_LITERAL = re.compile(
    r"""(["'`])(?:\\.|(?!\1)[^\\])*(?:\1|\\?$)|/(?=.*["'`]).*""", re.DOTALL
)


class Evaluated(TypedDict):
    value: Any


def _shape(script: str) -> str:
    """Its strings may be secret."""
    return _STRING_LITERAL.sub(r"\1…\1", script)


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


def _says(params: Params) -> str:
    return "eval {expression}" + ("" if params["element"] is None else " with {element}")


@action("eval", effect=Effect.CHANGES, example="document.title", says=_says)
def evaluate(
    call: Call,
    expression: Annotated[
        str,
        Param(
            "JavaScript to run",
            metavar="EXPR",
            private=True,
            on_card=str,
            outline=_shape,
            sent=True,
        ),
    ],
    *,
    element: Annotated[
        str | None,
        Param(
            "Run in this element's frame, with it as `element`",
            "EL",
            element=True,
            or_focused=False,
        ),
    ] = None,
) -> Evaluated:
    """Run JavaScript in the page and give its value.

    A promise is awaited. Several statements that use `await` give their value with `return`.
    With --element, a function is called with the element.
    What the page's password, card and one-time-code fields hold is hidden in the value.
    """
    with call.tabs.work() as page:
        found = None if element is None else call.target(page).wait(call.deadline)
        if not call.caller.is_person and call.hub.vault.is_held_by(page, call.deadline):
            raise LsearchError("secret_in_page", "This page holds a stored secret: no scripts.")
        passwords = passwords_in(
            page, call.deadline
        )  # First, since the script may clear its field.

        def hidden(value: Any) -> Any:
            if passwords:  # The page may have filled a field meanwhile.
                with suppress(LsearchError):
                    passwords.update(passwords_in(page, call.deadline))
            return _without(passwords, value)

        if found:
            found.call("targets.handOver", deadline=call.deadline)
        sending.mark()
        try:
            if found:
                return {"value": hidden(page.evaluate_on(found.frame, expression, call.deadline))}
            return {"value": hidden(page.evaluate(expression, call.deadline))}
        except LsearchError as error:
            error.message, error.details = hidden([error.message, error.details])
            raise
