"""The system keyring, as a caller's own surroundings lead to it."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError

VARIABLES = ("DBUS_SESSION_BUS_ADDRESS", "PYTHON_KEYRING_BACKEND")
_UNASKED_SECONDS = 1.0  # A keyring that takes longer is probably showing its dialog.
_WHAT = "waiting for the keyring"


class Keyring:
    """Entries are apart for each config folder. With no session bus, a caller gets the helper's.

    `unlocking` stops the request's clock, and gives the time that the person has.
    """

    def __init__(
        self,
        folder: Path,
        env: Mapping[str, str],
        deadline: Deadline,
        unlocking: Callable[[], AbstractContextManager[Deadline]],
    ) -> None:
        self._service = "lsearch-" + hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]
        self._env = {**os.environ, **{name: env[name] for name in VARIABLES if name in env}}
        self._deadline, self._unlocking = deadline, unlocking

    def get(self, key: str) -> Any:
        with suppress(TypeError, ValueError):
            return json.loads(self._run("get", key))

    def set(self, key: str, value: Any) -> None:
        self._run("set", key, json.dumps(value))

    def delete(self, key: str) -> None:
        self._run("delete", key)

    def _run(self, verb: str, key: str, value: str = "") -> Any:
        job = subprocess.Popen(
            [sys.executable, "-P", "-m", "lsearch_tui.storage.keyring_job"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._env,
        )
        order = json.dumps([verb, self._service, key, value]).encode()
        with job:
            try:
                reply = self._converse(job, order)
            except (LsearchError, OSError, ValueError):
                self._deadline.check_cancelled()
                reply = {"fault": "it did not answer"}
            finally:
                job.kill()
        if limit := reply.get("limit"):
            raise LsearchError(
                "too_large",
                f"Windows keeps {limit:,} characters in a credential, and with what "
                f"is stored beside it this one has {len(value):,}.",
                "Use a shorter one, or have the person enter it.",
            )
        if fault := reply.get("fault"):
            raise LsearchError("keyring_unavailable", f"There is no usable keyring ({fault}).")
        if bus := self._env.get(VARIABLES[0]):
            # An MCP client may have started the helper with none; later callers can now use it.
            os.environ.setdefault(VARIABLES[0], bus)
        return reply["stored"]

    def _converse(self, job: "subprocess.Popen[bytes]", order: bytes) -> Any:
        assert job.stdin and job.stdout
        with job.stdin as pipe:
            pipe.write(order)
        reply = json.loads(self._deadline.run(job.stdout.readline, _WHAT))
        if not reply.get("mayAsk"):
            return reply
        answer = (reader := ThreadPoolExecutor(1)).submit(job.stdout.readline)
        reader.shutdown(wait=False)
        with suppress(LsearchError):
            return json.loads(self._deadline.within(_UNASKED_SECONDS).result(answer, _WHAT))
        with self._unlocking() as patience:
            return json.loads(patience.result(answer, _WHAT))
