"""Someone at the workbench, who presses keys and reads the screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui.app import Workbench
from lsearch_tui.tui.presence import Presence
from tests.support.waiting import until


class Person:
    def __init__(self, pilot):
        self.pilot, self.bench = pilot, pilot.app

    @property
    def panes(self):
        return self.bench.panes

    def screen(self):
        frame = self.bench.screen._compositor.render_strips()
        return "\n".join(line.text.rstrip() for line in frame)

    async def until(self, look, timeout=60):
        ends = time.monotonic() + timeout
        while not (value := look()):
            assert time.monotonic() < ends, f"it never came true:\n{self.screen()}"
            assert self.bench.is_running
            await asyncio.sleep(0.05)
        return value

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.screen().__contains__, texts)))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen())

    def hit(self, *keys):
        """All in a burst, as a quick typist would."""
        for key in keys:
            character = key if len(key) == 1 else {"space": " "}.get(key)
            name = _character_to_key(key) if len(key) == 1 else key
            self.bench.post_message(events.Key(name, character))

    async def press(self, *keys):
        """And wait until they are dealt with, which is when an idle key after them has its turn."""
        self.hit(*keys, "f24")
        await self.pilot.pause(0)
        await self.until(lambda: not self.bench.keys.waiting)

    async def type(self, text):
        await self.press(*text)

    async def answer(self, text):
        """Type in the field that has the focus, once there is one, and press Enter."""
        await self.until(lambda: hasattr(self.bench.focused, "cursor_blink"))
        await self.type(text)
        await self.press("enter")

    async def enter(self, text):
        await self.press("/")
        await self.answer(text)

    async def click(self, text):
        await self.sees(text)
        y, line = next(pair for pair in enumerate(self.screen().split("\n")) if text in pair[1])
        await self.pilot.click(offset=(line.index(text), y))

    async def card(self, unlike=None):
        """The approval card, once it takes keys."""
        alerts = self.bench.alerts
        await self.until(lambda: alerts.card not in (None, unlike) and alerts.card.listening)
        return alerts.card


@asynccontextmanager
async def sitting_at(client, size=(140, 44)):
    async with Workbench(client).run_test(size=size, notifications=True) as pilot:
        yield Person(pilot)


@asynccontextmanager
async def workbench(lsearch, size=(140, 44), *, locked=False, has_been_away=False):
    """The real app over the program's real helper."""
    client = HelperClient("workbench", env=lsearch.env, cwd=str(lsearch.cwd))
    if not has_been_away:
        Presence(client.folder).save()
    async with sitting_at(client, size) as person:
        if not locked:
            await person.until(lambda: person.bench.state.status)
            await person.no_longer_sees("Starting")
        yield person
    await asyncio.to_thread(until, lambda: not lsearch("status")["status"]["workbench"])
