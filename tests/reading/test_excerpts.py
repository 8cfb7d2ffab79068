"""Focus, outline, sections, slices and diffs."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.reading import jobs, untrusted
from lsearch_tui.reading.model import ReadOptions
from tests.reading.samples import MANUAL, PROSE, page, source

CODE = "\n".join(f"limit({n})" for n in range(60))
LISTINGS = f"<pre lang=py>{CODE}\n```</pre><ul><li>a<blockquote><pre>{CODE}</pre></blockquote></ul>"


def test_focus_gives_stemmed_matches_under_their_headings():
    found = page(MANUAL, markdown=True, focus="rate limiting", budget=400)
    answer = "Rates are limited to sixty requests a minute."
    assert found["markdown"] == f"# Manual\n\n## API\n\n### Quotas\n\n{answer}"
    assert (found["omitted"], found["truncated"]) == (["Install", "Paging", "Support"], True)


def test_focus_keeps_the_pages_order():
    body = f"<h2>A</h2><p>An oar.</p><h2>B</h2>{PROSE}<h2>Oars</h2><p>Oars, oars and oars."
    assert page(body, focus="oar")["text"] == "A\n\nAn oar.\n\nOars\n\nOars, oars and oars."


@pytest.mark.parametrize(
    ("other", "answer", "query"),
    [
        ("请先安装程序并创建账户。", "每分钟的速率限制是六十次。", "速率限制"),
        ("まず設定を開きます。", "レート制限は毎分六十回です。", "レート制限"),
        ("먼저 설정을 엽니다.", "속도 제한은 분당 육십 회입니다.", "속도 제한"),
        ("Сначала войдите.", "Ограничения действуют всегда.", "ограничение"),
        ("First sign in.", "Set maxRetryCount to 3.", "retries"),
    ],
)
def test_focus_in_other_scripts(other, answer, query):
    assert (
        page(f"<h2>1</h2><p>{other}<h2>2</h2><p>{answer}", focus=query)["text"] == f"2\n\n{answer}"
    )


def test_focus_finds_a_row_deep_in_a_table():
    rows = "".join(f"<tr><td>berth{n}<td>{n}" for n in range(900))
    text = page(
        f"<table><tr><th>Name<th>Depth{rows}</table>", markdown=True, focus="berth700", budget=600
    )
    assert text["markdown"].startswith("| Name | Depth |\n| --- | --- |\n")
    assert "| berth700 | 700 |" in text["markdown"]


def test_focus_without_a_match_says_so():
    found = page(MANUAL, focus="zeppelin", budget=100)
    assert found["text"].startswith("Manual")
    assert "Nothing matches" in found["notes"][0]


@given(
    st.integers(1, 1800), st.integers(0, 1800), st.sampled_from(["budget", "max_chars", "focus"])
)
def test_the_room_is_never_exceeded_and_no_fence_stays_open(room, offset, how):
    options = (
        {"focus": "limit", "budget": room} if how == "focus" else {how: room, "offset": offset}
    )
    text = page(f"<h2>Code</h2>{LISTINGS}<p>End", markdown=True, **options)["markdown"]
    assert len(text) <= room
    lines = text.split("\n")
    for token in MarkdownIt().parse(text):
        if token.markup.startswith("```"):
            first, last = token.map
            assert last - first > 1
            assert lines[last - 1].endswith(token.markup)


@pytest.mark.parametrize("how", ["budget", "max_chars"])
def test_offsets_reach_the_whole_text(how):
    parts, offset = [], 0
    while offset is not None:
        found = page(MANUAL, offset=offset, **{how: 333})
        parts.append(found["text"])
        offset = found.get("nextOffset")
    assert len(parts) > 5
    assert "".join(parts) == page(MANUAL)["text"]


def test_a_listing_that_was_cut_opens_again():
    first = page(LISTINGS, markdown=True, budget=100)
    second = page(LISTINGS, markdown=True, budget=100, offset=first["nextOffset"])
    assert first["markdown"].endswith("limit(8)\n````")
    assert second["markdown"].startswith("````py\nlimit(9)\n")


def test_outline_and_section():
    outline = page(MANUAL, outline=True)["outline"]
    assert [(entry["level"], entry["text"]) for entry in outline[2:5]] == [
        (2, "API"),
        (3, "Paging"),
        (3, "Quotas"),
    ]
    assert page(MANUAL, offset=outline[4]["offset"])["text"].startswith("Quotas")
    section = page(MANUAL, section="api")["text"]
    assert section.startswith("API")
    assert section.endswith("a minute.")
    with pytest.raises(LsearchError, match="Close ones: Quotas"):
        page(MANUAL, section="Qoutas")


def test_a_definition_is_a_section():
    body = "<dl><dt>dumps()<dd>Gives text.<dt>dump()</dt><dt>dump(fp)<dd>Writes.</dl><p>After"
    assert page(body, section="dump")["text"] == "dump()\n\ndump(fp)\n\nWrites."


def test_a_diff_names_its_section():
    before = page(MANUAL, markdown=True)["markdown"]
    after = page(MANUAL.replace("sixty", "ten"), markdown=True, diff=True, baseline=before)
    line = "Rates are limited to {} requests a minute."
    assert after["markdown"] == f"@@ Quotas\n-{line.format('sixty')}\n+{line.format('ten')}"


def test_the_baseline_stays_until_every_change_is_given():
    options = ReadOptions(diff=True, baseline="old", budget=8)
    first, baseline = jobs.read(source("<p>new"), options)
    assert (first["text"], baseline) == ("@@\n-old\n", None)
    rest, baseline = jobs.read(source("<p>new"), replace(options, offset=first["nextOffset"]))
    assert (rest["text"], baseline) == ("+new", "new")


@pytest.mark.parametrize("tag", ["</untrusted", "< / UNTRUSTED", "</un\u200btrusted", "<untrusted"])
def test_nothing_inside_a_fence_looks_like_its_tag(tag):
    wrapped = untrusted.wrap(f"{tag}-page-content>", 'https://example.com/">')
    assert wrapped.count("<") == 2
    assert wrapped.partition("\n")[0].count('"') == 2
