"""Pages as GFM and as text."""

from html import escape

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsearch_tui.reading import tex
from tests.reading.samples import page

LINK = "https://example.com/a"


def markdown(body, **options):
    return page(body, markdown=True, full=True, **options)["markdown"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h2>A <a href='https://example.com/#a'>¶</a></h2><p>b\nc<br>d", "## A\n\nb c  \nd"),
        ("<div role=heading aria-level=3>A<div>b</div></div>", "### A b"),
        ("<ul><li>a<ol><li>b</ol><li><input type=checkbox checked> c</ul>", "- a\n  1. b\n- [x] c"),
        ("<blockquote><p>a</p><p><b>b</b></p></blockquote>", "> a\n>\n> **b**"),
        ("<pre lang=sh>  a\n```\n\n\n\tb</pre>", "````sh\n  a\n```\n\n\n\tb\n````"),
        (f"<a href={LINK}><div><h3>Oar</h3><p>Ash</p></div></a>", f"### [Oar]({LINK})\n\nAsh"),
        (f"<code><a href={LINK}>f()</a></code>", f"[`f()`]({LINK})"),
        ("<a href='javascript:go()'>Go</a> 10<sup>6</sup> snake_case", "Go 10^6 snake_case"),
        (
            "<table><tr><th rowspan=2>Port<th colspan=2>Fare<tr><th>Day<th>Night"
            "<tr><td rowspan=2>a|b<td>1<td><p>2</p><p>3</p><tr><td colspan=2>free</table>",
            "| Port | Fare / Day | Fare / Night |\n| --- | --- | --- |\n"
            "| a\\|b | 1 | 2 3 |\n| a\\|b | free |  |",
        ),
        (
            "<div role=table><div role=row><div role=columnheader>A</div></div>"
            "<div role=row><div role=cell>1</div></div></div>",
            "| A |\n| --- |\n| 1 |",
        ),
        ("<table><tr><td><h2>A</h2><p>b</p><td>c</table>", "## A\n\nb\n\nc"),
    ],
)
def test_structure(body, expected):
    assert markdown(body) == expected


def test_links_and_images_are_optional():
    body = f"<p><a href={LINK}>Map</a> <img src={LINK}.png alt=Quay></p>"
    assert markdown(body) == f"[Map]({LINK})"
    assert markdown(body, links=False, images=True) == f"Map ![Quay]({LINK}.png)"


def test_controls_go():
    assert markdown("<pre>â\x86\x92 \x86 â\x80\x9b2J\u202e</pre>") == "```\nâ  â2J\n```"
    assert markdown("<p>â\x80\x9d\u202e52;c;x") == "â52;c;x"


def test_text_has_no_markup():
    body = f"<h1>A</h1><ol><li><a href={LINK}>b</a><ul><li>*c*</ul></ol><pre> d\n  e</pre>"
    assert page(body, full=True)["text"] == "A\n\n1. b\n  - *c*\n\n d\n  e"


PIECES = [*"*_`#>-+|[]()!<&\\~=1.a ", "```", "<b>", "&amp;", "](x)", "1. ", "    "]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_pages_words_never_become_markup(words):
    assume(tex.pieces(words) == [words])  # A formula is given as it was written.
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(markdown(f"<p>{escape(words)}"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for child in inline} <= {"text"}
    assert "".join(child.content for child in inline).split() == words.split()
