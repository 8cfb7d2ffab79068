import json
import sqlite3
import subprocess
from contextlib import closing

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.storage import database
from lsearch_tui.supervision.open_entry import new_entry
from tests.support.program import PROGRAM
from tests.support.supervisor import Supervisor

FORM = """<form><label>Name <input name=who></label><label>PIN <input name=p type=password></label>
<button>Sign in</button></form>"""


def test_every_action_is_there_in_plain_words_and_no_secret_is(fresh, chrome, site):
    fresh("connect", chrome.port)
    fresh("open", site.page(FORM))
    fresh("fill", "[name=who]", "Ada")
    fresh("fill", "[name=p]", "MARK-typed")
    fresh("click", "button")  # The form puts the password in the address.
    fresh.fails("fill", "#missing", "MARK-lost", "--timeout", 200)
    fresh.fails("eval", "throw new Error('MARK-script')")
    fresh("cookies", "set", "journal", "MARK-cookie", "--url", site.url("/only-here/"))
    fresh(
        "request", site.url("/?token=MARK-query"), "--header", "Authorization: Bearer MARK-header"
    )
    fresh("policy", "mode", "read-only")
    fresh.fails("type", "[name=p]", "MARK-refused", "--session", "second")
    fresh("sessions", "close", "default")
    fresh("disconnect")

    entries = fresh("journal")["entries"]
    at = f"127.0.0.1:{site.port}"
    assert [(e["summary"], e["outcome"]) for e in entries[1:5]] == [
        (f"open {at}", "ok"),
        (f'fill textbox "Name" with "Ada" on {at}', "ok"),
        (f'fill textbox "PIN" with <redacted> on {at}', "ok"),
        (f'click button "Sign in" on {at}', "ok"),
    ]
    assert entries[2]["command"] == "lsearch fill '[name=who]' Ada"
    (refused,) = fresh("journal", "--session", "second")["entries"]
    assert (refused["action"], refused["outcome"], refused["source"]) == (
        "type",
        "read_only",
        "cli",
    )
    assert [p for p in fresh.config.rglob("*") if p.is_file() and b"MARK" in p.read_bytes()] == []


def test_a_password_that_a_form_puts_in_the_address_stays_out_of_results(lsearch, site):
    autofilled = "<input type=password name=password value=MARK-auto></form>"
    lsearch("open", site.page(FORM.replace("</form>", autofilled)))
    lsearch("fill", "[name=who]", "Ada Lovelace")
    lsearch("fill", "[name=p]", "MARK typed")
    steps = lsearch("batch", stdin="click button\ntabs list\nsnapshot\nread\nnetwork\njournal")
    assert site.seen("/")[-1].query["p"] == "MARK typed"
    assert "?who=Ada+Lovelace&p=<redacted>&password=<redacted>" in json.dumps(steps)
    assert "MARK typed" not in json.dumps(steps).replace("+", " ")
    assert "MARK-auto" not in json.dumps(steps)


def test_follow_prints_each_action_as_it_ends(lsearch):
    following = lsearch.start("journal", "--follow", "--limit", 0)
    assert json.loads(following.process.stdout.readline()) == {"ok": True, "entries": []}
    lsearch("tabs", "list")
    (entry,) = json.loads(following.process.stdout.readline())["entries"]
    assert (entry["action"], entry["outcome"]) == ("tabs list", "ok")
    following.process.kill()


def test_it_keeps_only_the_latest(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "JOURNAL_ROWS", 150)
    journal = database.Database(tmp_path)
    for _ in range(400):
        journal.add_entry(new_entry("default", "cli", "open"))
    assert [entry["id"] for entry in journal.entries(1000)] == list(range(251, 401))
    journal.close()


def test_governing_goes_on_while_the_journal_is_locked_and_is_written_afterwards(fresh, chrome):
    fresh("connect", chrome.port)
    with closing(sqlite3.connect(fresh.config / "journal.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert fresh.fails("tabs", "list", "--timeout", 100)["code"] == "io_error"
        fresh("pause")
        assert fresh("status")["status"]["paused"]
        fresh("sessions", "close", "default")
    assert [(entry["action"], entry["outcome"]) for entry in fresh("journal")["entries"][1:]] == [
        ("tabs list", "io_error"),
        ("pause", "ok"),
        ("sessions close", "ok"),
    ]


def test_a_writer_that_waits_for_the_file_holds_nobody_else_up(tmp_path):
    journal, entry = database.Database(tmp_path), new_entry("default", "cli", "open")
    journal.add_entry(entry | {"outcome": "running"})

    class Meanwhile(Deadline):
        def pause(self, seconds, what):
            journal.mark_interrupted()
            journal.finish_entry(entry | {"outcome": "ok"})
            other.close()

    other = sqlite3.connect(journal.path, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    journal.add_entry(entry | {"outcome": "running"}, Meanwhile(60))
    assert [it["outcome"] for it in journal.entries(9)] == ["interrupted", "ok", "running"]
    journal.close()


def test_a_command_does_the_same_in_a_shell_or_refuses_to_run(lsearch, chrome, site):
    def pasted():
        command = lsearch("journal", "--limit", 1)["entries"][0]["command"]
        assert command.replace("\n", "").isprintable()
        script = f'lsearch() {{ "{PROGRAM}" "$@"; }}\n{command}'
        return subprocess.run(["sh", "-c", script], env=lsearch.env, capture_output=True, text=True)

    page = site.page("<textarea></textarea><input type=password>")
    lsearch("open", page)
    lsearch("fill", "textarea", text := "a:\n  - it's\t$(b) \\\u202e\x1b[0m\n")
    assert json.loads(pasted().stdout)["result"]["value"] == text
    lsearch("tabs", "list", "--cdp", chrome.port)
    assert json.loads(pasted().stdout)["profile"] is None
    for words in (
        ("fill", "input", "MARK-typed"),
        ("fill", "textarea", "'; echo ran; '" * 400),
        ("eval", "// it's\n'MARK'"),
        ("read", page + "?token=MARK", "--focus", "a; echo ran #"),
    ):
        lsearch(*words)
        done = pasted()
        assert (done.returncode, done.stdout) == (2, "")
        assert "does not have all of this command" in done.stderr
        assert "MARK" not in done.args[2]


def test_agents_learn_nothing_of_what_the_person_did_in_the_browser(lsearch, site):
    page = site.page("<input aria-label=MARK>", "/MARK")
    following = lsearch.start("journal", "--follow", "--limit", 0)
    following.process.stdout.readline()
    with Supervisor(lsearch) as person:
        person.call("read", {"url": page, "diff": True}, {"session": "default"})
        person.call("open", {"url": page})
        person.call("fill", {"element": "input", "value": "MARK"})
        person.call("pause", {})
        person.call("resume", {})
        assert "MARK" in person.call("journal", {"limit": 3})["entries"][0]["command"]
        told = [lsearch("journal", "--limit", 5), lsearch("baselines", "list")]
        assert "workbench" not in str(lsearch("sessions", "list"))
    followed = [following.process.stdout.readline() for _ in range(5)]
    following.process.kill()
    assert "MARK" not in str([told, followed])
    assert [entry["summary"] for entry in told[0]["entries"][2:]] == [
        "fill (the person's own)",
        "pause agents",
        "resume agents",
    ]
