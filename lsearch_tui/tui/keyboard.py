"""Keys in order, each where the one before it left the focus.

Textual hands a key to the focused widget at once, and runs bindings later. So when keys come in a
burst (quick typing, a slow link, a paste), the words meant for the bar that `/` opens would be
taken as commands.
"""

import asyncio
from collections.abc import Awaitable, Callable

from textual.events import Event

TURNS = 150  # of the event loop: enough to open a dialog, however slow the machine


class Keyboard:
    def __init__(self, deliver: Callable[[Event], Awaitable[object]]) -> None:
        self._deliver = deliver
        self._waiting: asyncio.Queue[Event] = asyncio.Queue()

    def put(self, event: Event) -> None:
        self._waiting.put_nowait(event)

    async def run(self) -> None:
        while True:
            await self._deliver(await self._waiting.get())
            for _ in range(TURNS):
                await asyncio.sleep(0)
            self._waiting.task_done()

    async def settled(self) -> None:
        await self._waiting.join()
