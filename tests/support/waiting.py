import threading
import time

import psutil


def until(look, timeout=30):
    """Return `look()` once it is true. For outside state that offers no event to wait on."""
    began = time.monotonic()
    while not (value := look()):
        waited = time.monotonic() - began
        assert waited < timeout, "the condition never came true"
        # A look may be a whole command, which takes the processor from what it waits for.
        threading.Event().wait(min(0.02 + waited / 2, 0.25))
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
