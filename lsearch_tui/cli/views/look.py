"""`look` as text."""

from typing import Any

from lsearch_tui.cli.view import Terminal, view


@view("look")
def render(result: Any, params: Any, terminal: Terminal) -> str | None:
    look = result["look"]
    if params.get("elements"):
        return None
    if not look["truncated"]:
        return str(look["text"])
    offset = look.get("nextOffset", 0)
    return f"{look['text']}\n(More: --offset {offset}, --match TEXT, --within EL or --max-tokens N)"
