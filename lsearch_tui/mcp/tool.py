"""Declaring a tool, and running one."""

import inspect
import logging
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any, NotRequired, TypedDict

from mcp import types

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.turns import Turns
from lsearch_tui.catalogue.caller import OPTIONS
from lsearch_tui.catalogue.declarations import import_modules
from lsearch_tui.mcp import replies, schemas
from lsearch_tui.mcp.replies import ToolReply
from lsearch_tui.mcp.schemas import Json
from lsearch_tui.mcp.tool_call import ToolCall

Function = Callable[..., ToolReply]
URL = "Omit for the current page"
TIMEOUT = {"timeout": schemas.field("integer", "ms")}
WHY = {"why": schemas.field("string", "For the person")}
MAX_TOKENS = {"maxTokens": schemas.field("integer", "Default 4000")}
TURN_SECONDS = 45.0  # Many clients give up on a call after a minute.
log = logging.getLogger(__name__)
_turns = Turns(busy="Another command is using that tab.")


class Failure(TypedDict):
    code: str
    message: str
    hint: str


class Envelope(TypedDict):
    """What any result may hold. Some clients check an error against the schema too."""

    ok: bool
    error: NotRequired[Failure]
    untrusted: NotRequired[str]
    browserNote: NotRequired[str]
    fromPerson: NotRequired[list[str]]
    notSent: NotRequired[list[dict[str, str]]]
    earlierCall: NotRequired[str]


@dataclass(frozen=True)
class Tool:
    definition: types.Tool
    function: Function
    moves_tab: bool

    @property
    def only_reads(self) -> bool:
        return bool(self.definition.annotations and self.definition.annotations.read_only_hint)

    def takes_tab(self, arguments: Mapping[str, Any]) -> bool:
        return self.moves_tab or arguments.get("url") is not None

    def run(self, call: ToolCall, arguments: Mapping[str, Any]) -> types.CallToolResult:
        """Raises nothing: every failure is a result that the model can read."""
        name, schema = self.definition.name, self.definition.input_schema
        try:
            # Every tool takes `why`. Offering it on each would cost a model more than it gave.
            values = schemas.checked(
                {**schema, "properties": schema["properties"] | WHY}, arguments
            )
            call.timeout, call.why = values.pop("timeout", None), values.pop("why", None)
            call.only_reads = self.only_reads
            schemas.check(OPTIONS, {"timeout": call.timeout}, {})
            # A model may send calls at once. None may take the tab away between another's steps.
            turn = _turns.held(Deadline(TURN_SECONDS, call.cancellation))
            with turn if self.takes_tab(values) else nullcontext():
                reply = self.function(call, **values)
        except LsearchError as error:
            log.info("%s failed: %s", name, error.code)
            reply = replies.failure(error)
        except Exception as error:
            log.exception("%s failed", name)
            fault = LsearchError("internal_error", f"Unexpected {type(error).__name__}.")
            reply = replies.failure(fault)
        return replies.result(reply, call.notes, call.not_sent, call.from_person)


_declared: dict[str, Tool] = {}


def tool(
    title: str,
    inputs: Json,
    output: Any,
    *,
    changes: bool = False,
    uses_web: bool = True,
    moves_tab: bool = False,
) -> Callable[[Function], Function]:
    """Declare `function(call, **arguments)`. Its name and docstring are what the model reads.

    `output` is the type of its structured content, or None if it gives a picture.
    """

    def declare(function: Function) -> Function:
        envelope = schemas.of_type(Envelope)
        envelope["properties"] |= schemas.of_type(output)["properties"] if output else {}
        definition = types.Tool(
            name=function.__name__,
            title=title,
            description=" ".join((inspect.getdoc(function) or "").split()),
            input_schema=inputs,
            output_schema=envelope if output else None,
            annotations=types.ToolAnnotations(
                title=title,
                read_only_hint=not changes,
                destructive_hint=changes,
                idempotent_hint=not changes,
                open_world_hint=uses_web,
            ),
        )
        _declared[definition.name] = Tool(definition, function, moves_tab)
        return function

    return declare


@cache
def tools() -> Mapping[str, Tool]:
    import_modules("lsearch_tui.mcp.tools")
    return _declared
