"""Running the workbench on a terminal."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from lsearch_tui.helper.client import HelperClient

ShowCaption = Callable[[str], None]
SWITCH_SECONDS = 0.001  # so that a thread that parses a long page keeps no key waiting
FRAMES_REPORTED = 8


def _ask_about_graphics() -> None:
    with suppress(Exception):  # A terminal that answers oddly gets blocks.
        import textual_image.renderable  # noqa: F401 - Importing it asks the terminal.
        from textual_image._terminal import get_cell_size

        get_cell_size()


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


def run_workbench(
    client: HelperClient, *, on_ready: Callable[[ShowCaption], object] | None = None
) -> int:
    """Returns the exit status. `on_ready` is called once, when the workbench is supervising.

    It is given a function for any thread, which shows a caption with keys in backticks.
    """
    # The terminal can be asked only before the app starts, so that is done while it loads.
    asking = threading.Thread(target=_ask_about_graphics, daemon=True)
    asking.start()
    from lsearch_tui.tui.app import Workbench

    bench = Workbench(client, on_ready)
    asking.join()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with _stderr_on_the_terminal():
            bench.run()
    except Exception as error:
        bench.crash = bench.crash or error
    if bench.crash is None:
        return 0
    # Its place alone: a message or a local variable could hold a secret.
    frames = "".join(traceback.format_tb(bench.crash.__traceback__)[-FRAMES_REPORTED:])
    sys.stderr.write(
        f"The workbench crashed with {type(bench.crash).__name__}:\n{frames}"
        "The browser and agents were left as they were. Run `lsearch` to open it again.\n"
    )
    return 1
