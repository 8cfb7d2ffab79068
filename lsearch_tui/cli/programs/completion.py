from typing import Annotated, Literal

from lsearch_tui.catalogue.params import Param
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import commands, program
from lsearch_tui.cli.programs import print_result


@program("completion", group="Set up", example="completion bash")
def completion(
    invocation: Invocation, shell: Annotated[Literal["bash", "zsh", "fish"], Param("The shell")]
) -> int:
    """Print a shell's completions for commands, flags and their values.

    Load them with `eval "$(lsearch completion bash)"`, the same for zsh after compinit, or
    `lsearch completion fish | source`.
    """
    from lsearch_tui.cli.completions import script

    text = script(shell, commands())
    if invocation.terminal.json:
        print_result(invocation, script=text)
    else:
        invocation.out(text)
    return 0
