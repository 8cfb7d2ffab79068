"""A long-lived client's hold on the helper, and on a session that ends with that client."""

import os
import re
import threading
from contextlib import suppress

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient, Stream

CLOSE_TIMEOUT_MS = 3000


def session_name(owner: str) -> str:
    """A valid name that says whose it is, and that a second copy of that owner will not share."""
    words = re.sub(r"[^\w.@]+", "-", owner).strip("-.@")[:40]
    return f"{words or 'agent'}-{os.urandom(2).hex()}"


class Lease:
    """With no `session` it only keeps the helper running."""

    def __init__(self, helper: HelperClient, session: str | None) -> None:
        self._helper, self._session = helper, session
        self._lock = threading.Lock()
        self._stream: Stream | None = None
        self._held = self._released = False

    def renew(self) -> None:
        """Call before each request: the helper may have been replaced since the last."""
        with self._lock:
            if self._released:
                raise LsearchError("cancelled", "The client is closed.", "Make a new one.")
            if not self._held:
                self._held = True
                try:
                    self._stream = self._helper.hold(self._session, self._lost)
                except BaseException:
                    self._held = False
                    raise

    def _lost(self, error: LsearchError) -> None:
        self._held = False

    def release(self) -> None:
        """The helper would close the session anyway. This returns only once its tabs are gone."""
        with self._lock:
            held, self._held, self._released = self._held, False, True
        if held and self._session:
            with suppress(LsearchError):
                options = {"timeout": CLOSE_TIMEOUT_MS}
                self._helper.call("sessions close", {"name": self._session}, options)
        if self._stream:
            self._stream.close()
