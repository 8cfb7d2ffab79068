"""The child's side of `worker`: pickled requests on stdin, pickled replies on stdout."""

import contextlib
import gc
import logging
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import IO, Any

import psutil

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.reading import jobs

MAX_MEMORY = 3 << 30
_RETIRE_ABOVE = 300 << 20  # Python keeps what a huge document made it take

Request = tuple[str, tuple[Any, ...], float]


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the replies
    # On Windows, loading a library that looks at stdin waits for whoever is reading it.
    incoming = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    logging.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    jobs.warm_up()
    gc.freeze()
    myself = psutil.Process()
    reply = None
    with contextlib.suppress(OSError):
        while True:
            pickle.dump((reply, myself.memory_info().rss > _RETIRE_ABOVE), replies)
            replies.flush()
            reply = _answer(*requests.get())
    os._exit(0)


def _listen(incoming: IO[bytes], requests: "queue.SimpleQueue[Request]") -> None:
    """The pipe closes when the parent dies, however it dies, and even in the middle of a job."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        os._exit(0)


def _answer(name: str, args: tuple[Any, ...], seconds: float) -> Any:
    _set_alarm(min(int(seconds), 86_400) + 5)  # ends native code that outlives the parent
    try:
        return getattr(jobs, name)(*args)
    except LsearchError as error:
        return error
    except (MemoryError, RecursionError):
        return LsearchError(
            "too_large", "The document is too complex to read.", "Read a part, with `within`."
        )
    except Exception as error:
        traceback.print_tb(error.__traceback__)
        return LsearchError("internal_error", f"Reading failed with {type(error).__name__}.")
    finally:
        _set_alarm(0)


def _set_alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)
