"""`read` and `fetch` as markdown or bare text."""

from typing import Any

from lsearch_tui.base.text import printable
from lsearch_tui.cli.view import Terminal, view
from lsearch_tui.reading import layout


def prefer_markdown(params: dict[str, Any], terminal: Terminal) -> None:
    """Fields are data, so asking for them gives JSON unless a format is named."""
    wants_data = terminal.json or any(params.get(name) for name in ("fields", "extract", "no_text"))
    if not params.get("format") and not wants_data:
        params["format"] = "markdown"


@view("read", prepare=prefer_markdown)
@view("fetch", prepare=prefer_markdown)
def render(result: dict[str, Any], params: dict[str, Any], terminal: Terminal) -> str | None:
    page, fenced = result["page"], bool(params.get("fence"))
    if params.get("no_text") or params.get("format") not in ("markdown", "text"):
        return None
    if params["format"] == "text":
        text = layout.as_text(page, fenced=fenced)
    else:
        budget = params.get("max_tokens")
        text = layout.as_markdown(page, fenced=fenced, max_tokens=budget, prefix="--")
    return printable(text) if terminal.is_terminal else text
