"""Blocking work, made awaitable.

The threads are daemons, and a cancelled wait hangs up, so nothing here can delay quitting.
"""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import Stream

T = TypeVar("T")


def on_loop(function: Callable[[T], object]) -> Callable[[T], None]:
    """A function for any thread, which runs `function` in this event loop."""
    loop, context = asyncio.get_running_loop(), contextvars.copy_context()

    def relay(value: T) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(function, value, context=context)

    return relay


async def in_thread(work: Callable[[], T], unwanted: Callable[[T], object] | None = None) -> T:
    """`unwanted` is given a result that arrives after the wait was cancelled."""
    future: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def succeed(result: T) -> None:
        if not future.done():
            future.set_result(result)
        elif unwanted:
            unwanted(result)

    def fail(error: Exception) -> None:
        if not future.done():
            future.set_exception(error)

    succeeded, failed = on_loop(succeed), on_loop(fail)

    def run() -> None:
        try:
            succeeded(work())
        except Exception as error:
            failed(error)

    threading.Thread(target=run, daemon=True).start()
    return await future


async def listen(
    start: Callable[[Callable[[LsearchError], object]], Stream],
    opened: Callable[[], object] = lambda: None,
) -> LsearchError:
    """Keep a stream open until cancelled, or return why it ended. Raises if it cannot open."""
    endings: asyncio.Queue[LsearchError] = asyncio.Queue()
    ended = on_loop(endings.put_nowait)
    stream = await in_thread(lambda: start(ended), Stream.close)
    try:
        opened()
        return await endings.get()
    finally:
        stream.close()
