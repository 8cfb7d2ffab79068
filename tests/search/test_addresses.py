"""Filters into each engine's URL, and each engine's links into destinations."""

import base64
from datetime import date
from urllib.parse import quote

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.search import dates, filters, links
from lsearch_tui.search.engine import parameters_of
from lsearch_tui.search.filters import Filters
from lsearch_tui.search.registry import BUILT_IN

engines = st.sampled_from(list(BUILT_IN.values()))
TARGET = "https://www.example.org/a%20b?x=1&y=~%3F"


@pytest.mark.parametrize(
    ("engine", "typed", "parameters", "ignored"),
    [
        (
            "google",
            {"lang": "pt_br", "region": "br"},
            {"hl": "pt-BR", "lr": "lang_pt", "gl": "br"},
            [],
        ),
        ("google", {"lang": "zh-hant"}, {"hl": "zh-TW", "lr": "lang_zh-TW"}, []),
        (
            "google",
            {"freshness": "week", "safesearch": "strict"},
            {"tbs": "qdr:w", "safe": "active"},
            [],
        ),
        ("google", {"lang": "he-IL"}, {"hl": "iw", "lr": "lang_iw"}, []),
        ("google", {"lang": "nb"}, {"hl": "no", "lr": "lang_no"}, []),
        ("google", {"lang": "jv"}, {"hl": "jw", "lr": "lang_jw"}, []),
        ("brave", {"safesearch": "strict"}, {"safesearch": "strict"}, ["safesearch"]),
        ("google", {"safesearch": "moderate"}, {}, ["safesearch"]),
        (
            "bing",
            {"lang": "de", "region": "de-CH"},
            {"setlang": "de", "cc": "CH", "mkt": "de-CH"},
            ["lang"],
        ),
        (
            "bing",
            {"freshness": "day", "safesearch": "off"},
            {"filters": 'ex1:"ez1"', "adlt": "off"},
            [],
        ),
        (
            "brave",
            {"freshness": "year", "lang": "de", "region": "de"},
            {"tf": "py"},
            ["lang", "region"],
        ),
        (
            "duckduckgo",
            {"lang": "fr", "region": "CH", "safesearch": "off"},
            {"kl": "ch-fr", "kp": "-2"},
            [],
        ),
        ("duckduckgo", {"region": "uk", "freshness": "month"}, {"kl": "uk-en", "df": "m"}, []),
        ("duckduckgo", {"lang": "ja"}, {"kl": "jp-jp"}, []),
        ("duckduckgo", {"lang": "ja", "region": "us-en"}, {"kl": "us-en"}, ["lang"]),
        ("duckduckgo", {"lang": "de", "region": "LU"}, {"kl": "de-de"}, ["region"]),
        ("baidu", {"lang": "zh", "safesearch": "strict"}, {"ie": "utf-8"}, ["lang", "safesearch"]),
    ],
)
def test_a_filter_is_applied_or_reported(engine, typed, parameters, ignored):
    wanted = Filters.parse(**typed)
    found = parameters_of(BUILT_IN[engine].address("query", wanted))
    assert {name: value for name, value in found.items() if value != "query"} == parameters
    assert BUILT_IN[engine].ignored(wanted) == ignored


def test_ranges_of_time_end_now(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 20_000 * 86400)
    year = Filters(freshness="year")
    assert parameters_of(BUILT_IN["bing"].address("q", year))["filters"] == 'ex1:"ez5_19635_20000"'
    assert (
        parameters_of(BUILT_IN["baidu"].address("q", year))["gpc"]
        == "stf=1696464000,1728000000|stftype=1"
    )


@given(engines, st.text(min_size=1) | st.just("{site} {page} &q=#"))
def test_the_query_arrives_as_typed_with_its_operators(engine, query):
    assume(not (engine.bangs and {"!", "\\"} & set(query)))
    wanted = Filters.parse(site="https://Docs.Example.org/3/", filetype=".PDF")
    sent = parameters_of(engine.address(query, wanted, page=2)).values()
    assert f"{query} site:docs.example.org/3 filetype:pdf" in sent


@given(
    st.sampled_from(["lang", "region", "site", "filetype"]),
    st.text() | st.text("abZ-_./ ", max_size=9),
)
def test_a_filter_is_refused_or_is_one_word(name, text):
    try:
        value = getattr(filters.Filters.parse(**{name: text}), name)
    except LsearchError as error:
        assert error.code == "invalid_argument" and f"`{name}`" in error.message
    else:
        assert value.split() == [value]


def hit(engine, href, **more):
    seen = {"title": "T", "snippet": "", "stated": "", "cite": "", "date": "", "ad": False}
    return links.hit_from(BUILT_IN[engine], {**seen, "href": href, **more})


def bing_link(target):
    data = base64.urlsafe_b64encode(target.encode()).decode().rstrip("=")
    return f"https://www.bing.com/ck/a?!&&p=1&u=a1{data}&ntb=1"


@pytest.mark.parametrize(
    ("engine", "href"),
    [
        ("google", f"https://www.google.co.uk/url?sa=t&q={quote(TARGET, '')}"),
        ("google", f"https://www.google.com/url?q=&url={quote(TARGET, '')}"),
        ("bing", bing_link(TARGET)),
        ("bing", bing_link(bing_link(TARGET))),
        ("duckduckgo", f"https://duckduckgo.com/l/?uddg={quote(TARGET, '')}&rut=1"),
    ],
)
def test_wrappers_are_decoded(engine, href):
    found = hit(engine, href)
    assert (found.url, found.domain, found.resolved, found.ad) == (
        TARGET,
        "example.org",
        True,
        False,
    )


def test_only_the_engines_own_wrappers_are_decoded():
    href = "https://example.org/url?q=https://elsewhere.example/"
    assert hit("google", href).url == href


def test_an_ad_is_known_by_its_link_inside_a_wrapper():
    assert hit("bing", bing_link("https://www.bing.com/aclick?ld=1")).ad


def test_a_link_to_another_search_is_no_result():
    assert hit("bing", bing_link("/images/search?q=cats")) is None


def test_an_opaque_link_takes_what_the_page_says():
    opaque = "http://www.baidu.com/link?url=abc"
    assert hit("baidu", opaque, stated=TARGET).url == TARGET
    unknown = hit("baidu", opaque, stated="null", cite="https://www.example.org › a")
    assert (unknown.url, unknown.domain, unknown.resolved) == (opaque, "example.org", False)


@given(
    engines,
    st.sampled_from(
        [
            "",
            "https://www.bing.com/ck/a?u=a1",
            "https://www.google.com/url?q=",
            "https://duckduckgo.com/l/?uddg=",
        ]
    ),
    st.text() | st.sampled_from(["javascript:alert(1)", "aHR0cDovL1s", "http://[", "file:///etc"]),
)
def test_any_link_gives_a_web_address_or_nothing(engine, wrapper, rest):
    found = hit(engine.name, wrapper + rest)
    assert found is None or urls.parse(found.url).scheme in ("http", "https")


@pytest.mark.parametrize(
    "source",
    [
        """<META http-equiv="refresh" content="0;URL='https://e.org/?a=1&amp;copy=2'">""",
        """<script>window.location.replace("https://e.org/?a=1&copy=2")</script>""",
        r"""<script>url='https:\/\/e.org\/?a\x3d1\u0026copy=2';go(url)</script>""",
    ],
)
def test_forwarding_pages(source):
    assert links.forwarded_to(source) == "https://e.org/?a=1&copy=2"


@pytest.mark.parametrize(
    ("printed", "snippet", "expected"),
    [
        ("", "Feb 12, 2026 — Text", "2026-02-12"),
        ("", "3 September 2025 · Text", "2025-09-03"),
        ("", "2025年5月25日 正文", "2025-05-25"),
        ("", "3 days ago · Text", "2026-02-26"),
        ("2天前", "", "2026-02-27"),
        ("2024-09-24T00:00:00", "Text", "2024-09-24"),
        ("", "July 4, 1776 was a Thursday", None),
        ("", "Feb 31, 2026 — Text", None),
    ],
)
def test_dates(printed, snippet, expected):
    assert dates.published(printed, snippet, date(2026, 3, 1)) == expected
