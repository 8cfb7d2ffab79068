"""Starting and ending a task."""

from typing import TypedDict

from lsearch_tui.base.text import to_json
from lsearch_tui.core.overview import TaskView
from lsearch_tui.mcp.replies import ToolReply
from lsearch_tui.mcp.schemas import field, record
from lsearch_tui.mcp.tool import tool
from lsearch_tui.mcp.tool_call import ToolCall


class TaskReply(TypedDict):
    task: TaskView | None


@tool(
    "Start or end a task",
    record({"words": field("string"), "sites": field("array", items=field("string"))}),
    TaskReply,
    changes=True,
    uses_web=False,
)
def task(call: ToolCall, words: str | None = None, sites: list[str] | None = None) -> ToolReply:
    """Have the person approve a job and the sites it needs. With no arguments, end it."""
    is_ending = words is None and sites is None
    done = (
        call.run("task end")
        if is_ending
        else call.run("task start", {"words": words, "site": sites})
    )
    return ToolReply(to_json({"task": done["task"]}), {"task": done["task"]}, from_page=False)
