from collections.abc import Sequence
from typing import Annotated

from lsearch_tui.catalogue.params import Param
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program


@program("help", group="Set up", example="help search")
def show(
    invocation: Invocation, command: Annotated[Sequence[str], Param("What to explain")] = ()
) -> int:
    """Explain a command, or list them all."""
    from lsearch_tui.cli.command import show_help

    return show_help(invocation, " ".join(command))
