"""What one engine's page turns into, through the installed program."""

import json
import threading

import pytest

from tests.support.engines import BLOCKED, EMPTY, ROUTES, Item, asked, items, results_page, serve
from tests.support.site import Reply, redirect

TEN = "abcdefghij"
CONSENT_FORM = '<form action="https://consent.google.com/save">' + "".join(
    f'<p>Before you see otters, read <a href="https://{n}.example/?otters">our terms</a>'
    for n in "abc"
)


def titles(answer):
    return [result["title"].removeprefix("otters ") for result in answer["search"]["results"]]


@pytest.mark.parametrize("engine", ROUTES)
def test_results_ads_emptiness_and_walls(lsearch, site, engine):
    label = "广告" if engine == "baidu" else "Sponsored"
    ad = Item("Buy otters", "https://shop.example/", label=label)
    serve(site, engine, [ad, *items("aabcd")])
    search = ("search", "otters", "--engine", engine)
    answer = lsearch(*search, "--limit", 3, "--snippet-chars", 10)
    assert (answer["engine"], answer["query"], answer["search"]["title"]) == (
        engine,
        "otters",
        engine,
    )
    assert answer["search"]["results"] == [
        {
            "rank": rank,
            "title": f"otters {name}",
            "url": f"https://www.{name}.example/otters",
            "domain": f"{name}.example",
            "snippet": "What there",
        }
        for rank, name in enumerate("abc", 1)
    ]
    with_ads = lsearch(*search, "--ads", "--max-results", 2)["search"]["results"]
    assert [(one["title"], one["isAd"]) for one in with_ads] == [
        ("Buy otters", True),
        ("otters a", False),
    ]
    for page, blocked in ((EMPTY, False), (BLOCKED, True)):
        serve(site, engine, page[engine])
        found = lsearch(*search, "--no-cache")["search"]
        assert (found["blocked"], found["results"], "hint" in found) == (blocked, [], blocked)


def test_compact_and_details(lsearch, site):
    serve(site, "google", [Item("Otters", "http://a.example/o.pdf", "Feb 12, 2026 — On otters")])
    (compact,) = lsearch("search", "otters", "--compact")["search"]["results"]
    assert compact == {"rank": 1, "title": "Otters", "url": "http://a.example/o.pdf"}
    answer = lsearch("otters", "--details")
    added = {"https": False, "publishedAt": "2026-02-12", "kind": "document", "urlResolved": True}
    assert answer["search"]["results"][0].items() >= added.items()
    assert answer["meta"]["lowYield"] is True


def test_results_about_captchas_and_ads_are_results(lsearch, site):
    talk = Item("Ad", "https://a.example/", "Unusual traffic? Solve the captcha. No results found.")
    page = results_page(
        "google", [talk, *items("b")], '<form action="https://consent.google.com/save">'
    )
    serve(site, "google", page.replace("What there", "An <em>Ad</em> there"))
    assert titles(lsearch("search", "captcha ads")) == ["Ad", "b"]


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (redirect("/sorry/index"), "captcha"),
        ("<body onload=\"location = '/sorry/index'\">", "captcha"),
        (redirect("https://consent.google.com/ml"), "consent"),
        ("<h1>Please confirm that you are a human</h1>", "captcha"),
        (CONSENT_FORM, "consent"),
        (Reply(status=429), "rate_limit"),
    ],
)
def test_a_wall_is_reported_and_never_cached(lsearch, site, answer, kind):
    site.page("Hetkinen", "/sorry/index")
    site.page("Hetkinen", "/ml")
    serve(site, "google", answer)
    found = lsearch("search", "otters")["search"]
    assert (found["blocked"], found["blockedKind"]) == (True, kind)
    assert found["url"].startswith("https://")
    serve(site, "google", items("abc"))
    assert titles(lsearch("search", "otters")) == list("abc")


def test_an_unknown_page_is_not_an_empty_answer(lsearch, site):
    menu = "".join(f'<li><a href="https://{name}.example/">Link {name}</a>' for name in TEN)
    serve(site, "google", f"<title>no results for captcha</title><p>Welcome<ul>{menu}</ul>")
    assert lsearch.fails("search", "no results for captcha", "--timeout", 2000)["code"] == "timeout"


@pytest.mark.parametrize(
    "block",
    [
        '<section><h4><a href="{0.url}">{0.title}</a></h4>{0.url}<p>{0.snippet}</section>',
        '<dt><a href="{0.url}">{0.title}</a><dd>{0.snippet}',
        '<a href="{0.url}">{0.title}</a><br>{0.snippet}<hr>',
        '<a href="{0.url}"><div>{0.title}</div><div>{0.snippet}</div></a>',
    ],
)
def test_the_general_reader_reads_other_layouts(lsearch, site, block):
    menu, found = ("".join(map(block.format, items(names))) for names in ("vwxyz", "abc"))
    serve(site, "bing", f"<nav>{menu}</nav><main>{found}</main>")
    answer = lsearch("search", "otters", "--engine", "bing")
    assert titles(answer) == list("abc") and answer["meta"]["fallbackReader"] == ["bing"]
    assert {one["snippet"] for one in answer["search"]["results"]} == {Item.snippet}


def test_a_lone_result_and_an_empty_answer_under_a_consent_dialog(lsearch, site):
    dialog = '<div id="xe7COe">Cookies?</div>'
    lone = '<h4><a href="https://a.example/">Captcha</a></h4><p>How to solve the challenge.</p>'
    for page, expected in ((lone, ["Captcha"]), (EMPTY["google"], [])):
        serve(site, "google", page + dialog)
        answer = lsearch("search", "captcha", "--no-cache")
        assert (titles(answer), answer["search"]["blocked"]) == (expected, False)


def test_results_drawn_by_script_and_extended_by_a_button(lsearch, site):
    page = """<ol></ol><button id="more-results" onclick="draw()">More</button><script>
    let count = 0;
    const draw = async () => {
      await fetch("/data");
      for (const end = count + 10; count < end; count++) {
        document.querySelector("ol").insertAdjacentHTML("beforeend", `<li data-layout="organic">
          <h2><a href="https://e.example/${count}">otters ${count}</a></h2></li>`);
      }
    };
    onload = draw;
    </script>"""
    serve(site, "duckduckgo", page)
    answer = lsearch("search", "otters", "--engine", "duckduckgo", "--limit", 12)
    assert titles(answer) == [str(number) for number in range(12)] and answer["meta"]["pages"] == 2


@pytest.mark.parametrize(
    ("engine", "link"), [("google", "/goto"), ("baidu", "http://www.baidu.com/link")]
)
def test_opaque_links_are_resolved_together_without_a_visit(lsearch, site, engine, link):
    together = threading.Barrier(2)

    def forward(request):
        name = request.query["url"]
        if name in "ab":
            together.wait(20)
            return redirect(f"https://{name}.example/")
        return {"c": "<script>location.replace('https://c.example/')</script>"}.get(name)

    site.serve("/" + link.rpartition("/")[2], forward)
    found = [Item(f"otters {name}", "", href=f"{link}?url={name}") for name in "abcd"]
    serve(site, engine, [*found, Item("Buy", "", href=f"{link}?url=ad", label="Ad")])
    answer = lsearch("search", "otters", "--engine", engine, "--details")
    *resolved, unresolved = answer["search"]["results"]
    assert [(one["url"], one["domain"]) for one in resolved] == [
        (f"https://{n}.example/", f"{n}.example") for n in "abc"
    ]
    assert unresolved["urlResolved"] is False and answer["meta"]["unresolvedRanks"] == [4]
    assert not [
        r for r in site.requests if r.host.endswith(".example") or r.query.get("url") == "ad"
    ]


def test_further_pages_are_read_only_as_needed(lsearch, site):
    def numbered(request):
        start = int(request.query.get("start", 0))
        if start == 30:
            return BLOCKED["google"]
        return results_page("google", items(f"p{number}" for number in range(start, start + 8)))

    serve(site, "google", numbered)
    for flags, count, pages in [
        ((), 8, 1),
        (("--limit", 12), 12, 2),
        (("--pages", 3), 24, 3),
        (("--pages", 3, "--limit", 4), 4, 1),
    ]:
        site.requests.clear()
        answer = lsearch("search", "otters", "--no-cache", *flags)
        assert (len(titles(answer)), answer["meta"]["pages"], len(asked(site, "google"))) == (
            count,
            pages,
            pages,
        )
    answer = lsearch("search", "otters", "--limit", 50)
    assert [one["rank"] for one in answer["search"]["results"]] == list(range(1, 25))
    assert answer["meta"]["pagingStopped"] == {"google": "captcha"}


def test_the_next_link_is_followed_with_the_filters(lsearch, site):
    link = '<a class="sb_pagN" href="/search?q=otters&first=7">Next</a>'
    serve(
        site,
        "bing",
        lambda r: results_page("bing", items("cde" if "first" in r.query else "abc"), link),
    )
    answer = lsearch("search", "otters", "--engine", "bing", "--pages", 5, "--safesearch", "off")
    assert titles(answer) == list("abcde")
    assert [r.query for r in asked(site, "bing")[1:]] == [
        {"q": "otters", "first": "7", "adlt": "off"}
    ] * 2


def test_the_next_form_is_posted(lsearch, site):
    form = (
        '<div class="nav-link"><form method="post"><input type="submit"><input name="s" value="3">'
    )
    serve(
        site,
        "duckduckgo",
        lambda r: results_page("duckduckgo", items("def" if r.body == b"s=3" else "abc"), form),
    )
    assert titles(lsearch("search", "otters", "--engine", "duckduckgo", "--pages", 2)) == list(
        "abcdef"
    )


def test_retries(lsearch, site):
    failures = [Reply("Busy", 503), redirect("http://unknown.invalid/")]
    serve(site, "google", lambda _: failures[0])
    error = lsearch.fails("search", "otters")
    assert (error["code"], error["status"], len(asked(site, "google"))) == (
        "protocol_error",
        503,
        1,
    )
    serve(
        site, "google", lambda _: failures.pop() if failures else results_page("google", items("a"))
    )
    assert lsearch("search", "otters", "--retry", 5)["meta"]["retries"] == 2


def test_half_an_emoji_stays_valid_also_from_the_cache(lsearch, site):
    script = "<script>document.querySelector('h3').append('\\ud83d')</script>"
    serve(
        site,
        "google",
        results_page("google", [Item("otters", "https://a.example/", "ab🦦cd")], script),
    )
    for cached in (False, True):
        answer = lsearch("search", "otters", "--snippet-chars", 3)
        (result,) = answer["search"]["results"]
        assert (result["title"], result["snippet"], answer["meta"]["cached"]) == (
            "otters\ufffd",
            "ab🦦",
            cached,
        )


def test_the_list_on_a_terminal(lsearch, site):
    hostile = Item("[bold]x [/y] \x1b[2J\x9b31m", "https://a.example/" + "long" * 40, "獭" * 100)
    serve(site, "brave", [hostile])
    search = ("search", "otters", "--engine", "brave", "--lang", "de")
    shown = lsearch.on_terminal(*search)
    assert f"\x1b]8;;{hostile.url}\x1b\\" in shown and "[bold]x [/y]" in shown
    assert "\x1b[2J" not in shown and "\x9b" not in shown
    plain = lsearch.run(*search, "--format", "table", env={"COLUMNS": "60"}).stdout
    assert plain.splitlines()[:6] == [
        "brave · 1 result (cached) · otters",
        "",
        "01  [bold]x [/y] [2J31m",
        "    a.example",
        f"    {hostile.url}",
        "    " + "獭" * 28,
    ]
    assert "brave cannot apply --lang." in plain
    assert json.loads(lsearch.run(*search).stdout)["meta"]["ignoredFilters"] == {"brave": ["lang"]}


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ((" ",), "invalid_argument"),
        (("x" * 3000,), "too_large"),
        (("x", "--engine", "bing,gogle"), "usage_error"),
        (("x", "--site", "a.example OR b"), "invalid_argument"),
    ],
)
def test_bad_arguments_reach_no_engine(lsearch, site, arguments, code):
    assert lsearch.fails("search", *arguments)["code"] == code
    assert not site.requests


def test_a_bang_leads_to_no_other_sites_links(lsearch, site):
    serve(site, "duckduckgo", items("abc"))
    lsearch("search", '!w otters "say !hi" g! a!=b', "--engine", "duckduckgo")
    assert (
        site.seen(host="html.duckduckgo.com")[0].query["q"] == """'!w' otters "say !hi" 'g!' a!=b"""
    )
    elsewhere = site.serve("wiki.example/otters", results_page("bing", items("abc")))
    site.serve(ROUTES["bing"], redirect(elsewhere))
    error = lsearch.fails("search", "!w otters", "--engine", "bing")
    assert "wiki.example" in error["message"]


def test_an_engine_is_not_asked_for_more_than_it_takes(lsearch, site):
    serve(site, "brave", lambda r: results_page("brave", items([f"p{r.query.get('offset')}"])))
    long = ("search", "otters " * 70, "--site", "example.com", "--engine", "duckduckgo")
    assert (lsearch.fails(*long)["code"], asked(site, "duckduckgo")) == ("too_large", [])
    meta = lsearch("search", "otters", "--engine", "brave", "--pages", 11)["meta"]
    assert (meta["pagingStopped"], len(asked(site, "brave"))) == ({"brave": "page_limit"}, 10)


def test_an_allow_list_lets_built_in_engines_be_searched_and_no_more(lsearch, site):
    own = f'[engines.own]\nurl = "{site.other("/own?q={query}")}"\n'
    lsearch.configure(f'[search]\nspacing_ms = 0\n{own}[policy]\nallow = ["127.0.0.1"]')
    serve(site, "google", [Item("otters a", "https://sites.google.com/otters")])
    found = lsearch("search", "otters", "--with-content")
    assert titles(found) == ["a"] and found["search"]["contents"][0]["blocked"]
    bounce = site.serve("/bounce", redirect(found["search"]["url"]))
    for command in (["read"], ["open", bounce], ["search", "otters", "--engine", "own"]):
        assert lsearch.fails(*command)["code"] == "site_blocked"
    assert (len(asked(site, "google")), site.seen("/own"), site.seen("/otters")) == (1, [], [])
