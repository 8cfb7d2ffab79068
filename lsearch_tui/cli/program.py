"""Commands that are programs rather than actions: they run in the caller's process, with no gate.

Each module of programs/ declares some, and imports what is heavy only when it runs.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

from lsearch_tui.catalogue.command_line import Parsed
from lsearch_tui.catalogue.declarations import Command, Group, actions, import_modules
from lsearch_tui.cli.invocation import Invocation

F = TypeVar("F", bound=Callable[..., int])
_declared: dict[str, Command] = {}


def program(name: str, *, group: Group, example: str) -> Callable[[F], F]:
    """Declare `function(invocation, …parameters) -> exit status`."""

    def declare(function: F) -> F:
        _declared[name] = Command(name, function, group, example)
        return function

    return declare


@cache
def commands() -> Mapping[str, Command]:
    """Every action and every program."""
    import_modules("lsearch_tui.cli.programs")
    return {**actions(), **_declared}


def run_program(invocation: Invocation, parsed: Parsed) -> int:
    assert parsed.command
    invocation.options = parsed.options
    status: int = parsed.command.function(invocation, **parsed.command.check(parsed.params))
    return status
