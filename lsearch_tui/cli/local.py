"""The command line in the caller's own process: when there is no helper, or it cannot serve."""

import os
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.places import config_folder
from lsearch_tui.base.text import from_json
from lsearch_tui.catalogue.command_line import Parsed
from lsearch_tui.catalogue.declarations import Action, Effect, holds
from lsearch_tui.cli import command, relay
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import run_program
from lsearch_tui.core.hub import Hub
from lsearch_tui.helper import conversation, lifecycle, wire
from lsearch_tui.helper.caller_tasks import CallerTasks


def _here(argv: list[str]) -> Invocation:
    return Invocation(
        argv,
        relay.working_folder(),
        os.environ,
        relay.terminals(),
        relay.write,
        CallerTasks(argv).perform,
    )


def run(argv: list[str], ending: tuple[bytes, bytes]) -> int:
    """`ending` is how the first try at relaying ended."""
    invocation = _here(argv)

    def proceed(parsed: Parsed) -> int:
        if isinstance(parsed.command, Action):
            return _run_action(invocation, parsed, parsed.command, ending)
        return run_program(invocation, parsed)

    return command.run(invocation, proceed)


def _run_action(
    invocation: Invocation, parsed: Parsed, action: Action, ending: tuple[bytes, bytes]
) -> int:
    folder = config_folder(invocation.env)
    if ending[0] == wire.FAILURE:
        raise LsearchError.from_json(from_json(ending[1]))
    is_stuck = ending[0] in (conversation.FROZEN, wire.OTHER_VERSION)
    if action.stuck_helper == "replace" and (is_stuck or not Path(folder, "helper.lock").exists()):
        lifecycle.stop(folder)
    elif ending[0] == wire.OTHER_VERSION and action.stuck_helper == "ask anyway":
        pass  # `ask` speaks as its version.
    elif is_stuck and action.stuck_helper == "ask anyway" and action.effect is Effect.TIGHTENS:
        return _run_without_helper(invocation, parsed, folder)  # It reads the state as it thaws.
    elif error := lifecycle.failure(*ending):
        raise error
    overridden = parsed.options.get("cdp") and action.effect is not Effect.INSPECTS
    if not (overridden or holds(action.needs_helper, parsed.params)):
        if (connection := lifecycle.find(folder, start_with=None)) is None:
            return _run_without_helper(invocation, parsed, folder)
        connection.close()
    kind, payload = lifecycle.ask(
        folder, invocation.env, action.name, lambda c, v: relay.relay(c, invocation.argv, v)
    )
    if kind != wire.EXIT:
        raise LsearchError.from_json(from_json(payload))
    return int(payload)


def _run_without_helper(invocation: Invocation, parsed: Parsed, folder: str) -> int:
    hub = Hub(Path(folder))
    try:
        return command.run_action(invocation, parsed, hub)
    finally:
        hub.database.close()


def report_output_failure(error: OSError) -> int:
    with suppress(OSError):
        failure = LsearchError("io_error", f"Cannot write the output: {error.strerror}.")
        command.report(_here([]), failure)
    return 1
