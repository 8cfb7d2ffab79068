import psutil


def test_unattended_it_shows_each_real_outcome_and_leaves_nothing(fresh, short_tmp):
    steps = fresh("demo", env={"TMPDIR": str(short_tmp)})["steps"]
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
    assert list(short_tmp.iterdir()) == []
    assert [path.name for path in fresh.home.rglob("*")] == ["work"]
    everyone = psutil.process_iter(["cmdline"])
    assert [p for p in everyone if str(short_tmp) in " ".join(p.info["cmdline"] or [])] == []
