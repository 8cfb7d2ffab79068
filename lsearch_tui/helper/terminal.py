"""Asking whoever sits at the controlling terminal. An agent's pipes cannot answer for them."""

import os
import select
import sys
from contextlib import suppress

_PATIENCE = 60.0


def _typed(prompt: str) -> str:
    if sys.platform == "win32":
        from lsearch_tui.helper import windows_console

        return windows_console.typed(prompt, _PATIENCE)
    import termios

    with open("/dev/tty", "r+b", buffering=0) as terminal:
        if os.tcgetpgrp(terminal.fileno()) != os.getpgrp():  # A background job would be stopped.
            return ""
        termios.tcflush(terminal, termios.TCIFLUSH)  # Keys typed ahead are no answer.
        terminal.write(prompt.encode())
        is_answered = select.select([terminal], [], [], _PATIENCE)[0]
        return terminal.read(100).decode(errors="replace") if is_answered else ""


def confirmed(question: str) -> bool:
    with suppress(OSError):  # There is no terminal.
        return _typed(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    return False
