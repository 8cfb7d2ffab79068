"""Serving a tool call on either protocol: its progress, its questions and its cancellation.

On the older protocol a question is a request to the client. On the stateless one it ends this
request, and the client's next brings the answer. The call waits meanwhile, so no step runs twice.
"""

import asyncio
import secrets
import sys
import threading
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.mcp import replies
from lsearch_tui.mcp.tool import Tool, tools
from lsearch_tui.mcp.tool_call import ClientFacts, ClientRequest, Event, ToolCall
from lsearch_tui.mcp.workspace import Workspace

Context = ServerRequestContext[Any]
CallResponse = types.CallToolResult | types.InputRequiredResult
MOST_ROUNDS = 9  # The SDKs' clients give up at ten, and would lose the report of what was done.
PARKED_SECONDS = 3600.0
_KEY = "question"


def _is_stateless(context: Context) -> bool:
    return context.protocol_version in MODERN_PROTOCOL_VERSIONS


def client_facts(context: Context) -> ClientFacts:
    params = context.session.client_params
    offers = context.session.client_capabilities or types.ClientCapabilities()
    asking = offers.elicitation
    return ClientFacts(
        name=params.client_info.name if params else "mcp",
        can_elicit=asking is not None and (asking.form is not None or asking.url is None),
        can_sample=offers.sampling is not None,
        most_questions=MOST_ROUNDS if _is_stateless(context) else sys.maxsize,
    )


class _RunningCall:
    def __init__(
        self, tool: Tool, arguments: dict[str, Any], workspace: Workspace, client: ClientFacts
    ) -> None:
        loop = asyncio.get_running_loop()
        self.request = (tool.definition.name, arguments)
        self.events: asyncio.Queue[Event] = asyncio.Queue()

        def tell(event: Event) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self.events.put_nowait, event)

        self.call = call = ToolCall(workspace, client, tell)
        self.thread = threading.Thread(target=lambda: tell(tool.run(call, arguments)), daemon=True)
        self.thread.start()

    def cancel(self) -> None:
        self.call.cancellation.cancel(LsearchError("cancelled", "The client cancelled this."))


async def _ask(context: Context, question: ClientRequest) -> None:
    is_approval = isinstance(question.request, types.ElicitRequest)
    kind: Any = types.ElicitResult if is_approval else types.CreateMessageResult
    try:
        question.settle(await context.session.send_request(question.request, kind))
    except (MCPError, ValidationError):
        question.settle(None)


class RunningCalls:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._parked: dict[str, tuple[_RunningCall, ClientRequest]] = {}
        self._all: WeakSet[_RunningCall] = WeakSet()

    @property
    def any_waiting(self) -> bool:
        """Whether a call goes on between two of its rounds."""
        return any(running.thread.is_alive() for running, _ in self._parked.values())

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> CallResponse:
        if (tool := tools().get(params.name)) is None:
            message = f"There is no tool {one_line(params.name, 60)!r}. Use: {', '.join(tools())}."
            raise MCPError(types.INVALID_PARAMS, message)
        arguments = params.arguments or {}
        if params.request_state is None:
            running = _RunningCall(tool, arguments, self._workspace, client_facts(context))
            self._all.add(running)
            return await self._attend(context, running)
        parked = self._parked.get(params.request_state)
        if parked is None or parked[0].request != (params.name, arguments):
            error = LsearchError(
                "approval_not_found",
                "No call is waiting for that answer, and nothing was run again.",
                "Look at the page to see how far the earlier call got.",
            )
            return replies.result(replies.failure(error), None)
        running, question = self._parked.pop(params.request_state)
        if (response := (params.input_responses or {}).get(_KEY)) is None:
            running.events.put_nowait(question)
        else:
            question.settle(response)
        return await self._attend(context, running)

    async def _attend(self, context: Context, running: _RunningCall) -> CallResponse:
        loop, reports = asyncio.get_running_loop(), 0
        asking: list[asyncio.Task[None]] = []
        try:
            while not isinstance(event := await running.events.get(), types.CallToolResult):
                if isinstance(event, str):
                    reports += 1
                    await context.session.report_progress(reports, None, one_line(event, 200))
                elif event.answer.done():
                    continue
                elif _is_stateless(context):
                    return self._park(running, event)
                else:
                    asking.append(task := loop.create_task(_ask(context, event)))
                    # An answer from outside takes the question off the client's screen.
                    asyncio.wrap_future(event.answer).add_done_callback(task.cancel)
        except BaseException:
            running.cancel()
            raise
        finally:
            for task in asking:
                task.cancel()
        return event

    def _park(self, running: _RunningCall, question: ClientRequest) -> types.InputRequiredResult:
        def abandon() -> None:
            if self._parked.pop(state, None):
                running.cancel()

        self._parked[state := secrets.token_urlsafe(16)] = running, question
        asyncio.get_running_loop().call_later(PARKED_SECONDS, abandon)
        return types.InputRequiredResult(
            input_requests={_KEY: question.request}, request_state=state
        )

    def cancel_all(self) -> None:
        for running in list(self._all):
            running.cancel()
