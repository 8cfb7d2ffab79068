"""Serving a tool call on either protocol: its progress, its questions and its cancellation.

On the older protocol a question is a request to the client. On the stateless one it ends this
request, and the client's next brings the answer. The call waits meanwhile, so no step runs twice.
It does the same when the person takes long: the client hears `still_waiting` before it would give
up, and sends the same call again to take it up.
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
from lsearch_tui.mcp import replies, schemas
from lsearch_tui.mcp.tool import Tool, tools
from lsearch_tui.mcp.tool_call import ClientFacts, ClientRequest, Event, ToolCall
from lsearch_tui.mcp.workspace import Workspace

Context = ServerRequestContext[Any]
CallResponse = types.CallToolResult | types.InputRequiredResult
MOST_ROUNDS = 9  # The SDKs' clients give up at ten, and would lose the report of what was done.
PARKED_SECONDS = 3600.0
ANSWER_SECONDS = 45.0  # Many clients give up on a call after a minute.
_LOOK_EVERY = 0.5  # for a call that is older than that, and only now has to wait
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


def _identity(tool: Tool, arguments: dict[str, Any]) -> object:
    """A model that sends a call again may give it another reason, or more time."""
    given = schemas.given(arguments)
    return tool.definition.name, {k: v for k, v in given.items() if k not in ("why", "timeout")}


def _refusal(code: str, message: str, hint: str | None = None) -> types.CallToolResult:
    return replies.result(replies.failure(LsearchError(code, message, hint)), None)


class _RunningCall:
    def __init__(
        self, tool: Tool, arguments: dict[str, Any], workspace: Workspace, client: ClientFacts
    ) -> None:
        loop = asyncio.get_running_loop()
        self.name, self.identity = tool.definition.name, _identity(tool, arguments)
        self.events: asyncio.Queue[Event] = asyncio.Queue()
        self.asking: list[asyncio.Task[None]] = []
        self.outcome: types.CallToolResult | None = None

        def hear(event: Event) -> None:
            if isinstance(event, types.CallToolResult):
                self.outcome = event
            self.events.put_nowait(event)

        def tell(event: Event) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(hear, event)

        self.call = call = ToolCall(workspace, client, tell)
        threading.Thread(target=lambda: tell(tool.run(call, arguments)), daemon=True).start()

    async def next_event(self, answer_by: float) -> Event | None:
        """None once it is too late for a call that the person has kept waiting."""
        loop = asyncio.get_running_loop()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(answer_by):
                    return await self.events.get()
            if self.call.has_waited:
                return None
            answer_by = loop.time() + _LOOK_EVERY

    def cancel(self) -> None:
        self.call.cancellation.cancel(LsearchError("cancelled", "The client cancelled this."))
        for task in self.asking:
            task.cancel()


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
        # Those that no request waits on, each with the question that it was left at, if any.
        self._parked: dict[str, tuple[_RunningCall, ClientRequest | None]] = {}
        self._all: WeakSet[_RunningCall] = WeakSet()

    @property
    def any_waiting(self) -> bool:
        """Whether a call goes on between two of its rounds."""
        return any(running.outcome is None for running, _ in self._parked.values())

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> CallResponse:
        if (tool := tools().get(params.name)) is None:
            message = f"There is no tool {one_line(params.name, 60)!r}. Use: {', '.join(tools())}."
            raise MCPError(types.INVALID_PARAMS, message)
        arguments = params.arguments or {}
        identity = _identity(tool, arguments)
        for state, (running, question) in self._parked.items():
            if running.identity == identity and params.request_state in (None, state):
                del self._parked[state]
                if running.outcome and params.request_state is None:
                    words = "Nothing was run again. This is how the earlier, same call ended."
                    return replies.of_earlier_call(running.outcome, words)
                response = params.request_state and (params.input_responses or {}).get(_KEY)
                if question and response:
                    question.settle(response)
                elif question:
                    running.events.put_nowait(question)
                return await self._attend(context, running)
        if params.request_state is not None:
            return _refusal(
                "approval_not_found",
                "No call is waiting for that answer, and nothing was run again.",
                "Look at the page to see how far the earlier call got.",
            )
        if refusal := self._unfinished_business(tool, arguments):
            return refusal
        running = _RunningCall(tool, arguments, self._workspace, client_facts(context))
        self._all.add(running)
        return await self._attend(context, running)

    def _unfinished_business(
        self, tool: Tool, arguments: dict[str, Any]
    ) -> types.CallToolResult | None:
        """A model that has not heard how a call ended might do the same in other words."""
        for state, (running, question) in self._parked.items():
            if question:
                continue
            earlier = f"This call was not run: an earlier `{running.name}` call"
            if running.outcome is None and tool.takes_tab(arguments):
                hint = "Send that earlier call again, unchanged, to hear how it ends."
                return _refusal(
                    "still_waiting", f"{earlier} is still waiting for the person.", hint
                )
            if running.outcome and not tool.only_reads:
                del self._parked[state]
                words = f"{earlier} has ended since you last heard of it, as follows."
                return replies.of_earlier_call(running.outcome, words, in_place_of_another=True)
        return None

    async def _attend(self, context: Context, running: _RunningCall) -> CallResponse:
        loop, reports = asyncio.get_running_loop(), 0
        answer_by = loop.time() + ANSWER_SECONDS
        try:
            while (event := await running.next_event(answer_by)) is not None:
                if isinstance(event, types.CallToolResult):
                    return event
                if isinstance(event, str):
                    reports += 1
                    await context.session.report_progress(reports, None, one_line(event, 200))
                elif event.answer.done():
                    continue
                elif _is_stateless(context):
                    return types.InputRequiredResult(
                        input_requests={_KEY: event.request},
                        request_state=self._park(running, event),
                    )
                else:
                    # It may outlast this request: the person may be halfway through reading it.
                    running.asking.append(task := loop.create_task(_ask(context, event)))
                    # An answer from outside takes the question off the client's screen.
                    asyncio.wrap_future(event.answer).add_done_callback(task.cancel)
        except BaseException:
            running.cancel()
            raise
        self._park(running, None)
        return _refusal("still_waiting", "It is still waiting for the person, and is not done yet.")

    def _park(self, running: _RunningCall, question: ClientRequest | None) -> str:
        def abandon() -> None:
            if self._parked.pop(state, None):
                running.cancel()

        self._parked[state := secrets.token_urlsafe(16)] = running, question
        asyncio.get_running_loop().call_later(PARKED_SECONDS, abandon)
        return state

    def cancel_all(self) -> None:
        for running in list(self._all):
            running.cancel()
