"""Giving the supervisor their cues. With nobody there, it plays their part too."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.core.overview import FOR_EVER, Overview
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.helper.messages import Event

SECONDS_PER_CHARACTER = 0.055  # Unhurried reading.
UNATTENDED_SECONDS = 120.0


class Audience(Protocol):
    """The person's screen. Keys and commands stand in backticks."""

    def caption(self, text: str) -> None: ...

    def notice(self, title: str, text: str) -> Future[None]:
        """It covers the screen until a key is pressed."""

    def receipt(self, session: str) -> Future[None]:
        """It is shown until the person closes it."""


class TourGuide:
    def __init__(self, client: HelperClient, audience: Audience | None) -> None:
        self._client, self._audience, self.attended = client, audience, audience is not None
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
        if self._audience:
            self._audience.caption(caption)

    def notice(self, title: str, text: str) -> None:
        if self._audience:
            self._deadline().result(self._audience.notice(title, text), "waiting for a key")

    def show_receipt(self, session: str) -> None:
        if self._audience:
            self._deadline().result(self._audience.receipt(session), "showing the receipt")

    def tell(self, caption: str) -> None:
        """Show a caption, and leave time to read it."""
        self.cue(caption)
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

    def ask(
        self, caption: str, stand_in: str, done: Callable[[Overview], object], **params: Any
    ) -> None:
        """Wait until the person has done something that the action `stand_in` would do."""
        self.cue(caption)
        if not self.attended:
            self.act(stand_in, **params)
        self.wait_until(done)
