"""Staying in touch with the helper: hearing its events, and asking it for actions."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper import lifecycle
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui import bridge
from lsearch_tui.tui.bridge import Hear, Json
from lsearch_tui.tui.dialogs.form import Form, Question, as_given
from lsearch_tui.tui.scene import OWN
from lsearch_tui.tui.text import BAD, Span, hint

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench

RESTART_SECONDS = 0.2  # A helper that dies as it starts must not keep the processor busy.


class Contact:
    def __init__(
        self, bench: Workbench, client: HelperClient, opened: Callable[[], object], hear: Hear
    ) -> None:
        self._bench, self._scene, self.client = bench, bench.scene, client
        self._opened, self._hear = opened, hear
        self._settled = asyncio.Event()  # It is known whether there is a helper to ask.

    def open(self, *, replace_helper: bool = False) -> None:
        self._bench.run_worker(self._supervise(replace_helper), group="helper", exclusive=True)

    async def _supervise(self, replace_helper: bool) -> None:
        """A new helper is started if this one dies, but it never reconnects a browser."""
        hear, client = bridge.on_loop(self._hear), self.client
        while True:
            self._settled.clear()
            try:
                if replace_helper:
                    await bridge.in_thread(lambda: lifecycle.stop(client.folder))
                    replace_helper = False
                why = await bridge.listen(lambda ended: client.supervise(hear, ended), self._begin)
            except LsearchError as error:
                self._lose(error)
                if error.code == "supervisor_only" and await self._ask_passphrase(error):
                    continue
                self._bench.board.turn_to(self._bench.board.connection)
                return
            self._lose(why)
            self._bench.tell("The helper stopped, so the browser is disconnected.", "error")
            await asyncio.sleep(RESTART_SECONDS)

    def _begin(self) -> None:
        self._scene.trouble = None
        self._settled.set()
        self._opened()

    def _lose(self, why: LsearchError) -> None:
        self._scene.lose_helper(why)
        self._settled.set()
        self._bench.redraw()

    async def _ask_passphrase(self, error: LsearchError) -> bool:
        wrong = [[Span(f"✗ {error.message}", BAD)]] if self.client.passphrase else []
        text = [hint("The policy is locked, so a workbench needs its passphrase.", ""), *wrong]
        form = Form("Locked", [Question("it", "Passphrase", secret=True)], as_given, text)
        if answers := await self._bench.push_screen_wait(form):
            self.client.passphrase = answers["it"]
        else:
            self._bench.exit()
        return answers is not None

    async def call(
        self, action: str, params: Json | None = None, on_notice: Hear | None = None, **options: Any
    ) -> Json:
        """Run an action as the person, in the session that they are acting in."""
        await self._settled.wait()
        if self._scene.trouble:
            raise self._scene.trouble
        seat = {} if self._scene.seat == OWN else {"session": self._scene.seat}
        return await bridge.call(self.client, action, params or {}, seat | options, on_notice)

    async def attempt(self, action: str, params: Json | None = None) -> Json | None:
        """As `call`, but a failure is shown to the person, and gives None."""
        try:
            return await self.call(action, params)
        except LsearchError as error:
            self._bench.report(error)
            return None
