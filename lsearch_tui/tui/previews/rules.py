"""The policy in sentences, and what a newcomer is told in place of an agent."""

import time

from lsearch_tui.supervision import story
from lsearch_tui.tui import wording
from lsearch_tui.tui.previews.away import add_failures
from lsearch_tui.tui.previews.sheet import Sheet
from lsearch_tui.tui.state import WorkbenchState
from lsearch_tui.tui.text import BOLD, MUTED, Span, hint


def policy(sheet: Sheet, state: WorkbenchState) -> None:
    if not (now := state.policy):
        return
    sheet.title([Span("What agents may do", BOLD)], hint("locked" * now["locked"]))
    for setting, chosen in (("mode", now["mode"]), ("tabs", now["tabs"])):
        sheet.section(setting.title())
        for name, meaning in wording.CHOICES[setting].items():
            mark, style = ("●", "") if name == chosen else ("○", MUTED)
            sheet.say([Span(meaning, style)], [Span(f"{mark} {name:13}", style or BOLD)])
    sheet.section("Sites")
    sheet.fact("Blocked", ", ".join(now["block"]) or hint("none: `b` blocks one"), 50)
    sheet.fact("Allowed", ", ".join(now["allow"]) or hint("any other"), 50)
    limits = {"action": now["actionsPerDay"], "token": now["tokensPerDay"]}
    daily = [wording.count(most, noun) for noun, most in limits.items() if most is not None]
    sheet.fact("A day", " and ".join(daily))
    tasks = [(it["name"], it["task"]) for it in state.agents if it["task"]]
    if tasks:
        sheet.section("Tasks, which keep an agent to some sites")
    for name, task in tasks:
        sites = Span(f"  {', '.join(task['sites'])}", MUTED)
        sheet.say([Span(task["words"]), sites], [state.who(name), Span(" ")], 3)
    if state.standing:
        sheet.section("Allowed without asking")
    for it in state.standing:
        until = time.strftime(" until %H:%M", time.localtime(it["expiresAt"]))
        words = [Span(f"{it['action']} on {it['site']}"), Span(until, MUTED)]
        sheet.say(words, [state.who(it["session"]), Span(" ")], 3)
    stopped = [it for it in state.journal.entries.values() if it["outcome"] in story.REFUSALS]
    add_failures(sheet, state, "What you and the rules have stopped", stopped)


def no_agent(sheet: Sheet, state: WorkbenchState) -> None:
    if not state.connected:
        sheet.add(wording.without_browser(state))
        return
    sheet.add([[Span("No agent is at work yet", BOLD)]])
    sheet.say(hint("Its task, its page and all that it sends will show here."))
    sheet.section("To begin, in another shell")
    sheet.add([hint("`lsearch skill`             prints the guide for an agent with a shell")])
    sheet.add([hint("`lsearch init`              prints the set-up for an MCP client")])
    sheet.add([hint("`lsearch open example.com`  does what an agent would")])
    sheet.section("Or here")
    sheet.add([hint("`/` searches, or reads an address"), hint("`0` shows what agents may do")])
