"""Previews of an agent, a tab, an action and a card."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsearch_tui.supervision import story
from lsearch_tui.tui import entry_lines, wording
from lsearch_tui.tui.journal import count_sent, local_time, sends_of
from lsearch_tui.tui.previews.page_text import add_page
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, fit, hint, joined, width_of

if TYPE_CHECKING:
    from lsearch_tui.core.overview import Tab
    from lsearch_tui.storage.entries import Entry, Send
    from lsearch_tui.supervision.approvals import Approval

MOST_STEPS, MOST_FIELDS = 30, 40
_SOURCES = {"cli": "the command line", "mcp": "MCP", "python": "Python"}


def _fields_in_brief(send: Send) -> Line:
    filled = [it for it in send["fields"] if it["value"]][:6]
    return joined([Span(f"{it['label']} ", MUTED), Span(it["value"][:200])] for it in filled)


def add_sends(sheet: Sheet, sends: list[tuple[Entry, Send]], names: WorkbenchState | None) -> None:
    """With `names`, each says whose it is."""
    for entry, send in sends:
        lead = [entry_lines.clock(entry)]
        lead += entry_lines.name_column(names, entry) if names else []
        room = sheet.width - width_of(lead)
        sheet.add([[*lead, *entry_lines.send_row(send, room)]])
        if not sheet.is_small and (fields := _fields_in_brief(send)):
            sheet.add([[Span(" " * (sheet.width - room + 1)), *fields]])


def _add_task(sheet: Sheet, state: WorkbenchState, name: str) -> None:
    session = state.session(name)
    if task := session and session["task"]:
        sites = Span(f"  only on {', '.join(task['sites'])}", MUTED)
        sheet.fact("Task", [Span(task["words"]), sites], 1 if sheet.is_small else 3)


def _add_latest_sends(sheet: Sheet, state: WorkbenchState, name: str) -> None:
    entries = state.journal.sending_by(name)
    sends, most = sends_of(entries), 1 if sheet.is_small else sheet.height // 10
    if not sends:
        sheet.fact("Sends", hint(entry_lines.nothing_sent(state.journal.steps_of(name, 5))))
        return
    kept_back = sum(it["fate"] in ("refused", "unanswered", "stopped") for _, it in sends)
    words = f"{count_sent(entries):,} sent" + f", {kept_back:,} kept back" * bool(kept_back)
    sheet.section("Latest sends" if len(sends) > most else "Sends", hint(words))
    add_sends(sheet, sends[-most:], None)


def _add_steps(sheet: Sheet, title: str, entries: list[Entry]) -> None:
    if entries:
        sheet.section(title)
        sheet.add([entry_lines.clock(it), *entry_lines.step(it)] for it in entries)


def agent(sheet: Sheet, state: WorkbenchState, name: str) -> None:
    session, journal = state.session(name), state.journal
    last = journal.doing(name) or journal.latest.get(name)
    about = [hint(f"through {_SOURCES.get(last['source'], last['source'])}")] if last else []
    if session and session["isolated"]:
        about.append(hint("isolated"))
    sheet.title(joined([[state.who(name)], *about]), [entry_lines.agent_state(state, name)])
    _add_task(sheet, state, name)
    if last and not sheet.is_small:
        sheet.fact("Now" if last["outcome"] == "running" else "Last", entry_lines.step(last), 2)
        sheet.fact("", last["why"] and entry_lines.own_words(last["why"]), 2)
    if unread := session and session["unread"]:
        words = f"✉ {wording.count(unread, 'message')} from you will reach it with its next result"
        sheet.fact("Told", [Span(words, WARNING)])
    _add_latest_sends(sheet, state, name)
    add_page(sheet, state, session["targetId"] if session else None)
    _add_steps(sheet, "Its steps, the latest first", journal.steps_of(name, MOST_STEPS))


def tab(sheet: Sheet, state: WorkbenchState, shown: Tab) -> None:
    if owner := shown["session"] or next(iter(state.workers_in(shown)), None):
        opened = hint("Opened by " if shown["session"] else "Your tab, in use by ")
        sheet.title([*opened, state.who(owner)], [])
        _add_task(sheet, state, owner)
        _add_latest_sends(sheet, state, owner)
    else:
        is_open = shown["granted"] or (state.policy and state.policy["tabs"] == "all")
        sheet.title(hint(f"Your tab. Agents {'may' if is_open else 'may not'} use it."), [])
    add_page(sheet, state, shown["targetId"])


def card(sheet: Sheet, state: WorkbenchState, approval: Approval) -> None:
    wish = [Span("⚑ ", WARNING), state.who(approval["session"]), Span(" wants to ", MUTED)]
    sheet.add([[*wish, Span(approval["summary"], BOLD)]])
    add_page(sheet, state, approval["targetId"], from_top=True)
    if not sheet.tab:
        sheet.add([hint("No open page belongs to this card.")])
    steps = state.journal.steps_of(approval["session"], MOST_STEPS)
    _add_steps(sheet, "What led to it, the latest first", steps)


def _add_whole_send(sheet: Sheet, send: Send) -> None:
    sheet.gap()
    sheet.say(entry_lines.send_line(send), most=3)
    sheet.fact("Result", story.fate_words(send))
    if asked := send["approval"]:
        sheet.fact("Card", [entry_lines.decision(asked)])
    fields = send["fields"][:MOST_FIELDS]
    column = min(20, max((len(it["label"]) for it in fields), default=0))
    for it in fields:
        mark = Span("✎ ", WARNING) if it["typed"] else Span("· ", MUTED)
        label = [mark, *fit([Span(it["label"], MUTED)], column), Span("  ")]
        sheet.say([Span(it["value"], BOLD * it["typed"])], label, 4)
    if rest := len(send["fields"]) - len(fields):
        sheet.add([hint(f"  and {wording.count(rest, 'more field')}")])


def action(sheet: Sheet, state: WorkbenchState, entry: Entry) -> None:
    lead = [entry_lines.sign(entry), Span(" "), *entry_lines.who(state, entry), Span(" ")]
    sheet.say([*lead, Span(entry["summary"], BOLD)], most=3)
    sheet.fact("Why", entry["why"] and entry_lines.own_words(entry["why"]))
    sheet.fact("Task", entry["task"])
    sheet.fact("Row", entry["row"])
    if entry["outcome"] != "ok":
        sheet.fact("Outcome", [entry_lines.failure(entry)])
    for asked in entry["approvals"]:
        sheet.fact("Card", [entry_lines.decision(asked)])
    for send in entry["sends"]:
        _add_whole_send(sheet, send)
    sheet.gap()
    took = "" if entry["outcome"] == "running" else f", in {wording.duration(entry['ms'])}"
    sheet.fact("When", f"{local_time(entry):%Y-%m-%d %H:%M:%S}{took}")
    sheet.fact("Page", entry["url"], 2)
    sheet.fact("Error", entry["message"])
    sheet.fact("Command", entry["command"] and [Span(entry["command"], "$accent")], 30)
    if (now := state.tab_of(entry["session"])) and now["url"] == entry["url"]:
        add_page(sheet, state, now["targetId"])
    earlier = state.journal.steps_of(entry["session"], MOST_STEPS, before=entry["id"])
    _add_steps(sheet, "Before it", earlier)
