"""Windows' console, which is neither a file nor a terminal. Only Windows imports this."""

import sys

assert sys.platform == "win32"

import ctypes  # noqa: E402
import msvcrt  # noqa: E402

_OBEYS_ESCAPES = 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
_kernel = ctypes.windll.kernel32


def _handle(descriptor: int) -> ctypes.c_void_p:
    return ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))


def mode_of(descriptor: int) -> int | None:
    """None unless it is a console."""
    mode = ctypes.c_ulong()
    return mode.value if _kernel.GetConsoleMode(_handle(descriptor), ctypes.byref(mode)) else None


def write(descriptor: int, data: bytes) -> None:
    """Python's stream turns UTF-8 into characters. Bare bytes would be read by the code page."""
    _kernel.SetConsoleMode(_handle(descriptor), (mode_of(descriptor) or 0) | _OBEYS_ESCAPES)
    stream = (sys.stdout if descriptor == 1 else sys.stderr).buffer
    stream.write(data)
    stream.flush()


def typed(prompt: str, patience: float) -> str:
    from lsearch_tui.base.deadline import Deadline
    from lsearch_tui.base.errors import LsearchError

    def ask() -> str:
        with open("CONOUT$", "w") as screen, open("CONIN$") as keyboard:
            while msvcrt.kbhit():  # Keys typed ahead are no answer.
                msvcrt.getwch()
            print(prompt, end="", file=screen, flush=True)
            return keyboard.readline()

    if not _kernel.GetConsoleWindow():  # Agents run commands in a console that nobody sees.
        return ""
    try:
        return Deadline(patience).run(ask, "waiting for an answer")
    except LsearchError:
        return ""
