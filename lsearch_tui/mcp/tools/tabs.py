"""Listing tabs and moving between them."""

from collections import defaultdict
from typing import Any, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.mcp.replies import DEFAULT_TOKENS, ToolReply, fenced, fitting
from lsearch_tui.mcp.schemas import field, record
from lsearch_tui.mcp.tool import tool
from lsearch_tui.mcp.tool_call import ToolCall


class TabLine(TypedDict):
    targetId: str
    title: str
    url: str
    session: str | None


class TabsReply(TypedDict):
    tabs: list[TabLine]
    current: str | None
    total: int


@tool(
    "Manage tabs",
    record(
        {
            "action": field("string", enum=["list", "new", "use", "close"]),
            "id": field("string", "use, close"),
            "url": field("string", "new"),
        }
    ),
    TabsReply,
    changes=True,
    moves_tab=True,
)
def tabs(call: ToolCall, action: str = "list", **params: Any) -> ToolReply:
    """List tabs, or open, switch to or close one. Other tools work in the current tab."""
    if params.keys() - {"list": set(), "new": {"url"}}.get(action, {"id"}):
        raise LsearchError("usage_error", "`url` goes with new, and `id` with use or close.")
    if action == "new":
        call.run("tabs use", {"id": call.run("tabs new", params)["tab"]["targetId"]})
    elif action != "list":
        call.run(f"tabs {action}", params)
    found = call.run("tabs list")
    current, mine = found["current"], call.workspace.helper(call.client.name).options["session"]
    listed = [
        TabLine(
            targetId=tab["targetId"],
            title=one_line(tab["title"], 100),
            url=one_line(tab["url"], 300),
            session=tab["session"],
        )
        for tab in sorted(
            found["tabs"], key=lambda t: (t["targetId"] != current, t["session"] != mine)
        )
    ]
    shown = fitting(listed, DEFAULT_TOKENS)
    owners = defaultdict(lambda: "another agent's", {mine: "yours", None: "the person's"})
    lines = [f"{t['targetId']} ({owners[t['session']]}) {t['url']} {t['title']}" for t in shown]
    heading = f"{len(shown)} of {len(listed)} tabs. Current: {current or 'none'}."
    text = heading + "\n" + fenced("\n".join(lines), "")
    return ToolReply(text, {"tabs": shown, "current": current, "total": len(listed)})
