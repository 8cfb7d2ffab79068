"""Answering a page's alert, confirm or prompt."""

from typing import Annotated, TypedDict

from lsearch_tui.actions.parts.acting import Aftermath, aftermath
from lsearch_tui.base import sending
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.elements.guarding import settle
from lsearch_tui.core.call import Call
from lsearch_tui.core.catalogue import Effect, action
from lsearch_tui.core.params import Param


class Answer(Aftermath):
    accepted: bool
    type: str
    message: str


class Answered(TypedDict):
    result: Answer


def _answer(call: Call, accept: bool, text: str | None = None) -> Answered:
    with call.tab() as page:
        if not (dialog := page.dialog):
            raise LsearchError("no_dialog", "No dialog is open.")
        if text is not None and dialog.type not in ("prompt", "unknown"):
            raise LsearchError(
                "invalid_argument", f"This {dialog.type} takes no text.", "Leave out the text."
            )
        if text is None and dialog.type == "prompt":
            text = dialog.default
        with page.awake(call.deadline), page.watch() as watch:
            sending.mark()
            page.answer_dialog(accept, text, call.deadline)
            told = aftermath(page, settle(watch, call.deadline))
    return {"result": {"accepted": accept, "type": dialog.type, "message": dialog.message, **told}}


@action(
    "dialog accept",
    effect=Effect.CHANGES,
    group="Act",
    example="dialog accept",
    says="accept the dialog",
)
def accept(
    call: Call,
    text: Annotated[
        str | None, Param("The answer to a prompt; else its default", private=True)
    ] = None,
) -> Answered:
    """Answer the open dialog with OK."""
    return _answer(call, True, text)


@action(
    "dialog dismiss",
    effect=Effect.NAVIGATES,
    group="Act",
    example="dialog dismiss",
    says="dismiss the dialog",
)
def dismiss(call: Call) -> Answered:
    """Answer the open dialog with Cancel."""
    return _answer(call, False)
