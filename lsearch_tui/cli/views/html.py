"""`html` without a path prints the markup itself."""

from typing import Any

from lsearch_tui.base.text import printable
from lsearch_tui.cli.view import Terminal, view


@view("html")
def render(result: dict[str, Any], params: dict[str, Any], terminal: Terminal) -> str | None:
    markup: str | None = result.get("html")
    return printable(markup) if markup and terminal.is_terminal else markup
