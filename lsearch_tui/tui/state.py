"""What the workbench knows: the helper's latest word, and whose page the person is looking at."""

from __future__ import annotations

import time
import zlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.messages import Event
from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.journal import JournalCopy, is_agents
from lsearch_tui.tui.text import Span
from lsearch_tui.tui.theming import SESSION_COLOURS

if TYPE_CHECKING:
    from lsearch_tui.core.overview import HandoffView, PolicyView, SessionView, Status, Tab
    from lsearch_tui.core.tab_text import TabText
    from lsearch_tui.storage.entries import Entry
    from lsearch_tui.supervision.approvals import Approval, Standing

PERSON = "workbench"  # the person's session
LONGEST_NAME = 12  # in a column
LINGER_SECONDS = 4.0  # Following stays this long with an agent, or several would make it flicker.


class Subject(NamedTuple):
    """What the Preview pane shows."""

    kind: Literal["nothing", "agent", "tab", "entry", "card", "policy", "away"]
    key: str = ""


NOTHING = Subject("nothing")


@dataclass
class Absence:
    since: float
    entries: list[Entry]  # what agents did meanwhile
    is_open: bool = True  # its summary has not been closed
    opened_at: float = field(default_factory=time.time)


@dataclass
class WorkbenchState:
    graphics: Graphics = field(default_factory=Graphics)
    status: Status | None = None  # None until the helper has spoken
    policy: PolicyView | None = None
    sessions: list[SessionView] = field(default_factory=list)
    approvals: list[Approval] = field(default_factory=list)
    standing: list[Standing] = field(default_factory=list)
    handoffs: list[HandoffView] = field(default_factory=list)
    tabs: list[Tab] = field(default_factory=list)
    helper_error: LsearchError | None = None  # why there is none
    acting_as: str = PERSON  # the session that the person acts in
    paused_for_take_over: bool = False
    following: bool = True
    journal: JournalCopy = field(default_factory=JournalCopy)
    texts: dict[str, TabText] = field(default_factory=dict)  # by tab, as last read
    silent_tabs: set[str] = field(default_factory=set)  # They did not answer the last reading.
    subject: Subject = NOTHING
    absence: Absence | None = None  # the person's latest
    name_width: int = 5  # of a column of agents' names
    _followed: tuple[str, float] = ("", 0.0)  # an agent, and when it last acted

    @property
    def connection(self) -> str:
        """A connection state, "starting" or "no_helper"."""
        return (
            self.status["state"]
            if self.status
            else "no_helper"
            if self.helper_error
            else "starting"
        )

    @property
    def connected(self) -> bool:
        return self.connection == "connected"

    @property
    def paused(self) -> bool:
        return bool(self.status and self.status["paused"])

    @property
    def consent_ends(self) -> float | None:
        """Set while the browser's own dialog is up."""
        return self.status.get("approvalEndsAt") if self.status else None

    @property
    def agents(self) -> list[SessionView]:
        return [it for it in self.sessions if it["name"] != PERSON]

    @property
    def needs(self) -> list[Approval | HandoffView]:
        """What waits for the person."""
        return [*self.approvals, *self.handoffs]

    @property
    def agent(self) -> str | None:
        """The one to follow: it needs the person, or else it is at work."""
        latest = self.journal.latest
        names = [*(it["session"] for it in self.needs), self._followed[0], *reversed(latest)]
        names += [it["name"] for it in self.agents]
        # A command that only set lsearch up is in the journal too, but is nobody to follow.
        at_work = (it for it in names if self.session(it) or (it in latest and latest[it]["url"]))
        return next(at_work, None)

    def agent_of(self, subject: Subject) -> str | None:
        """The agent that a subject belongs to."""
        kind, key = subject
        name = key if kind == "agent" else None
        if kind == "entry" and (entry := self.journal.entries.get(int(key))):
            name = entry["session"]
        elif kind == "card" and (approval := self.approval(key)):
            name = approval["session"]
        elif kind == "tab" and (tab := self.tab(key)):
            name = tab["session"]
        return None if name == PERSON else name

    @property
    def watched(self) -> str:
        """The session whose tab is of most interest."""
        first = (self.following and (self.agent_of(self.subject) or self.agent)) or self.acting_as
        names = (first, self.acting_as, *(session["name"] for session in self.sessions))
        return next(filter(self.tab_of, names), first)

    @property
    def watched_tab(self) -> Tab | None:
        kind, key = self.subject
        approval = self.approval(key) if kind == "card" else None
        chosen = approval["targetId"] if approval else key if kind == "tab" else None
        return self.tab(chosen) or self.tab_of(self.watched)

    def lose_helper(self, why: LsearchError) -> None:
        self.status, self.helper_error = None, why
        self.sessions, self.approvals, self.standing, self.handoffs, self.tabs = [], [], [], [], []
        self.journal.running.clear()

    def hear(self, event: Event) -> None:
        if event["type"] == "state":
            now = event["state"]
            self.status, self.policy, self.sessions = now["status"], now["policy"], now["sessions"]
            self.approvals, self.standing = now["approvals"], now["standing"]
            self.handoffs = now["handoffs"]
            self.name_width = min(max([5, *(len(it["name"]) for it in self.agents)]), LONGEST_NAME)
        elif event["type"] == "tabs":
            self.tabs = event["tabs"]
            open_tabs = {tab["targetId"] for tab in self.tabs}
            if open_tabs or not self.connected:  # A browser that is slow to answer lists none.
                self.texts = {tab: it for tab, it in self.texts.items() if tab in open_tabs}
                self.silent_tabs &= open_tabs
        elif event["type"] == "entry":
            self.journal.hear(entry := event["entry"])
            (name, since), heard = self._followed, time.monotonic()
            if is_agents(entry) and (name == entry["session"] or heard - since > LINGER_SECONDS):
                self._followed = entry["session"], heard

    def session(self, name: str) -> SessionView | None:
        return next((session for session in self.sessions if session["name"] == name), None)

    def approval(self, number: str) -> Approval | None:
        return next((it for it in self.approvals if str(it["id"]) == number), None)

    def workers_in(self, tab: Tab) -> list[str]:
        return [it["name"] for it in self.sessions if it["targetId"] == tab["targetId"]]

    def tab(self, target: str | None) -> Tab | None:
        return next((tab for tab in self.tabs if tab["targetId"] == target), None)

    def tab_of(self, name: str) -> Tab | None:
        session = self.session(name)
        return self.tab(session["targetId"]) if session else None

    def colour(self, name: str) -> str:
        if name == PERSON:
            return "$foreground"
        session = self.session(name)
        number = session["number"] if session else zlib.crc32(name.encode(errors="replace"))
        return f"$session-{number % SESSION_COLOURS}"

    def who(self, name: str) -> Span:
        """A session's name, in its colour."""
        words = {PERSON: "you", "default": "agent"}.get(name, name)
        if name in ("you", "agent"):  # No session may pass for the person.
            words = f'"{name}"'
        return Span(words, f"bold {self.colour(name)}")
