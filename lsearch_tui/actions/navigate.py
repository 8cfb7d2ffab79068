"""Taking the work tab to a page, and through its history."""

from collections.abc import Callable
from typing import Annotated, NotRequired, cast

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Heading, Page
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import looking
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook
from lsearch_tui.page import steps
from lsearch_tui.page.changes import unless_unseen
from lsearch_tui.page.consequences import ShownDialog
from lsearch_tui.page.prompts import Prompts

_ASKING_SECONDS = 1.0


class Arrived(looking.WithLook):
    page: Heading
    dialog: NotRequired[ShownDialog]
    busy: NotRequired[bool]
    notes: NotRequired[list[str]]


class Opened(Arrived):
    targetId: str
    status: int | None


def page_info(page: Page, deadline: Deadline) -> Heading:
    """What the tab shows. Behind a dialog, some drivers know only its address."""
    while True:
        try:
            return page.heading(deadline)
        except DocumentGone:
            deadline.check("waiting for the page to stay put")
        except LsearchError as error:
            if error.code != "dialog_open":
                raise
            return {"url": page.url, "title": "", "readyState": "loading"}


def _is_busy(call: Call, page: Page, shows_work: Callable[[Deadline], bool]) -> bool:
    with unless_unseen():
        return page.is_requesting() or shows_work(call.deadline.within(_ASKING_SECONDS))
    return not page.dialog


def _arrived(call: Call, page: Page, prompts: Prompts) -> Arrived:
    looking.let_page_load(call, page)
    shows_work = page.main.ask_ahead("work.isWorking")
    info = page_info(page, call.deadline)
    arrived: Arrived = {"page": info | {"url": shown_address(info["url"])}}
    arrived.update(cast(Arrived, looking.look_if_asked(call, page)))
    if arrived["look"].get("busy") if "look" in arrived else _is_busy(call, page, shows_work):
        arrived["busy"] = True
    if dialog := page.dialog:
        arrived["dialog"] = {"type": dialog.type, "message": dialog.message}
    if notes := prompts.notes(call.deadline):
        arrived["notes"] = notes
    return arrived


def load(page: Page, url: str, deadline: Deadline) -> int | None:
    """Show a page, and return its HTTP status."""
    loaded = page.navigate(url, deadline)
    if loaded.is_download:
        raise LsearchError(
            "protocol_error",
            f"That is a file to save ({one_line(loaded.mime_type, 80) or 'of no stated type'}), "
            "not a page. Nothing was saved.",
            "Get its content with `read` or `request`.",
        )
    return loaded.status


@action("open", effect=Effect.NAVIGATES, example="https://example.com")
def open_page(
    call: Call,
    url: Annotated[str, Param("The page to load", url=True)],
    *,
    new_tab: Annotated[bool, Param("Use a new background tab; the work tab stays")] = False,
    look: AndLook = False,
) -> Opened:
    """Load a page in the work tab.

    An HTTP error is a page like any other, so check `status`. This also frees a tab that has
    crashed or is stuck, and dismisses the dialog of the page that it leaves.
    """
    with call.tabs.kept_on_success() if new_tab else call.tabs.work() as page:
        prompts = Prompts(page)
        status = load(page, url, call.deadline)
        arrived = _arrived(call, page, prompts)
        steps.install_ahead(page.main)
        return {**arrived, "targetId": page.id, "status": status}


def _move(call: Call, how: Callable[[Page], None], *, leaving: bool) -> Arrived:
    call.tabs.choose()  # A new tab would not have the history of one that was lost.
    with call.tabs.work(leaving=leaving) as page:
        prompts = Prompts(page)
        how(page)
        arrived = _arrived(call, page, prompts)
        call.rules.check(page.url)  # At the end of history it may not have left a blocked site.
        return arrived


@action("back", effect=Effect.NAVIGATES, says="go back")
def back(call: Call, *, look: AndLook = False) -> Arrived:
    """Go back one page, if there is one."""
    return _move(call, lambda page: page.traverse(-1, call.deadline), leaving=True)


@action("forward", effect=Effect.NAVIGATES, says="go forward")
def forward(call: Call, *, look: AndLook = False) -> Arrived:
    """Go forward one page, if there is one."""
    return _move(call, lambda page: page.traverse(1, call.deadline), leaving=True)


@action("reload", effect=Effect.NAVIGATES, says="reload the page")
def reload(call: Call, *, look: AndLook = False) -> Arrived:
    """Load the page again. A form that led to it is never sent again."""
    return _move(call, lambda page: page.reload(call.deadline), leaving=False)
