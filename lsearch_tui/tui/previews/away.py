"""What happened while the person was away, with the cards that they missed first."""

from __future__ import annotations

import time
from collections import Counter
from typing import TYPE_CHECKING, TypeVar

from lsearch_tui.base.urls import site_of
from lsearch_tui.tui import entry_lines
from lsearch_tui.tui.journal import count_sent, decisions, sends_of
from lsearch_tui.tui.previews.records import add_sends
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.state import Absence, WorkbenchState
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, fit, hint, joined
from lsearch_tui.tui.wording import count

if TYPE_CHECKING:
    from lsearch_tui.storage.entries import Decision, Entry

T = TypeVar("T")
MOST = 50  # of each kind


def _latest(items: list[T]) -> list[T]:
    """The newest first."""
    return items[: -MOST - 1 : -1]


def _missed(absence: Absence) -> list[tuple[Entry, Decision]]:
    cards = ((entry, card) for entry in absence.entries for card in decisions(entry))
    return [(entry, card) for entry, card in cards if card["answer"] == "unanswered"]


def in_brief(absence: Absence) -> Line:
    missed, sent = len(_missed(absence)), count_sent(absence.entries)
    return joined(
        [
            [Span(count(missed, "missed card"), f"bold {WARNING}")] if missed else [],
            [Span(f"↑ {sent:,} sent", entry_lines.SENT)]
            if sent
            else hint(entry_lines.nothing_sent(absence.entries)),
            hint(count(len(absence.entries), "action")),
        ]
    )


def _section(sheet: Sheet, name: str, total: int) -> None:
    if total:
        sheet.section(name, hint(f"the last {MOST} of {total:,}") if total > MOST else None)


def _lead(state: WorkbenchState, entry: Entry) -> Line:
    return [entry_lines.clock(entry), *entry_lines.name_column(state, entry)]


def _add_missed(sheet: Sheet, state: WorkbenchState, absence: Absence) -> None:
    missed, indent = _missed(absence), [Span(" " * (7 + state.name_width))]
    _section(sheet, "Cards that nobody answered", len(missed))
    for entry, card in _latest(missed):
        sheet.say([Span(f"wanted to {card['asked']}", WARNING)], _lead(state, entry), 2)
        if entry["element"]:
            row = [Span(" in ", MUTED), Span(entry["row"])] if entry["row"] else []
            sheet.say([Span(entry["element"]), *row], indent, 2)
        if entry["why"]:
            sheet.say(entry_lines.own_words(entry["why"]), indent, 2)


def add_failures(sheet: Sheet, state: WorkbenchState, title: str, failed: list[Entry]) -> None:
    _section(sheet, title, len(failed))
    for entry in _latest(failed):
        words = [*entry_lines.step(entry), Span(": ", MUTED), entry_lines.failure(entry)]
        sheet.say(words, _lead(state, entry), 2)


def _add_agents(sheet: Sheet, state: WorkbenchState, absence: Absence) -> None:
    by_agent: dict[str, list[Entry]] = {}
    for entry in absence.entries:
        by_agent.setdefault(entry["session"], []).append(entry)
    _section(sheet, "Who did what", len(by_agent))
    for name, entries in list(by_agent.items())[-MOST:]:
        urls = Counter(it["url"] for it in entries if it["url"] and it["outcome"] == "ok")
        sites = dict.fromkeys(site_of(url) for url, _ in urls.most_common(20) if "://" in url)
        words = count(len(entries), "action") + f" on {', '.join(sites)}" * bool(sites)
        lead = [*fit([state.who(name)], state.name_width), Span("  ")]
        task = next((it["task"] for it in reversed(entries) if it["task"]), None)
        sheet.say(joined([[Span(task)] if task else [], hint(words)]), lead, 2)


def away(sheet: Sheet, state: WorkbenchState, absence: Absence) -> None:
    is_today = time.localtime(absence.since)[:3] == time.localtime()[:3]
    since = time.strftime("%H:%M" if is_today else "%d %b, %H:%M", time.localtime(absence.since))
    title = [Span("While you were away", f"{BOLD} $primary"), Span(f"  since {since}", MUTED)]
    sheet.title(title, hint("`esc` closes this"))
    sheet.add([in_brief(absence)])
    _add_missed(sheet, state, absence)
    sends = [pair for pair in sends_of(absence.entries) if pair[1]["fate"] != "unanswered"]
    _section(sheet, "Sends", len(sends))
    add_sends(sheet, _latest(sends), state)
    failed = [
        it
        for it in absence.entries
        if it["outcome"] not in ("ok", "running", "action_approval_timeout") and not it["sends"]
    ]
    add_failures(sheet, state, "Refused or failed", failed)
    _add_agents(sheet, state, absence)
    sheet.section("Each step")
    sheet.add([*_lead(state, it), *entry_lines.step(it)] for it in _latest(absence.entries))
