"""A page's text and controls together."""

from typing import Any, TypedDict

from lsearch_tui.mcp.replies import Fenced, ToolReply, fenced
from lsearch_tui.mcp.schemas import Json, field, fields_of, record
from lsearch_tui.mcp.tool import URL, tool
from lsearch_tui.mcp.tool_call import ToolCall
from lsearch_tui.page.look import Look
from lsearch_tui.reading.model import CHARS_PER_TOKEN


class LookReply(TypedDict):
    look: Look


def in_fence(seen: Json) -> str:
    """It has kept to its own budget, which knows what not to cut."""
    return fenced(seen["text"], seen["url"], 2 * len(seen["text"]) // CHARS_PER_TOKEN + 2000)


@tool(
    "Look at a page",
    record(
        {"url": field("string", URL)}
        | fields_of("look", match="", within="Ref or CSS", offset="", max_tokens="Default 2000")
    ),
    LookReply,
)
def look(call: ToolCall, url: str | None = None, **params: Any) -> ToolReply:
    """See a page's text and controls, each with a ref such as @e3 for interact."""
    opened = call.run("open", {"url": url, "look": True}) if url is not None else {}
    seen = opened["look"] if "look" in opened and not params else call.run("look", params)["look"]
    text = in_fence(seen)
    return ToolReply(text, {"look": seen | {"text": Fenced(text)}})
