"""Seeing what agents do, and stepping in."""

from types import SimpleNamespace

import pytest
from textual import events

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui import presence
from tests.tui.person import workbench

PEOPLE = """<table><tr><td>Asha Rao<td><button onclick="drop(7)">Remove</button>
<tr><td>Tomas Berg<td><button onclick="drop(8)">Remove</button></table>
<script>const drop = id => fetch('/people/' + id, {method: 'DELETE'})</script>"""


async def test_the_panes_follow_an_agent_without_touching_its_tab(lsearch, site, shop, engines):
    engines(one=[("Tea for agents", shop)])
    async with workbench(lsearch) as person:
        lsearch("search", "tea", "--session", "scout")
        await person.sees("Tea for agents", "by scout")
        lsearch("read", shop, "--session", "scout")
        await person.sees("│ Leaves from every hill", "☐ Gift", "[Place order]")
        lsearch("snapshot", "--session", "scout")
        await person.sees("6 Elements•")
        assert person.bench.focused is person.panes.activity

        assert person.panes.view.watching is None
        await person.press("8")
        await person.sees("draws no pictures", "Leaves from every hill")
        await person.press("6")
        await person.sees("6 elements")
        await person.until(lambda: person.panes.view.watching is None)
        await person.enter(site.page("<p>My own page", "/mine"))
        await person.sees("My own page", "not following")

        unchanged = lsearch("snapshot", "--diff", "--session", "scout")["snapshot"]
        assert (unchanged["url"], unchanged["elements"]) == (shop, [])
        lsearch("read", site.page("<p>Its next page", "/next"), "--session", "scout")
        await person.sees("/next")
        assert "My own page" in person.screen()
        await person.press("F")
        await person.sees("Its next page")

        await person.press("f", *"thi")
        lsearch("read", site.page("<p>A third page", "/third"), "--session", "scout")
        await person.sees("A third page")
        await person.type("rd page")  # A new page takes no field away from someone who is typing.
        await person.sees("match 1 of 1")
        assert person.panes.page.filter_text == "third page"


async def test_what_was_missed_comes_first_and_each_row_is_previewed(lsearch, site, monkeypatch):
    site.serve("/people/7", "")
    lsearch("policy", "mode", "allow")
    lsearch("open", people := site.page(PEOPLE), "--session", "keeper")
    lsearch("click", 'button "Remove" in "Asha Rao"', "--session", "keeper")
    lsearch("policy", "mode", "ask-to-send")
    remove = ("click", 'button "Remove" in "Tomas Berg"', "--approval-timeout", 200)
    lsearch.fails(*remove, "--why", "He left", "--session", "keeper")
    async with workbench(lsearch, has_been_away=True) as person:
        await person.sees("While you were away", "1 missed card · ↑ 1 sent")
        summary = "\n".join(row[62:] for row in person.screen().split("\n"))
        assert summary.index("Tomas Berg") < summary.index("He left") < summary.index("/people/7")
        await person.press("escape", "s", "up", "up")
        await person.sees("sends only", "Row      Asha Rao", "sent, answered 200")
        assert "✓ keeper open" not in person.screen()

        await person.press("s", "f", *"keeper open", "enter", "end", "up")
        for _ in range(3):
            lsearch("open", people, "--session", "keeper", "--timeout", 50_000)
        await person.sees("end back to live", "[Remove]")
        await person.press("enter", "c", "escape")
        assert person.bench.clipboard == f"lsearch open {people} --session keeper"

        monkeypatch.setattr(presence, "GLANCE_SECONDS", 0)
        person.bench.post_message(events.AppBlur())
        lsearch("open", people, "--session", "keeper")
        await person.sees("5 of ")
        person.bench.post_message(events.AppFocus())
        await person.sees("While you were away", "nothing sent · 1 action")


async def test_one_agent_is_told_paused_and_declined_and_a_preview_leaves_no_trace(lsearch, site):
    page = (
        "<input id=word type=password><button onclick='p.append(word.value)'>Echo</button><p id=p>"
    )
    lsearch("open", site.page(page), "--session", "steered")
    async with workbench(lsearch) as person:
        await person.sees("[Echo]")
        lsearch("fill", "#word", "hunter-two", "--session", "steered")
        seen = lsearch("look", "--session", "steered")["look"]["text"]
        assert "@e2 button" in seen
        before = lsearch("journal", "--limit", 1)["entries"]
        tab = person.bench.state.tab_of("steered")["targetId"]
        assert person.bench.client.text(tab)["lines"]
        assert lsearch("journal", "--limit", 1)["entries"] == before
        assert lsearch("click", "@e2", "--session", "steered")["result"]["changes"]
        await person.sees("│ <redacted>")
        assert "hunter" not in person.screen()
        with pytest.raises(LsearchError, match="Only the workbench"):
            HelperClient("python", env=lsearch.env).text(tab)

        lsearch.fails("click", "#absent", "--session", "steered", "--timeout", 300)
        await person.sees("✗ steered click an element")
        assert "#absent" not in person.screen()

        await person.press("P")
        await person.sees("‖ paused", "P resume it")
        assert lsearch.fails("look", "--session", "steered", "--timeout", 200)["code"] == "paused"
        await person.press("P", "t", *"Use the blue one", "enter")
        await person.sees("1 message from you", "P pause it")
        assert "Use the blue one" in str(lsearch("look", "--session", "steered")["fromPerson"])

        asking = lsearch.start("handoff", "Please sign in", "--session", "steered")
        await person.sees(f"needs you on 127.0.0.1:{site.port}")
        await person.press("N", *"Wrong account", "enter")
        assert asking.error()["reason"] == "Wrong account"

        saved = lsearch.cwd / "job.html"
        await person.press("r")
        await person.sees("━ Receipt", "Wrong account")
        await person.press("s", *str(saved), "enter")
        await person.until(saved.exists)
        assert "Wrong account" in saved.read_text()


async def test_pause_handoff_and_disconnect(lsearch, site, shop):
    async with workbench(lsearch) as person:
        await person.press("p")
        await person.sees("Agents are paused")
        assert lsearch.fails("open", shop, "--timeout", 200)["code"] == "paused"
        await person.press("p")
        await person.no_longer_sees("Agents are paused")

        asking = lsearch.start("handoff", "Please sign in")
        await person.sees("needs you on about:blank", "“Please sign in”", "1 needs you")
        await person.press("H")
        await person.sees("nothing needs you")
        assert asking.result()["done"]

        loading = lsearch.start("open", site.hang("/never"), "--timeout", 100_000)
        site.wait_for("/never")
        await person.press("D")
        await person.sees("○ Disconnected")
        assert loading.error()["code"] == "browser_disconnected"
        await person.press("R")
        await person.sees("● Connected")


async def test_an_agents_refs_are_used_only_after_taking_over(lsearch, site, shop):
    async with workbench(lsearch) as person:
        lsearch("open", shop, "--session", "buyer")
        lsearch("snapshot", "--match", "Place order", "--session", "buyer")
        await person.sees("6 Elements•")
        await person.press("6", "enter")
        await person.sees("Take over this session?")
        await person.press("escape", "enter")
        await person.sees("Take over this session?")
        assert not site.seen("/order")
        await person.press("enter")
        await person.sees("You are acting as buyer", "More tea", "Paused")
        await person.press("H")
        await person.no_longer_sees("Paused")
    assert len(site.seen("/order")) == 1
    assert lsearch("snapshot", "--session", "buyer")["snapshot"]["title"] == "Thanks"


def test_an_absence_is_a_long_silence_or_time_in_another_window(tmp_path, monkeypatch):
    now = [1e9]
    monkeypatch.setattr(presence, "time", SimpleNamespace(time=lambda: now[0]))
    person = presence.Presence(str(tmp_path))
    assert person.left_before() == 1e9 - 24 * 3600
    for is_elsewhere, seconds, is_absence in [(0, 299, 0), (0, 300, 1), (1, 19, 0), (1, 20, 1)]:
        if is_elsewhere:
            person.leave()
        left, now[0] = now[0], now[0] + seconds
        assert person.notice() == (left if is_absence else None)
    assert presence.Presence(str(tmp_path)).left_before() == now[0]


async def test_the_policy_is_changed_from_its_pane(lsearch, site):
    async with workbench(lsearch) as person:
        await person.press("m", "end", "enter")
        await person.sees("read-only mode")
        await person.press("0", "b")
        await person.answer("bank.example")
        await person.sees("⊘ bank.example")
        await person.no_longer_sees("Keep agents away")
        assert lsearch.fails("open", "bank.example")["code"] == "site_blocked"
        await person.press("end", "x", "y")
        await person.no_longer_sees("⊘ bank.example")
    policy = lsearch("policy", "show")["policy"]
    assert (policy["mode"], policy["block"]) == ("read-only", [])
