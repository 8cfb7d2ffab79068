"""Answering a page's alert, confirm or prompt."""

from typing import Annotated, NotRequired

from lsearch_tui.base import sending
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import closing
from lsearch_tui.core.acting import Acted, acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook
from lsearch_tui.page.consequences import Consequences
from lsearch_tui.page.gestures import settle


class Answer(Consequences):
    accepted: bool
    type: str
    message: str
    closed: NotRequired[bool]


def _answer(call: Call, accept: bool, text: str | None = None) -> Acted[Answer]:
    with acting(call) as act:
        page = act.page
        if not (dialog := page.dialog):
            raise LsearchError("no_dialog", "No dialog is open.")
        if text is not None and dialog.type not in ("prompt", "unknown"):
            raise LsearchError(
                "invalid_argument", f"This {dialog.type} takes no text.", "Leave out the text."
            )
        if text is None and dialog.type == "prompt":
            text = dialog.default
        with page.watch() as watch:
            sending.mark()
            page.answer_dialog(accept, text, call.deadline)
            act.followed = settle(watch, call.deadline)
        answered = act.done(Answer(accepted=accept, type=dialog.type, message=dialog.message))
    if accept and closing.is_objection(page, dialog):
        closing.close(call, page.id)
        answered["result"]["closed"] = True
    return answered


@action("dialog accept", effect=Effect.CHANGES, is_input=True, says="accept the dialog")
def accept(
    call: Call,
    text: Annotated[
        str | None,
        Param("The answer to a prompt; else its default", private=True, on_card=str, typed=True),
    ] = None,
    *,
    look: AndLook = False,
) -> Acted[Answer]:
    """Answer the open dialog with OK."""
    return _answer(call, True, text)


@action("dialog dismiss", effect=Effect.NAVIGATES, says="dismiss the dialog")
def dismiss(call: Call, *, look: AndLook = False) -> Acted[Answer]:
    """Answer the open dialog with Cancel."""
    return _answer(call, False)
