"""The one tool that changes pages."""

from contextlib import suppress
from typing import Any, NotRequired, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sending import after_sending
from lsearch_tui.base.steps import MAX_STEPS
from lsearch_tui.base.text import one_line, to_json
from lsearch_tui.catalogue import declarations
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.steps import Step, plan, run
from lsearch_tui.mcp.replies import Fenced, ToolReply, failure, fenced, fitting
from lsearch_tui.mcp.schemas import Json, check, field, given, record
from lsearch_tui.mcp.tool import TIMEOUT, tool
from lsearch_tui.mcp.tool_call import ToolCall
from lsearch_tui.mcp.tools.snapshot import element_lines

# Each kind of step: its action, and the parameter that `value` stands for. Scripts and requests
# could show a cookie, and uploads and downloads would reach the disk, so none of those is here.
STEPS = {
    "open": ("open", "url"),
    "click": ("click", "button"),
    "fill": ("fill", "value"),
    "type": ("type", "value"),
    "press": ("press", "key"),
    "select": ("select", "value"),
    "check": ("check", "value"),
    "uncheck": ("uncheck", "value"),
    "hover": ("hover", "value"),
    "drag": ("drag", "destination"),
    "scroll": ("scroll", "direction"),
    "wait": ("wait", "text"),
    "accept": ("dialog accept", "text"),
    "dismiss": ("dialog dismiss", "value"),
    "back": ("back", "value"),
    "forward": ("forward", "value"),
    "reload": ("reload", "value"),
    "handoff": ("handoff", "message"),
}
STEP_TOKENS, TEXT_TOKENS, ELEMENT_TOKENS = 1000, 600, 1000
LOOK_MS = 5000
_LONGEST_RESULT = 1000
# A way of reading that the `read` tool never uses, so that its baselines stay as they are.
_TEXT_CHANGES = {"diff": True, "full": True, "format": "text"}
_STEP = record(
    {
        "action": field("string", enum=list(STEPS)),
        "element": field("string", "Ref or CSS"),
        "value": field("string", "Text, URL, key, option, direction or drop target"),
        "secret": field("string", "fill: a stored secret's name"),
        "ms": field("integer", "wait"),
        "amount": field("integer", "scroll: px"),
        "double": field("boolean", "click"),
    },
    "action",
)


class StepReport(TypedDict):
    step: int
    action: str
    result: dict[str, Any]


class Interaction(TypedDict):
    done: int
    steps: list[StepReport]
    changes: str
    failedStep: NotRequired[int]


def _understand(step: object) -> Step:
    if not isinstance(step, dict) or not isinstance(kind := step.get("action"), str):
        raise LsearchError("usage_error", "A step is an object with an `action`.")
    if kind not in STEPS:
        raise LsearchError("usage_error", f"`action` takes one of {', '.join(STEPS)}.")
    action, meaning = STEPS[kind]
    names = {"value": meaning, **({"element": "selector"} if kind == "wait" else {})}
    params = {names.get(k, k): v for k, v in given(step).items() if k != "action"}
    declared = declarations.find(action)
    check(declared, params, {name: key for key, name in names.items()})
    return Step(declared, params)


def _brief(result: Json) -> Json:
    told = result.get("result", result)
    return {
        key: value if len(to_json(value)) <= _LONGEST_RESULT else one_line(to_json(value), 300)
        for key, value in told.items()
    }


def _changes(call: ToolCall, watched: str | None) -> str:
    """`watched` is the page whose text was noted beforehand. Any other is shown from its start.

    The steps are done whatever happens here, so a failure to look is only told.
    """
    try:
        listing = call.run("snapshot", {"diff": True}, timeout=LOOK_MS)["snapshot"]
        stayed = listing["url"] == watched
        how = _TEXT_CHANGES if stayed else {"format": "text"}
        page = call.run("read", {**how, "max_tokens": TEXT_TOKENS}, timeout=LOOK_MS)["page"]
    except LsearchError as error:
        return f"What changed could not be seen ({error.code})."
    parts = [f"Page: {one_line(listing['title'], 200)} <{one_line(listing['url'], 500)}>"]
    if page["text"]:
        heading = "Text changes" if stayed else "Text"
        parts.append(f"{heading}{' (cut short)' * page['truncated']}:\n{page['text']}")
    if not stayed:
        listing["total"] -= len(listing["removed"])
    listing["removed"] = fitting(listing["removed"], ELEMENT_TOKENS // 4) if stayed else []
    parts.append(f"Elements:\n{element_lines(listing, ELEMENT_TOKENS)}")
    return fenced("\n".join(parts), listing["url"], TEXT_TOKENS + ELEMENT_TOKENS * 3 // 2)


def _report(done: list[StepReport], total: int, changes: str) -> ToolReply:
    shown = fitting(done[::-1], STEP_TOKENS)[::-1]
    lines = [f"{step['step']}. {step['action']} {to_json(step['result'])}" for step in shown]
    parts = [f"Did {len(done)} of {total} steps.", lines and fenced("\n".join(lines), ""), changes]
    structured = {"done": len(done), "steps": shown, "changes": Fenced(changes)}
    return ToolReply("\n".join(part for part in parts if part), structured)


@tool(
    "Act on the page",
    record({"steps": field("array", items=_STEP)} | TIMEOUT, "steps"),
    Interaction,
    changes=True,
    moves_tab=True,
)
def interact(call: ToolCall, steps: list[Any]) -> ToolReply:
    """Run steps in order, stopping at the first failure, and report what changed. The person may
    be asked to approve. accept and dismiss answer a dialog; wait takes value (text), element or ms;
    handoff asks the person (value) to sign in or pass a captcha.
    """
    if not 0 < len(steps) <= MAX_STEPS:
        raise LsearchError("usage_error", f"Give from 1 to {MAX_STEPS:,} steps.")
    planned, watched = plan(steps, _understand), None
    if not any(parameter.spec.url for parameter in planned[0].action.parameters):
        with suppress(LsearchError):  # The first step reports what stands in the way.
            before = call.run("read", {**_TEXT_CHANGES, "no_text": True}, timeout=LOOK_MS)
            watched = before["page"]["url"]

    def perform(number: int, step: Step) -> Json:
        call.tell(f"Step {number} of {len(planned)}: {step.action.name}")
        return call.run(step.action.name, step.params)

    reports, error = run(planned, perform)
    done: list[StepReport] = [
        {"step": it["step"], "action": it["action"], "result": _brief(it["result"])}
        for it in reports
        if it["ok"]
    ]
    so_far = _report(done, len(planned), _changes(call, watched) if done else "")
    if not error:
        return so_far
    so_far.structured["failedStep"] = len(reports)
    has_sent = any(step.action.effect is Effect.CHANGES for step in planned[: len(done)])
    return failure(after_sending(error) if has_sent else error, so_far)
