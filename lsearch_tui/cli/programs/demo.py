from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program
from lsearch_tui.cli.programs import print_result


@program("demo", group="Supervise", example="demo")
def demo(invocation: Invocation) -> int:
    """Supervise a scripted agent, in a throwaway browser and with no network.

    With --json, or with no terminal, it plays unattended and prints each step's outcome.
    """
    from lsearch_tui.demo import play

    if invocation.is_terminal(0) and invocation.is_terminal(1) and not invocation.terminal.json:
        return play.attended()
    print_result(invocation, steps=play.unattended())
    return 0
