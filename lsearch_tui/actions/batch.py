"""Several commands for the price of one process start."""

from dataclasses import asdict
from typing import Annotated, Any, NotRequired, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.steps import parse_steps
from lsearch_tui.core import command_line, gate
from lsearch_tui.core.call import Call
from lsearch_tui.core.caller import options_from
from lsearch_tui.core.catalogue import Effect, action, actions
from lsearch_tui.core.command_line import Parsed
from lsearch_tui.core.params import Param


class Step(TypedDict):
    step: int
    action: str
    ok: bool
    result: NotRequired[dict[str, Any]]
    error: NotRequired[dict[str, Any]]


class Steps(TypedDict):
    steps: list[Step]


def _parse(number: int, words: list[str]) -> Parsed:
    try:
        parsed = command_line.parse(words, actions())
        name = parsed.command.name if parsed.command else ""
        # A bare query is not taken for a search here: it is more likely a slip.
        if name in ("", "batch") or (name == "search" and "search" not in words):
            raise LsearchError("usage_error", "That is not a command that a batch can run.")
        if parsed.switches.keys() & {"help", "version"} or parsed.params.get("follow"):
            raise LsearchError("usage_error", "That flag cannot be used in a batch.")
        options_from(parsed.options)
    except LsearchError as error:
        message = f"Step {number}: {error.message} Nothing was run."
        raise LsearchError(error.code, message, error.hint) from None
    return parsed


@action("batch", effect=Effect.DELEGATES, group="Act", example="batch steps.txt", needs_helper=True)
def batch(
    call: Call,
    file: Annotated[str, Param("The steps; - is stdin", "FILE")] = "-",
    *,
    steps: Annotated[str | None, Param("The steps themselves", prompted=True)] = None,
) -> Steps:
    """Run commands in order, stopping at the first failure.

    Give one command a line (# begins a comment), or a JSON list of lines or of lists of words.
    Quote as in a shell; a word with backslashes needs single quotes.
    Each step has its own --timeout. On a failure, `error.steps` reports the steps so far.
    """
    with call.clock_stopped():
        text = call.caller.errand("read-steps", file, b"") if steps is None else steps.encode()
    plan = [_parse(number, words) for number, words in enumerate(parse_steps(text), 1)]
    if not plan:
        raise LsearchError("invalid_argument", "The batch has no steps.")
    reports: list[Step] = []
    for number, parsed in enumerate(plan, 1):
        assert parsed.command
        name, options = parsed.command.name, options_from(asdict(call.options) | parsed.options)
        call.progress(name, number, len(plan))
        try:
            result = gate.run(call.hub, call.caller, name, parsed.params, options).result
        except LsearchError as error:
            reports.append({"step": number, "action": name, "ok": False, "error": error.to_json()})
            details = {**error.details, "step": number, "steps": reports}
            message = f"Step {number} ({name}): {error.message}"
            raise LsearchError(error.code, message, error.hint, details) from None
        result = {key: value for key, value in result.items() if key != "ok"}
        reports.append({"step": number, "action": name, "ok": True, "result": result})
    return {"steps": reports}
