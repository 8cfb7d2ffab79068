"""The text that each tab last showed.

A page answers no script while its form is held, which is just when the person wants to see it. So
an agent's tab is read after each of its actions, and what was read stays until there is newer.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.threads import in_thread

if TYPE_CHECKING:
    from lsearch_tui.core.tab_text import TabText

POLL_SECONDS = 2.0  # for the tab on screen, which may change with no agent's doing
PASSING_SECONDS = 0.1  # A tab that the selection only passes over is not read.
REST_TIMES = 2  # A page is left alone for this many times as long as it took to read,
LONGEST_REST_SECONDS = 3.0  # but for no longer than this.


class TabTexts:
    def __init__(
        self, client: HelperClient, state: WorkbenchState, changed: Callable[[], object]
    ) -> None:
        self._client, self._state, self._changed = client, state, changed
        self._watched: str | None = None
        self._watcher: object = None
        self._turned = asyncio.Event()
        self._wanted: set[str] = set()
        self._readers: dict[str, asyncio.Task[None]] = {}

    def watch(self, pane: object, tab: str | None) -> None:
        """Keep fresh the tab that a pane shows, if it shows one."""
        if tab or pane is self._watcher:
            self._watcher = pane
        if pane is self._watcher and tab != self._watched:
            self._watched = tab
            self._turned.set()

    def refresh(self, tab: str) -> None:
        self._wanted.add(tab)
        if tab not in self._readers:
            self._readers[tab] = asyncio.create_task(self._keep_reading(tab))

    async def run(self) -> None:
        try:
            while True:
                self._turned.clear()
                await asyncio.sleep(PASSING_SECONDS)
                if self._watched and not self._turned.is_set():
                    self.refresh(self._watched)
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS if self._watched else None):
                        await self._turned.wait()
        finally:
            for reader in self._readers.values():
                reader.cancel()

    async def _keep_reading(self, tab: str) -> None:
        try:
            while tab in self._wanted:
                self._wanted.discard(tab)
                began = time.monotonic()
                await self._read(tab)
                # A silent page has cost no work, and its text is stale until it is asked again.
                took = 0.0 if tab in self._state.silent_tabs else time.monotonic() - began
                await asyncio.sleep(min(REST_TIMES * took, LONGEST_REST_SECONDS))
        finally:
            del self._readers[tab]

    async def _read(self, tab: str) -> None:
        state = self._state
        known, was_silent = state.texts.get(tab), tab in state.silent_tabs
        if was_silent and any(it["targetId"] == tab for it in state.approvals):
            return  # Each question would wait in the page until the card is answered.
        try:
            text: TabText | None = await in_thread(
                lambda: self._client.text(tab, known["stamp"] if known else None)
            )
        except LsearchError:
            text = None
            state.silent_tabs.add(tab)
        else:
            state.silent_tabs.discard(tab)
        if text and state.tab(tab):
            state.texts[tab] = text
        if text or was_silent != (tab in state.silent_tabs):
            self._changed()
