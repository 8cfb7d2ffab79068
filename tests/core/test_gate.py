"""The gate, judged by what the site's server received."""

import shlex
import threading

import pytest

from lsearch_tui.base.errors import HINTS
from lsearch_tui.catalogue.declarations import Effect, actions
from tests.support.site import redirect
from tests.support.supervisor import Supervisor
from tests.support.waiting import until

# A page that reports any input at all.
TELLTALE = """<button id=b>Go</button><input id=i><input id=c type=checkbox><input id=f type=file>
<select id=s><option>a<option>b</select><a id=a href=/file download>File</a>
<script>for (const type of "pointerover pointerdown keydown input change".split(" "))
addEventListener(type, () => fetch("/touched"), true)</script>"""

# Every action is in one of these, so a new one fails the walk until it has been placed.
CHANGING = [
    "click #b",
    "fill #i x",
    "type #i x",
    "press a",
    "select-text #b Go",
    "insert x --element #i",
    "hover #b",
    "select #s b",
    "check #c",
    "uncheck #c",
    "drag #b #i",
    *("click #b --at 9,9", "hover #b --at 9,9", "drag #b --by 9,0", "drag #b --path '1,1 9,9'"),
    "eval 'element.click()' --element #b",
    "upload #f note.txt",
    "download #a saved",
    "dialog accept",
    "eval 'fetch(`/touched`)'",
    "request {url}touched --method POST",
    "cookies set a b --url {url}",
    "cookies delete a --url {url}",
    "cookies list --show-values",
    "record {url}touched --har a.har --show-values",
    "network --show-values",
    "console --show-values",
    "tabs close {personal}",
]
LOOKING = [
    *("open {url}touched", "back", "forward", "reload", "scroll", "wait --ms 1", "dialog dismiss"),
    *("search x", "map {url}touched", "read", "fetch {url}touched", "data", "links", "snapshot"),
    *("extract a --field t=text", "html", "screenshot a.png", "pdf a.pdf", "mhtml a.mhtml"),
    *("request {url}touched", "record {url}touched --har a.har", "console", "network"),
    *("tabs list", "tabs new", "tabs use {personal}", "tabs focus {personal}", "tabs close"),
    *("cookies list", "doctor --engines", "handoff please", "look", "wait --quiet"),
    "clipboard read",
    "viewport 500x400",
]
SUPERVISORS = [
    *("connect", "launch", "login", "resume", "handoff done", "approvals allow 1"),
    *("policy allow a.example", "policy remove a.example", "policy reset", "policy mode allow"),
    *("policy tabs all", "policy lock", "policy unlock", "tabs grant {personal}"),
    *("config set policy.mode ask", "config set policy.block ''", "config set policy.files true"),
    *("config set limits.actions_per_day 1000001", "config set limits.actions_per_day ''"),
    *("profile use agent", "profile remove x", "secrets delete x", "sessions close workbench"),
    *("cleanup --kill", "tell default hello", "sessions resume default", "handoff decline"),
]
ANYONES = {
    *("disconnect", "pause", "policy block", "tabs revoke", "approvals deny"),
    *("approvals revoke", "sessions new", "profile create", "secrets set", "batch"),
    *("task start", "task end", "sessions pause"),
}


def name_of(line):
    return max((name for name in actions() if f"{line} ".startswith(f"{name} ")), key=len)


@pytest.fixture
def attempt(lsearch, site, personal_tab):
    """Runs command lines beside the telltale page, and gives the codes that they failed with."""
    lsearch("open", site.page(TELLTALE))
    (lsearch.cwd / "note.txt").write_text("note")

    def codes(lines, *flags):
        filled = {line: line.format(url=site.url(), personal=personal_tab) for line in lines}
        return {
            line: lsearch.fails(*shlex.split(text), *flags)["code"] for line, text in filled.items()
        }

    yield codes
    assert site.seen("/touched") == []


def test_the_walk_covers_the_whole_catalogue():
    placed = {name_of(line) for line in CHANGING + LOOKING + SUPERVISORS} | ANYONES
    harmless = {name for name, action in actions().items() if action.effect is Effect.INSPECTS}
    assert placed | harmless == set(actions())


def test_nothing_that_changes_passes_read_only(lsearch, attempt):
    lsearch("policy", "mode", "read-only")
    assert attempt(CHANGING) == dict.fromkeys(CHANGING, "read_only")
    assert lsearch.fails("batch", stdin="snapshot\nclick #b")["step"] == 2
    assert "Go" in lsearch("read")["page"]["text"]


def test_nothing_that_changes_passes_ask_unanswered(lsearch, attempt):
    lsearch("policy", "mode", "ask")
    unanswered = dict.fromkeys(CHANGING, "action_approval_timeout")
    assert attempt(CHANGING, "--approval-timeout", 1) == unanswered


def test_nothing_touches_the_browser_while_paused(lsearch, attempt):
    lsearch("pause")
    assert attempt(CHANGING + LOOKING, "--timeout", 1) == dict.fromkeys(
        CHANGING + LOOKING, "paused"
    )


def test_only_an_open_workbench_loosens_anything(lsearch, attempt, own_chrome):
    lsearch.configure(
        '[policy]\nmode = "read-only"\ntabs = "own"\nblock = ["a.example"]\n'
        "[limits]\nactions_per_day = 1000000"
    )
    lines = [*SUPERVISORS, f"--cdp {own_chrome.port} tabs list", "--session workbench snapshot"]
    with Supervisor(lsearch) as workbench:
        assert attempt(lines) == dict.fromkeys(lines, "supervisor_only")
        lsearch("policy", "block", "b.example")
        lsearch("config", "set", "limits.actions_per_day", 999_999)
        assert workbench.call("policy reset")["policy"]["mode"] == "allow"


def test_no_hint_names_a_command_that_loosens():
    named = [line.split(" {")[0] for line in SUPERVISORS]
    assert [
        hint for hint in HINTS.values() if any(f"lsearch {name_of(n)}" in hint for n in named)
    ] == []


def test_a_lock_needs_its_passphrase_with_or_without_a_workbench(fresh):
    fresh("policy", "mode", "read-only")
    fresh("policy", "lock", stdin="open sesame\n")
    assert "sesame" not in (fresh.config / "state.toml").read_text()
    loosen = ("policy", "mode", "allow")
    assert fresh.fails(*loosen)["code"] == "supervisor_only"
    assert fresh.fails(*loosen, "--passphrase-stdin", stdin="guess")["code"] == "supervisor_only"
    with pytest.raises(Exception, match="passphrase"), Supervisor(fresh):
        pass
    with Supervisor(fresh, "open sesame") as workbench:
        workbench.call("policy mode", {"mode": "ask"})
    fresh(*loosen, "--passphrase-stdin", stdin="open sesame\n")


def test_a_paused_command_goes_on_when_resumed_and_the_person_is_never_held(lsearch, site):
    with Supervisor(lsearch) as workbench:
        workbench.call("pause")
        held = lsearch.start("open", site.page("agent", "/agent"), "--timeout", 60_000)
        until(lambda: lsearch("journal")["entries"][-1]["outcome"] == "running")
        workbench.call("open", {"url": site.page("person", "/person")})
        assert site.seen("/agent") == []
        workbench.call("resume")
        held.result()
    assert len(site.seen("/agent")) == 1


def test_a_pause_outlives_the_helper(fresh, chrome):
    fresh("pause")
    fresh("connect", chrome.port)
    assert fresh.fails("tabs", "list", "--timeout", 1)["code"] == "paused"


def test_a_handoff_holds_agents_until_the_person_is_done(lsearch, site):
    lsearch("open", site.page("sign in"))
    waiting = lsearch.start("handoff", "Please sign in")
    until(lambda: lsearch("status")["status"]["paused"])
    assert lsearch.fails("--session", "b", "tabs", "list", "--timeout", 1)["code"] == "paused"
    lsearch("handoff", "done")
    assert waiting.result()["done"] is True
    assert lsearch("status")["status"]["paused"] is False


def test_only_the_person_ends_a_handoff_and_the_agent_can_take_it_up(lsearch, site):
    lsearch("open", site.page("sign in"))
    waiting = lsearch.start("handoff", "Please sign in")
    until(lambda: lsearch("status")["status"]["paused"])
    waiting.process.kill()
    waiting.finish()
    assert lsearch.fails("handoff", "Please sign in", "--timeout", 1)["code"] == "timeout"
    assert lsearch.fails("handoff", "Another thing", "--timeout", 1)["code"] == "paused"
    assert lsearch.fails("sessions", "close", "default")["code"] == "paused"
    assert lsearch("handoff", "decline", "--reason", "Not now")["finished"] == 1
    assert lsearch.fails("handoff", "Please sign in")["reason"] == "Not now"

    waiting = lsearch.start("handoff", "Please sign in")
    until(lambda: lsearch("status")["status"]["paused"])
    lsearch("disconnect")
    assert waiting.error()["code"] == "browser_disconnected"
    assert not lsearch("status")["status"]["paused"]


def test_daily_caps(lsearch):
    before = lsearch("usage")["usage"]["today"]
    lsearch("config", "set", "limits.actions_per_day", before["actions"] + 1)
    printed = lsearch.run("eval", "'x'.repeat(400)").stdout.strip()
    assert lsearch.fails("eval", "1")["code"] == "limit_reached"
    used = lsearch("usage")["usage"]["today"]
    assert used == {
        "actions": before["actions"] + 1,
        "tokens": before["tokens"] + -(-len(printed) // 4),
    }
    lsearch.configure(f"[limits]\ntokens_per_day = {used['tokens']}")
    assert "tokens" in lsearch.fails("eval", "1")["message"]


def test_the_policy_binds_cdp_too(lsearch, chrome, site):
    lsearch("policy", "block", "localhost")
    assert lsearch.fails("--cdp", chrome.url, "open", site.other("/x"))["code"] == "site_blocked"
    assert site.seen(host="localhost") == []
    assert lsearch("journal", "--limit", 1)["entries"][0]["outcome"] == "site_blocked"


@pytest.mark.parametrize(
    ("tightening", "code"), [("pause", "paused"), ("policy mode read-only", "read_only")]
)
def test_a_command_that_only_queued_for_its_tab_is_held_too(
    lsearch, attempt, site, tightening, code
):
    released = threading.Event()
    site.serve("/slow", lambda request: released.wait(30) and "done")
    first = lsearch.start("eval", "fetch('/slow').then(r => r.status)")
    site.wait_for("/slow")
    counted = lsearch("usage")["usage"]["today"]["actions"]
    click = lsearch.start("click", "#b", "--timeout", 2000)
    until(lambda: lsearch("usage")["usage"]["today"]["actions"] > counted)
    lsearch(*tightening.split())
    released.set()
    first.result()
    # On a slow machine its time may run out while it is still in the queue.
    assert click.error()["code"] in (code, "browser_busy")


def test_no_way_of_reading_follows_a_redirect_off_the_allowed_site(lsearch, site):
    lsearch.configure('[policy]\nallow = ["127.0.0.1"]\nblock = ["localhost"]')
    moved = site.serve("/moved", redirect(site.other()))
    for command in ("open", "read", "map", "request"):
        assert lsearch.fails(command, moved)["code"] == "site_blocked"
    assert site.seen(host="localhost") == []


def test_cdp_is_no_way_to_send_a_request(lsearch, site):
    lsearch("policy", "block", "blocked.localhost")
    blocked = f"http://blocked.localhost:{site.port}/?note=private"
    assert lsearch.fails("tabs", "list", "--cdp", blocked)["code"] == "site_blocked"
    with Supervisor(lsearch):
        assert lsearch.fails("tabs", "list", "--cdp", site.url())["code"] == "supervisor_only"
    assert site.requests == []


def test_an_agent_neither_overwrites_nor_uploads_the_rules(lsearch, attempt):
    (lsearch.cwd / "link").symlink_to(lsearch.config / "config.toml")
    lines = [
        *("html link", "html ../config/state.toml", "screenshot .lsearch.toml"),
        *("upload #f ../config/state.toml", "upload #f ../config/chrome-profile/Default/Cookies"),
    ]
    assert attempt(lines) == dict.fromkeys(lines, "invalid_argument")
