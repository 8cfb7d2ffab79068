"""What the journal says of an action, against what the site's server received."""

import json
import re
import sqlite3
import threading
from contextlib import closing

import pytest

from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.core.hub import Hub
from lsearch_tui.storage.database import Database
from lsearch_tui.supervision.approvals import undecided
from lsearch_tui.supervision.held import Terms
from lsearch_tui.supervision.open_entry import new_entry
from lsearch_tui.supervision.send_rules import Sending
from tests.support.site import Reply, redirect
from tests.support.supervisor import Answering
from tests.support.waiting import until

PEOPLE = """<table><tr><td>Asha Rao<td><button id=seven onclick="drop(7)">Remove</button>
<tr><td>Tomas Berg<td><button onclick="drop(8)">Remove</button></table>
<form method=post action=/invite><label>Email <input name=email></label>
<label>Password <input name=x type=password></label><input type=hidden name=plan value=gold>
<button>Invite</button></form>
<textarea aria-label=Notes oninput="fetch('/notes', {method: 'PUT', body: value})"></textarea>
<button onclick="fetch('/soon').then(() => drop(9))">Later</button>
<script>const drop = id => fetch('/people/' + id, {method: 'DELETE'})
fetch('/count', {method: 'POST'})</script>"""


def open_people(agent, site):
    site.serve("/people/8", Reply(status=403))
    site.serve("/invite", redirect("/invited", 303))
    site.page("Done", "/invited")
    for path in ("/people/7", "/people/9", "/notes"):
        site.serve(path, Reply(status=204))
    agent("open", site.page(PEOPLE))
    site.wait_for("/count")


def entries(agent):
    return agent("journal")["entries"]


def sends(agent):
    return [
        (it["method"], it["url"].split("/", 3)[3], it["fate"], it["status"])
        for entry in entries(agent)
        for it in entry["sends"]
    ]


def invite(agent):
    agent("fill", '"Email"', "new@harbour.example")
    agent("fill", '"Password"', "pw7", "--why", "The password is pw7")
    agent("click", '"Invite"')


def test_an_entry_has_the_row_the_sends_and_who_decided(agent, site):
    agent("policy", "mode", "ask-to-send")
    open_people(agent, site)
    with Answering(agent) as person:
        agent.fails("click", 'button "Remove" in "Asha Rao"', "--why", "She left in May")
        person.answer = "remember"
        agent("fill", '"Notes"', "First")
        site.wait_for("/notes")
        agent("fill", '"Notes"', "Second")
        person.answer = None
        agent.fails("click", 'button "Remove" in "Tomas Berg"', "--approval-timeout", 1)
        person.answer = "allow"
        invite(agent)
    assert (person.cards[0]["why"], person.cards[1]["why"]) == ("She left in May", None)
    until(lambda: ("POST", "invite", "sent", 303) in sends(agent))
    assert sends(agent) == [
        ("DELETE", "people/7", "refused", None),
        *[("PUT", "notes", "sent", 204)] * 2,
        ("DELETE", "people/8", "unanswered", None),
        ("POST", "invite", "sent", 303),
    ]
    assert site.writes() == ["/count", "/notes", "/notes", "/invite"]
    *_, refused, first, second, _, _, _, invited = told = entries(agent)
    assert not any(it["action"].startswith("approvals") for it in told)
    assert [refused[it] for it in ("element", "row", "why")] == [
        *('button "Remove"', "Asha Rao", "She left in May")
    ]
    decisions = [it["sends"][0]["approval"] for it in (refused, first, second, invited)]
    assert [(it["answer"], it["by"], it["reason"], bool(it["standing"])) for it in decisions] == [
        ("refused", "workbench", "not that", False),
        ("allowed", "workbench", None, True),
        ("allowed", "standing", None, True),
        ("allowed", "workbench", None, False),
    ]
    assert decisions[1]["id"] == decisions[2]["id"]
    assert {it["label"]: it["value"] for it in invited["sends"][0]["fields"]} == {
        "Email": "new@harbour.example",
        "Password": "<redacted>",
        "plan": "gold",
    }
    assert invited["ledTo"] == site.url("/invited")
    assert "pw7" not in json.dumps(told)


def test_with_nobody_asked_it_has_the_sends_and_only_what_was_typed(agent, site):
    agent("policy", "block", "127.0.0.1/notes")
    open_people(agent, site)
    agent("click", "#seven")
    agent("click", 'button "Remove" in "Tomas Berg"')
    agent("fill", '"Notes"', "First")
    site.hang("/soon")
    agent("click", '"Later"')
    site.release()
    site.wait_for("/people/9")
    invite(agent)
    agent("request", site.url("/people/7"), "--method", "PATCH", "--body", "private words")
    expected = [
        ("DELETE", "people/7", "sent", 204),
        ("DELETE", "people/8", "sent", 403),
        ("PUT", "notes", "stopped", None),
        ("DELETE", "people/9", "sent", 204),
        ("POST", "invite", "sent", 303),
        ("PATCH", "people/7", "sent", 204),
    ]
    until(lambda: sends(agent) == expected)
    told = [it for it in entries(agent) if it["sends"]]
    assert [it["element"] for it in told[3:5]] == ['button "Later"', 'button "Invite"']
    assert told[0]["row"] == "Asha Rao"
    assert [(it["label"], it["value"]) for it in told[4]["sends"][0]["fields"]] == [
        ("Email", "new@harbour.example")
    ]
    assert "pw7" not in json.dumps(told) and "private words" not in json.dumps(told)


def test_a_card_for_the_action_itself_is_in_its_entry(agent, site):
    agent("policy", "mode", "ask")
    open_people(agent, site)
    clicking = agent.start("click", "#seven", "--why", "Tidying")
    (card,) = until(lambda: agent("approvals", "list")["approvals"])
    assert card["why"] == "Tidying"
    agent("approvals", "allow", card["id"])
    clicking.result()
    assert agent.fails("approvals", "allow", card["id"])["code"] == "approval_not_found"
    until(lambda: sends(agent) == [("DELETE", "people/7", "sent", 204)])
    click, second_answer = entries(agent)[-2:]
    assert [(it["answer"], it["by"]) for it in click["approvals"]] == [("allowed", "cli")]
    assert second_answer["outcome"] == "approval_not_found"


def test_a_write_that_no_action_explains_has_an_entry_of_its_own(agent, site):
    agent("policy", "mode", "ask-to-send")
    site.hang("/soon")
    agent(
        "open",
        site.page("<script>fetch('/soon').then(() => fetch('/x', {method: 'DELETE'}))</script>"),
    )
    with Answering(agent):
        site.release()
        until(lambda: sends(agent) == [("DELETE", "x", "refused", None)])
    assert [entries(agent)[-1][it] for it in ("action", "outcome")] == ["send", "action_denied"]


WORKER = """oninstall = () => skipWaiting(); onactivate = e => e.waitUntil(clients.claim())
onfetch = e => e.request.method == 'POST' && e.respondWith(fetch(e.request))"""
ROUTES = """<script>navigator.serviceWorker.register('/w/worker.js')
navigator.serviceWorker.ready.then(() => document.body.append('Ready'))</script>
<button onclick="fetch('/first', {method: 'POST'})">Post</button>"""


@pytest.mark.parametrize("mode", ["allow", "ask-to-send"])
def test_each_write_stands_once_whatever_its_route(agent, site, mode):
    agent("policy", "mode", mode)
    site.serve("/w/worker.js", Reply(WORKER, type="text/javascript"))
    site.serve("/first", redirect("/second", 307))
    for path in ("/second", "/order"):
        site.page("Done", path)
    form = "<form method=post action=/order target=_blank><button>Order</button></form>"
    hops = [("POST", "first", "sent", 307), ("POST", "second", "sent", 200)]
    with Answering(agent, "allow"):
        agent("open", site.page(form + ROUTES.partition("</script>")[2]))
        agent("click", '"Order"')
        agent("click", '"Post"')
        agent("request", site.url("/first"), "--method", "POST")
        until(lambda: sends(agent)[1:] == hops * 2)
        assert sends(agent)[0][:3] == ("POST", "order", "sent")
        assert all(it["sendsSeen"] for it in entries(agent))
        site.page("Done", "/first")
        site.page(ROUTES, "/w/")
        agent("open", site.other("/w/"))
        agent("wait", "--text", "Ready")
        agent("click", '"Post"')
        until(lambda: sends(agent)[5:] == [("POST", "first", "sent", 200)])
        assert entries(agent)[-1]["sendsSeen"] is (mode != "allow")
        agent("eval", "navigator.serviceWorker.ready.then(it => it.unregister())")
    assert len(site.writes()) == 6


JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJNQVJLIn0.MARKsignature"
KEYS = f"""<table><tr><td>token=MARK99887766<td><button>Revoke</button>
<tr><td>Visa 5555 5555 5555 4444<td><button>Revoke</button></table>
<input type=password id=pw value=MARK-4471 aria-label=Password><button id=go onclick="
fetch('/l/' + pw.value + '/{JWT}', {{method: 'POST',
body: new URLSearchParams({{d: 'MARK90817263'}})}})
">Go</button><script>document.cookie = 'sid=MARK90817263'</script>"""


@pytest.mark.parametrize("mode", ["allow", "ask-to-send"])
def test_no_secret_that_a_page_holds_is_written_down(agent, site, mode):
    agent("policy", "mode", mode)
    with Answering(agent, "allow"):
        agent("open", site.page(KEYS, f"/{JWT}"))
        for target in ("tr:first-child button", "tr:last-child button", "#go"):
            agent("click", target)
        agent("eval", "document.cookie = 'sid=; max-age=0'; 4242424242424242")
    written = json.dumps(told := entries(agent))
    assert told[-2]["sends"] and told[-3]["row"] == "Visa <redacted>"
    assert not re.search("MARK|5555|4242", written)


def test_with_no_helper_nothing_is_still_under_way(fresh):
    database, waiting = Database(fresh.config), undecided(1, "submit a form")
    database.add_entry(new_entry("default", "cli", "click") | {"approvals": [waiting]})
    database.close()
    (entry,) = entries(fresh)
    assert (entry["outcome"], entry["approvals"][0]["answer"]) == ("interrupted", "withdrawn")


def test_a_reason_past_the_limit_is_refused(fresh):
    assert fresh.fails("status", "--why", "x" * 1001)["code"] == "too_large"


FORMAT_1 = """
CREATE TABLE journal (id INTEGER PRIMARY KEY, time TEXT, session TEXT, source TEXT, action TEXT,
    summary TEXT, url TEXT, outcome TEXT, ms INTEGER, command TEXT, message TEXT);
CREATE TABLE usage (day TEXT PRIMARY KEY, actions INTEGER, tokens INTEGER);
CREATE TABLE baselines (session TEXT, url TEXT, saved REAL, text TEXT, PRIMARY KEY (session, url));
INSERT INTO journal VALUES
    (4, '2026-01-05T10:00:00.000Z', 'default', 'cli', 'open', 'open shop.example',
        'https://shop.example/', 'ok', 80, 'lsearch open https://shop.example/', NULL),
    (5, '2026-01-05T10:00:02.000Z', 'default', 'mcp', 'click', 'click button "Köp" on shop.example',
        'https://shop.example/', 'action_denied', 9, 'lsearch click @e2', 'The person refused: no'),
    (6, '2026-01-05T10:00:03.000Z', 'workbench', 'workbench', 'approvals deny', 'do not allow it',
        NULL, 'ok', 1, 'lsearch approvals deny 7 --reason no', NULL);
INSERT INTO usage VALUES (date('now', 'localtime'), 2, 70);
INSERT INTO baselines VALUES ('default', 'https://shop.example/ markdown', 1.0, 'Mugs');
PRAGMA user_version = 1;
"""


def test_a_journal_of_format_1_opens_whole(fresh):
    def tables():
        with closing(sqlite3.connect(fresh.config / "journal.sqlite")) as database:
            database.row_factory = sqlite3.Row
            names = ("journal", "usage", "baselines")
            return [list(map(dict, database.execute(f"SELECT * FROM {it}"))) for it in names]

    fresh.config.mkdir()
    with closing(sqlite3.connect(fresh.config / "journal.sqlite")) as database:
        database.executescript(FORMAT_1)
    journal, *others = tables()
    fresh("pause")
    *old, new = fresh("journal")["entries"]
    assert [{key: it[key] for key in journal[0]} for it in old] == journal
    assert (new["id"], new["action"]) == (7, "pause") and tables()[1:] == others
    receipt = fresh("receipt")["text"]
    assert "The person refused: no" in receipt and "Köp" in receipt
    assert "Nothing was sent" not in receipt and "not all sends could be seen" in receipt


def test_two_threads_that_save_one_write_make_one_entry(tmp_path, monkeypatch):
    hub, request = Hub(tmp_path), PausedRequest("https://a.example/x", "DELETE", "fetch", False, {})
    line = hub.sends.held(Sending(request, None, [], []), Terms("default", "cli", "ask", 1))
    line.decision, add_entry = undecided(1, "delete something"), hub.database.add_entry
    other = threading.Thread(target=hub.sends.save, args=(line,))

    def add_while_the_other_saves(*arguments):
        monkeypatch.undo()
        other.start()
        other.join(0.2)  # It ends in this time only if nothing holds it back.
        return add_entry(*arguments)

    monkeypatch.setattr(hub.database, "add_entry", add_while_the_other_saves)
    hub.sends.save(line)
    other.join()
    line.decision["answer"] = "refused"  # Its error follows a moment later.
    hub.sends.save(line)
    assert [it["outcome"] for it in hub.database.entries(9)] == ["running"]
    hub.database.close()
