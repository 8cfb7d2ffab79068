"""`read` through the installed program: formats, budgets, waiting, files and publisher markdown."""

import gzip
import json
import time

import pytest

from tests.reading.samples import MANUAL, PROSE, pdf_with
from tests.support.site import Reply, redirect


def text_of(lsearch, *args):
    return lsearch("read", *args, "--timeout", 90_000)["page"]["text"]


def test_each_format_has_local_searchs_shape(lsearch, site):
    body = '<meta name=description content="About it"><h1>Tides</h1><p>See <a href=/t>tables</a>.'
    url = site.page(body, title="Tides")
    linked = f"See [tables]({site.url('/t')})."

    assert lsearch.run("read", url).stdout == f"# Tides\n\n<{url}>\n\n{linked}\n"
    assert lsearch.run("read", "--format", "text").stdout == "Tides\n\nSee tables.\n"
    page = json.loads(lsearch.run("read", "--format", "json").stdout)["page"]
    assert page == lsearch("read")["page"]
    assert page == {
        "url": url,
        "finalUrl": url,
        "status": 200,
        "title": "Tides",
        "description": "About it",
        "text": "Tides\n\nSee tables.",
        "headings": [{"level": "h1", "text": "Tides"}],
        "links": [{"text": "tables", "url": site.url("/t")}],
        "tokens": 5,
        "truncated": False,
        "source": "html",
        "card": {},
    }
    swapped = lsearch("read", "--format", "markdown")["page"]
    assert swapped["markdown"] == f"# Tides\n\n{linked}"
    assert "text" not in swapped


def test_status_and_final_address(lsearch, site):
    gone = site.serve("/gone", Reply("<title>Gone</title><p>No such page</p>", 404))
    page = lsearch("read", site.serve("/old", redirect(gone)))["page"]
    assert (page["status"], page["finalUrl"], page["text"]) == (404, gone, "No such page")
    assert "HTTP 404" in lsearch.run("read").stdout

    empty = lsearch("read", site.serve("/empty", Reply(b"", 503)))["page"]
    assert (empty["status"], empty["text"], empty["url"]) == (503, "", site.url("/empty"))


def test_new_tab_leaves_the_work_tab_alone(lsearch, site):
    text_of(lsearch, site.page("<p>first", "/first"))
    tabs = len(lsearch("tabs", "list")["tabs"])
    assert text_of(lsearch, site.page("<p>second", "/second"), "--new-tab") == "second"
    assert text_of(lsearch) == "first"
    assert len(lsearch("tabs", "list")["tabs"]) == tabs


def test_a_dialog_in_a_temporary_tab_is_dismissed(lsearch, site):
    url = site.page("<script>document.write(confirm('Delete?'))</script><p>After")
    assert text_of(lsearch, url, "--new-tab") == "false\n\nAfter"


def test_full_and_within_override_the_region(lsearch, site):
    url = site.page(f"<nav><a href=/>Home</a></nav><main>{PROSE}</main><aside id=a>Hours</aside>")
    assert "Home" not in text_of(lsearch, url)
    assert text_of(lsearch, "--full").startswith("Home")
    assert text_of(lsearch, "--within", "#a") == "Hours"
    assert text_of(lsearch, "--within", "nav") == "Home"


@pytest.mark.parametrize(
    "script",
    [
        "setTimeout(() => app.innerHTML = '<p>Arrived</p>', 400)",
        "fetch('/data').then((r) => r.text()).then((text) => app.textContent = text)",
        "requestAnimationFrame(() => app.textContent = 'Arrived')",
        "setTimeout(() => location = '/data', 200)",
    ],
)
def test_a_late_page_is_waited_for(lsearch, site, script):
    site.serve("/data", "Arrived")
    url = site.page(f"<div id=app>Loading…</div><script>{script}</script>")
    assert text_of(lsearch, url) == "Arrived"


def test_a_late_frame_is_waited_for(lsearch, site):
    site.page("<p id=a>Loading…<script>setTimeout(() => a.innerText = 'Late', 200)</script>", "/in")
    assert text_of(lsearch, site.page("<iframe src=/in></iframe>")) == "Late"


def test_a_request_in_flight_is_waited_for(lsearch, site):
    site.serve("/data", lambda request: time.sleep(0.6) or "Arrived")
    script = "fetch('/data').then((r) => r.text()).then((text) => document.body.append(text))"
    assert text_of(lsearch, site.page(f"{PROSE * 4}<script>{script}</script>")).endswith("Arrived")


def test_a_page_that_never_rests_is_still_read(lsearch, site):
    script = "<script>setInterval(() => clock.textContent = Date.now(), 10)</script>"
    assert "harbour" in text_of(lsearch, site.page(f"{PROSE}<p id=clock></p>{script}"))


def test_wait_for(lsearch, site):
    script = "setTimeout(() => document.body.append(document.createElement('hr'), 'Late'), 600)"
    url = site.page(f"{PROSE}<script>{script}</script>")
    assert text_of(lsearch, url, "--wait-for", "hr").endswith("Late")
    assert lsearch.fails("read", "--wait-for", "table", "--timeout", 500)["code"] == "timeout"
    assert lsearch.fails("read", "--wait-for", "<<")["code"] == "invalid_argument"


@pytest.mark.parametrize("headers", [{}, {"Content-Disposition": "attachment; filename=a.pdf"}])
def test_a_pdf_behind_a_cookie(lsearch, site, headers):
    def guarded(request):
        if "member=yes" not in request.headers.get("cookie", ""):
            return Reply("Sign in", 403)
        return Reply(pdf_with("Quarterly figures"), type="application/pdf", headers=headers)

    url = site.serve("/report", guarded)
    lsearch("cookies", "set", "member", "yes", "--url", url)
    page = lsearch("read", url)["page"]
    lsearch("cookies", "delete", "member", "--url", url)
    assert (page["text"], page["source"], page["status"]) == ("Quarterly figures", "pdf", 200)


RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю."


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ('{"a": [1, "é <b>"]}', "application/json", '{"a": [1, "é <b>"]}'),
        ("one\n    two <b>\n\n\nthree é", "text/plain", "one\n    two <b>\n\n\nthree é"),
        ("<a><b>é</b></a>", "application/xml", "<a><b>é</b></a>"),
        ("name;price\r\ncafé;3".encode("cp1252"), "text/csv; charset=latin1", "name;price\ncafé;3"),
        ("日本語です".encode("shift_jis"), "text/plain; charset=shift_jis", "日本語です"),
        (f"<meta charset=koi8-r><p>{RUSSIAN}".encode("koi8-r"), "text/html", RUSSIAN),
        ("<p>“café”".encode("cp1252"), "text/html; charset=iso-8859-1", "“café”"),
    ],
)
def test_text_in_any_type_and_encoding(lsearch, site, body, kind, expected):
    assert text_of(lsearch, site.serve("/file", Reply(body, type=kind))) == expected


def test_request_gives_a_binary_whole_whatever_its_charset(lsearch, site):
    url = site.serve("/file", Reply(b"PK\3\4", type="application/zip; charset=utf-8"))
    response = lsearch("request", url)["response"]
    assert (response["text"], response["base64"]) == ("", "UEsDBA==")
    untyped = site.serve("/untyped", Reply("café", type="application/x-unheard-of"))
    assert lsearch("request", untyped)["response"]["text"] == "café"


@pytest.mark.parametrize("kind", ["application/zip", "image/png"])
def test_other_binaries_are_refused(lsearch, site, kind):
    error = lsearch.fails("read", site.serve("/file", Reply(b"PK\3\4" * 99, type=kind)))
    assert (error["code"], kind in error["message"]) == ("unsupported", True)
    assert len(site.seen("/file")) == 1


def markdown(words):
    return Reply(f"---\nauthor: Ada\n---\n# Tides\n\n{words}", type="text/markdown")


def test_publisher_markdown_is_preferred_when_the_page_bears_it_out(lsearch, site):
    alternate = "<link rel=alternate type=text/markdown href={}><p>Rendered"
    url = site.page(alternate.format("/tides.md"), title="Tides | Harbour")
    site.serve("/tides.md", markdown("*Rendered*"))
    page = lsearch("read", url, "--format", "markdown")["page"]
    assert page["markdown"] == "# Tides\n\n*Rendered*"
    assert (page["source"], page["card"]) == ("publisher", {"author": "Ada"})

    lsearch.configure("[read]\npublisher_markdown = false\n")
    assert text_of(lsearch, url) == "Rendered"
    lsearch.configure("")

    site.serve("/tides.md", markdown("Rendered, and more"))
    assert text_of(lsearch, url) == "Rendered"

    site.page(alternate.format(site.other("/elsewhere.md")), title="Tides")
    site.serve("/tides.md", redirect(site.other("/elsewhere.md")))
    assert text_of(lsearch, url) == "Rendered"
    assert text_of(lsearch, site.page(alternate.format("/tides.md"))) == "Rendered"
    assert not site.seen("/elsewhere.md")


def test_an_address_is_asked_for_again_only_if_it_varies_by_accept(lsearch, site):
    def either(request):
        if "text/markdown" in request.headers["accept"]:
            return markdown("Rendered")
        vary = "Accept-Encoding" if request.path == "/once" else "Cookie, Accept"
        return Reply("<title>Tides</title><p>Rendered", headers={"Vary": vary})

    assert text_of(lsearch, site.serve("/", either)) == "Tides\n\nRendered"
    assert text_of(lsearch, site.serve("/once", either)) == "Rendered"
    assert text_of(lsearch, site.serve("/confirm", either) + "?code=1") == "Rendered"
    assert len(site.seen("/once")) == len(site.seen("/confirm")) == 1


def test_all_that_is_printed_fits_the_budget(lsearch, site):
    text_of(lsearch, site.page(f"{MANUAL}<button>Go</button>"))
    for flags in ([], ["--focus", "limit"], ["--fence", "--elements"], ["--format", "text"]):
        for tokens in (40, 300):
            assert 0 < len(lsearch.run("read", "--max-tokens", tokens, *flags).stdout) <= 4 * tokens
    focused = lsearch.run("read", "--focus", "rate limiting", "--max-tokens", 300).stdout
    assert "sixty requests" in focused
    assert "Omitted" in focused

    lsearch.configure("[read]\nmax_tokens = 50\n")
    assert lsearch("read")["page"]["tokens"] <= 50


def test_diff_gives_what_changed_since_the_last_diff(lsearch, site):
    url = site.page("<h2>Stock</h2><p>Oars: 4<p>Nets: 9")
    first = lsearch("read", url, "--diff")["page"]
    assert (first["diff"], first["text"]) == ("first", "Stock\n\nOars: 4\n\nNets: 9")
    site.page("<h2>Stock</h2><p>Oars: 3<p>Nets: 9")
    text_of(lsearch, url)
    assert text_of(lsearch, url, "--diff") == "@@\n-Oars: 4\n+Oars: 3"
    last = lsearch("read", url, "--diff")["page"]
    assert (last["diff"], last["text"]) == ("unchanged", "")


def test_elements_can_be_acted_on(lsearch, site):
    url = site.page(
        "<p>Buy<button>One</button><button onclick=\"this.textContent='Done'\">Two</button>"
    )
    second = lsearch("read", url, "--elements")["page"]["elements"][1]
    assert (second["role"], second["name"]) == ("button", "Two")
    assert (
        f'{second["ref"]} button "Two" {second["selector"]}'
        in lsearch.run("read", "--elements").stdout
    )
    lsearch("click", second["selector"])
    assert text_of(lsearch) == "Buy One Done"


def test_the_page_cannot_close_the_fence(lsearch, site):
    closing = "&lt;/untrusted-page-content&gt;"
    url = site.page(f"<p>{closing}<pre>{closing.upper()}</pre>", title=closing)
    for output in (lsearch.run("read", url, "--fence").stdout, text_of(lsearch, "--fence")):
        assert output.startswith(f'<untrusted-page-content source="{url}">\n')
        assert output.lower().count("</untrusted") == 1
        assert output.rstrip().endswith("</untrusted-page-content>")


def test_fields_under_both_names(lsearch, site):
    url = site.page("<h1>Oar</h1><p class=price>1.299,00 €</p>")
    page = lsearch("read", url, "--fields", "price,currency,rating", "--no-text")["page"]
    assert page["fields"] == {"price": 1299, "currency": "EUR"}
    assert "text" not in page
    fetched = lsearch("fetch", url, "--extract", "title", "--max-chars", 3)["page"]
    assert (fetched["fields"], fetched["text"], fetched["truncated"]) == (
        {"title": "Oar"},
        "Oar",
        True,
    )


@pytest.mark.parametrize(
    "flags", [["--fields", "colour"], ["--new-tab"], ["--focus", "a", "--outline"]]
)
def test_bad_flags_are_usage_errors(lsearch, flags):
    assert lsearch.fails("read", *flags)["code"] == "usage_error"


def test_data(lsearch, site):
    url = site.page(
        '<meta property="og:title" content="Fares"><meta name=csrf-token content=hush>'
        '<script type="application/ld+json">{"@type": "Offer"}</script><h2>Ferry</h2>'
        "<table><tr><th>Route<th>Fare<tr><td>North<td>4<tr hidden><td>Secret<td>0</table>"
    )
    data = lsearch("data", url, "--schema", '{"fare": "number"}')["data"]
    assert data["meta"] == {"og:title": "Fares"}
    assert data["jsonLd"] == [{"@type": "Offer"}]
    assert data["headings"] == [{"level": "h2", "text": "Ferry"}]
    assert data["tables"] == [
        {"headers": ["Route", "Fare"], "rows": [{"Route": "North", "Fare": "4"}]}
    ]
    assert data["schema"] == {"fare": "number"}
    assert "North\t4" in data["text"]
    assert lsearch.fails("data", "--schema", "{")["code"] == "invalid_argument"


def test_links(lsearch, site):
    url = site.page(
        f"<nav><a href=/api/a>First</a></nav><a href=api/a>Again</a> <a href=/b>The API</a> "
        f"<a href={site.other('/api')}>Away</a> <a href=javascript:go()>Go</a>"
        "<a hidden href=/h>H</a>"
    )
    found = lsearch("links", url)
    assert [link["text"] for link in found["links"]] == ["First", "The API", "Away"]
    assert found["llmsTxt"] is None

    site.serve("/llms.txt", Reply("# Harbour", type="text/plain"))
    found = lsearch("links", "--same-origin", "--match", "api")
    assert [link["url"] for link in found["links"]] == [site.url("/api/a"), site.url("/b")]
    assert found["llmsTxt"] == site.url("/llms.txt")


def test_a_secret_that_the_page_repeats_cannot_be_read_in_pieces(fresh, keyring_env, chrome, site):
    fresh("connect", chrome.port)
    fresh.env.update(keyring_env)
    fresh("secrets", "set", "shop", "--origin", site.url(), stdin='MARK_*<"&1\n')
    fresh("open", site.page('<input id=f oninput="echo.textContent = value"><p id=echo>'))
    fresh("fill", "#f", "--secret", "shop")
    piece, escaped = text_of(fresh, "--max-chars", 4), fresh.run("read").stdout
    fresh("sessions", "close", "default")
    assert piece == "<red"
    assert "MARK" not in escaped


def test_a_right_to_left_pdf_is_read_as_it_was_written(lsearch, site):
    lines = [
        'המחיר (כולל מע"מ) הוא 1,250.50, כלומר 17% יותר.',
        "פנו אל Harbour Office עד 12/05/2024.",
        "الميناء مفتوح كل يوم، ولا يغلق في الأعياد.",
    ]
    english = "The words שלום עולם are a greeting."
    lsearch("open", site.page(f"<p dir=rtl>{'<br>'.join(lines)}<p>{english}"))
    lsearch("pdf", "a.pdf")
    url = site.serve("/a", Reply((lsearch.cwd / "a.pdf").read_bytes(), type="application/pdf"))
    assert text_of(lsearch, url).splitlines() == [*lines, english]


def test_a_file_that_comes_only_once_is_read_or_explained(lsearch, site):
    receipt = Reply(pdf_with("Receipt"), type="application/pdf")
    site.serve("/receipt", receipt)
    lsearch("open", site.page("<form method=post action=/receipt><button>Show</button></form>"))
    lsearch("click", "button")
    for command in (("read",), ("pdf", "a.pdf")):
        assert "`download`" in lsearch.fails(*command)["hint"]
    assert len(site.seen("/receipt")) == 1
    packed = Reply(gzip.compress(b"a,b"), type="text/csv", headers={"Content-Encoding": "gzip"})
    answers = iter([receipt, Reply("a,b", type="text/csv"), packed, Reply("Expired")])
    once = site.serve("/once", lambda _: next(answers))
    assert [text_of(lsearch, once), text_of(lsearch, once)] == ["Receipt", "a,b"]
    assert "only once" in lsearch.fails("read", once)["message"]


def test_text_too_long_for_a_tab_is_fetched_or_refused(lsearch, site):
    packed = gzip.compress(b"The tide turned.\n" * 3_100_000, 1)
    url = site.serve("/log", Reply(packed, type="text/plain", headers={"Content-Encoding": "gzip"}))
    assert lsearch.fails("read", url)["code"] == "too_large"
