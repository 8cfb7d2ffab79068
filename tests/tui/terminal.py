"""A program on a pseudo-terminal, for what Pilot cannot see: escapes, exits and timings."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import threading
import time

ESCAPE = re.compile(r"\x1b(\[[0-9;?<>=$]*[a-zA-Z]|[\]_][^\a\x1b]*(\a|\x1b\\))")
LEFT_THE_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self, command, env, size=(160, 48), *, has_sixel=False):
        self._attributes = b"\x1b[?62;4;22c" if has_sixel else b"\x1b[?62;22c"
        self._ours, self._theirs = pty.openpty()
        columns, rows = size
        pixels = struct.pack("4H", rows, columns, columns * 8, rows * 16)
        fcntl.ioctl(self._theirs, termios.TIOCSWINSZ, pixels)
        self._settings = termios.tcgetattr(self._theirs)
        self._arrived = threading.Condition()
        self._output = bytearray()
        self.arrivals = []  # when each piece of output came
        self.started = time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._theirs)
        self.process = subprocess.Popen(command, env=env, cwd=env["HOME"], **streams)
        # With a descriptor of its own, or it could read a later terminal with this one's number.
        threading.Thread(target=self._drain, args=(os.dup(self._ours),), daemon=True).start()

    def _drain(self, ours):
        with contextlib.suppress(OSError), open(ours, "rb", buffering=0):
            while chunk := os.read(ours, 1 << 20):
                if b"\x1b[c" in chunk:  # Every terminal answers this.
                    os.write(ours, self._attributes)
                with self._arrived:
                    self.arrivals.append(time.perf_counter())
                    self._output += chunk
                    self._arrived.notify_all()

    @property
    def output(self):
        return self._output.decode(errors="replace")

    @property
    def text(self):
        return ESCAPE.sub("", self.output)

    @property
    def is_restored(self):
        return LEFT_THE_SCREEN in self.output and termios.tcgetattr(self._theirs) == self._settings

    def forget(self):
        with self._arrived:
            self._output.clear()
            self.arrivals.clear()

    def shows(self, text, timeout):
        with self._arrived:
            return self._arrived.wait_for(lambda: text in self.text, timeout)

    def wait_for(self, text, timeout=60):
        assert self.shows(text, timeout), f"{text!r} never came, after: {self.text[-3000:]}"

    def press(self, keys):
        os.write(self._ours, keys.encode())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._theirs)
        os.close(self._ours)
