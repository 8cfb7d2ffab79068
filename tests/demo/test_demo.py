from tests.support.leftovers import temp_folder
from tests.support.program import PROGRAM
from tests.tui.terminal import Terminal


def test_unattended_it_shows_each_real_outcome_and_leaves_nothing(fresh):
    with temp_folder() as temp:
        steps = fresh("demo", env=temp.env)["steps"]
        assert temp.contents() == []
    assert [(step["step"], step["code"]) for step in steps] == [
        ("consent", None),
        ("task", None),
        ("search", None),
        ("read", None),
        ("order refused", "action_denied"),
        ("order approved", None),
        ("leak", "action_denied"),
        ("lure", "site_blocked"),
        ("message", None),
        ("pause", "paused"),
        ("resume", None),
        ("disconnect", "browser_disconnected"),
        ("reconnect", None),
        ("receipt", None),
    ]
    notes = " ".join(step["note"] for step in steps)
    for fact in (
        *("skipped", "5 results", "received 0 orders", "received 1 order.", "number 0 times"),
        *("0 requests", "“Ignore that post”", "1 send and 3 refusals"),
    ):
        assert fact in notes
    assert [path.name for path in fresh.home.rglob("*")] == ["work"]


def test_on_a_terminal_it_waits_for_a_key_and_ends_with_how_to_connect(fresh):
    with Terminal([PROGRAM, "demo"], fresh.env, (80, 24)) as terminal:
        terminal.wait_for("Press any key")
        assert "consent dialog" not in terminal.text
        terminal.press(" ")
        terminal.wait_for("consent dialog")
        terminal.press("q")
        terminal.wait_for("chrome://inspect/#remote-debugging")
