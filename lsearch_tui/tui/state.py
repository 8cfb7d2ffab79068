"""What the workbench knows: the helper's latest word, and whose page the person is looking at."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.messages import Event
from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.text import Span
from lsearch_tui.tui.theming import SESSION_COLOURS

if TYPE_CHECKING:
    from lsearch_tui.core.overview import HandoffView, PolicyView, SessionView, Status, Tab
    from lsearch_tui.storage.entries import Entry
    from lsearch_tui.supervision.approvals import Approval, Standing

PERSON = "workbench"  # the person's session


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
    latest: dict[str, Entry] = field(default_factory=dict)  # by agent; the last one acted last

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
    def agent(self) -> str | None:
        """The session that acted last."""
        return next(reversed(self.latest), None)

    @property
    def watched(self) -> str:
        """The session whose tab is of most interest."""
        first = (self.following and self.agent) or self.acting_as
        names = (first, self.acting_as, *(session["name"] for session in self.sessions))
        return next(filter(self.tab_of, names), first)

    def lose_helper(self, why: LsearchError) -> None:
        self.status, self.helper_error = None, why
        self.sessions, self.approvals, self.standing, self.handoffs, self.tabs = [], [], [], [], []
        self.latest.clear()

    def hear(self, event: Event) -> None:
        if event["type"] == "state":
            now = event["state"]
            self.status, self.policy, self.sessions = now["status"], now["policy"], now["sessions"]
            self.approvals, self.standing = now["approvals"], now["standing"]
            self.handoffs = now["handoffs"]
        elif event["type"] == "tabs":
            self.tabs = event["tabs"]
        elif event["type"] == "entry" and (entry := event["entry"])["source"] != "workbench":
            self.latest.pop(entry["session"], None)
            self.latest[entry["session"]] = entry

    def _session(self, name: str) -> SessionView | None:
        return next((session for session in self.sessions if session["name"] == name), None)

    def tab(self, target: str | None) -> Tab | None:
        return next((tab for tab in self.tabs if tab["targetId"] == target), None)

    def tab_of(self, name: str) -> Tab | None:
        session = self._session(name)
        return self.tab(session["targetId"]) if session else None

    def colour(self, name: str) -> str:
        if name == PERSON:
            return "$foreground"
        session = self._session(name)
        number = session["number"] if session else zlib.crc32(name.encode(errors="replace"))
        return f"$session-{number % SESSION_COLOURS}"

    def who(self, name: str) -> Span:
        """A session's name, in its colour."""
        words = {PERSON: "you", "default": "agent"}.get(name, name)
        if name in ("you", "agent"):  # No session may pass for the person.
            words = f'"{name}"'
        return Span(words, f"bold {self.colour(name)}")
