"""What an approval card says: in brief, where no page can crowd anything out, or whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsearch_tui.base.text import one_line
from lsearch_tui.supervision import card_text
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, crop, fit, hint, width_of, wrap
from lsearch_tui.tui.wording import count, facts

if TYPE_CHECKING:
    from lsearch_tui.storage.entries import CardField
    from lsearch_tui.supervision.approvals import Approval

MAX_VALUE_CHARS, MAX_VALUE_LINES = 20_000, 500
_FACT_WIDTH, _WIDEST_LABEL, _MOST_LINES = 9, 20, 20
_ROOMY_LINES = 17


def _task(approval: Approval) -> list[Line]:
    return facts(Task=one_line(approval["task"] or ""))


def _own_words(approval: Approval, width: int, most: int) -> list[Line]:
    """Nothing has checked them, so they are set apart from what lsearch has seen."""
    if not (why := approval["why"]):
        return []
    return _within(_label("It says"), f"“{one_line(why, 1000)}”", width, most, "italic")


def _seen(approval: Approval) -> dict[str, str]:
    return card_text.facts(approval | {"why": None})


def _label(words: str) -> Line:
    return [Span(f"{words:{_FACT_WIDTH}}", MUTED)]


def _mark(field: CardField) -> Span:
    return Span("✎ " if field["typed"] else "· ", WARNING if field["typed"] else MUTED)


def _cut(text: str) -> tuple[str, int]:
    shown = "\n".join(text[:MAX_VALUE_CHARS].split("\n")[:MAX_VALUE_LINES])
    return shown, len(text) - len(shown)


def _hanging(label: Line, text: str, width: int, margin: Line) -> list[Line]:
    """Every line of a page's text is indented, so that none can pass for the card's own."""
    room = width - max(width_of(label), width_of(margin))
    rows = [row for line in text.expandtabs(4).split("\n") for row in wrap([Span(line)], room)]
    return [[*(margin if number else label), *row] for number, row in enumerate(rows)]


def whole(approval: Approval, asks: Line, width: int) -> list[Line]:
    value, unseen = _cut(approval["value"] or "")
    told, lines = _seen(approval), []
    page = told.pop("Page", "")[:500]
    for label, text in (told | {"Value": value, "Page": page}).items():
        if text:
            lines += _hanging(_label(label), text, width, _label(""))
    for field in approval["fields"]:
        name = f" [{field['name']}]" if field["name"] not in ("", field["label"]) else ""
        text, more = _cut(field["value"])
        unseen += more
        head = crop([_mark(field), Span(f"{field['label']}{name}", MUTED)], width // 2)
        lines += _hanging([*head, Span("  ")], text, width, [Span("  │ ", MUTED)])
    warning = [Span(f"! {count(unseen, 'character')} are not shown.", WARNING)]
    top = [*_task(approval), asks, [Span(approval["summary"], BOLD)]]
    top += _own_words(approval, width, _MOST_LINES)
    return [*top, *[warning] * bool(unseen), [], *lines]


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
    is_roomy = height >= _ROOMY_LINES
    lines += _own_words(approval, width, 1 + is_roomy)
    told = _seen(approval) | {"Value": approval["value"] or "", "Page": ""}
    for label, text in told.items():
        if label == "Site":
            lines.append(_site_line(approval, width))
        elif text:
            # The agent's own words take a line from the element's, never from the fields.
            is_long = label == "Why" or (label == "Element" and (is_roomy or not approval["why"]))
            most = 2 if is_long else 1
            lines += _within(_label(label), text, width, most)
    if approval["fields"]:
        room = max(4, min(height, _MOST_LINES) - len(lines) - 1)
        lines += [[], *_brief_fields(approval["fields"], width, room)]
    return lines


def _brief_fields(fields: list[CardField], width: int, room: int) -> list[Line]:
    """The leading ones have a line each. What is spare goes to their text, and then to the rest."""
    filled, room = [it for it in fields if it["value"]], room - 1  # One line says what is left out.
    leading = max((n for n, it in enumerate(filled, 1) if it["typed"] or n <= 4), default=0)
    column = max((width_of([Span(it["label"])]) for it in filled[:room]), default=0)
    lines: list[Line] = []
    shown = 0
    for field in filled:
        if (spare := room - len(lines)) < 1:
            break
        shown += 1
        most = max(1, min(4, spare - (leading - shown))) if shown <= leading else 1
        head = [_mark(field), *fit([Span(field["label"], MUTED)], min(column, _WIDEST_LABEL))]
        lines += _within([*head, Span("  ")], field["value"], width, most, BOLD * field["typed"])
    if rest := len(fields) - shown:
        kind = "more field" if len(filled) > shown else "empty field"
        lines.append(hint(f"  and {count(rest, kind)}: `w` shows the whole"))
    return lines
