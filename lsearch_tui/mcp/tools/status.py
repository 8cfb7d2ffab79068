"""Where the agent stands: its browser, the policy and the engines."""

from typing import Any, TypedDict

from lsearch_tui.base.text import to_json
from lsearch_tui.core.overview import PolicyView, Status
from lsearch_tui.mcp.replies import ToolReply
from lsearch_tui.mcp.schemas import record
from lsearch_tui.mcp.tool import tool
from lsearch_tui.mcp.tool_call import ToolCall
from lsearch_tui.mcp.workspace import THROWAWAY_NOTE


class StatusReply(TypedDict, total=False):
    status: Status
    session: str
    throwaway: bool
    doctor: dict[str, Any]
    policy: PolicyView
    defaultEngine: str
    engines: dict[str, list[str]]  # the filters that each supports


@tool("Check the browser", record({}), StatusReply, uses_web=False)
def status(call: ToolCall) -> ToolReply:
    """Say which browser is in use, what the policy allows, and which search engines there are."""
    doctor = call.inspect("doctor")
    report = {
        "status": doctor["status"],
        "session": call.workspace.helper(call.client.name).options["session"],
        "throwaway": call.workspace.lacks_browser(doctor["status"]),
        # Not its endpoints: with one, another of the agent's tools could go round the gate.
        "doctor": {
            "note": doctor["selection"].get("note"),
            "installed": sorted(
                {
                    found["brand"]
                    for one in doctor["browsers"].values()
                    for found in one["installed"]
                }
            ),
            "config": doctor["config"],
        },
    }
    if "error" not in doctor["status"]:
        report["policy"] = policy = call.inspect("policy show")["policy"]
        isolated = [s["name"] for s in call.inspect("sessions list")["sessions"] if s["isolated"]]
        if not (policy["modeChosen"] or report["throwaway"] or report["session"] in isolated):
            policy["mode"] = "ask-to-send"  # What the gate holds this server to.
        engines = call.inspect("engines")
        report["defaultEngine"] = engines["default"]
        report["engines"] = {one["name"]: one["filters"] for one in engines["engines"]}
    call.note = THROWAWAY_NOTE if report["throwaway"] else None
    return ToolReply(to_json(report), report, from_page=False)
