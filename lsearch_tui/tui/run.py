"""Running the workbench on a terminal."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui.graphics import asking_the_terminal

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench

SWITCH_SECONDS = 0.001  # so that a thread that parses a long page keeps no key waiting
GARBAGE_THRESHOLD = 100_000  # A frame makes thousands of objects that die with it.
FRAMES_REPORTED = 8


@contextmanager
def _stderr_on_the_terminal() -> Iterator[None]:
    """Textual draws on stderr, which the person may have sent elsewhere."""
    saved = os.dup(2)
    os.dup2(1, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _finish_starting(leave: Callable[[], object]) -> None:
    import asyncio

    gc.freeze()
    gc.set_threshold(GARBAGE_THRESHOLD)
    gc.enable()
    if sys.platform != "win32" and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, leave)


def run_workbench(
    client: HelperClient, *, on_ready: Callable[["Workbench"], object] | None = None
) -> int:
    """Returns the exit status. `on_ready` is called once, when the workbench is supervising."""
    gc.disable()  # Until the first paint. Starting makes little garbage, and a lot to search.
    with asking_the_terminal() as graphics:
        from lsearch_tui.tui.app import Workbench

    app = Workbench(client, on_ready, graphics)
    app.after_first_paint = lambda: _finish_starting(app.exit)
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with _stderr_on_the_terminal():
            app.run()
    except Exception as error:
        app.crash = app.crash or error
    if not (crash := app.crash) and not app.return_code:
        if not on_ready:  # A program that drives the workbench says its own last words.
            from lsearch_tui.tui.farewell import farewell

            sys.stdout.write(farewell(app.state))
        return 0
    # Its place alone: a message or a local variable could hold a secret.
    frames = "".join(traceback.format_tb(crash.__traceback__ if crash else None)[-FRAMES_REPORTED:])
    sys.stderr.write(
        f"The workbench crashed with {type(crash).__name__ if crash else 'an error'}:\n{frames}"
        "The browser and agents were left as they were. Run `lsearch` to open it again.\n"
    )
    return 1
