import threading
import time


def until(look, timeout=30):
    """Return `look()` once it is true. For outside state that offers no event to wait on."""
    ends = time.monotonic() + timeout
    while not (value := look()):
        assert time.monotonic() < ends, "the condition never came true"
        threading.Event().wait(0.02)
    return value
