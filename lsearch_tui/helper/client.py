"""The helper as the workbench, the MCP server and the Python API reach it. Thread-safe."""

import json
import os
import threading
from _socket import SHUT_RDWR, socket
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from lsearch_tui.base import places
from lsearch_tui.base.deadline import Cancellation
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper import conversation, lifecycle, wire
from lsearch_tui.helper.caller_tasks import CallerTasks
from lsearch_tui.helper.environment import relevant
from lsearch_tui.helper.messages import CallRequest, Event, HelperRequest, Identity, Opened
from lsearch_tui.supervision.notices import Notice

if TYPE_CHECKING:
    from lsearch_tui.core.tab_text import TabText

ACCEPT_SECONDS = 15.0


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


class Stream:
    """A standing request, served by a thread of its own. `ended` gets why, unless it was closed."""

    def __init__(
        self,
        converse: Callable[[Cancellation, Callable[[], None]], object],
        ended: Callable[[LsearchError], object],
    ) -> None:
        self._cancellation, self._ended = Cancellation(), ended
        self._opened: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, args=(converse,), daemon=True)
        self._thread.start()
        self._opened.result()

    def _run(self, converse: Callable[[Cancellation, Callable[[], None]], object]) -> None:
        try:
            converse(self._cancellation, lambda: self._opened.set_result(None))
        except Exception as error:
            if not self._opened.done():
                self._opened.set_exception(error)
            elif not self._cancellation.error:
                known = isinstance(error, LsearchError)
                self._ended(error if known else LsearchError("internal_error", repr(error)))  # type: ignore[arg-type]

    def close(self) -> None:
        self._cancellation.cancel(LsearchError("cancelled", "Closed."))


class HelperClient:
    """Starts the helper when there is none. `options` are the global ones, such as `session`."""

    def __init__(
        self,
        source: Literal["workbench", "mcp", "python"],
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        options: Mapping[str, Any] | None = None,
        passphrase: str | None = None,
        throwaway: bool = False,
    ) -> None:
        env = os.environ if env is None else env
        self.folder = places.config_folder(env)
        self.options = dict(options or {})
        self.passphrase = passphrase
        self._cwd, self._env = cwd, dict(env)
        self._source, self._throwaway, self._token = source, throwaway, ""

    def call(
        self,
        action: str,
        params: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        on_notice: Callable[[Notice], object] = lambda notice: None,
        cancellation: Cancellation | None = None,
        can_ask: bool = False,
        keeps_input: bool = False,
    ) -> dict[str, Any]:
        """Run an action and return its result, or raise its `LsearchError`."""
        request: CallRequest = {
            "do": "call",
            "action": action,
            "params": dict(params or {}),
            "options": {**self.options, **(options or {})},
            "canAsk": can_ask,
            "keepsInput": keeps_input,
        }
        reply = self._ask(request, lambda _, notice: on_notice(json.loads(notice)), cancellation)
        result: dict[str, Any] = json.loads(reply)
        return result

    def hold(self, session: str | None, ended: Callable[[LsearchError], object]) -> Stream:
        """Keep the helper running. When the stream or this process ends, the session is closed."""
        return self._stream({"do": "hold", "session": session}, lambda event: None, ended)

    def supervise(
        self, hear: Callable[[Event], object], ended: Callable[[LsearchError], object]
    ) -> Stream:
        """Be an open workbench, hearing what happens.

        From now on this client's calls are the person's. A locked policy needs `passphrase`.
        """
        return self._stream({"do": "supervise"}, hear, ended)

    def view(
        self, tab: str, see: Callable[[bytes], object], ended: Callable[[LsearchError], object]
    ) -> Stream:
        """JPEGs of a tab as it changes. For a workbench only."""

        def converse(cancellation: Cancellation, opened: Callable[[], None]) -> None:
            opened()
            self._ask({"do": "view", "tab": tab}, lambda _, picture: see(picture), cancellation)

        return Stream(converse, ended)

    def text(self, tab: str, known: int | None = None) -> "TabText | None":
        """A tab's text, or None if its stamp is still `known`. For a workbench only."""
        reply = self._ask({"do": "text", "tab": tab, "known": known}, lambda *_: None, None)
        text: TabText | None = json.loads(reply)
        return text

    def _stream(
        self,
        request: HelperRequest,
        hear: Callable[[Event], object],
        ended: Callable[[LsearchError], object],
    ) -> Stream:
        def converse(cancellation: Cancellation, opened: Callable[[], None]) -> None:
            def heard(_: bytes, payload: bytes) -> None:
                event: Event | Opened = json.loads(payload)
                if event["type"] != "opened":
                    hear(event)
                    return
                self._token = event.get("token", self._token)
                opened()

            self._ask(request, heard, cancellation)

        return Stream(converse, ended)

    def _ask(
        self,
        request: HelperRequest,
        hear: Callable[[bytes, bytes], object],
        cancellation: Cancellation | None,
    ) -> bytes:
        cancellation = cancellation or Cancellation()
        cwd = self._cwd or os.getcwd()
        sender: Identity = {
            "source": self._source,
            "env": relevant(self._env),
            "cwd": cwd,
            "token": self._token,
            "throwaway": self._throwaway,
            "passphrase": self.passphrase,
        }
        action, params, timeout = "", {}, None
        if request["do"] == "call":
            action, params = request["action"], request["params"]
            timeout = request["options"].get("timeout")
        try:
            payload = json.dumps({**request, **sender}).encode()
        except (TypeError, ValueError) as error:
            raise LsearchError("usage_error", f"A parameter cannot be sent: {error}.") from None
        if len(payload) > wire.MAX_PAYLOAD:
            raise LsearchError("too_large", f"A request may have {wire.MAX_PAYLOAD >> 20} MiB.")
        seconds = min(timeout / 1000, ACCEPT_SECONDS) if type(timeout) is int else ACCEPT_SECONDS

        def tasks() -> CallerTasks:
            runner = CallerTasks(list(_strings(list(params.values()))), cwd, has_stdin=False)
            if isinstance(steps := params.get("steps"), str):
                runner.name_steps(steps.encode())
            return runner

        def converse(connection: socket, version: bytes) -> tuple[bytes, bytes]:
            def hang_up() -> None:
                with suppress(OSError):
                    connection.shutdown(SHUT_RDWR)

            with cancellation.waking(hang_up):
                if not cancellation.error:
                    end = conversation.converse(
                        connection, wire.REQUEST, payload, seconds, tasks, hear, version
                    )
            if cancellation.error:
                raise cancellation.error
            return end

        kind, reply = lifecycle.ask(self.folder, self._env, action, converse)
        if kind == wire.FAILURE:
            raise LsearchError.from_json(json.loads(reply))
        return reply
