"""Acting in an agent's session, which the person does only after saying so."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsearch_tui.tui.dialogs.picker import Menu, Option
from lsearch_tui.tui.scene import OWN
from lsearch_tui.tui.text import Span

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench


class TakeOver:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._scene = bench, bench.scene
        self._paused_for_it = False

    async def offer(self, session: str) -> bool:
        """Whether the person is now acting in that session."""
        bench, scene = self._bench, self._scene
        if session == OWN:
            await self.end()
            return True
        options = [Option(True, "Take over, and pause agents"), Option(False, "Take over only")]
        text = [[Span("You would act in the tab of "), scene.who(session), Span(".")]]
        pausing = await bench.push_screen_wait(Menu("Take over this session?", options, text=text))
        if pausing and not scene.paused:
            self._paused_for_it = bool(await bench.attempt("pause"))
        if pausing is not None:
            scene.seat = session
            bench.redraw()
        return pausing is not None

    async def end(self) -> None:
        """Hand back the session, and the browser if an agent has asked for the person's help."""
        self._scene.seat, self._scene.following = OWN, True
        self._bench.redraw()
        if self._paused_for_it:
            self._paused_for_it = False
            await self._bench.attempt("resume")
        elif self._scene.handoffs:
            await self._bench.attempt("handoff done")
