"""Running the workbench on a terminal."""

import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from lsearch_tui.helper.client import HelperClient

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench

SWITCH_SECONDS = 0.001  # so that a thread that parses a long page keeps no key waiting


def _ask_about_graphics() -> None:
    with suppress(Exception):  # A terminal that answers oddly gets blocks.
        import textual_image.renderable  # noqa: F401 - Importing it asks the terminal.
        from textual_image._terminal import get_cell_size

        get_cell_size()


def prepare(client: HelperClient) -> "Workbench":
    """The terminal can be asked about graphics only before the app starts."""
    asking = threading.Thread(target=_ask_about_graphics, daemon=True)
    asking.start()
    from lsearch_tui.tui.app import Workbench

    bench = Workbench(client)
    asking.join()
    return bench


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


def run(bench: "Workbench") -> int:
    """Returns the exit status. A crash is reported by its place alone, with no values."""
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with _stderr_on_the_terminal():
            bench.run()
    except Exception as error:
        bench.crash = bench.crash or error
    if bench.crash is None:
        return 0
    frames = "".join(traceback.format_tb(bench.crash.__traceback__)[-8:])
    sys.stderr.write(
        f"The workbench crashed with {type(bench.crash).__name__}:\n{frames}"
        "The browser and agents were left as they were. Run `lsearch` to open it again.\n"
    )
    return 1
