import json

FORM = "<input id=who><button id=save onclick=\"fetch('/saved?as=' + who.value)\">Save</button>"


def test_steps_run_in_order_and_write_the_files_that_they_name(lsearch, site):
    url = site.page(FORM)
    (lsearch.cwd / "steps").write_text(
        f"open {url}\nfill #who 'A B'\nclick #save\nhtml out/page.html"
    )
    steps = lsearch("batch", "steps")["steps"]
    assert [step["action"] for step in steps] == ["open", "fill", "click", "html"]
    assert steps[1]["result"]["result"]["value"] == "A B"
    assert site.wait_for("/saved")[0].query == {"as": "A B"}
    assert "Save" in (lsearch.cwd / "out/page.html").read_text()


def test_it_stops_at_the_first_failure(lsearch, site):
    steps = [["open", site.page(FORM)], "fill #save text", ["click", "#save"]]
    error = lsearch.fails("batch", stdin=json.dumps(steps))
    assert (error["code"], error["step"]) == ("element_not_editable", 2)
    assert [step["ok"] for step in error["steps"]] == [True, False]
    assert site.seen("/saved") == []


def test_a_slip_in_any_step_runs_none(lsearch, site):
    for slip in ("clik #save", "some words", "batch", "click"):
        error = lsearch.fails("batch", stdin=f"open {site.url('/first')}\n{slip}")
        assert error["message"].startswith("Step 2")
    assert site.seen("/first") == []
    assert lsearch.fails("batch", "absent.txt")["code"] == "io_error"
