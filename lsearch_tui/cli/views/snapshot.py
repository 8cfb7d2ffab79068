"""`snapshot --format text`."""

from typing import Any

from lsearch_tui.base.text import printable
from lsearch_tui.browser.elements.lines import as_text
from lsearch_tui.cli.view import Terminal, view


@view("snapshot")
def render(result: Any, params: Any, terminal: Terminal) -> str | None:
    return printable(as_text(result["snapshot"])) if params.get("format") == "text" else None
