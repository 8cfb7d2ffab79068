"""Keys in order, each where the one before it left the focus.

Textual hands a key to the focused widget at once, and runs bindings later. So in a burst (quick
typing, a slow link, a paste), the words meant for the bar that `/` opens would be taken as
commands. Here a key waits until nothing that could move the focus is under way.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from textual.app import App
from textual.events import Key, Paste

_MOST_STEPS = 40
_INTERRUPTS = ("escape", "ctrl+c", "ctrl+q")


class KeyQueue:
    def __init__(self, app: App[None], deliver: Callable[[Key | Paste], Awaitable[object]]) -> None:
        self._app, self._deliver = app, deliver
        self.waiting: deque[Key | Paste] = deque()
        self._holders: dict[asyncio.Task[object] | None, object] = {}  # and the screen of each
        self._changed = asyncio.Event()

    def _holding(self) -> list[asyncio.Task[object]]:
        """A hold does not reach a dialog that has opened over it, which needs its keys."""
        return [task for task, top in self._holders.items() if task and top is self._app.screen]

    def put(self, event: Key | Paste) -> None:
        if isinstance(event, Key) and event.key in _INTERRUPTS:
            for task in self._holding():
                task.cancel()
                self.waiting.clear()
        self.waiting.append(event)
        self._changed.set()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep keys back in a worker that waits for the helper and then moves the focus.

        If it fails or is interrupted they are dropped, since their place will never open.
        """
        self._holders[task := asyncio.current_task()] = self._app.screen
        try:
            yield
        except Exception:
            self.waiting.clear()
            raise
        finally:
            del self._holders[task]
            self._changed.set()

    async def run(self) -> None:
        self._app.screen_change_signal.subscribe(self._app, lambda _: self._changed.set())
        while True:
            while not self.waiting or self._holding():
                self._changed.clear()
                await self._changed.wait()
            # Each step from a key to its effect leaves a message, or changes what `_look` sees.
            first, second = await self._look(), await self._look()
            if first and first == second and self.waiting and not self._holding():
                await self._deliver_in_one_frame(self.waiting.popleft())

    async def _deliver_in_one_frame(self, event: Key | Paste) -> None:
        """Or each step from the key to its effect would be drawn."""
        app = self._app
        screen, size = app.screen, app.size
        with app.batch_update():
            await self._deliver(event)
            before = None
            for _ in range(_MOST_STEPS):
                if (now := await self._look()) and now == before:
                    break
                before = now
        if (screen, size) != (app.screen, app.size):
            app.screen.refresh()  # Textual drops a frame that it makes during a batch.
        app.screen.check_idle()

    async def _look(self) -> object:
        """The screen, the focus and the workers, or None while any message is on its way."""
        app = self._app
        seen: asyncio.Future[object] = asyncio.Future()

        def look() -> None:
            nodes = (node for top in app.screen_stack for node in top.walk_children(with_self=True))
            busy = any(node.message_queue_size for node in (app, *nodes))
            if not seen.cancelled():
                seen.set_result(None if busy else (app.screen, app.focused, set(app.workers)))

        app.call_later(look)  # From the app's own queue, so never in the middle of a binding.
        return await seen
