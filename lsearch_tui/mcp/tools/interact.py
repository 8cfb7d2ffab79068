"""The one tool that changes pages."""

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
from lsearch_tui.mcp.tool import TIMEOUT, WHY, tool
from lsearch_tui.mcp.tool_call import ToolCall
from lsearch_tui.mcp.tools.look import in_fence
from lsearch_tui.page import points

# Each kind of step: its action, and the parameter that `value` stands for. Scripts and requests
# could show a cookie, and uploads and downloads would reach the disk, so none of those is here.
STEPS = {
    "open": ("open", "url"),
    "click": ("click", "button"),
    "fill": ("fill", "value"),
    "type": ("type", "value"),
    "press": ("press", "key"),
    "select": ("select", "value"),
    "select-text": ("select-text", "text"),
    "insert": ("insert", "value"),
    "clipboard": ("clipboard read", "value"),
    "check": ("check", "value"),
    "uncheck": ("uncheck", "value"),
    "hover": ("hover", "value"),
    "drag": ("drag", "destination"),
    "scroll": ("scroll", "direction"),
    "viewport": ("viewport", "size"),
    "wait": ("wait", "text"),
    "accept": ("dialog accept", "text"),
    "dismiss": ("dialog dismiss", "value"),
    "back": ("back", "value"),
    "forward": ("forward", "value"),
    "reload": ("reload", "value"),
    "handoff": ("handoff", "message"),
}
STEP_TOKENS, CHANGE_TOKENS = 800, 800
LOOK_MS = 5000
_LONGEST_RESULT = 1000
_LOADING = ("open", "back", "forward", "reload")
_STEP = record(
    {
        "action": field("string", enum=list(STEPS)),
        "element": field("string", 'Ref, CSS, or words: button "Edit" in "Bo"'),
        "value": field("string", "Text, URL, key, option, direction, drop target or WxH"),
        "secret": field("string", "fill: a stored secret's name"),
        "ms": field("integer", "wait"),
        "amount": field("integer", "scroll: px"),
        "at": field("string", "X,Y in the element, else in the screenshot"),
        "by": field("string", "drag: DX,DY"),
        "path": field("string", "drag: X,Y X,Y"),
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
    if kind == "wait" and not params:
        params["quiet"] = True
    declared = declarations.find(action)
    check(declared, params, {name: key for key, name in names.items()})
    return Step(declared, params)


def _in_whole_picture(params: Json, scale: float) -> Json:
    """The model counts pixels in its own copy of a screenshot, which may be a smaller one."""
    if scale == 1 or "element" in params:
        return params
    return params | {
        name: " ".join(f"{x * scale:.1f},{y * scale:.1f}" for x, y in found)
        for name in ("at", "by", "path")
        if (found := points.read(params.get(name, "")))
    }


def _brief(result: Json) -> Json:
    told = result.get("result", result)
    return {
        key: value if len(to_json(value)) <= _LONGEST_RESULT else one_line(to_json(value), 300)
        for key, value in told.items()
        if key not in ("changes", "look")
    }


def _changes(call: ToolCall, results: list[Json]) -> str:
    """The page that the steps led to, or else what each of them changed.

    The steps are done whatever happens here, so a failure to look is only told.
    """
    told = [it.get("result", it) for it in results]
    moved = any("navigation" in it or "page" in it for it in told)
    lines = [line for it in told for line in it.get("changes", ()) if not moved or line[0] == "!"]
    changed = fenced("\n".join(fitting(lines[::-1], CHANGE_TOKENS, str)[::-1]), "") if lines else ""
    if not moved or "dialog" in told[-1]:
        return changed
    try:
        seen = results[-1].get("look") or call.run("look", timeout=LOOK_MS)["look"]
    except LsearchError as error:
        return f"The page could not be seen ({error.code})."
    return "\n".join(filter(None, (changed, in_fence(seen))))


def _report(done: list[StepReport], total: int, changes: str) -> ToolReply:
    shown = fitting(done[::-1], STEP_TOKENS)[::-1]
    lines = [f"{step['step']}. {step['action']} {to_json(step['result'])}" for step in shown]
    parts = [f"Did {len(done)} of {total} steps.", lines and fenced("\n".join(lines), ""), changes]
    structured = {"done": len(done), "steps": shown, "changes": Fenced(changes)}
    return ToolReply("\n".join(part for part in parts if part), structured)


@tool(
    "Act on the page",
    record({"steps": field("array", items=_STEP)} | WHY | TIMEOUT, "steps"),
    Interaction,
    changes=True,
    moves_tab=True,
)
def interact(call: ToolCall, steps: list[Any]) -> ToolReply:
    """Run steps in order, stopping at the first failure, and report what changed. The person may
    be asked to approve. accept and dismiss answer a dialog; wait takes value (text), element, ms,
    or nothing while busy; handoff asks the person (value) to sign in or pass a captcha;
    clipboard gives what your click copied.
    """
    if not 0 < len(steps) <= MAX_STEPS:
        raise LsearchError("usage_error", f"Give from 1 to {MAX_STEPS:,} steps.")
    planned = plan(steps, _understand)
    if planned[-1].action.name in _LOADING:
        planned[-1].params["look"] = True

    def perform(number: int, step: Step) -> Json:
        call.tell(f"Step {number} of {len(planned)}: {step.action.name}")
        return call.run(
            step.action.name, _in_whole_picture(step.params, call.workspace.picture_scale)
        )

    reports, error = run(planned, perform)
    done: list[StepReport] = [
        {"step": it["step"], "action": it["action"], "result": _brief(it["result"])}
        for it in reports
        if it["ok"]
    ]
    so_far = _report(
        done, len(planned), _changes(call, [it["result"] for it in reports if it["ok"]])
    )
    if not error:
        return so_far
    so_far.structured["failedStep"] = len(reports)
    has_sent = any(step.action.effect is Effect.CHANGES for step in planned[: len(done)])
    return failure(after_sending(error) if has_sent else error, so_far)
