"""What stays in force when the workbench closes."""

import time

from lsearch_tui.base.text import one_line
from lsearch_tui.tui import wording
from lsearch_tui.tui.state import WorkbenchState

MOST = 5  # of each kind


def _some(words: list[str]) -> str:
    rest = f" and {len(words) - MOST:,} more" if len(words) > MOST else ""
    return "; ".join(one_line(it, 120) for it in words[:MOST]) + rest


def farewell(state: WorkbenchState) -> str:
    if not (policy := state.policy):
        return ""
    if not state.connected:
        lines = ["No browser is connected, so agents cannot work."]
    else:
        lines = [f"{wording.browser(state)} stays connected. `lsearch disconnect` ends that."]
    lines.append(f"The mode stays {policy['mode']}. {wording.CHOICES['mode'][policy['mode']]}.")
    if state.paused and not state.handoffs:
        lines.append("Agents stay paused until `lsearch resume`.")
    until = [time.strftime("%H:%M", time.localtime(it["expiresAt"])) for it in state.standing]
    kept = {
        "Paused until `lsearch sessions resume`": [a["name"] for a in state.agents if a["paused"]],
        "Tasks": [f"{a['name']}: {a['task']['words']}" for a in state.agents if a["task"]],
        "Blocked": policy["block"],
        "Only allowed": policy["allow"],
        "Allowed without asking": [
            f"{it['session']}: {it['action']} on {it['site']} until {ends}"
            for it, ends in zip(state.standing, until, strict=True)
        ],
        "Still waiting for you": [it["session"] for it in state.needs],
    }
    lines += [f"{label}: {_some(words)}." for label, words in kept.items() if words]
    if state.connected and policy["mode"] in ("ask", "ask-to-send"):
        lines.append("A card that nobody answers is refused. `lsearch` opens the workbench again.")
    return "".join(f"{line}\n" for line in lines)
