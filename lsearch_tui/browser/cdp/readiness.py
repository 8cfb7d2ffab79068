"""What a page must have been told before it is given input, which could overtake the telling."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsearch_tui.browser.cdp.frames import CdpFrame, FrameTree
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Reply


class Readiness:
    """Its user has the tab's turn."""

    def __init__(self, tab: CdpTab, tree: FrameTree) -> None:
        self._tab, self._tree = tab, tree
        self._depth = 0
        self._sessions: set[TargetSession] = set()
        self._documents: set[tuple[CdpFrame, int]] = set()
        self.awaited: Reply | None = None  # to be answered before any input

    @contextmanager
    def held(self) -> Iterator[None]:
        """Within another, this tells only the frames that are new since."""
        self._depth += 1
        try:
            self._tell()
            yield
        finally:
            self._depth -= 1
            self._documents.clear()
            while self._sessions and not self._depth:
                self._sessions.pop().send("Page.setInterceptFileChooserDialog", enabled=False)

    def _tell(self) -> None:
        for session in set(self._tab.frame_sessions()) - self._sessions:
            self._sessions.add(session)
            # A file dialog would open on the person's screen, where no agent can answer it.
            told = session.send("Page.setInterceptFileChooserDialog", enabled=True)
            self.awaited = told if session is self._tab.session else self.awaited
        for frame in self._tree.known():
            document = frame, frame.documents
            if document not in self._documents and (begun := frame.begin("settle.begin")):
                self._documents.add(document)
                self.awaited = self.awaited if frame.parent else begun
