"""Chains, merging, the cache, custom engines and reading the results."""

import threading
import time

import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.search.spacing import Spacing
from tests.support.engines import BLOCKED, EMPTY, ROUTES, Item, asked, items, results_page, serve
from tests.support.site import Reply


def reasons(answer):
    return {one["engine"]: one["reason"] for one in answer["meta"]["passedOver"]}


def tabs(lsearch):
    return {tab["targetId"] for tab in lsearch("tabs", "list")["tabs"]}


def test_a_chain_goes_on_until_an_answer_will_do_and_is_cached_whole(lsearch, site):
    serve(site, "google", BLOCKED["google"])
    serve(site, "bing", items("abcd", "weather"))
    serve(site, "brave", Reply(status=500))
    serve(site, "duckduckgo", items("a"))
    serve(site, "baidu", items("abc"))
    for cached in (False, True):
        answer = lsearch("search", "otters", "--engine", ",".join(ROUTES), "--timeout", 60_000)
        assert (answer["engine"], answer["meta"]["cached"]) == ("baidu", cached)
        assert answer["meta"]["enginesTried"] == list(ROUTES)
        assert list(reasons(answer).values()) == ["blocked", "off_topic", "failed", "low_yield"]
    assert [len(asked(site, engine)) for engine in ROUTES] == [1] * 5

    best = lsearch("search", "otters", "--engine", "bing,duckduckgo,google")
    assert (best["engine"], best["meta"]["lowYield"]) == ("duckduckgo", True)
    assert lsearch("search", "otters", "--engine", "baidu,bing")["meta"]["enginesTried"] == [
        "baidu"
    ]


def test_the_default_chain_and_a_stalled_engine(lsearch, site):
    lsearch.configure('[search]\nengine = "bing,brave"\nlimit = 2\nspacing_ms = 0')
    site.hang(ROUTES["bing"])
    serve(site, "brave", items("abc"))
    answer = lsearch("otters", "--timeout", 10_000)
    assert (answer["engine"], len(answer["search"]["results"])) == ("brave", 2)
    assert answer["meta"]["passedOver"][0]["code"] == "timeout"


def test_when_every_engine_fails_each_is_named(lsearch, site):
    error = lsearch.fails("search", "otters", "--engine", "bing,brave")
    assert [one["engine"] for one in error["passedOver"]] == ["bing", "brave"]
    assert error["message"].count("HTTP 404") == 2


def test_merging_asks_at_once_and_again_only_where_it_must(lsearch, site):
    together = threading.Barrier(2)

    def waiting(engine, names):
        return lambda _: (together.wait(20), results_page(engine, items(names)))[1]

    serve(site, "google", waiting("google", "abc"))
    serve(site, "bing", waiting("bing", "dcb"))
    serve(site, "brave", BLOCKED["brave"])
    serve(site, "duckduckgo", items("x", "weather"))
    before = tabs(lsearch)
    answer = lsearch("search", "otters", "--engine", "all", "--details", "--timeout", 60_000)
    assert [(one["domain"][0], one["engines"]) for one in answer["search"]["results"]] == [
        ("b", ["google", "bing"]),
        ("c", ["google", "bing"]),
        ("a", ["google"]),
        ("d", ["bing"]),
        ("x", ["duckduckgo"]),
    ]
    assert answer["search"]["results"][0]["ranks"] == {"google": 2, "bing": 3}
    assert reasons(answer) == {"brave": "blocked", "baidu": "failed"}
    assert (answer["engine"], answer["meta"]["offTopic"]) == (
        "google,bing,duckduckgo",
        ["duckduckgo"],
    )
    assert tabs(lsearch) == before

    site.hang(ROUTES["brave"])
    again = lsearch("search", "otters", "--engine", "google,brave", "--merge", "--timeout", 2000)
    assert (again["engine"], reasons(again)) == ("google", {"brave": "failed"})
    assert len(asked(site, "google")) == 1 and tabs(lsearch) == before


def test_each_engine_is_announced_as_it_answers(lsearch, site):
    client = HelperClient("python", env=lsearch.env, cwd=str(lsearch.cwd))
    news, brave_told = [], threading.Event()

    def hear(notice):
        if notice["type"] == "engine":
            news.append(notice)
            if notice["results"]:
                brave_told.set()

    serve(site, "brave", items("abc"))
    serve(site, "bing", lambda _: BLOCKED["bing"] if brave_told.wait(20) else "")
    params = {"query": "otters", "engine": "bing,brave", "merge": True, "limit": 1}
    client.call("search", params, {"timeout": 60_000}, on_notice=hear)
    ended = [notice for notice in news if notice["state"] != "started"]
    assert len(news) == 4
    assert [(one["engine"], one["state"]) for one in ended] == [
        ("brave", "answered"),
        ("bing", "blocked"),
    ]
    assert [result["rank"] for result in ended[0]["results"]] == [1, 2, 3]
    assert "targetId" not in ended[1]

    client.call("search", {"query": "otters", "engine": "bing"}, on_notice=hear)
    shown = {tab["targetId"]: tab["url"] for tab in lsearch("tabs", "list")["tabs"]}
    assert (shown[news[-1]["targetId"]], news[-1]["kind"]) == (news[-1]["url"], "captcha")


def test_the_cache(lsearch, site):
    serve(site, "google", items("abc"))

    def cached(*flags):
        return lsearch("search", "otters", *flags)["meta"]["cached"]

    assert [cached("--no-cache"), cached("--cache-ttl", 0), cached(), cached("--limit", 2)] == [
        False,
        False,
        False,
        True,
    ]
    assert [cached("--no-cache"), cached("--region", "de"), cached("--region", "DE")] == [
        False,
        False,
        True,
    ]
    assert len(asked(site, "google")) == 5
    lsearch.configure('[policy]\nblock = ["google.com"]')
    assert lsearch.fails("search", "otters")["code"] == "site_blocked"


def test_a_cache_hit_needs_the_same_live_browser(fresh, own_chrome, chrome, site):
    serve(site, "google", items("abc"))
    fresh("connect", own_chrome.port)
    fresh("search", "otters")
    own_chrome.kill()
    assert fresh.fails("search", "otters")["code"] == "browser_disconnected"
    fresh("connect", chrome.port)
    assert fresh("search", "otters")["meta"]["cached"] is False
    fresh("tabs", "close")


def test_a_new_tab_leaves_the_work_tab(lsearch, site):
    serve(site, "google", items("abc"))
    lsearch("open", site.page("Here"))
    answer = lsearch("search", "otters", "--new-tab")
    assert answer["targetId"] in tabs(lsearch)
    assert lsearch("eval", "location.href")["value"] == site.url()


def test_sessions_take_turns_at_an_engine(lsearch, site):
    lsearch.configure("[search]\nspacing_ms = 3600000")
    serve(site, "brave", items("abc"))
    search = ("search", "otters", "--engine", "brave", "--no-cache")
    lsearch.run(*search, "--session", "first")  # It has the turn, unless an earlier test had.
    site.requests.clear()
    assert "turn" in lsearch.fails(*search, "--session", "second")["message"]
    assert not asked(site, "brave")


def test_turns_are_spaced_by_site():
    spacing, began = Spacing(), time.monotonic()
    for _ in range(3):
        spacing.wait("one", 0.05, Deadline(30))
    assert time.monotonic() - began >= 0.1
    spacing.wait("other", 60, Deadline(30))
    with pytest.raises(LsearchError):
        spacing.wait("other", 60, Deadline(30))


def test_a_custom_engine(lsearch, site):
    lsearch.configure(f"""
        [search]
        spacing_ms = 0
        [engines.wiki]
        url = "{site.url("/find")}?text={{query}}&l={{lang}}&n={{page}}"
        result = "tr"
        title = "th"
        snippet = "i"
        [engines.broken]
        url = "{site.url("/find")}?text={{query}}"
        result = "tr["
    """)
    row = '<table><tr><td><a href="/">Home</a><th><a href="/p{n}">{text} {n}</a><td><i>{l}</i>'
    site.serve("/find", lambda request: row.format(**{"n": 1, "l": "", **request.query}))
    answer = lsearch(
        "search", "otters", "--engine", "wiki", "--lang", "fi", "--site", "a.example", "--pages", 2
    )
    assert [(one["title"], one["url"], one["snippet"]) for one in answer["search"]["results"]] == [
        (f"otters {number}", site.url(f"/p{number}"), "fi") for number in (1, 2)
    ]
    assert answer["meta"]["ignoredFilters"] == {"wiki": ["site"]}
    assert "tr[" in lsearch.fails("search", "otters", "--engine", "broken")["message"]
    listed = {engine["name"]: engine["filters"] for engine in lsearch("engines")["engines"]}
    assert (listed["wiki"], listed["baidu"]) == (["lang"], ["freshness", "site", "filetype"])


def test_doctor_gives_each_engine_a_verdict(lsearch, site):
    serve(site, "google", items("abc", "python"))
    serve(site, "bing", results_page("google", items("abc", "python")))
    serve(site, "brave", BLOCKED["brave"])
    serve(site, "duckduckgo", EMPTY["duckduckgo"])
    checked = lsearch("doctor", "--engines", "--timeout", 60_000)["engines"]
    assert [one["verdict"] for one in checked] == ["ok", "fallback", "blocked", "empty", "failed"]


def test_results_are_read_side_by_side_and_fail_alone(lsearch, site):
    lsearch.configure('[search]\nspacing_ms = 0\n[policy]\nblock = ["localhost"]')
    together = threading.Barrier(2)
    filler = "".join(f"<h2>Part {n}</h2><p>{'Rivers run to the sea. ' * 20}</p>" for n in range(8))
    page = f"<title>Otters</title><article>{filler}<h2>Food</h2><p>They eat crayfish.</p></article>"
    for path in ("/one", "/two"):
        site.serve(path, lambda _: (together.wait(20), page)[1])
    urls = [site.url("/one"), "http://unknown.invalid/", site.other("/secret"), site.url("/two")]
    urls.append(site.url("/missing"))
    serve(site, "google", [Item("otters", url) for url in urls])
    search = ("search", "otters", "--content-chars", 300, "--timeout", 60_000)
    one, failed, blocked, two, missing = lsearch(*search, "--with-content")["search"]["contents"]
    assert (one["url"], two["url"], one["title"]) == (urls[0], urls[3], "Otters")
    assert "Rivers" in one["text"] and len(one["text"]) <= 300 and "crayfish" not in one["text"]
    assert "netError" in failed["error"] and missing["error"]["status"] == 404
    assert blocked == {"url": urls[2], "blocked": True, "text": ""} and not site.seen("/secret")
    before = tabs(lsearch)
    focused = lsearch(*search, "--with-content", "--focus", "crayfish")["search"]["contents"]
    assert "They eat crayfish." in focused[0]["text"] and tabs(lsearch) == before
