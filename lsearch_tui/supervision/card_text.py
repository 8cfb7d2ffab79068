"""An approval as labelled lines, the same for every face. Clients import this, so it is light."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsearch_tui.base.text import one_line, printable

if TYPE_CHECKING:
    from lsearch_tui.supervision.approvals import Approval


def facts(approval: Approval) -> dict[str, str]:
    """lsearch's own labels, each with one line."""
    labelled = {
        "Why": approval["reason"],
        "Agent says": approval["why"] and f"“{approval['why']}”",
        "Site": approval["site"],
        "Element": approval["element"],
        "Request": approval["request"],
        "On page": " · ".join(approval["prices"]),
        "Page": approval["url"],
    }
    return {label: one_line(text, 1000) for label, text in labelled.items() if text}


def _indented(text: str) -> str:
    """So that no line of it can pass for one of the card's own."""
    return "\n    │ ".join(printable(text).splitlines())


def whole(approval: Approval) -> str:
    """Nothing is cut, or padding could hide what is being approved."""
    lines = [f"Task: {one_line(approval['task'])}"] if approval["task"] else []
    lines.append(f"Allow the agent to {one_line(approval['summary'], 300)}?")
    lines += [f"{label}: {text}" for label, text in facts(approval).items()]
    if value := approval["value"]:
        lines.append(f"Value: {_indented(value)}")
    if approval["fields"]:
        lines.append("Fields (✎ typed by the agent):")
    for field in approval["fields"]:
        name = f" [{field['name']}]" if field["name"] not in ("", field["label"]) else ""
        mark = "✎" if field["typed"] else "·"
        lines.append(f"  {mark} {field['label']}{name}: {_indented(field['value'])}")
    return "\n".join(lines)
