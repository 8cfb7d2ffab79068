"""Listing, opening, choosing and closing tabs, and handing the person's to agents."""

from typing import Annotated, NotRequired, TypedDict, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Done, Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import closing, overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook, WithLook, let_page_load, look_if_asked
from lsearch_tui.core.overview import Tab
from lsearch_tui.page.prompts import Prompts

TabId = Annotated[str, Param("The tab's targetId", tab=True)]


class Tabs(TypedDict):
    tabs: list[Tab]
    current: str | None
    hiddenTabs: int
    profile: str | None


class NewTab(WithLook):
    tab: Tab
    notes: NotRequired[list[str]]


class ChosenTab(TypedDict):
    targetId: str


class UsedTab(ChosenTab, WithLook):
    pass


class Success(TypedDict):
    success: bool


@action("tabs list", effect=Effect.READS, says="list the tabs")
def list_tabs(call: Call) -> Tabs:
    """List the open tabs. `current` is the work tab."""
    every = call.tabs.link.browser.tabs(call.deadline)
    listed = [overview.tab_view(call.tabs.link, t) for t in every if call.tabs.is_listed(t)]
    current = call.tabs.saved_id
    return {
        "tabs": listed,
        "current": current if any(tab["targetId"] == current for tab in listed) else None,
        "hiddenTabs": len(every) - len(listed),
        "profile": None if call.options.cdp else call.hub.state.read().active,
    }


@action(
    "tabs new", effect=Effect.NAVIGATES, example="https://example.com", says="open a new tab {url}"
)
def new_tab(
    call: Call,
    url: Annotated[str | None, Param("The page to load in it", url=True)] = None,
    *,
    look: AndLook = False,
) -> NewTab:
    """Open a tab in the background. The work tab stays what it was."""
    with call.tabs.kept_on_success() as page:
        prompts = Prompts(page)
        if url:
            page.navigate(url, call.deadline)
            let_page_load(call, page)
        tab = overview.tab_view(call.tabs.link, call.tabs.find(page.id))
        opened = cast(NewTab, {"tab": tab, **look_if_asked(call, page)})
        if notes := prompts.notes(call.deadline):
            opened["notes"] = notes
        return opened


def _admitted(call: Call, tab: str) -> None:
    info = call.tabs.find(tab)
    call.tabs.admit(tab)
    call.record.touched("id", "tab", info.title)


@action("tabs use", effect=Effect.READS, example="ID", says="work in {id}", is_step=True)
def use_tab(call: Call, id: TabId, *, look: AndLook = False) -> UsedTab:
    """Make a tab the work tab."""
    if call.options.cdp and not call.caller.throwaway:
        raise LsearchError(
            "invalid_argument", "--cdp saves no work tab.", "Pass --target ID to each command."
        )
    _admitted(call, id)
    call.tabs.save(id)
    if not look:
        return {"targetId": id}
    with call.tabs.work() as page:
        let_page_load(call, page)
        return {"targetId": id, **look_if_asked(call, page)}


@action("tabs focus", effect=Effect.READS, example="ID", says="bring {id} forward")
def focus_tab(call: Call, id: TabId) -> ChosenTab:
    """Bring a tab to the front, for the person to see."""
    _admitted(call, id)
    call.tabs.link.browser.focus_tab(id, call.deadline)
    return {"targetId": id}


def _effect_of_closing(call: Call) -> Effect:
    if call.params["id"] == "":
        raise LsearchError("usage_error", "The tab's id is empty.")
    tab = call.tabs.pin(call.tabs.work_tab_id)
    return Effect.NAVIGATES if tab is None or call.tabs.link.tabs[tab].is_agents else Effect.CHANGES


@action("tabs close", effect=_effect_of_closing, example="ID", says="close {id}")
def close_tab(
    call: Call,
    id: Annotated[str | None, Param("The tab's targetId; else the work tab", tab=True)] = None,
) -> Done[Success]:
    """Close a tab.

    A page that asks before it is left gives `dialog_open`, and `dialog accept` then closes it.
    """
    if (tab := call.tabs.work_tab_id) is None:
        raise LsearchError("invalid_argument", "There is no work tab.", "Give the tab's id.")
    _admitted(call, tab)
    closing.let_page_object(call, tab)
    closing.close(call, tab)
    return {"result": {"success": True}}


@action(
    "tabs grant",
    effect=Effect.LOOSENS,
    reach="this browser",
    example="ID",
    says="let agents use {id}",
)
def grant_tab(call: Call, id: TabId) -> ChosenTab:
    """Let agents use one of your own tabs, whatever `policy tabs` says."""
    call.record.touched("id", "tab", call.tabs.find(id).title)
    call.tabs.link.tabs.grant(id)
    return {"targetId": id}


@action("tabs revoke", effect=Effect.TIGHTENS, example="ID", says="take back {id}")
def revoke_tab(call: Call, id: TabId) -> ChosenTab:
    """Take back a tab that agents were granted or allowed."""
    call.record.touched("id", "tab", call.tabs.find(id).title)
    call.tabs.link.tabs.take_back(id)
    return {"targetId": id}
