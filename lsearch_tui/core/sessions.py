"""Sessions: each agent's own work tab and refs."""

import itertools
import re
import threading
import uuid
from dataclasses import dataclass, field

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import DEFAULT, WORKBENCH, Caller
from lsearch_tui.page.refs import Refs
from lsearch_tui.page.screenshots import Pictured
from lsearch_tui.storage.state import StateFile
from lsearch_tui.supervision.events import Events

MAX_SESSIONS = 1000
_NAME = re.compile(r"\w[\w .@-]{0,63}")


@dataclass
class Session:
    name: str
    number: int  # in order of arrival; the workbench picks a colour by it
    isolated: bool
    refs: Refs = field(default_factory=Refs)
    pictured: Pictured | None = None  # its last screenshot
    side_tab: str | None = None  # where it reads while its work tab holds input
    identity: str = field(default_factory=lambda: uuid.uuid4().hex)


def check_name(name: str, what: str = "session") -> str:
    if not _NAME.fullmatch(name):
        raise LsearchError(
            "invalid_argument",
            f"Not a {what} name: {one_line(name, 70)!r}.",
            "Use up to 64 letters, digits, spaces and . @ _ -, beginning with a letter or digit.",
        )
    return name


class Sessions:
    """Those made with `sessions new` are saved, so an isolated name never comes back shared."""

    def __init__(self, state: StateFile, events: Events) -> None:
        self._state, self._events = state, events
        self._lock = threading.RLock()
        self._live: dict[str, Session] = {}
        self._numbers = itertools.count()

    def for_caller(self, name: str | None, caller: Caller) -> Session:
        if name == WORKBENCH and not caller.is_person:
            raise LsearchError("supervisor_only", "The workbench's session is the person's own.")
        name = name or caller.usual_session
        with self._lock:
            if not (caller.is_person or name == DEFAULT or name in self._live):
                self._check_room()
            return self.get(name)

    def _check_room(self) -> None:
        if len(self._live) >= MAX_SESSIONS:
            raise LsearchError(
                "too_large",
                f"There are already {MAX_SESSIONS} sessions.",
                "Close some with `sessions close`.",
            )

    def get(self, name: str) -> Session:
        with self._lock:
            if name not in self._live:
                isolated = self._state.read().sessions.get(check_name(name), False)
                self._live[name] = Session(name, next(self._numbers), isolated)
                self._events.changed("state")
            return self._live[name]

    def all(self) -> list[Session]:
        with self._lock:
            state = self._state.read()
            names = dict.fromkeys([*self._live, *state.sessions, *state.tasks, *state.held])
            return [self.get(name) for name in names]

    def find(self, name: str) -> Session:
        if name != DEFAULT and all(session.name != name for session in self.all()):
            raise LsearchError("session_not_found", f"There is no session {one_line(name, 64)!r}.")
        return self.get(name)

    def find_agent(self, name: str) -> Session:
        if name == WORKBENCH:
            raise LsearchError("invalid_argument", "That session is the person's own.")
        return self.find(name)

    def create(self, name: str, isolated: bool) -> Session:
        with self._lock:
            if check_name(name) in (DEFAULT, WORKBENCH, *(s.name for s in self.all())):
                raise LsearchError(
                    "invalid_argument",
                    f"There is already a session {name!r}.",
                    "Choose another name, or close that session first.",
                )
            self._check_room()
            with self._state.editing() as state:
                state.sessions[name] = isolated
            return self.get(name)

    def forget(self, name: str) -> None:
        with self._lock:
            if name in self._state.read().sessions:
                with self._state.editing() as state:
                    del state.sessions[name]
            self._live.pop(name, None)
        self._events.changed("state")
