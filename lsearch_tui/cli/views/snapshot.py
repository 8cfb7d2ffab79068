"""`snapshot --format text`."""

from typing import Any

from lsearch_tui.base.text import printable
from lsearch_tui.cli.view import Terminal, view
from lsearch_tui.page.snapshot_text import as_text


@view("snapshot", is_format=True)
def render(result: Any, params: Any, terminal: Terminal) -> str | None:
    if params.get("format") != "text":
        return None
    return printable(as_text(result["snapshot"], "raise --limit, or use --match or --within"))
