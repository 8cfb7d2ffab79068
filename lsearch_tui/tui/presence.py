"""Whether the person is at the workbench, and since when they have not been."""

import os
import time
from contextlib import suppress
from pathlib import Path

IDLE_SECONDS = 300.0  # with no key and no mouse
GLANCE_SECONDS = 20.0  # A look at another window that is shorter than this is no absence.
SAVE_SECONDS = 10.0
FIRST_LOOK_BACK_SECONDS = 24 * 3600.0


class Presence:
    """The time of an empty file carries it from one workbench to the next."""

    def __init__(self, folder: str) -> None:
        self._mark = Path(folder, "workbench.seen")
        self._last_seen = time.time()
        self._saved, self._is_elsewhere = 0.0, False

    def left_before(self) -> float:
        """When the person was last at a workbench, before this one."""
        try:
            return self._mark.stat().st_mtime
        except OSError:
            return time.time() - FIRST_LOOK_BACK_SECONDS

    def leave(self) -> None:
        """The terminal has lost the focus."""
        self._is_elsewhere = True

    def notice(self) -> float | None:
        """The person has done something. If that ends an absence, this is when it began."""
        since, self._last_seen = self._last_seen, time.time()
        limit, self._is_elsewhere = GLANCE_SECONDS if self._is_elsewhere else IDLE_SECONDS, False
        if self._last_seen - self._saved >= SAVE_SECONDS:  # A closed terminal gives no notice.
            self.save()
        return since if self._last_seen - since >= limit else None

    def save(self) -> None:
        self._saved = self._last_seen
        with suppress(OSError):  # The next workbench then tells of more, and never of less.
            self._mark.touch(0o600)
            os.utime(self._mark, (self._last_seen, self._last_seen))
