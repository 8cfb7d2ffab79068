"""The helper's side of one request."""

import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json, to_json
from lsearch_tui.helper import wire

TYPING_SECONDS = 3600.0
TASK_GRACE_SECONDS = 2.0


class Peer:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._sending, self._on_task = threading.Lock(), threading.Lock()
        self._reply: Future[bytes] = Future()
        self._ends, self._has_sent = 0.0, False
        self.cancellation = Cancellation()

    def serve(self, handle: Callable[[], None]) -> None:
        listening = threading.Thread(target=self._listen, daemon=True)
        listening.start()
        try:
            handle()
        except LsearchError as error:
            self.send(wire.FAILURE, to_json(error.to_json()).encode())
        except (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError):
            malformed = LsearchError("json_error", "The helper did not understand the request.")
            self.send(wire.FAILURE, to_json(malformed.to_json()).encode())
        finally:
            with suppress(OSError):
                self._connection.shutdown(socket.SHUT_RDWR)
            listening.join()

    def _listen(self) -> None:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, InvalidStateError):
            while True:
                kind, payload = wire.receive(self._connection)
                if kind == wire.TASK_DONE:
                    self._reply.set_result(payload)
                else:
                    self._reply.set_exception(LsearchError.from_json(from_json(payload)))
        self.cancellation.cancel(LsearchError("cancelled", "The caller went away."))

    def send(self, kind: bytes, payload: bytes = b"") -> None:
        """A client that has gone is noticed by the listening thread, which cancels the work."""
        if len(payload) > wire.MAX_PAYLOAD:
            raise LsearchError(
                "too_large", f"A reply may have {wire.MAX_PAYLOAD >> 20} MiB at most."
            )
        with self._sending, suppress(OSError):
            wire.send(self._connection, kind, payload)

    def expect(self, seconds: float) -> None:
        self._ends = time.monotonic() + seconds
        self.send(wire.PATIENCE, b"%f" % seconds)

    def sending(self) -> None:
        if not self._has_sent:
            self._has_sent = True
            self.send(wire.SENDING)

    def do_task(self, name: str, argument: str, data: bytes) -> bytes:
        if "\0" in argument:
            raise LsearchError("invalid_argument", "A path cannot contain a NUL character.")
        # A frozen caller must not keep a tab locked, but a person may take their time typing.
        typed = name in ("prompt", "confirm", "read-steps")
        seconds = TYPING_SECONDS if typed else self._ends - time.monotonic() + TASK_GRACE_SECONDS
        deadline, what = Deadline(seconds, self.cancellation), "waiting for the caller"
        order = b"\0".join([name.encode(), os.fsencode(argument), data])
        with self._on_task:
            self._reply = reply = Future[bytes]()
            deadline.run(lambda: self.send(wire.TASK, order), what)
            return deadline.result(reply, what)
