"""Giving the supervisor their cues. With nobody there, it plays their part too."""

import threading
from collections.abc import Callable
from typing import Any

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.core.overview import FOR_EVER, Overview
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.helper.messages import Event

SECONDS_PER_CHARACTER = 0.055  # Unhurried reading.
UNATTENDED_SECONDS = 120.0


class TourGuide:
    def __init__(
        self, client: HelperClient, show: Callable[[str], None], *, attended: bool
    ) -> None:
        self._client, self._show, self.attended = client, show, attended
        self._changed = threading.Condition()
        self._cancellation = Cancellation()
        self._state: Overview | None = None
        self.running: set[int] = set()  # journal ids of the actions under way
        self._stream = client.supervise(self._hear, self._cancellation.cancel)

    def close(self) -> None:
        self._cancellation.cancel(LsearchError("cancelled", "The demo has ended."))
        self._stream.close()

    def _hear(self, event: Event) -> None:
        with self._changed:
            if event["type"] == "state":
                self._state = event["state"]
            elif event["type"] == "entry":
                entry = event["entry"]
                mark = self.running.add if entry["outcome"] == "running" else self.running.discard
                mark(entry["id"])
            self._changed.notify_all()

    def _deadline(self) -> Deadline:
        return Deadline(FOR_EVER if self.attended else UNATTENDED_SECONDS, self._cancellation)

    def cue(self, caption: str) -> None:
        self._show(caption)

    def tell(self, caption: str) -> None:
        """Show a caption, and leave time to read it."""
        self._show(caption)
        if self.attended:
            self._deadline().pause(len(caption) * SECONDS_PER_CHARACTER, "showing a caption")

    def wait_until(self, holds: Callable[[Overview], object]) -> Overview:
        with self._changed:
            self._deadline().wait_for(
                self._changed, lambda: self._state and holds(self._state), "playing the demo"
            )
            assert self._state
            return self._state

    def act(self, action: str, **params: Any) -> str | None:
        """Do something as the person, returning the error's code if it fails."""
        try:
            self._client.call(action, params, cancellation=self._cancellation)
        except LsearchError as error:
            self._deadline().check_cancelled()
            return error.code
        return None

    def ask(self, caption: str, stand_in: str, done: Callable[[Overview], object]) -> None:
        """Wait until the person has done something that the action `stand_in` would do."""
        self.cue(caption)
        if not self.attended:
            self.act(stand_in)
        self.wait_until(done)
