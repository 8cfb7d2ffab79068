"""What the person has told a session, kept until its agent's next result carries it."""

from contextlib import suppress

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.storage.state import StateFile
from lsearch_tui.supervision.events import Events

MOST_WAITING, MAX_CHARS = 20, 2000
_PATIENCE_SECONDS = 0.2


class Messages:
    def __init__(self, state: StateFile, events: Events) -> None:
        self._state, self._events = state, events

    def waiting(self, session: str) -> list[str]:
        return self._state.read().messages.get(session, [])

    def leave(self, session: str, text: str) -> int:
        """Returns how many now wait."""
        if len(text) > MAX_CHARS:
            raise LsearchError("too_large", f"A message may have {MAX_CHARS:,} characters at most.")
        with self._state.editing() as state:
            if len(waiting := state.messages.setdefault(session, [])) >= MOST_WAITING:
                message = f"That agent has yet to receive {MOST_WAITING} messages."
                raise LsearchError("too_large", message, "Wait until it next does something.")
            waiting.append(text)
        self._events.changed("state")
        return len(waiting)

    def take(self, session: str) -> list[str]:
        """Those that cannot be struck off now wait for a later result."""
        with suppress(LsearchError):
            if self.waiting(session):
                with self._state.editing(_PATIENCE_SECONDS) as state:
                    taken = state.messages.pop(session, [])
                self._events.changed("state")
                return taken
        return []
