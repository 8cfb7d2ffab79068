"""Commands that run in the caller's own process: a module each."""

from lsearch_tui.base.text import to_json
from lsearch_tui.cli.invocation import Invocation


def print_result(invocation: Invocation, **result: object) -> None:
    invocation.out(to_json({"ok": True, **result}, pretty=invocation.has_switch("--pretty")) + "\n")
