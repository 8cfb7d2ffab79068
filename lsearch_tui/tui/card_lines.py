"""What an approval card says: in brief, where no page can crowd anything out, or whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsearch_tui.base.text import one_line
from lsearch_tui.supervision import card_text
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, crop, fit, hint, width_of, wrap
from lsearch_tui.tui.wording import count, facts

if TYPE_CHECKING:
    from lsearch_tui.supervision.approvals import Approval
    from lsearch_tui.supervision.card_fields import CardField

MAX_VALUE_CHARS, MAX_VALUE_LINES = 20_000, 500
_FACT_WIDTH, _WIDEST_LABEL, _MOST_LINES = 9, 20, 20


def _task(approval: Approval) -> list[Line]:
    return facts(Task=one_line(approval["task"] or ""))


def _mark(field: CardField) -> Span:
    return Span("✎ " if field["typed"] else "· ", WARNING if field["typed"] else MUTED)


def _cut(text: str) -> tuple[str, int]:
    shown = "\n".join(text[:MAX_VALUE_CHARS].split("\n")[:MAX_VALUE_LINES])
    return shown, len(text) - len(shown)


def whole(approval: Approval, asks: Line) -> list[Line]:
    value, unseen = _cut(approval["value"] or "")
    told = card_text.facts(approval)
    page = told.pop("Page", "")[:500]
    lines = facts(**told, Value=value, Page=page)
    for field in approval["fields"]:
        name = f" [{field['name']}]" if field["name"] not in ("", field["label"]) else ""
        text, more = _cut(field["value"])
        unseen += more
        first, *rest = text.split("\n")
        lines.append([_mark(field), Span(f"{field['label']}{name}  ", MUTED), Span(first)])
        lines += [[Span("  │ ", MUTED), Span(it)] for it in rest]
    warning = [Span(f"! {count(unseen, 'character')} are not shown.", WARNING)]
    head = [*_task(approval), asks, [Span(approval["summary"], BOLD)]]
    return [*head, *[warning] * bool(unseen), [], *lines]


def _within(label: Line, text: str, width: int, most: int, style: str = "") -> list[Line]:
    indent = width_of(label)
    text = one_line(text, 4 * width * most)
    rows = wrap([Span(text, style)], width - indent) or [[]]
    if len(rows) > most:
        rows[most - 1 :] = [crop([*rows[most - 1], Span(" " + "…" * width, style)], width - indent)]
    return [[*(label if not n else [Span(" " * indent)]), *row] for n, row in enumerate(rows)]


def _site_line(approval: Approval, width: int) -> Line:
    """The end of a name says whose it is, so a long one loses its beginning."""
    site, room = approval["site"] or "", width - _FACT_WIDTH
    return facts(Site=site if len(site) <= room else "…" + site[1 - room :])[0]


def brief(approval: Approval, asks: Line, width: int, height: int) -> list[Line]:
    lines = [crop(it, width) for it in _task(approval)]
    lines.append(crop([*asks, Span(" "), Span(approval["summary"], BOLD)], width))
    told = card_text.facts(approval) | {"Value": approval["value"] or "", "Page": ""}
    for label, text in told.items():
        if label == "Site":
            lines.append(_site_line(approval, width))
        elif text:
            most = 2 if label in ("Why", "Element") else 1
            lines += _within([Span(f"{label:{_FACT_WIDTH}}", MUTED)], text, width, most)
    fields = [it for it in approval["fields"] if it["value"]]
    room = max(4, min(height, _MOST_LINES) - len(lines) - 1)
    shown = fields[: room if len(fields) == len(approval["fields"]) <= room else room - 1]
    lines += [[]] * bool(approval["fields"])
    column = min(_WIDEST_LABEL, max((width_of([Span(it["label"])]) for it in shown), default=0))
    spare = room - 1 - len(shown)
    for field in shown:
        head = [_mark(field), *fit([Span(field["label"], MUTED)], column), Span("  ")]
        rows = _within(
            head, field["value"], width, 1 + max(0, min(spare, 3)), BOLD * field["typed"]
        )
        spare -= len(rows) - 1
        lines += rows
    if rest := len(approval["fields"]) - len(shown):
        kind = "more field" if len(fields) > len(shown) else "empty field"
        lines.append(hint(f"  and {count(rest, kind)}: `w` shows the whole"))
    return lines
