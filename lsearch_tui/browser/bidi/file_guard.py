"""Keeping a tab from saving files, which would land in the person's folder.

During a command, a response that is a file is refused. Firefox cannot pause documents alone, nor
cancel a download, so any other file is removed as soon as it has landed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser import downloads
from lsearch_tui.browser.bidi.interception import Interceptor, headers_of
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json


class FileGuard:
    """Emits "fileRefused" for a response. It hears of the downloads of the tab's popups too."""

    def __init__(self, tab: BidiTab, interceptor: Interceptor, *, shares_disk: bool) -> None:
        self._tab, self._interceptor, self._shares_disk = tab, interceptor, shares_disk
        self.for_good = False  # An agent's page may start a download long after a command.
        self.taking = False  # `download` reads the file, and then removes it itself.
        self._in_command = False
        self._unwanted: list[tuple[str, str]] = []
        tab.subscribe({"downloadWillBegin": self._on_begun, "downloadEnd": self._on_ended})

    @contextmanager
    def on(self) -> Iterator[None]:
        """For one command, after which a tab of the person's is theirs again."""
        before, self._in_command = self._in_command, True
        try:
            yield
        finally:
            self._in_command = before

    @contextmanager
    def refusing(self, deadline: Deadline) -> Iterator[None]:
        with self.on(), self._interceptor.during("responseStarted", self._on_response, deadline):
            yield

    def _on_response(self, paused: Json) -> bool:
        response = paused["response"]
        is_file = downloads.is_download(response["status"], headers_of(response))
        if refused := bool(is_file and paused["navigation"]):
            self._interceptor.fail(paused)
            self._tab.emit("fileRefused", paused)
        return refused

    def _on_begun(self, event: Json) -> None:
        if self._shares_disk and (self.for_good or self._in_command):
            self._unwanted.append((event["context"], event["url"]))

    def _on_ended(self, event: Json) -> None:
        if (download := (event["context"], event["url"])) in self._unwanted:
            self._unwanted.remove(download)
            if event.get("filepath") and not (self.taking or event.get("isTaken")):
                with suppress(OSError):
                    os.unlink(event["filepath"])
