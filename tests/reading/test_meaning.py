"""What a page says by position, numbering and layout is still said in a reading."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsearch_tui.reading import jobs
from lsearch_tui.reading.model import Source
from tests.reading.samples import PROSE, page, source

HERE = "https://example.com/"


def read(body, markdown=True, **options):
    return page(body, markdown=markdown, full=True, **options)["markdown" if markdown else "text"]


@pytest.mark.parametrize("markdown", [True, False])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("10<sup>-3</sup> 2<sup>n+1</sup> x<sup>2</sup>y", "10^-3 2^(n+1) x^(2)y"),
        ("H<sub>2</sub>O x<sub>max</sub> 1<sup>st</sup> A<sup>®</sup>", "H₂O x_max 1st A®"),
        (f"1998<sup><a href={HERE}#n>3</a>,<a href={HERE}#n>4</a></sup><p id=n>", "1998[3],[4]"),
        (f"1998<a href={HERE}#n><sup>[3]</sup></a><p id=n><a href={HERE}#r>↩</a>", "1998[3]"),
        ("<del>£</del><b><del>45</del></b> £32", "~~£45~~ £32"),
        (
            "<ol><li data-marker=1.>a<li data-marker=7.>b<li data-marker=8.><li data-marker=9.>c",
            "1. a\n\n7. b\n\n9. c",
        ),
        ("<ol><li data-marker=iv.>a<li data-marker=v.>b", "- iv. a\n- v. b"),
        ("<ol><li>(a) one<li>(b) two", "- (a) one\n- (b) two"),
    ],
)
def test_marks_and_numbers(body, expected, markdown):
    assert read(body, markdown) == expected


def test_a_list_of_sections_keeps_its_numbers():
    assert read("<ol><li data-marker=4.><h2>Oars</h2><p>Ash") == "## 4. Oars\n\nAsh"


@given(st.lists(st.integers(0, 12), min_size=1, max_size=8))
def test_every_item_has_the_pages_number(numbers):
    items = "".join(f"<li data-marker={number}.>x" for number in numbers)
    assert read(f"<ol>{items}</ol>after").split()[::2] == [*(f"{n}." for n in numbers), "after"]


def test_tex_is_as_written_and_prices_are_not_tex():
    tex = r"$w_{i} * \alpha$, \(a_1\) and $$\{ q_* \} \\ x$$"
    assert read(f"<p>{tex}") == tex
    assert read("<p>$$<br>a_1 \\\\<br>b_2<br>$$<br>Next") == "$$ a_1 \\\\ b_2 $$  \nNext"
    dollars = r"$a*b*c_1$ and $$\{ x \\ y \}$$"
    file = Source(HERE, content_type="text/markdown", text=dollars)
    assert page(file, markdown=True)["markdown"] == dollars
    assert read("<p>$5 or *x* $6") == r"$5 or \*x\* $6"


@given(st.lists(st.sampled_from([*"[]()!<>`&;:a \\", "](x)", "<b>", "~~", "&amp;"])).map("".join))
def test_a_formula_cannot_hold_a_link_or_a_tag(tex):
    parser = MarkdownIt("commonmark").enable("strikethrough")
    for body in (f"<span data-tex=''>${escape(tex)}$</span>", f"<p>$${escape(tex)}$$"):
        inline = [child for token in parser.parse(read(body)) for child in token.children or ()]
        assert {child.type for child in inline} == {"text"}


def row(number, *cells, role="gridcell"):
    inner = "".join(f"<div role={role} aria-colindex={at}>{text}</div>" for at, text in cells)
    return f"<div role=row aria-rowindex={number}>{inner}</div>"


@pytest.mark.parametrize(
    "body",
    [
        "<div role=grid>"
        + row(1, (1, "A"), (2, "B"), (3, "C"), role="columnheader")
        + f"<div>{row(3, (3, 6))}{row(2, (3, 3))}</div>{row(3, (1, 4))}{row(2, (1, 1), (2, 2))}",
        "<div role=table><div role=row data-top=0>"
        + "".join(f"<b role=columnheader>{name}</b>" for name in "ABC")
        + "</div><p role=row data-top=40><b role=cell>4</b><b role=cell></b></p>"
        "<p role=row data-top=20><b role=cell>1</b><b role=cell>2</b></p>"
        "<p role=row data-top=20><b role=cell>3</b></p><p role=row data-top=40><b role=cell>6</b>",
        "<table><tr><th>A</table><table data-continues><tr><th>B<th>C</table>"
        "<table><tr><td>1<tr><td>4</table>"
        "<table data-continues><tr><td>2<td>3<tr><td><td>6</table>",
    ],
)
def test_a_split_grid_is_one_table(body):
    assert read(body) == "| A | B | C |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| 4 |  | 6 |"


def test_tables_with_words_between_them_stay_apart():
    text = read("<table><tr><th>A<th>B</table><p>Then</p><table><tr><td>1<td>2</table>", False)
    assert text == "A\tB\n\nThen\n\n1\t2"


def test_a_table_in_a_cell():
    inner = "<table><tr><td>Day<td>10<sup>2</sup><tr><td>Night<td><del>4</del> 3</table>"
    body = f"<table><tr><th>Berth<th>Fees<tr><td>North<td>{inner}</table>"
    fees = "Day · 10^2; Night · ~~4~~ 3"
    assert read(body).endswith(f"| North | {fees} |")
    outer, own = jobs.data(source(body), None, False)["tables"]
    assert (outer["rows"], len(own["rows"])) == ([{"Berth": "North", "Fees": fees}], 2)


def test_a_passage_of_a_hidden_tab_comes_with_the_tabs_name():
    body = f"<div data-tab=Yearly data-collapsed><h2>Fees</h2>{PROSE * 3}<p>400 crowns</div>"
    assert read(body, focus="crowns", budget=200).startswith("[Tab: Yearly (not shown)]")
    assert "Tab" not in read(f"{body}{PROSE}<p>zebra", focus="zebra", budget=200)


SHOWN = (
    f"<nav><a href={HERE}>Home</a></nav><main><h1>Kettles</h1><button>Copy page</button>{PROSE}"
    f"<p>It isn’t cheap: see <a href={HERE}list>the list</a>.<p>Small £19<p>Large £39</main>"
)
PLAIN = PROSE.replace("<p>", "").replace("</p>", "\n\n")
SAID = f"# Kettles\n\n{PLAIN}It isn't *cheap*: see [the list](/prize).\n\nSmall £19\n\nLarge £39"


def test_the_sites_markdown_has_only_the_pages_links():
    found = page(source(SHOWN, publisher_markdown=SAID), markdown=True)
    assert found["source"] == "publisher"
    assert f"*cheap*: see [the list]({HERE}list)" in found["markdown"]


@pytest.mark.parametrize(
    "said",
    [
        SAID.replace("£39", "£3"),
        SAID.replace("£39", "€39"),
        SAID.replace("£39", "~~£39~~"),
        SAID.replace("isn't", "is"),
        SAID.replace("£19\n\nLarge £39", "£39\n\nLarge £19"),
        SAID.replace("\n\nLarge £39", ""),
        f"{SAID}\n\nOpen the prize page.",
        "",
    ],
)
def test_the_sites_markdown_must_say_what_the_page_says(said):
    assert page(source(SHOWN, publisher_markdown=said))["source"] == "html"


def test_only_gaps_in_the_content_are_noted():
    gap = "<div data-missing=lazy></div>"
    assert "notes" not in page(f"<main>{PROSE}</main><nav>Home {gap}</nav>")
    assert "`scroll`" in page(f"<main>{PROSE}{gap}</main><nav>Home</nav>")["notes"][0]
