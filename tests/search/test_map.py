import signal
import threading
import time

from lsearch_tui.search.robots import Robots
from tests.support.site import Reply, redirect
from tests.support.waiting import until


def linking(*targets):
    return "".join(f'<a href="{target}">to {target}</a>' for target in targets)


def paths(site, answer):
    return [page["url"].removeprefix(site.url("")) for page in answer["pages"]]


def tabs(lsearch):
    return {tab["targetId"] for tab in lsearch("tabs", "list")["tabs"]}


def test_breadth_first_in_one_origin_and_side_by_side(lsearch, site):
    start = site.page(linking("/a#x", "/a", "/b", site.other("/far"), "mailto:x@example.com"))
    site.page(linking("/", "/deeper"), "/a1")
    site.page("", "/b1")
    b_asked = threading.Event()
    site.serve("/a", lambda _: linking("/a1") if b_asked.wait(20) else "")
    site.serve("/b", lambda _: (b_asked.set(), linking("/b1", "/a"))[1])
    before = tabs(lsearch)
    answer = lsearch("map", start + "#top", "--depth", 2)
    assert (answer["url"], answer["origin"]) == (start, site.url(""))
    assert paths(site, answer) == ["/", "/a", "/b", "/a1", "/b1"] and "truncated" not in answer
    assert answer["pages"][0] == {
        "url": start,
        "title": "Test",
        "links": [
            {"url": site.url("/a"), "text": "to /a#x"},
            {"url": site.url("/b"), "text": "to /b"},
            {"url": site.other("/far"), "text": f"to {site.other('/far')}"},
        ],
    }
    assert not site.seen("/far") and not site.seen("/deeper") and tabs(lsearch) == before
    assert paths(site, lsearch("map", start, "--depth", 0)) == ["/"]
    site.requests.clear()
    cut = lsearch("map", start, "--limit", 2)
    assert (paths(site, cut), cut["truncated"], site.seen("/b")) == (["/", "/a"], "limit", [])


def test_a_bad_page_costs_only_itself(lsearch, site):
    start = site.page(linking("/missing", "/circle", "/stuck", "/alert", "/moved", "/fine"))
    site.serve("/circle", redirect("/circle"))
    site.serve("/moved", redirect("/fine"))
    site.page("<script>for (;;);</script>", "/stuck")
    site.page("<script>alert(1)</script>", "/alert")
    site.page("", "/fine")
    answer = lsearch("map", start, "--timeout", 10_000, "--ignore-robots")
    assert paths(site, answer) == ["/", "/missing", "/circle", "/stuck", "/alert", "/fine"]
    codes = [page.get("error", {}).get("code") for page in answer["pages"]]
    assert codes == [None, "protocol_error", "protocol_error", "timeout", "dialog_open", None]
    assert lsearch.fails("map", site.url("/circle"))["code"] == "protocol_error"


def test_robots_sign_out_links_and_files(lsearch, site):
    start = site.page(linking("/private/a", "/private/open", "/account/log-out", "/big.zip"))
    site.page("", "/private/open")
    rules = "User-agent: *\nDisallow: /private/\nAllow: /private/open\n"
    site.serve("/robots.txt", Reply(rules, type="text/plain"))
    answer = lsearch("map", start)
    assert paths(site, answer) == ["/", "/private/open"]
    assert [one["reason"] for one in answer["skipped"]] == ["robots", "signs_out", "file"]
    assert not any(site.seen(path) for path in ("/private/a", "/account/log-out", "/big.zip"))
    assert "/private/a" in paths(site, lsearch("map", start, "--ignore-robots"))
    for status in (503, 429):
        site.serve("/robots.txt", Reply(status=status))
        answer = lsearch("map", start)
        assert (paths(site, answer), answer["skipped"][0]["reason"]) == (["/"], "robots_unreadable")


def test_rules_for_a_crawler_with_a_like_name_are_not_ours():
    for agent, is_allowed in [("search", True), ("LSearch", False)]:
        robots = Robots(f"User-agent: {agent}\nDisallow: /")
        assert robots.allows("https://example.com/a") is is_allowed


def test_links_drawn_by_script(lsearch, site):
    site.serve("/menu", linking("/a"))
    site.page("", "/a")
    draw = "onload = async () => document.body.innerHTML = await (await fetch('/menu')).text()"
    assert paths(site, lsearch("map", site.page(f"<body><script>{draw}</script>"))) == ["/", "/a"]


def test_the_origin_is_where_the_start_page_leads(lsearch, site):
    site.serve("localhost/", redirect(site.page(linking("/a"))))
    site.page("", "/a")
    answer = lsearch("map", site.other())
    assert (answer["origin"], paths(site, answer)) == (site.url(""), ["/", "/a"])


def test_the_site_policy_holds_through_redirects(lsearch, site):
    lsearch.configure('[policy]\nblock = ["localhost", "127.0.0.1/admin"]')
    away = site.serve("/away", redirect(site.other("/denied")))
    answer = lsearch("map", site.page(linking("/admin", "/away")))
    assert (paths(site, answer), answer["blockedPages"]) == (["/"], 2)
    assert lsearch.fails("map", away)["code"] == "site_blocked"
    assert not site.seen("/denied") and not site.seen("/admin")


def test_interrupting_closes_the_tabs(lsearch, site):
    before = tabs(lsearch)
    running = lsearch.start("map", site.page(linking(site.hang("/slow"))))
    site.wait_for("/slow")
    running.process.send_signal(signal.SIGINT)
    assert running.finish().stdout == ""
    until(lambda: tabs(lsearch) == before)


def test_links_that_a_script_draws_late_are_followed(lsearch, site):
    site.page("There", "/there")
    draw = "setTimeout(() => (document.body.innerHTML = '<a href=/there>There</a>'), 50)"
    pages = lsearch("map", site.page(f"<body>Loading…<script>{draw}</script>"))["pages"]
    assert [page["url"] for page in pages if "error" not in page] == [
        site.url(),
        site.url("/there"),
    ]


def test_a_site_that_asks_for_fewer_requests_gets_them(lsearch, site):
    asked = []

    def busy_once(_):
        asked.append(time.monotonic())
        return Reply("Busy", 429, headers={"Retry-After": 2}) if len(asked) == 1 else linking("/a")

    site.serve("/", busy_once)
    site.serve("/a", Reply("Busy", 429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}))
    answer = lsearch("map", site.url())
    assert asked[1] - asked[0] >= 2
    assert [page.get("error", {}).get("status") for page in answer["pages"]] == [None, 429]
    assert len(site.seen("/a")) == 1
