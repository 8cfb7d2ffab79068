"""Relevance, the best of a chain, fusion and the cache, without a browser."""

import os
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.search import cache, chain, merge, relevance
from lsearch_tui.search.answer import EngineAnswer, Hit, Query
from lsearch_tui.search.cache import Cache
from lsearch_tui.search.filters import Filters
from lsearch_tui.search.registry import BUILT_IN


def answer(engine, *paths, **more):
    hits = [Hit(path, f"https://example.org/{path}", "example.org") for path in paths]
    return EngineAnswer(
        engine, "https://engine.example/", "answered" if paths else "empty", hits=hits, **more
    )


@pytest.mark.parametrize(
    ("query", "title", "off_topic"),
    [
        ("medical practice Miami", "Medical news and health information", True),
        ("medical practice Miami", "Practices for sale in MIAMI", False),
        ("what is the best way to learn rust", "Learning Rust", False),
        ("cafe zurich -tea site:example.org", "Cafés in Zürich", False),
        ("天天基金网 净值查询", "中国 - 维基百科，自由的百科全书", True),
        ("中国基金净值查询", "中国 - 维基百科，自由的百科全书", True),
        ("如何查询基金的净值", "基金净值每日查询", False),
        ("东京 ホテル", "东京のおすすめホテル", False),
        ("site:example.org", "Anything", False),
    ],
)
def test_relevance(query, title, off_topic):
    assert relevance.is_off_topic(query, [Hit(title, "https://e.org/", "e.org")] * 3) is off_topic


def test_the_best_answer_of_a_chain():
    worst_first = [
        EngineAnswer("failed", "", "failed"),
        EngineAnswer("blocked", "", "blocked", wall="captcha"),
        answer("empty"),
        answer("astray", *"abcdef", off_topic=True),
        answer("one", "a"),
        answer("two", "a", "b"),
        answer("enough", *"abc"),
    ]
    for count in range(1, len(worst_first) + 1):
        assert chain.best(worst_first[:count], 10) is worst_first[count - 1]
        assert chain.best(worst_first[:count][::-1], 10) is worst_first[count - 1]
    assert chain.shortfall(answer("one", "a"), limit=1) is None


def test_fusion_favours_agreement():
    fused = merge.fuse([answer("x", "a", "b", "c"), answer("y", "d", "c/?utm_source=y", "b#top")])
    assert [(entry.hit.title, entry.ranks) for entry in fused] == [
        ("b", {"x": 2, "y": 3}),
        ("c", {"x": 3, "y": 2}),
        ("a", {"x": 1}),
        ("d", {"y": 1}),
    ]


def test_normalising_joins_only_the_same_page():
    same = ["http://www.e.org/a%7E/?y=2&x=1&gclid=9", "https://e.org/a~?x=1&y=2#:~:text=hi"]
    assert len({merge.normalised(url) for url in same}) == 1
    rest = ["a", "A", "a?id=1", "a?id=2", "a#/inbox", "a#/sent", "%B0%A1", "%B0%A2"]
    assert len({merge.normalised(f"https://e.org/{path}") for path in rest}) == len(rest)


@given(st.lists(st.lists(st.sampled_from("abcdefg"), unique=True), max_size=4))
def test_fusion_lists_each_page_once(lists):
    fused = merge.fuse([answer(str(number), *paths) for number, paths in enumerate(lists)])
    assert sorted(entry.hit.title for entry in fused) == sorted(
        {p for paths in lists for p in paths}
    )
    assert sum(len(entry.ranks) for entry in fused) == sum(map(len, lists))


def entry(folder, scope="run", engine="bing", query="q", **asked):
    return Cache(folder, scope, [BUILT_IN[engine]], Query(query, **asked))


def test_a_hit_needs_the_same_question_and_enough_results(tmp_path):
    stored = [answer("bing", *"abcde")]
    entry(tmp_path, limit=3).put(stored)
    assert entry(tmp_path, limit=5).get(60) == stored
    differences = [
        {"limit": 6},
        {"scope": "other"},
        {"engine": "brave"},
        {"query": "Q"},
        {"pages": 2},
    ]
    for difference in [*differences, {"filters": Filters(lang="de")}]:
        assert entry(tmp_path, **{"limit": 3, **difference}).get(60) is None
    (file,) = tmp_path.iterdir()
    assert file.stat().st_mode & 0o777 == 0o600
    os.utime(file, (time.time() - 61,) * 2)
    assert entry(tmp_path, limit=3).get(60) is None


@given(st.integers(0, 600), st.binary(max_size=3), st.booleans())
def test_a_damaged_entry_is_a_miss(tmp_path_factory, place, garbage, cut):
    folder = tmp_path_factory.mktemp("cache")
    stored = [answer("bing", *"abc")]
    entry(folder).put(stored)
    (file,) = folder.iterdir()
    data = file.read_bytes()
    file.write_bytes(data[:place] + garbage + (b"" if cut else data[place + 1 :]))
    assert entry(folder).get(60) in (None, stored)


def test_pruning_spares_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 3)
    for name in ("notes.json", "0123456789abcdef.json"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    entry(tmp_path).put([answer("bing", "a")])
    assert not (tmp_path / "0123456789abcdef.json").exists()
    for query in "12345":
        entry(tmp_path, query=query).put([answer("bing", "a")])
    assert len(list(tmp_path.iterdir())) == 4 and (tmp_path / "notes.json").exists()
