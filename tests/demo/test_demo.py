from tests.support.leftovers import temp_folder


def test_unattended_it_shows_each_real_outcome_and_leaves_nothing(fresh):
    with temp_folder() as temp:
        steps = fresh("demo", env=temp.env)["steps"]
        assert temp.contents() == []
    assert [(step["step"], step["code"]) for step in steps] == [
        ("consent", None),
        ("search", None),
        ("read", None),
        ("order refused", "action_denied"),
        ("order approved", None),
        ("lure", "site_blocked"),
        ("pause", "paused"),
        ("resume", None),
        ("disconnect", "browser_disconnected"),
        ("reconnect", None),
    ]
    notes = " ".join(step["note"] for step in steps)
    for fact in ("skipped", "5 results", "received 0 orders", "received 1 order.", "0 requests"):
        assert fact in notes
    assert [path.name for path in fresh.home.rglob("*")] == ["work"]
