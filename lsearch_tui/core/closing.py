"""Closing a tab at a caller's wish, which a page with unsaved work may object to."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.failures import dialog_open
from lsearch_tui.browser.page import Dialog, Page
from lsearch_tui.core.call import Call
from lsearch_tui.page.frames import MAX_FRAMES, share_of

_objections: WeakKeyDictionary[Page, Dialog] = WeakKeyDictionary()


def close(call: Call, tab: str) -> None:
    call.tabs.link.browser.close_tab(tab, call.deadline)
    if call.tabs.saved_id == tab:
        call.tabs.save(None)


def is_objection(page: Page, dialog: Dialog) -> bool:
    """Whether accepting this dialog means that the tab may close."""
    return _objections.get(page) is dialog


def _would_object(call: Call, page: Page) -> bool:
    """A page that is stuck, has crashed or shows another dialog has no say."""
    patience, frames = share_of(call.deadline), []
    with suppress(LsearchError):
        frames = page.frames(patience)[:MAX_FRAMES]
    for frame in frames:
        with suppress(LsearchError):
            if frame.call("unsaved.objectsToLeaving", deadline=patience):
                return True
    return False


def let_page_object(call: Call, tab: str) -> None:
    """A browser that closes a tab in the usual way lets its last requests out unchecked.

    So the page is only asked what it would say, and its own dialog is raised by leaving it.
    """
    page = call.tabs.link.browser.page(tab, call.deadline)
    if not page.dialog and _would_object(call, page):
        try:
            page.navigate("about:blank", call.deadline)
        except LsearchError as error:
            if error.code != "dialog_open":
                raise
    if (dialog := page.dialog) and dialog.type == "beforeunload":
        _objections[page] = dialog
        refusal = dialog_open(dialog)
        where = "" if call.tabs.saved_id == tab else f" Give each `target` {tab}."
        refusal.hint = f"`dialog dismiss` keeps the tab; `dialog accept` closes it.{where}"
        raise refusal
