"""Which pictures the terminal can show.

textual-image asks the terminal as it is imported, which works only before the app starts, and
would delay the first paint by a third. So the question is put here, and the import comes later.
"""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from textual_image.widget import HalfcellImage as Image

_QUESTION = b"\x1b[16t\x1b[c"  # a cell's size, then the attributes, which every terminal gives
_CELL = re.compile(rb"\x1b\[6;(\d+);(\d+)t")
_ATTRIBUTES = re.compile(rb"\x1b\[\?([\d;]*)c")
_SIXEL = b"4"
_KITTY_TERMINALS = ("xterm-kitty", "xterm-ghostty")
LOCAL_SECONDS, REMOTE_SECONDS = 0.15, 1.0


@dataclass
class Graphics:
    widget: str = ""  # none where only coloured blocks could be drawn, in which no page is legible
    cell: tuple[int, int] = (10, 20)  # in pixels

    @property
    def draws_pictures(self) -> bool:
        return bool(self.widget)

    def understand(self, reply: bytes, term: str) -> None:
        if (cell := _CELL.search(reply)) and int(cell[1]) and int(cell[2]):
            self.cell = int(cell[2]), int(cell[1])
        if term in _KITTY_TERMINALS:
            self.widget = "TGPImage"
        elif (attributes := _ATTRIBUTES.search(reply)) and _SIXEL in attributes[1].split(b";")[1:]:
            self.widget = "SixelImage"

    def load(self) -> "type[Image] | None":
        """The widget for this terminal. Slow the first time, so not for the event loop."""
        if not self.widget:
            return None
        try:
            # textual-image has no public way to be told the answer, so its version is pinned.
            from textual_image import _terminal

            def do_not_ask(*_: object, **__: object) -> NoReturn:
                raise _terminal.TerminalError("The app is reading the terminal.")

            _terminal.capture_terminal_response = do_not_ask
            vars(_terminal.get_cell_size)["_result"] = _terminal.CellSize(*self.cell)
            from textual_image import widget
        except Exception:  # Supervising matters more than pictures.
            return None
        kind: type[Image] = getattr(widget, self.widget)
        return kind


@contextmanager
def asking_the_terminal() -> Iterator[Graphics]:
    """The answer is there once the block ends, so the terminal replies while the block works."""
    graphics, env = Graphics(), os.environ
    # A multiplexer answers for itself, whatever the terminal around it can show.
    if sys.platform == "win32" or "TMUX" in env or "STY" in env:
        yield graphics
        return
    import select
    import termios
    import tty

    settings, reply = termios.tcgetattr(0), b""
    ends = time.monotonic() + (REMOTE_SECONDS if "SSH_TTY" in env else LOCAL_SECONDS)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        os.write(1, _QUESTION)
        yield graphics
        while select.select([0], [], [], max(0, ends - time.monotonic()))[0]:
            reply += (piece := os.read(0, 1024))
            if not piece or _ATTRIBUTES.search(reply):
                break
    finally:
        termios.tcsetattr(0, termios.TCSANOW, settings)
    graphics.understand(reply, env.get("TERM", ""))
