"""Changing a few words, and reading what a click copied: select-text, insert and clipboard read."""

from functools import partial
from typing import Annotated, TypedDict

from lsearch_tui.actions.forms import TextResult, enter_text, record_value
from lsearch_tui.catalogue.declarations import Done, Effect, action
from lsearch_tui.catalogue.params import El, Param
from lsearch_tui.core.acting import Acted, acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook
from lsearch_tui.page import copies, selecting
from lsearch_tui.page.consequences import Consequences


class Selected(Consequences):
    selected: str


class Copied(TypedDict):
    text: str


@action(
    "select-text",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e2 'old pier'",
    says="select the words {text} in {element}",
    may_stand=True,
    gesture="edit",
)
def select_text(
    call: Call,
    element: El,
    text: Annotated[str, Param("The words, as the element has them", private=True, quoted=True)],
    *,
    occurrence: Annotated[
        int | None, Param("Which, if they are there several times", minimum=1)
    ] = None,
    look: AndLook = False,
) -> Acted[Selected]:
    """Select some words of a field, an editor or the page, to replace or format them."""
    gesture = selecting.SelectText(text, occurrence, partial(call.record.disclose, "text"))
    with acting(call) as act:
        act.perform(gesture)
        return act.done(Selected(selected=text))


@action(
    "insert",
    effect=Effect.CHANGES,
    is_input=True,
    example="'north pier'",
    says="insert {value} in {element}",
    may_stand=lambda params: set(params["value"]).isdisjoint("\r\n\t"),
    gesture="edit",
)
def insert(
    call: Call,
    value: Annotated[
        str, Param("The text; '' deletes the selection", "TEXT", private=True, typed=True)
    ],
    *,
    element: Annotated[str | None, Param("Focus this element first", "EL", element=True)] = None,
    look: AndLook = False,
) -> Acted[TextResult]:
    """Put text at the caret, or in place of the selection, and keep the rest as it is."""
    gesture = selecting.InsertText(value, on_field=partial(record_value, call, [value]))
    with acting(call) as act:
        return enter_text(act, gesture)


@action("clipboard read", effect=Effect.READS, says="read what its own input copied")
def read_clipboard(call: Call) -> Done[Copied]:
    """Show the text that your own click or key last copied on this page.

    The system's clipboard is never read, so what the person copied stays theirs.
    """
    with call.tabs.work() as page:
        return {"result": {"text": copies.latest(page, call.rules, call.deadline)}}
