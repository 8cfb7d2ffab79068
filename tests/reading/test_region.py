"""Choosing the content: clutter goes, and nothing that a reader came for does."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.reading import tree, verdicts
from lsearch_tui.reading.chances import KINDS
from lsearch_tui.reading.landmarks import landmarks_of
from lsearch_tui.reading.parts import parts_of, words_of
from lsearch_tui.reading.signals import runs_of
from tests.reading.samples import PROSE, page, source


def links(word, count=12):
    items = (f"<li><a href=https://example.com/{word}{n}>{word} {n}</a>" for n in range(count))
    return f"<ul>{''.join(items)}</ul>"


def prose(count):
    return "".join(PROSE.replace("boats", f"{n} boats") for n in range(count))


def in_a_site(content):
    return page(
        f"<header><nav>{links('CLUTTER')}</nav></header>"
        f"<div class=menu>{links('CLUTTER-menu')}</div>"
        f"{content}<aside><h3>Popular</h3>{links('CLUTTER-popular')}</aside>"
        "<div id=cookie-bar>CLUTTER We use cookies. <button>Accept</button></div>"
        "<div data-fixed>CLUTTER: partners may set cookies. <button>I agree</button></div>"
        "<footer>CLUTTER © Harbour</footer>"
    )["text"]


def many(template, count):
    return "".join(template.format(n=n) for n in range(count))


CONTENTS = {
    "three lines": "<h1>KEEP title</h1><p>KEEP one</p><div>KEEP two</div>",
    "dashboard": "<h1>KEEP</h1>"
    + many("<div class=widget><h3>KEEP load {n}</h3><div>KEEP {n}%</div></div>", 8)
    + f"<table><tr><th>KEEP<th>b{many('<tr><td>KEEP {n}<td>up', 9)}</table>",
    "listing": "<h1>KEEP</h1>"
    + many(
        "<div class=card><a href=https://example.com/{n}>KEEP oar {n}</a><p>KEEP ${n}</div>", 40
    ),
    "index": f"<h1>KEEP</h1>{links('KEEP', 60)}",
    "thread": "<h1>KEEP</h1><div id=comments>"
    + many(
        "<div class=comment><b>KEEP user{n}</b><p>KEEP, said the {n}th reply.<p>KEEP +1</div>", 9
    )
    + "</div>",
    "forum": "<h1>KEEP</h1>"
    + many(
        "<article class=post><aside class=author><a href=https://example.com/u>KEEP {n}</a></aside>"
        f"<div class=controls><time>KEEP May {{n}}</time></div><div>{{n}} {PROSE}</div></article>",
        8,
    ),
    "unnamed thread": "<h1>KEEP</h1>"
    + many(f"<div class=x><div>KEEP user{{n}}</div><div>KEEP {{n}} {PROSE}</div></div>", 6)
    + "<div class=x><div>KEEP last</div><div>KEEP thanks</div></div>",
    "manual": f"<article><h1>KEEP</h1>{prose(4)}<div class=toolbar><pre>KEEP()</pre></div>"
    f"<h2>KEEP reading</h2>{links('KEEP', 5)}<aside class=note><p>KEEP: mind the gap.</aside>"
    f"<div class=warning>KEEP off</div>{prose(2)}"
    f"<section id=filter-menus><h2>KEEP</h2><p>KEEP it short.</section><h2>Related</h2>"
    "<div><table><tr><td>KEEP<td>1<tr><td>KEEP<td>2</table></div>"
    "<section id=cookies><h2>KEEP cookies</h2><p>KEEP: <a href=https://example.com>accept</a> them."
    "</section></article>",
}


@pytest.mark.parametrize("wrapper", ["main", "div"])
@pytest.mark.parametrize("kind", CONTENTS)
def test_content_stays_and_clutter_goes(kind, wrapper):
    text = in_a_site(f"<{wrapper}>{CONTENTS[kind]}</{wrapper}>")
    assert text.count("KEEP") == CONTENTS[kind].count("KEEP") - CONTENTS[kind].count("/KEEP"), text
    assert "CLUTTER" not in text


def test_a_page_of_navigation_alone_is_kept():
    assert "chapter 11" in page(f"<nav>{links('chapter')}</nav>")["text"]


def test_main_is_preferred_to_what_lies_around_it():
    text = page(f"<h1>Title</h1><p>Outside</p><main>{PROSE}</main>")["text"]
    assert text.startswith("Title\n\nThe harbour")


def test_much_text_left_out_is_pointed_out():
    offer = "Our members enjoy discounts on fuel, ropes and charts at many harbours, all year. "
    found = page(f"<main>{prose(9)}</main><aside>{offer * 20}</aside>")
    assert found["notes"] == ["280 words around the content are only in a `full` read."]


def test_an_empty_page():
    assert page("")["text"] == ""


def test_focus_finds_what_is_around_the_content():
    body = (
        f"<nav>{links('shop')}</nav><main><h1>Kettles</h1>{prose(4)}</main>"
        "<aside>This kettle was recalled in May.</aside><footer>Telephone 555 0100</footer>"
    )
    assert "recalled" not in page(body)["text"]
    for query, answer in (("recall", "recalled in May"), ("telephone", "555 0100")):
        text = page(body, focus=query)["text"]
        assert text.startswith("Around the content") and answer in text
    assert page(body, focus="zebra")["text"].startswith("Kettles")


def story(inside="", after=""):
    """A news article, as its publisher describes it."""
    lines = [
        f"<p>On day {n} of the inquiry, the harbour board heard that the {n}th pier had been "
        f"mended twice since {1990 + n}, and that nobody could say who had paid for the work.</p>"
        for n in range(16)
    ]
    return source(
        f"<div class=menu>{links('CLUTTER')}</div><main><article><h1>Pier inquiry opens</h1>"
        f"<div class=story-body>{''.join(lines[:8])}{inside}{''.join(lines[8:])}</div>"
        f"</article>{after}</main>",
        title="Pier inquiry opens",
        canonical="https://example.com/news/2024/the-pier-inquiry-opens-today",
        meta={"og:type": "article", "author": "A. Reed", "article:published_time": "2024-05-01"},
        json_ld=['{"@type": "NewsArticle", "headline": "Pier inquiry opens"}'],
    )


@pytest.mark.parametrize("count", [3, 30, 300])
def test_comments_under_an_article_are_left_out_with_a_note(count):
    comment = "<li class=comment><b>user{n}</b><p>REPLY {n}: I have fished from that pier for "
    comment += "years, and it was never once safe to stand on in a wind.</p></li>"
    article = story(after=f"<section id=comments><ol>{many(comment, count)}</ol></section>")
    found = page(article)
    assert found["text"].count("On day") == 16 and "REPLY" not in found["text"]
    note = f"The comments ({23 * count} words) are left out. A `full` read has them."
    assert found["notes"] == [note]
    assert page(article, full=True)["text"].count("REPLY") == count


def test_labels_for_screen_readers_go_unless_they_show_or_fill_a_cell():
    article = story(
        "<p>The fare is <span class=visually-hidden>CLUTTER price</span> KEEP £4.</p>"
        "<p>Boats leave <span class='sr-only md:not-sr-only'>KEEP hourly</span> from the pier.</p>"
        "<p><a class=screen-reader-text href=https://example.com/top>CLUTTER back to the top</a>"
        "<p class=tag-screen-readers>KEEP, for the board heard that its site defeats them.</p>"
        "<table><tr><th>Day<th>Open<tr><td>Monday<td><span class=sr-only>KEEP yes</span></table>"
    )
    found = page(article)
    assert found["text"].count("KEEP") == 4 and "CLUTTER" not in found["text"]
    assert all(link["url"] for link in found["links"])
    assert "CLUTTER price" in page(article, full=True)["text"]


def test_an_article_loses_its_captions_teasers_and_pull_quotes():
    article = story(
        "<figure><img src=https://example.com/a.png><figcaption>The pier at dusk</figcaption>"
        "</figure><p>Read more: <a href=https://example.com/b>Ferry fares are to rise again</a></p>"
        "<blockquote>the harbour board heard that the 4th pier had been mended</blockquote>"
    )
    text = page(article)["text"]
    assert "dusk" not in text and "Ferry" not in text and text.count("the 4th") == 1
    assert "The pier at dusk" in page(article, markdown=True, images=True)["markdown"]


@pytest.mark.parametrize(
    ("inside", "after"),
    [
        ("<div>KEEP: closed on Monday</div><p>KEEP £4</p>", ""),
        ("", "<div class=warning>KEEP off the pier</div><div role=alert>KEEP: not saved</div>"),
        ("", "<div><table><tr><th>KEEP<th>b<tr><td>KEEP<td>2</table></div><pre>KEEP()</pre>"),
        ("", "<footer class=footnotes><ol><li>KEEP, volume nine.</ol></footer>"),
        ("<p>So.<sup><a href=https://example.com/#n1>1</a></sup>", "<div id=n1>KEEP, ibid.</div>"),
    ],
)
def test_what_is_short_but_matters_stays(inside, after):
    text = page(story(inside, after))["text"]
    assert text.count("KEEP") == (inside + after).count("KEEP") and "CLUTTER" not in text


def test_an_application_keeps_its_working_parts():
    row = "<li><a href=https://example.com/{n}>KEEP job number {n}</a> <button>KEEP</button>"
    app = (
        "<div id=app><h1>KEEP</h1><div class=toolbar><span>KEEP 1 overdue</span></div>"
        f"<form><label>KEEP date</label><button>KEEP</button></form><ul>{many(row, 150)}</ul></div>"
    )
    text = page(f"<div class=menu>{links('CLUTTER')}</div>{app}")["text"]
    assert text.count("KEEP") == app.count("KEEP") and "CLUTTER" not in text


def test_a_carousel_gives_each_slide_once():
    slide = "<div class=slide><h3>Oar</h3><div>Made of ash</div><div>{}</div></div>".format
    slides = "".join(map(slide, ("£40", "$40", "£40", "$40")))
    text = page(f"<div class=menu>{links('CLUTTER')}</div><h1>Oars</h1><div>{slides}</div>")["text"]
    assert text.split("\n\n") == ["Oars", "Oar", "Made of ash", "£40", "Oar", "Made of ash", "$40"]


def test_a_shops_short_footnotes_stay_whatever_the_model_says_and_pages_of_terms_need_not():
    def forced(words):
        body = f"<h1>Oar</h1><p>£40</p><div class=footnotes><p>{'terms ' * words}</p></div>"
        shop = source(body)
        found = landmarks_of(parts_of(tree.parse(shop)), shop.title)
        kinds = dict.fromkeys(KINDS, 0) | {"product": 1}
        return max(len(it.words) for it in verdicts.vital(found, runs_of(found, shop), kinds))

    assert forced(500) == 500 and forced(501) == 1


LINES = st.sampled_from(["", "£4", "Мир", "港口", "<a href=https://example.com>go</a>", PROSE])
NAMES = st.sampled_from(["", "comment", "menu", "sr-only", "footnotes", "card", "slide"])
TAGS = st.sampled_from(["div", "main", "aside", "section", "span", "pre"])
PAGES = st.recursive(
    LINES,
    lambda inner: st.builds(
        lambda tag, name, held: f"<{tag} class='{name}'>{' '.join(held)}</{tag}>",
        *(TAGS, NAMES, st.lists(inner, max_size=5)),
    ),
)


@given(PAGES)
def test_choosing_only_leaves_words_out(body):
    whole, chosen = (Counter(words_of(page(body, full=it)["text"])) for it in (True, False))
    assert chosen <= whole
