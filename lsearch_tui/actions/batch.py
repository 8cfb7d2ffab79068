"""Several commands for the price of one process start."""

from dataclasses import asdict
from typing import Annotated, Any, NotRequired, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.steps import parse_steps
from lsearch_tui.catalogue import command_line
from lsearch_tui.catalogue.caller import options_from
from lsearch_tui.catalogue.declarations import Action, Effect, action, actions
from lsearch_tui.catalogue.params import Param
from lsearch_tui.catalogue.steps import Step, StepReport, plan, run
from lsearch_tui.core import gate
from lsearch_tui.core.call import Call


class Steps(TypedDict):
    steps: list[StepReport]
    fromPerson: NotRequired[list[str]]


def _understand(words: list[str]) -> Step:
    parsed = command_line.parse(words, actions())
    command = parsed.command
    # A bare query is not taken for a search here: it is more likely a slip.
    if not isinstance(command, Action) or command.effect is Effect.DELEGATES or parsed.is_implied:
        raise LsearchError("usage_error", "That is not a command that a batch can run.")
    is_endless = any(p.spec.endless and parsed.params.get(p.name) for p in command.parameters)
    if is_endless or parsed.switches.keys() & {"help", "version"}:
        raise LsearchError("usage_error", "That flag cannot be used in a batch.")
    options_from(parsed.options)
    return Step(command, parsed.params, parsed.options)


@action("batch", effect=Effect.DELEGATES, example="steps.txt", needs_helper=True)
def batch(
    call: Call,
    file: Annotated[str, Param("The steps; - is stdin", "FILE")] = "-",
    *,
    steps: Annotated[str | None, Param("The steps themselves", prompted=True)] = None,
) -> Steps:
    """Run commands in order, stopping at the first failure.

    Give one command a line (# begins a comment), or a JSON list of lines or of lists of words.
    Quote as in a shell; a word with backslashes needs single quotes.
    Each step has its own --timeout and --format.
    On a failure, `error.steps` reports the steps so far.
    """
    with call.clock_stopped():
        text = call.caller.do_task("read-steps", file, b"") if steps is None else steps.encode()
    if not (planned := plan(parse_steps(text), _understand)):
        raise LsearchError("invalid_argument", "The batch has no steps.")

    told: list[str] = []

    def perform(number: int, step: Step) -> dict[str, Any]:
        call.progress(step.action.name, number, len(planned))
        options = options_from(asdict(call.options) | step.options)
        result = gate.run(call.hub, call.caller, step.action.name, step.params, options).result
        told.extend(result.pop("fromPerson", ()))
        text = call.caller.as_text(step.action.name, result, step.params)
        untold = {"notSent": result["notSent"]} if "notSent" in result else {}
        return result if text is None else {"text": text, **untold}

    reports, error = run(planned, perform)
    if error:
        error.details = {**error.details, "step": len(reports), "steps": reports}
        told += reports[-1]["error"].pop("fromPerson", ())
        error.details |= {"fromPerson": told} if told else {}
        raise error
    return {"steps": reports, "fromPerson": told} if told else {"steps": reports}
