"""`receipt` as the text that it is."""

from typing import Any

from lsearch_tui.cli.view import Terminal, view


@view("receipt")
def render(result: Any, params: Any, terminal: Terminal) -> str | None:
    text: str | None = result.get("text")
    return text
