"""A look at a call's page, for `look` and for `--look`."""

from collections.abc import Callable, Iterable
from typing import Annotated, TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.known_values import KnownValues, is_common
from lsearch_tui.browser.page import Page
from lsearch_tui.browser.request_work import NEXT_STEP_SECONDS
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.page.changes import unless_unseen
from lsearch_tui.page.look import Look, as_look
from lsearch_tui.page.look_budget import Choice
from lsearch_tui.page.quiet import wait_for_quiet
from lsearch_tui.page.snapshot import PageElements, take_snapshot

AndLook = Annotated[bool, Param("Add a `look` at the page that results")]
LOADING_SECONDS, WORKING_SECONDS = 8.0, 2.0  # for which --look waits for a page's work


class WithLook(TypedDict, total=False):
    look: Look


def taken_with_text(
    call: Call, page: Page, deadline: Deadline, within: str | None = None
) -> PageElements:
    return take_snapshot(
        page, call.session.refs, deadline, within=within, rules=call.rules, with_text=True
    )


def hiding(call: Call, held: Iterable[str] = ()) -> Callable[[str], str]:
    """A page may repeat what was typed into a secret field. Hiding a common word would tell it."""
    known, vault = KnownValues(it for it in held if not is_common(it)), call.hub.vault
    return (
        (lambda text: known.hide(vault.scrub_record(text)))
        if known or vault.private
        else vault.hide
    )


def look_of(call: Call, page: Page, taken: PageElements, choice: Choice) -> Look:
    call.private.look_at(page, thoroughly=True)
    return as_look(taken, choice, hiding(call, taken.secrets), is_requesting=page.is_requesting())


def let_work_finish(call: Call, page: Page, seconds: float) -> None:
    with unless_unseen():
        patience = call.deadline.within(min(seconds, call.deadline.remaining() / 2))
        wait_for_quiet(page, call.rules, patience, lately=NEXT_STEP_SECONDS * page.is_requesting())


def let_page_load(call: Call, page: Page) -> None:
    if not call.params["look"]:
        return
    with page.awake(call.deadline):  # An application may draw nothing in a background tab.
        let_work_finish(call, page, LOADING_SECONDS)


def may_read(call: Call, url: str) -> bool:
    """Input can take a tab of the person's, which nothing intercepts, to a blocked site."""
    return not (url.startswith(("http", "file:")) and call.rules.refusal(url))


def _look_afterwards(call: Call, page: Page) -> Look | None:
    """The action is done whatever happens here, so a look that fails says so and no more."""
    if page.dialog or not may_read(call, page.url):
        return None
    with unless_unseen():
        taken = taken_with_text(call, page, call.deadline)
        return look_of(call, page, taken, Choice()) if may_read(call, taken.url) else None
    return (
        None
        if page.dialog
        else {"url": "", "title": "", "text": "(The page did not answer.)", "truncated": True}
    )


def look_if_asked(call: Call, page: Page) -> WithLook:
    look = _look_afterwards(call, page) if call.params.get("look") else None
    return {"look": look} if look else {}
