"""A page's elements, a line each."""

from typing import Any, TypedDict

from lsearch_tui.base.text import count_tokens, one_line
from lsearch_tui.mcp.replies import Fenced, ToolReply, budget, fenced, fitting
from lsearch_tui.mcp.schemas import Json, field, fields_of, record
from lsearch_tui.mcp.tool import MAX_TOKENS, URL, tool
from lsearch_tui.mcp.tool_call import ToolCall
from lsearch_tui.page import snapshot_text


class Elements(TypedDict):
    url: str
    title: str
    text: str
    total: int
    truncated: bool


class SnapshotReply(TypedDict):
    snapshot: Elements


def _element_lines(listing: Json, tokens: int) -> str:
    """The listing as text, cut to whole lines. It is changed to hold only those."""
    shown = fitting(listing["elements"], tokens, snapshot_text.line)
    listing["truncated"] |= len(shown) < len(listing["elements"])
    listing["elements"] = shown
    return snapshot_text.as_text(listing, "raise limit and maxTokens, or use match or within")


@tool(
    "List a page's elements",
    record(
        {"url": field("string", URL)}
        | fields_of(
            "snapshot",
            match="Only those mentioning this",
            within="Only inside this ref or CSS",
            diff="Only changes",
            limit="",
        )
        | MAX_TOKENS
    ),
    SnapshotReply,
)
def snapshot(
    call: ToolCall, url: str | None = None, max_tokens: int | None = None, **params: Any
) -> ToolReply:
    """List only the controls, with their refs."""
    tokens = budget(max_tokens)
    if url is not None:
        call.run("open", {"url": url})
    listing = call.run("snapshot", params)["snapshot"]
    listing["title"] = one_line(listing["title"], 200)
    heading = f"# {listing['title']}\n"
    room = tokens - count_tokens(fenced(heading, listing["url"]))
    text = fenced(heading + _element_lines(listing, room), listing["url"], tokens)
    listing["text"] = Fenced(text)
    return ToolReply(text, {"snapshot": {key: listing[key] for key in Elements.__annotations__}})
