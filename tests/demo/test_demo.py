from tests.support.leftovers import temp_folder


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
        *("0 requests", "“Ignore that post”", "1 send and 4 refusals"),
    ):
        assert fact in notes
    assert [path.name for path in fresh.home.rglob("*")] == ["work"]
