"""Cards, fields, tables and documents that are not HTML."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import to_json
from lsearch_tui.reading import fields, jobs
from lsearch_tui.reading.model import FIELDS, Source
from tests.reading.samples import PROSE, page, pdf_with, source


def fields_in(body="", **facts):
    return page(source(body, **facts), fields=FIELDS)["fields"]


def tables_in(body, room=None):
    return jobs.data(source(body), room, False)["tables"]


def test_the_card_follows_a_graph_then_meta_tags():
    graph = [
        {"@type": "WebSite", "name": "Harbour &amp; Quay"},
        {"@type": "WebPage", "dateModified": "2026-02-03"},
        {
            "@type": ["NewsArticle"],
            "author": [{"@id": "#ada"}, "Bo"],
            "datePublished": "2026-01-02",
        },
        {"@type": "Person", "@id": "#ada", "name": "Ada"},
    ]
    scripts = ["{broken", json.dumps({"@graph": graph})[:-1] + ",}"]
    meta = {"author": "Other", "og:type": "article", "og:url": "https://example.com/a"}
    assert page(source("", json_ld=scripts, meta=meta))["card"] == {
        "type": "NewsArticle",
        "site": "Harbour & Quay",
        "author": "Ada, Bo",
        "published": "2026-01-02",
        "modified": "2026-02-03",
        "canonical": "https://example.com/a",
    }


@pytest.mark.parametrize(
    ("written", "price", "currency"),
    [
        ("1.299,00 €", 1299, "EUR"),
        ("$1,299.00", 1299, None),
        ("CAD $39", 39, "CAD"),
        ("39,00 $ CAD", 39, "CAD"),
        ("US$39", 39, "USD"),
        ("AR$ 39", 39, None),
        ("1\u202f299,50\u00a0€", 1299.5, "EUR"),
        ("CHF 1’299.90", 1299.9, "CHF"),
        ("1.299 €", 1299, "EUR"),
        ("₹1,29,999", 129999, "INR"),
        ("£0.995", 0.995, "GBP"),
        ("$19.99 CAD", 19.99, "CAD"),
        ("$19<sup>99</sup>", 19.99, None),
        ("¥1,299", 1299, None),
        ("<del>$30</del> $25", 25, None),
        ("<span class=old-price>$30</span> <span>$25</span>", 25, None),
        ("Ask us", None, None),
    ],
)
def test_prices_as_people_write_them(written, price, currency):
    found = fields_in(f"<div class=price>{written}</div>")
    assert (found.get("price"), found.get("currency")) == (price, currency)


@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_in_any_notation(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert fields.number(written) == cents / 100


def test_json_ld_comes_before_meta_and_meta_before_the_page():
    product = {
        "@type": "Product",
        "name": "Oar",
        "offers": [{"price": "1.299", "priceCurrency": "KWD"}],
        "aggregateRating": {"ratingValue": 4.5, "reviewCount": "1,204"},
    }
    body = "<h1>Oars</h1><p class=price>$3</p><p class=rating>3 out of 10</p><p>7 reviews"
    meta = {"product:price:amount": "2", "author": "Ada"}
    assert fields_in(body, json_ld=[json.dumps(product)], meta=meta) == {
        "title": "Oar",
        "author": "Ada",
        "price": 1.299,
        "currency": "KWD",
        "rating": 4.5,
        "reviews_count": 1204,
    }
    assert fields_in(body, meta=meta)["price"] == 2
    assert fields_in(body, microdata=[("offers", "price", "4,50")])["price"] == 4.5
    assert fields_in(body) == {
        "title": "Oars",
        "price": 3,
        "rating": 3,
        "rating_max": 10,
        "reviews_count": 7,
    }


def test_what_is_not_stated_is_left_out():
    assert fields_in(f"{PROSE}<p>The fleet earned $4,000 on 3/5 of its days, by one account.") == {}


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["@type", "@id", "@graph", "author", "offers", "price"]), inner
        )
    ),
    max_leaves=12,
)


@given(JSON)
def test_no_json_ld_breaks_a_reading(value):
    found = page(source("<p>Text", json_ld=[json.dumps(value)]), fields=FIELDS)
    assert found["text"] == "Text"
    json.dumps(found, allow_nan=False)


def test_spans_and_repeated_headers():
    head = "<tr><th>Port<th>Fare<th>Fare<th></tr>"
    rows = "<tr><td rowspan=2>North<td>1<td>2<td>x<tr><td colspan=2>free"
    (table,) = tables_in(
        f"<table><caption>Fares</caption>{head}{rows}{head}<tr><th>South<td>3</table>"
    )
    assert (table["caption"], table["headers"]) == (
        "Fares",
        ["Port", "Fare", "Fare (2)", "column 4"],
    )
    assert [list(row.values()) for row in table["rows"]] == [
        ["North", "1", "2", "x"],
        ["North", "free", "free", ""],
        ["South", "3", "", ""],
    ]


def test_absurd_spans_cost_nothing():
    (table,) = tables_in("<table><tr><th>A<th>B<tr><td colspan=999999 rowspan=999999>1</table>")
    assert table["rows"] == [{"A": "1", "B": "1"}]


def test_a_header_of_any_width_names_its_own_columns():
    top = "<tr><th colspan=1000>A<th colspan=' +2px'>B<th rowspan=3>C<tr></tr>"
    numbers = "".join(f"<th>{n}" for n in range(1002))
    body = f"<table>{top}<tr>{numbers}<tr>{'<td>1' * 1003}</table>"
    names = ["A / 999", "B / 1000", "B / 1001", "C"]
    assert tables_in(body)[0]["headers"][-4:] == names
    assert " | ".join(names) in page(body, markdown=True, full=True)["markdown"]


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><th colspan=500>{long}<tr>" + "<td>1" * 500,
        "<tr><th>A<th>B<tr><td rowspan=0>{long}" + "<tr><td>1" * 500,
        "<tr><th>{long}<th>B" + "<tr><td>1<td>2" * 500,
    ],
    ids=["wide", "tall", "key"],
)
def test_a_long_cell_is_not_repeated_whole(rows):
    body = f"<table>{rows.format(long='word ' * 10_000)}</table>"
    for given_out in (to_json(tables_in(body)), page(body, markdown=True, full=True)["markdown"]):
        assert "word word" in given_out and len(given_out) < 30 * len(body)


@pytest.mark.parametrize("room", [400, 1000, 5000])
def test_data_fits_its_budget(room):
    table = (
        "<table><tr><th>A<th>B" + "".join(f'<tr><td>{n}<td>"é"' for n in range(500)) + "</table>"
    )
    data = jobs.data(source(f"<h1>T</h1>{table * 2}", meta={"a": "b" * 300}), room, True)
    assert len(to_json(data)) <= room
    assert (data["truncated"], data["tables"][0]["totalRows"]) == (True, 500)
    assert data["tables"][0]["rows"][0] == {"A": "0", "B": '"é"'}


def file(body, content_type):
    return Source("https://example.com/f", content_type=content_type, body=body)


def test_a_pdfs_pages_are_sections():
    assert page(file(pdf_with("One", "Two"), "application/pdf"), section="page 2")["text"] == (
        "Page 2\n\nTwo"
    )


def test_a_pdfs_lines_keep_their_hyphens():
    body = pdf_with("A well-) Tj 0 -14 Td (known quay")
    assert page(file(body, "application/pdf"))["text"] == "A well-\nknown quay"


def locked(body):
    writer = PdfWriter(clone_from=io.BytesIO(body))
    writer.encrypt("secret")
    return writer.write(io.BytesIO())[1].getvalue()


@pytest.mark.parametrize(
    ("body", "why"),
    [(pdf_with(""), "no text"), (b"%PDF-1.4 no", "damaged"), (locked(pdf_with("A")), "locked")],
    ids=["scanned", "damaged", "locked"],
)
def test_a_pdf_without_text_is_an_error(body, why):
    with pytest.raises(LsearchError, match=why):
        page(file(body, "application/pdf"))


def test_served_markdown_takes_the_same_options():
    text = "---\ntitle: 'T'\ndate: 2026-01-02\n---\n"
    text += "[a](b)<!-- c --><i hidden>d</i>\n\n~~~py\n x\n~~~\n"
    found = page(file(text.encode(), "text/markdown"), markdown=True, links=False)
    assert found["markdown"] == "a\n\n```py\n x\n```"
    assert (found["title"], found["card"]) == ("T", {"published": "2026-01-02"})


def test_mdx_components_hide_no_code():
    text = (
        '<Tabs>\n  <Tab title="React">\n    ```jsx\n    <App>\n      x\n    ```\n  </Tab>\n'
        "</Tabs>\nUse List<String>."
    )
    found = page(file(text.encode(), "text/markdown"), markdown=True)["markdown"]
    assert found == "React\n\n```jsx\n<App>\n  x\n```\n\nUse List\\<String>."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_undeclared_encodings(encoding):
    text = "Съешь же ещё этих мягких французских булок, да выпей чаю. " * 3 + "Конец."
    assert page(file(text.encode(encoding), "text/plain"))["text"] == text
