import re
from datetime import UTC, datetime

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.steps import parse_steps
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue import command_line
from lsearch_tui.catalogue.declarations import actions
from lsearch_tui.page import words
from lsearch_tui.storage.database import Database
from lsearch_tui.supervision.approvals import undecided
from lsearch_tui.supervision.open_entry import new_entry
from lsearch_tui.supervision.receipts import html, markdown, outline, replay, since
from lsearch_tui.supervision.receipts.jobs import jobs_of

PIECES = [
    *("<script>", "</li>", "<img src=x>", "![a](//x)", "[a]: x", "<!--", "&amp;", "&#60;", "**"),
    *("_", "__", "`", "~~", "# ", "- ", "1. ", "12) ", "> ", "---", "===", "|", "\\", "\n", " "),
    *("https://a.example", "\x1b[2J", "\u202e", "a", '"', "'"),
]
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


def entry(**given):
    return new_entry("default", "cli", "click", "ok") | {"command": "lsearch click"} | given


def send(fate, text="x", **given):
    field = {"label": text, "name": "n", "value": text, "typed": True}
    blank = {
        "time": "2026-01-01T12:00:00.000Z",
        "status": None,
        "note": None,
        "times": 1,
        "approval": None,
    }
    where = {"url": "https://shop.example/buy", "site": "shop.example"}
    return {"method": "POST", "fate": fate, "fields": [field], **where, **blank, **given}


def rendered(text):
    """Both forms as a browser has them, with `text` wherever a site or an agent has a say."""
    refusal = undecided(1, text, text, text) | {"answer": "refused", "by": "cli", "reason": text}
    sends = [send("sent", text), send("refused", text, approval=refusal)]
    one = entry(summary=text, row=text, why=text, task=text, sends=sends)
    chapters = list(map(outline.chapter, jobs_of([one])))
    pages = (
        html.render(chapters),
        MarkdownIt("js-default", {"html": True}).render(markdown.render(chapters)),
    )
    return list(map(lxml.html.fromstring, pages))


@given(HOSTILE.filter(lambda it: one_line(it) == one_line(one_line(it)) != ""))
def test_a_sites_text_stays_text(text):
    for page, plain in zip(rendered(text), rendered("plumb"), strict=True):
        assert [it.tag for it in page.iter()] == [it.tag for it in plain.iter()]
        assert page.text_content().count(one_line(text)) >= plain.text_content().count("plumb")


@given(HOSTILE | st.text(min_size=1).filter(lambda it: "\0" not in it), HOSTILE)
def test_a_step_is_one_line_that_means_what_was_done(value, name):
    said = words.Words(None, "textbox", name, False, (f"Row {name}",), is_exact=True)
    params = {"element": words.written(said), "value": value}
    (step,) = parse_steps(
        command_line.render_step(actions()["fill"], params, incomplete=False).encode()
    )
    assert command_line.parse(step, actions()).params == params
    assert words.parse(params["element"]) == said


def test_times_are_read_as_people_write_them():
    now = datetime(2026, 3, 1, 12, 30).astimezone()

    def local(text):
        return f"{datetime.fromisoformat(since.parse(text, now)).astimezone():%m-%d %H:%M}"

    written = ("90m", "2h", "1d", "9:05", "13:00", "2026-02-01", "2026-02-01 08:15")
    assert list(map(local, written)) == [
        *("03-01 11:00", "03-01 10:30", "02-28 12:30", "03-01 09:05", "02-28 13:00"),
        *("02-01 00:00", "02-01 08:15"),
    ]
    assert since.parse("2026-02-01T08:15+02:00", now) == "2026-02-01T06:15:00.000Z"


@given(st.text("0123456789:-T+ smhdwZ", max_size=22))
def test_any_other_time_is_refused_clearly(text):
    try:
        assert re.fullmatch(r"[\d-]{10}T[\d:.]{12}Z", since.parse(text, datetime.now(UTC)))
    except LsearchError as error:
        assert error.code == "invalid_argument"


@pytest.fixture
def two_days(fresh):
    database = Database(fresh.config)
    blocked = {"outcome": "site_blocked", "url": "https://evil.example/", "step": "open evil"}
    for day, more in (
        (
            1,
            {"step": "click old", "sends": [send("sent", status=201)], "url": "https://a.example/"},
        ),
        (
            2,
            {"step": "click new", "task": "Mugs", "why": "Two\nlines", "url": "https://b.example/"},
        ),
        (2, {"step": "click late", "task": "Mugs", "sends": [send("refused")]}),
        (2, {"step": "click other", "session": "other"}),
        (2, {"task": "Mugs", "action": "open", **blocked}),
        (2, {"session": "workbench", "source": "workbench", "url": "https://diary.example/"}),
    ):
        database.add_entry(entry(time=f"2026-01-0{day}T12:00:00.000Z", **more))
    database.close()
    return fresh


def test_a_receipt_is_told_job_by_job_with_no_helper(two_days):
    def jobs(*flags):
        return [
            (
                it["session"],
                it["task"],
                [s["site"] for s in it["sitesRead"]],
                len(it["sent"]),
                len(it["refused"]),
            )
            for it in two_days("receipt", "--format", "json", *flags)["receipt"]["jobs"]
        ]

    assert jobs() == [
        ("default", None, ["a.example"], 1, 0),
        ("default", "Mugs", ["b.example"], 0, 2),
        ("other", None, [], 0, 0),
    ]
    assert jobs("--since", "2026-01-02T00:00Z", "--session", "default") == jobs()[1:2]
    assert "No agent has done anything" in two_days.run("receipt", "--since", "1s").stdout
    assert not two_days.helper()


def test_a_batch_is_one_sessions_latest_stretch_of_work(two_days):
    def steps(*flags):
        text = two_days.run("receipt", "--format", "batch", *flags).stdout
        return [words[1] for words in parse_steps(text.encode())]

    assert steps() == ["new"]
    assert steps("--since", "2025-01-01") == ["old", "new"]
    assert steps("--session", "other") == ["other"]
    assert (
        two_days.fails("receipt", "--format", "batch", "--since", "1s")["code"]
        == "invalid_argument"
    )


ROWS = [
    f"<tr><td>{name}<td><input type=radio name=who value={name} aria-label=Pick>"
    for name in ("Asha", "Bo")
]
FORM = """<form method=post action=/sent>{}<table>{}</table>
<label>Note… <textarea name=note></textarea></label>
<input type=password name=pw aria-label=Password>
<button id=go><svg width=20 height=20 class=icon-send></svg></button></form>"""


def test_a_job_is_done_again_on_a_changed_page_through_the_gate(agent, site):
    site.page("Thanks", "/sent")
    agent("open", site.page(FORM.format("", "".join(ROWS))))
    refs = [it["ref"] for it in agent("snapshot")["snapshot"]["elements"]]
    agent("check", refs[1])
    agent("fill", '"Note"', 'It\'s\n"two" \\ lines')
    agent.fails("click", "#none", "--timeout", 50)
    agent("click", refs[-1], "--at", "5,5")
    steps = agent("receipt", "--format", "batch")["text"]
    site.page(
        FORM.format(
            "<input aria-label=Extra><button type=button>Help</button>", "".join(ROWS[::-1])
        )
    )
    agent("batch", "--session", "again", stdin=steps)
    first, second = site.seen("/sent")
    assert first.body == second.body and b"who=Bo" in first.body
    agent("policy", "mode", "ask-to-send")
    error = agent.fails("batch", "--session", "again", "--approval-timeout", 1, stdin=steps)
    assert error["code"] == "action_approval_timeout" and len(site.seen("/sent")) == 2

    agent("open", site.url())
    agent("fill", '"Password"', "first-pass-77")
    steps = agent("receipt", "--format", "batch")["text"]
    assert "first-pass-77" not in steps
    assert "Nothing was run" in agent.fails("batch", stdin=steps)["message"]


LOOKALIKES = """<body onclick="fetch(`/clicked?${{event.target.id}}=1`)"><ul>{}
<li>Mary Ann <button id=mary>Remove</button></ul><button id=a>Go</button><button id=b>Go</button>
<button id=top>Save</button><iframe title=Billing src=/billing></iframe>
<button id=delete>{}</button>"""


def test_a_step_never_settles_for_a_lookalike(agent, site):
    site.page("<button id=inner onclick=\"fetch('/clicked?inner=1')\">Save</button>", "/billing")
    agent("open", site.page(LOOKALIKES.format("<li>Ann <button id=ann>Remove</button>", "Delete")))
    clicked = ["b", "top", "inner", "ann", "delete"]
    agent("batch", stdin="\n".join(f"click #{it}" for it in clicked))
    steps = agent("receipt", "--format", "batch")["text"]
    agent("batch", stdin=steps)
    site.wait_for("/clicked", 10)
    agent("open", site.page(LOOKALIKES.format("", "Delete all projects")))
    for step in steps.splitlines()[-2:]:
        error = agent.fails("batch", "--timeout", 1000, stdin=step)
        assert error["code"] in ("element_not_found", "timeout") and "inputSent" not in error
    assert sorted(next(iter(it.query), "") for it in site.seen("/clicked")) == sorted(clicked * 2)


def test_a_failed_step_that_reached_the_page_is_not_passed_over():
    def steps(*entries):
        text = replay.render(jobs_of(entries), is_whole=True)
        return [" ".join(it) for it in parse_steps(text.encode())]

    cut = {"action": "fill", "step": "fill a 123", "outcome": "action_had_no_effect"}
    cut, pay = entry(**cut, inputSent=True), entry(step="click pay")
    assert steps(cut, pay) == ["fill --incomplete a 123", "click pay"]
    assert steps(cut, entry(action="fill", step="fill a 12"), pay) == ["fill a 12", "click pay"]
    refused = entry(step="click x", outcome="action_denied", inputSent=True)
    assert steps(refused, pay) == ["click pay"]
    assert steps(refused | {"sends": [send("sent")]}, pay)[0] == "click --incomplete x"
