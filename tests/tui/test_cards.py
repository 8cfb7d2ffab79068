"""Approval cards: who has the focus, and which keys count."""

import pytest

from lsearch_tui.tui.alerts import desktop_notice
from lsearch_tui.tui.dialogs.form import Form, as_given
from lsearch_tui.tui.widgets import card as cards
from tests.tui.person import workbench


@pytest.fixture
def asking(lsearch, shop):
    lsearch("open", shop)
    lsearch("policy", "mode", "ask")
    yield lsearch
    for approval in lsearch("approvals", "list")["approvals"]:
        lsearch.run("approvals", "deny", approval["id"])


async def test_a_card_shows_the_action_and_takes_a_refusal_or_an_approval(asking, site):
    async with workbench(asking) as person:
        rung = []
        person.bench.ring = rung.append
        click = asking.start("click", "#order", "--why", "[b]You asked for tea")
        first = await person.card()
        await person.sees("agent wants to", 'button "Place order"', "127.0.0.1", "left to answer")
        await person.sees("It says  “[b]You asked for tea”", "it says “[b]You asked for tea”")
        assert "▀▀▀" not in person.screen()  # No page is legible in blocks.
        assert "30 min" not in person.screen()  # A form's submission is never allowed in advance.
        await person.press("a", "n")
        await person.answer("Too dear")
        await person.no_longer_sees("Approve?")
        assert click.error()["reason"] == "Too dear"
        assert not site.seen("/order")
        assert person.bench.focused is person.panes.activity

        click = asking.start("click", "#order")
        await person.card(unlike=first)
        await person.click("Allow once")
        await person.no_longer_sees("Approve?")
        assert click.result()["result"]["clicked"]
    assert len(site.seen("/order")) == 1
    assert len(rung) == 2
    assert "Place order" in rung[0]


async def test_a_card_ignores_keys_at_first(asking, site, monkeypatch):
    assert cards.GUARD_SECONDS == 1
    monkeypatch.setattr(cards, "GUARD_SECONDS", 600)  # However slowly this machine presses keys.
    async with workbench(asking) as person:
        asking.start("fill", "[name=name]", "Ada")
        await person.until(lambda: isinstance(person.bench.focused, cards.ApprovalCard))
        await person.press("y", "a", "n", "enter", "escape", "5")
        await person.click("Allow once")
        assert isinstance(person.bench.focused, cards.ApprovalCard)
        assert len(asking("approvals", "list")["approvals"]) == 1
        await person.press("D")
        await person.sees("○ Disconnected")
        await person.no_longer_sees("Approve?")


async def test_a_card_leaves_the_focus_with_someone_who_is_typing(asking, site):
    async with workbench(asking) as person:
        await person.press("/")
        click = asking.start("click", "#order")
        await person.sees("Approve?", "Finish typing")
        await person.type("yay")
        assert person.bench.bar.field.value == "yay"
        await person.press("escape")
        first = await person.card()
        await person.press("escape")
        await person.sees("is waiting for you")
        await person.press("y")
        assert len(asking("approvals", "list")["approvals"]) == 1
        await person.press("!")
        await person.card(unlike=first)
        person.bench.push_screen(Form("Opens late, over the card", [], as_given))
        await person.press("enter", "y")
        assert len(asking("approvals", "list")["approvals"]) == 1
        await person.card()
        await person.press("y")
        await person.no_longer_sees("Approve?")
        assert click.result()["result"]["clicked"]


async def test_a_standing_approval_is_listed_and_revoked(asking):
    async with workbench(asking) as person:
        await person.press("?")
        fill = asking.start("fill", "[name=word]", "hunter-two")
        await person.card()
        assert "hunter" not in person.screen()
        await person.press("a")
        await person.sees("✓ fill on 127")
        fill.result()
        asking("fill", "[name=name]", "Ada")
        await person.no_longer_sees("Approve?")
        await person.press("0", "end", "x")
        await person.no_longer_sees("✓ fill on 127")

        late = asking.start("fill", "[name=name]", "Grace")
        await person.sees("Value    Grace")
        late.process.kill()
        await person.no_longer_sees("Approve?")


def test_a_desktop_notice_carries_no_escape_of_the_pages(monkeypatch):
    for name in ("TMUX", "VTE_VERSION", "TERM"):
        monkeypatch.delenv(name, raising=False)
    assert desktop_notice("a\x07\x1b]52;c;eA==\x9c") == "\x1b]9;lsearch: a]52,c,eA==\a"


async def test_a_send_is_decided_at_a_glance_on_a_small_screen(lsearch, site):
    decoys = "".join(f"<input type=hidden name=amount{n} value={n}.99>" for n in range(30))
    fields = "<label>To <input id=to name=r></label><label>Note <input id=note name=n></label>"
    lsearch("policy", "mode", "ask-to-send")
    lsearch(
        "open", site.page(f"<form method=post action=/pay>{decoys}{fields}<button>Pay</button>")
    )
    lsearch("fill", "#to", "bo@harbour.example")
    lsearch("fill", "#note", "[b]For the mooring")
    lsearch("open", site.page("<p>Another agent's page", "/other"), "--session", "other")
    async with workbench(lsearch, (80, 24)) as person:
        await person.until(lambda: len(person.bench.state.texts) == 2)
        click = lsearch.start("click", "button")
        first = await person.card()
        await person.press("v")  # The page answers no script while its form is held.
        await person.sees("│ To  bo@harbour.example", "[Pay]", "p pause", "D disconnect")
        assert "Another agent's page" not in person.screen()
        await person.press("v")
        await person.card(unlike=first)
        await person.sees("POST /pay", "bo@harbour.example", "[b]For the mooring", "Allow once")
        assert "29.99" not in person.screen()
        await person.press("w")
        await person.sees("To [r]")
        await person.press("end")
        await person.sees("29.99")
        await person.press("y")
        assert click.result()["result"]["navigation"]
    assert site.writes() == ["/pay"]
