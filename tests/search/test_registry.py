import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.search import registry
from lsearch_tui.search.filters import Filters

URL = "https://example.com/?q={query}"


@pytest.mark.parametrize(
    ("name", "table", "words"),
    [
        ("wiki", {}, "{query}"),
        ("wiki", "text", "must be a table"),
        ("wiki", {"url": "https://{query}.example.com/"}, "after the host"),
        ("wiki", {"url": "file:///{query}"}, "http(s)"),
        ("wiki", {"url": URL + "&p={offset}"}, "{offset}"),
        ("wiki", {"url": URL, "results": "li"}, "'results'"),
        ("wiki", {"url": URL, "result": 3}, "text for result"),
        ("wiki", {"url": URL, "title": "h3"}, "needs result"),
        ("google", {"url": URL}, "another name"),
    ],
)
def test_a_bad_table_is_named(name, table, words):
    with pytest.raises(LsearchError) as raised:
        registry.find(name, {name: table})
    assert f"[engines.{name}]" in raised.value.message and words in raised.value.message
    assert registry.find("bing", {name: table}).name == "bing"


@given(
    st.dictionaries(
        st.sampled_from(["result", "title", "operators", "x"]), st.text() | st.booleans()
    ),
    st.text("[]{}/:?#@a%"),
    st.text("[]{}/:?#@a%"),
)
def test_any_table_is_refused_or_usable(table, before, after):
    try:
        engine = registry.find(
            "wiki", {"wiki": {**table, "url": f"https://a{before}/{{query}}{after}"}}
        )
    except LsearchError as error:
        assert error.code == "json_error"
    else:
        assert "needle" in engine.address("needle", Filters(lang="de"))


def test_a_package_adds_an_engine(tmp_path, monkeypatch):
    (tmp_path / "wiki_engine.py").write_text(
        f"from lsearch_tui.search.engine import Engine\nWIKI = Engine('wiki', {URL!r})"
    )
    (info := tmp_path / "wiki-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: wiki\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[lsearch.engines]\nwiki = wiki_engine:WIKI\nbroken = no_such_module:ENGINE\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert registry.sources({})["wiki"] == "package"
    assert registry.find("wiki", {}).url == URL
    with pytest.raises(LsearchError, match="no_such_module"):
        registry.find("broken", {})
