"""The hub as a watcher sees it: status, supervision, tabs, and a live picture of a tab."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.cutting import short_address, shortened
from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.browser.page import Page, Shot, TabInfo
from lsearch_tui.core.connecting.connection import ConnectionState
from lsearch_tui.core.connecting.link import BrowserLink
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.sessions import Session
from lsearch_tui.storage.config import PolicyMode
from lsearch_tui.storage.state import Mode
from lsearch_tui.supervision.approvals import Approval, Standing
from lsearch_tui.supervision.policy import Policy, TabsPolicy
from lsearch_tui.supervision.supervisor import Handoff
from lsearch_tui.supervision.tasks import Task

FOR_EVER = 1e9
LOOK_SECONDS = 3.0
SECONDS_BETWEEN_PICTURES = 0.5
_UNCHOSEN = {
    "everyday": "None was chosen, and this is the person's everyday browser.",
    "login": "None was chosen, and the person has signed in to this profile.",
    None: "None was chosen, and this browser is the agent's. MCP clients are held to ask-to-send.",
}


class Status(TypedDict):
    state: ConnectionState
    mode: Mode | None
    browser: str | None
    helperPid: int | None
    profile: str | None
    paused: bool
    workbench: bool
    approvalEndsAt: NotRequired[float]  # Unix time, while the browser's dialog is up
    error: NotRequired[dict[str, Any]]  # a stored file cannot be read


class PolicyView(TypedDict):
    mode: PolicyMode
    modeChosen: bool
    why: str  # that mode is in force
    tabs: TabsPolicy
    block: list[str]
    allow: list[str]
    actionsPerDay: int | None
    tokensPerDay: int | None
    locked: bool


class TaskView(TypedDict):
    words: str
    sites: list[str]


class SessionView(TypedDict):
    name: str
    number: int
    isolated: bool
    targetId: str | None
    tabs: int
    task: TaskView | None
    paused: bool  # by name
    unread: int  # messages from the person that it has yet to receive


class HandoffView(TypedDict):
    session: str
    message: str
    targetId: str
    url: str
    site: str


class Overview(TypedDict):
    """The `state` event's content. `policy` is None while the config cannot be read."""

    status: Status
    policy: PolicyView | None
    sessions: list[SessionView]
    approvals: list[Approval]
    standing: list[Standing]
    handoffs: list[HandoffView]


class Tab(TypedDict):
    targetId: str
    type: str
    title: str
    url: str
    attached: bool
    session: str | None  # who opened it; None for the person's own
    granted: bool
    dialog: NotRequired[dict[str, str]]


def status(hub: Hub) -> Status:
    link = hub.connection.chosen
    found: Status = {
        "state": "connected" if link else "disconnected",
        "mode": None,
        "browser": link.browser.product if link else None,
        "helperPid": hub.helper_pid,
        "profile": None,
        "paused": True,  # A state that cannot be read holds agents too.
        "workbench": hub.supervisor.workbench_is_open,
    }
    if ends := hub.connection.consent_ends:
        found["approvalEndsAt"] = ends
    try:
        found["paused"] = hub.supervisor.paused
        hub.carry_over()
        state, found["state"] = hub.state.read(), hub.connection.status
        found["mode"] = "existing" if ends else state.choice.mode if state.choice else None
        found["profile"] = state.active
        hub.config.read()
    except LsearchError as error:
        found["error"] = error.to_json()
    return found


def _why(hub: Hub, policy: Policy) -> str:
    why = "It was chosen." if policy.chosen_mode else _UNCHOSEN[policy.logins]
    link = hub.connection.chosen
    if policy.mode == "ask-to-send" and link and not link.browser.holds_requests:
        why += (
            " This browser cannot hold what a page sends, so all input is asked about, as in ask."
        )
    return why


def task_view(task: Task | None) -> TaskView | None:
    return {"words": task.words, "sites": list(map(str, task.sites))} if task else None


def policy_view(hub: Hub, policy: Policy) -> PolicyView:
    return {
        "mode": policy.mode,
        "modeChosen": policy.chosen_mode is not None,
        "why": _why(hub, policy),
        "tabs": policy.tabs,
        "block": [str(site) for site in policy.rules.block],
        "allow": list(dict.fromkeys(str(site) for sites in policy.rules.allow for site in sites)),
        "actionsPerDay": policy.actions_per_day,
        "tokensPerDay": policy.tokens_per_day,
        "locked": hub.supervisor.locked,
    }


def session_view(hub: Hub, session: Session) -> SessionView:
    link = hub.connection.chosen
    owners = [it.owner for it in link.tabs.all().values()] if link else []
    return {
        "name": session.name,
        "number": session.number,
        "isolated": session.isolated,
        "targetId": link.tabs.work_tab((session.name, False)) if link else None,
        "tabs": owners.count(session.name),
        "task": task_view(hub.tasks.read().get(session.name)),
        "paused": hub.supervisor.is_paused_by_name(session.name),
        "unread": len(hub.messages.waiting(session.name)),
    }


def tab_view(link: BrowserLink, tab: TabInfo) -> Tab:
    view: Tab = {
        "targetId": tab.id,
        "type": "page",
        "title": shown_address(tab.title),
        "url": shown_address(tab.url),
        "attached": tab.attached,
        "session": link.tabs[tab.id].owner,
        "granted": link.tabs[tab.id].granted,
    }
    if (page := link.tabs[tab.id].page) and (dialog := page.dialog):
        view["dialog"] = asdict(dialog)
    return view


def _handoff_view(hub: Hub, handoff: Handoff) -> HandoffView:
    return {
        "session": handoff.session,
        "message": handoff.message,
        "targetId": handoff.tab,
        "url": short_address(shown_address(hub.vault.hide(handoff.url))),
        "site": urls.site_of(handoff.url),
    }


def overview(hub: Hub) -> Overview:
    overview: Overview = {
        "status": status(hub),
        "policy": None,
        "sessions": [],
        "approvals": hub.approvals.pending(pictures=True),
        "standing": hub.approvals.standing(),
        "handoffs": [_handoff_view(hub, one) for one in list(hub.supervisor.handoffs)],
    }
    with suppress(LsearchError):  # The status carries the reason.
        overview["sessions"] = [session_view(hub, session) for session in hub.sessions.all()]
        overview["policy"] = policy_view(hub, hub.settings().policy)
    return overview


def all_tabs(hub: Hub, cancellation: Cancellation) -> list[Tab]:
    tabs = []
    for link in hub.connection.links():
        # A silent browser must not hold up the approvals behind it in the stream.
        with suppress(LsearchError):
            listed = link.browser.tabs(Deadline(1.0, cancellation))
            tabs += [tab_view(link, tab) for tab in listed]
    return list(shortened(tabs, hub.vault.hide))


def page_of(hub: Hub, tab: str, deadline: Deadline) -> Page:
    owning = (link for link in hub.connection.links() if link.tabs[tab].owner)
    if (link := next(owning, hub.connection.chosen)) is None:
        raise LsearchError("browser_disconnected", "No browser is connected.")
    return link.browser.page(tab, deadline)


def pictures(hub: Hub, tab: str, cancellation: Cancellation) -> Iterator[bytes]:
    """JPEGs of a tab as it changes, until cancelled. Takes no lock, so it holds no agent up."""
    last = b""
    while True:
        deadline = Deadline(LOOK_SECONDS, cancellation)
        page = page_of(hub, tab, deadline)
        try:
            with page.awake(deadline):
                picture = page.screenshot(Shot(jpeg_quality=60), deadline)
        except LsearchError as error:
            if error.code not in ("timeout", "dialog_open", "protocol_error"):
                raise
        else:
            if picture != last:
                yield (last := picture)
        Deadline(FOR_EVER, cancellation).pause(SECONDS_BETWEEN_PICTURES, "watching")
