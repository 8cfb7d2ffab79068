"""The system keyring, as a caller's own surroundings lead to it."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError

VARIABLES = ("DBUS_SESSION_BUS_ADDRESS", "PYTHON_KEYRING_BACKEND")


class Keyring:
    """Entries are apart for each config folder. With no session bus, a caller gets the helper's."""

    def __init__(self, folder: Path, env: Mapping[str, str], deadline: Deadline) -> None:
        self._service = "lsearch-" + hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]
        self._env = {**os.environ, **{name: env[name] for name in VARIABLES if name in env}}
        self._deadline = deadline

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
        with job, self._deadline.cancellation.waking(job.kill):
            try:
                reply = json.loads(job.communicate(order, self._deadline.remaining())[0])
            except (subprocess.TimeoutExpired, ValueError):
                job.kill()
                self._deadline.check_cancelled()
                reply = {"fault": "it did not answer"}
        if fault := reply.get("fault"):
            raise LsearchError("keyring_unavailable", f"There is no usable keyring ({fault}).")
        if bus := self._env.get(VARIABLES[0]):
            # An MCP client may have started the helper with none; later callers can now use it.
            os.environ.setdefault(VARIABLES[0], bus)
        return reply["stored"]
