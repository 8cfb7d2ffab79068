from typing import Annotated

from lsearch_tui.catalogue.params import Param
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program


@program("mcp", group="Set up", example="mcp --idle-timeout 300")
def mcp(
    invocation: Invocation,
    *,
    idle_timeout: Annotated[
        int, Param("Exit after this long with no request; 0 is never", "SECONDS")
    ] = 0,
    verbose: Annotated[bool, Param("Log each call on stderr")] = False,
) -> int:
    """Serve MCP on stdin and stdout, for agents without a shell.

    With no browser chosen it uses a throwaway headless one. `lsearch init` prints the set-up.
    """
    import logging

    from lsearch_tui.browser.drivers import driver_for
    from lsearch_tui.mcp.server import serve

    driver_for(invocation.options.get("browser", "auto"))  # A wrong name fails now, not at a call.
    logging.basicConfig(format="lsearch mcp: %(message)s")
    # Ours alone: the SDK's own debug lines quote whole requests, typed passwords included.
    logging.getLogger("lsearch_tui").setLevel(logging.DEBUG if verbose else logging.WARNING)
    if invocation.is_terminal(0):
        invocation.err("This waits for an MCP client. `lsearch init` prints the set-up.\n")
    serve(invocation.options, invocation.env, idle_timeout)
