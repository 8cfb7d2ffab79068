from lsearch_tui.base.text import to_json
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program


@program("demo", group="Supervise", example="demo")
def demo(invocation: Invocation) -> int:
    """Supervise a scripted agent, in a throwaway browser and with no network.

    With --json, or with no terminal, it plays unattended and prints each step's outcome.
    """
    from lsearch_tui.demo import play

    if invocation.is_terminal(0) and invocation.is_terminal(1) and not invocation.terminal.json:
        return play.attended()
    result = {"ok": True, "steps": play.unattended()}
    invocation.out(to_json(result, pretty=invocation.has_switch("--pretty")) + "\n")
    return 0
