"""The helper's side of `last_refusals.py`."""

import logging
import os
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress

from lsearch_tui.base.detached import DETACHED

_MODULE = "lsearch_tui.browser.cdp.last_refusals"
_log = logging.getLogger(__name__)


class Standby:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._is_over = False

    def start(self, stream: socket.socket, *, is_websocket: bool) -> None:
        """No other process could speak on an encrypted socket, or inherit one on Windows."""
        if sys.platform == "win32" or isinstance(stream, ssl.SSLSocket):
            return
        framing = "websocket" if is_websocket else "pipe"
        with self._lock:
            if self._is_over or (self._process and self._process.poll() is None):
                return
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", _MODULE, str(stream.fileno()), framing],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    pass_fds=[stream.fileno()],
                    **DETACHED,
                )
            except OSError as error:
                _log.warning("Nothing stands by in case the helper is killed: %s", error.strerror)
                return
            assert self._process.stdin
            os.set_blocking(self._process.stdin.fileno(), False)

    def tell_of(self, session: str, request: str) -> None:
        with self._lock, suppress(BrokenPipeError):
            if self._process and self._process.stdin:
                self._process.stdin.write(f"{session} {request}\n".encode())

    def dismiss(self) -> None:
        with self._lock:
            process, self._process, self._is_over = self._process, None, True
        if process:
            with process:
                process.kill()
