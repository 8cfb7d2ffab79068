"""No rule lapses: not by a config write, a side door, another command or a lost connection."""

import contextlib
import json

import psutil

from tests.support.site import redirect
from tests.support.supervisor import Supervisor
from tests.support.waiting import until

PROJECT = '[policy]\nblock = ["localhost"]\n'


def ticking(site):
    """A page that keeps asking for the other site, and says each time that it has."""
    ask = f"fetch('{site.other('/vault')}').catch(() => {{}}).then(() => fetch('/tick'))"
    return site.page(f"<script>setInterval(() => {ask}, 30)</script>", "/ticking")


def goes_on_ticking(site):
    return site.wait_for("/tick", len(site.seen("/tick")) + 3)


def test_a_projects_rules_stay_on_its_page(lsearch, site):
    (project := lsearch.cwd / "project").mkdir()
    (project / ".lsearch.toml").write_text(PROJECT)
    outside, lsearch.cwd = lsearch.cwd, project
    try:
        tab = lsearch("open", ticking(site))["targetId"]
    finally:
        lsearch.cwd = outside
    lsearch("config", "set", "search.limit", 5)
    lsearch("policy", "block", "bank.example")
    lsearch("snapshot")
    with Supervisor(lsearch) as person:
        person.call("snapshot", {}, {"target": tab})
    assert goes_on_ticking(site) and not site.seen("/vault")
    assert lsearch("open", site.other("/elsewhere"))["targetId"] == tab
    assert not site.seen("/vault")


def test_no_page_reaches_the_debugging_port(lsearch, site, chrome, personal_tab):
    closing = f"http://localhost:{chrome.port}/json/close/{personal_tab}"
    away = site.serve("/away", redirect(closing))
    for command in (["open", closing], ["open", away], ["read", away], ["request", away]):
        assert lsearch.fails(*command)["code"] == "site_blocked", command
    site.page(f"<img src='{closing}?frame' onerror=\"fetch('/tried')\">", "/frame")
    tries = f"""<iframe src="{site.other("/frame")}"></iframe>
    <button onclick="window.open('{closing}?popup')">Go</button><script>
    const ask = `fetch('{closing}?worker', {{mode: 'no-cors'}})
      .catch(() => fetch('{site.url("/tried")}'))`
    new Worker(URL.createObjectURL(new Blob([ask])))</script>"""
    lsearch("open", site.page(tries))
    lsearch.run("click", "button")
    site.wait_for("/tried", 2)
    assert personal_tab in [tab["targetId"] for tab in lsearch("tabs", "list")["tabs"]]


def answer(lsearch, agent, verdict):
    card = until(lambda: lsearch("approvals", "list")["approvals"])[0]
    lsearch("approvals", verdict, card["id"])
    return agent.finish()


def test_a_refused_address_stays_shut_until_the_person_allows_it(lsearch, site):
    offer = site.page("Taken", "/offer") + "?answer=yes"
    start = site.page(
        f"<svg><a href='{offer}'><text y=20>Take it</text></a></svg>"
        "<form action=/join><button>Join</button></form>"
    )
    lsearch("open", start)
    lsearch("policy", "mode", "ask")
    for element in ("a", "button"):
        assert "action_denied" in answer(lsearch, lsearch.start("click", element), "deny").stderr
    away = site.serve("/away", redirect(offer))
    for command in (
        ["open", offer + "&again#top"],
        ["read", offer, "--session", "other"],
        ["request", site.url("/join?a=1")],
        ["tabs", "new", away],
        ["request", away],
    ):
        assert lsearch.fails(*command)["code"] in ("action_denied", "site_blocked"), command
    side_doors = f"<link rel=alternate type=text/markdown href='{offer}'><img src='{offer}'>Text"
    lsearch("read", site.page(side_doors, "/doors"), "--new-tab")
    assert lsearch("map", start, "--ignore-robots")["blockedPages"] == 1
    assert not site.seen("/offer") and not site.seen("/join")
    assert answer(lsearch, lsearch.start("click", "a"), "allow").returncode == 0
    assert len(site.wait_for("/offer")) == 1
    lsearch("policy", "mode", "allow")
    lsearch("open", site.url("/join"))


def test_map_follows_no_link_that_acts_and_journals_the_rest(lsearch, site):
    links = """<a href=/n/7/delete>7</a><a href=/go/1>Note</a><a href=/go/1>Remove</a>
    <a href=/go/2 title="Sign out"><img alt="Ada"></a><a href=/go/3 data-method=delete>Old</a>
    <a href=/go/4 onclick="return confirm('Sure?')">Tidy</a>
    <a href=/go/5>On</a><a href=/tides>On</a>
    <a href=/go/6><i class="icon-trash"></i></a><a href=/go/7>On</a>"""
    site.serve("/go/7", redirect("/go/1"))
    site.serve("/robots.txt", redirect("/logout"))
    site.serve("/tides", redirect("/halfway"))
    site.serve("/halfway", redirect("/end?access_token=tk5fe1c0a97b"))
    site.serve("/go/5", redirect("/n/8/delete"))
    site.page("", "/end")
    lsearch.configure('[policy]\nmode = "read-only"')
    assert len(lsearch("map", site.page(links))["pages"]) == 1 and not site.seen("/logout")
    site.requests.clear()
    mapped = lsearch("map", site.url(), "--ignore-robots")
    assert "tk5fe1c0a97b" not in str(mapped)
    reasons = [skipped["reason"] for skipped in mapped["skipped"]]
    assert reasons == ["acts", "acts", "signs_out", "acts", "acts", "acts", *["site_blocked"] * 2]
    loaded = {request.path for request in site.requests} - {"/favicon.ico"}
    assert loaded == {"/", "/go/5", "/go/7", "/tides", "/halfway", "/end"}
    journalled = {
        entry["url"].split("?")[0] for entry in lsearch("journal", "--limit", 7)["entries"]
    }
    assert journalled == {site.url(path) for path in loaded}


def test_agents_keep_their_tabs_and_rules_when_the_connection_is_remade(fresh, own_chrome, site):
    (fresh.cwd / ".lsearch.toml").write_text(PROJECT + 'tabs = "own"')
    fresh("connect", own_chrome.port)
    tab = fresh("open", site.page("<a href=/draft target=_blank>Draft</a>", title="Mine"))[
        "targetId"
    ]
    popup = fresh("click", "a")["result"]["newTabs"][0]["targetId"]
    for lose in (lambda: fresh("disconnect"), lambda: fresh.helper().kill()):
        lose()
        fresh("connect")
        owners = {it["targetId"]: it["session"] for it in fresh("tabs", "list")["tabs"]}
        assert owners == {tab: "default", popup: "default"}
        assert fresh("snapshot")["snapshot"]["title"] == "Mine"
    home, fresh.cwd = fresh.cwd, fresh.home
    fresh("eval", f"fetch({json.dumps(site.other('/vault'))}).catch(() => 0)", "--target", popup)
    fresh.cwd = home
    assert not site.seen("/vault")
    assert fresh("sessions", "close", "default")["closedTabs"] == 2


def test_a_lost_work_tab_is_reported_until_a_page_is_opened(lsearch, site):
    tab = lsearch("open", site.page("Basket"))["targetId"]
    lsearch("tabs", "close", tab, "--session", "other")
    assert lsearch("cookies", "list", "--url", site.url())["cookies"] == {"cookies": []}
    for command in (["read"], ["back"], ["eval", "1"], ["snapshot"]):
        error = lsearch.fails(*command)
        assert error["code"] == "target_not_found" and "closed" in error["message"], command
    assert lsearch("open", site.url())["targetId"] != tab
    assert "Basket" in lsearch("read")["page"]["text"]


def test_new_tabs_open_after_the_page_that_holds_popups_has_crashed(fresh, own_chrome, site):
    fresh("connect", own_chrome.port)
    fresh("open", url := site.page("<button>Go</button>"))
    fresh("click", "button")
    for process in psutil.Process(own_chrome.pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "--type=renderer" in " ".join(process.cmdline()):
                process.kill()
                process.wait(30)  # Until it is reaped, the browser may give it the new tab.
    until(lambda: "page_crashed" in fresh.run("snapshot").stderr)
    assert fresh("tabs", "new", url)["tab"]["url"] == url


def test_the_workbenchs_tabs_are_kept_from_agents_until_granted(lsearch, site):
    with Supervisor(lsearch) as person:
        tab = person.call("open", {"url": site.page("Balance", title="Statement")})["targetId"]
        person.call("disconnect")
        person.call("connect")
        assert "Statement" not in str(lsearch("tabs", "list"))
        assert lsearch.fails("read", "--target", tab)["code"] == "tab_not_allowed"
        person.call("tabs grant", {"id": tab})
        assert lsearch("read", "--target", tab)["page"]["text"] == "Balance"
