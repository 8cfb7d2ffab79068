from lsearch_tui.base.errors import LsearchError
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program


@program("ui", group="Supervise", example="ui")
def ui(invocation: Invocation) -> int:
    """Open the workbench, to watch agents, govern them, and use the browser yourself."""
    if not (invocation.is_terminal(0) and invocation.is_terminal(1)):
        hint = "Run it in a terminal, or use the other commands, which need none."
        raise LsearchError("usage_error", "The workbench needs a terminal.", hint)
    from lsearch_tui.helper.client import HelperClient
    from lsearch_tui.tui.run import run_workbench

    return run_workbench(HelperClient("workbench", env=invocation.env))
