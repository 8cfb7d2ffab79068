"""Pictures that hold all that was asked for, and what else each browser must get right alike."""

import io
from collections import Counter

import pytest
from PIL import Image

from tests.conformance.test_browsing import picture, value
from tests.reading.samples import pdf_with
from tests.support.other_browsers import only
from tests.support.site import Reply

RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
STATE = """[scrollX, scrollY, document.getAnimations().length, document.documentElement.outerHTML,
    [...document.querySelectorAll('*')]
    .map(it => [it.scrollTop, it.scrollLeft, it.clientWidth, it.offsetHeight])]"""


def block(colour, height, width=40, more=""):
    size = f"flex:none;height:{height}px;width:{width}px"
    return f"<div {more} style='{size};background:{colour}'></div>"


def areas(browser, *flags):
    """How many pixels are red, lime and blue. The page must be as it was afterwards."""
    before = value(browser, STATE)
    colours = Counter({it: count for count, it in picture(browser, *flags).getcolors(1 << 24)})
    assert value(browser, STATE) == before
    # WebKit rounds off its window's corners in each part of a picture.
    return pytest.approx(
        [colours[it] for it in (RED, LIME, BLUE)], abs=400 * (browser.family == "webkit")
    )


@only("chromium", "firefox")
def test_a_full_page_holds_what_its_panes_and_frames_scroll_to(browser, site):
    content = block("lime", 1500) + block("blue", 100)
    inner = site.page(f"<body style=margin:0>{block('red', 900)}", "/inner")
    shell = "position:fixed;inset:0;display:grid;grid-template:40px minmax(0,1fr) 30px/99px 1fr"
    app = f"""<div style='{shell}'><header style=grid-column:1/3>Desk</header><nav>Menu</nav>
        <main id=pane style=overflow:auto>{content}<iframe src={inner} height=99></iframe></main>
        <footer style=grid-column:1/3;background:gray>End</footer></div>"""
    browser("open", site.page(app))
    value(browser, "pane.scrollTop = 300")
    assert areas(browser, "--full-page") == [36_000, 60_000, 4000]
    assert areas(browser, "--element", "#pane") == [36_000, 60_000, 4000]


def test_an_element_is_whole_and_uncovered_wherever_it_is(browser, site):
    tall = block("lime", 1200) + block("blue", 100)
    framed = site.page(
        f"{block('red', 500, 200)}<div id=framed style=width:40px>{tall}</div>", "/inner"
    )
    page = f"""<body style=margin:0;background:red>
        <div style='position:sticky;top:0;height:90px;background:red;z-index:1'></div>
        <div style='position:fixed;bottom:0;width:100%;height:90px;background:red'></div>
        <div style='height:200px;overflow:auto;background:white'>{block("red", 400)}
        <div id=paned style=width:40px>{tall}</div>{block("red", 400)}</div>
        <div id=plain style=width:40px>{tall}</div>
        <div style='width:200px;overflow:auto'>{block("lime", 30, 2000, "id=wide")}</div>
        <iframe src={framed}></iframe>"""
    browser("open", site.page(page))
    assert areas(browser, "--element", "#paned") == [0, 48_000, 4000]
    assert areas(browser, "--element", "#plain") == [0, 48_000, 4000]
    assert areas(browser, "--element", "#wide") == [0, 60_000, 0]
    assert areas(browser, "--element", "#framed") == [0, 48_000, 4000]


@only("chromium", "firefox")
def test_pictures_of_pages_that_run_leftwards(browser, site):
    parts = block("red", 20, 3000) + block("lime", 1500, 40, "id=tall")
    browser("open", site.page(f"<body style=margin:0>{parts}{block('blue', 10)}"))
    for style in (
        "direction:rtl",
        "writing-mode:vertical-rl",
        "writing-mode:vertical-lr;direction:rtl",
    ):
        value(browser, f"document.documentElement.style = '{style}'; scrollTo(-100, 0)")
        assert areas(browser, "--element", "#tall") == [0, 60_000, 0], style
        assert areas(browser, "--full-page") == [60_000, 60_000, 400], style


@only("chromium", "firefox")
def test_a_full_page_holds_what_loads_as_it_comes_into_view(browser, site):
    Image.new("RGB", (1, 1), BLUE).save(png := io.BytesIO(), "PNG")
    site.serve("/photo", Reply(png.getvalue(), type="image/png"))
    image = "<img width=40 height=50 style=display:block"
    watch = "new IntersectionObserver(([it]) => it.isIntersecting && (late.src = '/photo?2'))"
    page = f"""{block("white", 4000)}{image} loading=lazy src=/photo>{image} id=late>
        {block("white", 1000)}<div style=content-visibility:auto>{block("lime", 50)}</div>
        <script>{watch}.observe(late)</script>"""
    browser("open", site.page(page))
    colours = {it: count for count, it in picture(browser, "--full-page").getcolors(1 << 24)}
    assert (colours.get(BLUE), colours.get(LIME), value(browser, "scrollY")) == (4000, 2000, 0)


@only("chromium", "firefox")
def test_eval_on_a_page_that_has_replaced_the_built_ins(browser, site):
    old = """Array.prototype.toJSON = Date.prototype.toJSON = () => 'old'; function Node() {}
        Array.prototype.find = Array.prototype.includes = Array.from = () => 1;"""
    worse = """Object.prototype.toJSON = JSON.stringify = Object.keys = Array.isArray = () => 0;
        Object.prototype.extra = 1; Promise = String = Error = Symbol = 0;"""
    shown = "({a: [1, [NaN]], b: new Date(0), c: 'é\"\\n', d: document.body, e: new Set([2])})"
    expected = {
        "a": [1, [{"type": "number", "description": "NaN"}]],
        "b": "1970-01-01T00:00:00.000Z",
        "c": 'é"\n',
        "d": {"type": "node", "description": "body"},
        "e": [2],
    }
    for script in [old + worse, "eval = () => { throw 1 }"]:
        browser("open", site.page(f"<body><script>{script}</script>"))
        assert value(browser, shown) == expected
        assert value(browser, "const a = await 2; return [a]") == [2]
        assert value(browser, "let a = 1; if (a) { a++ }\n[a + 1];") == [3]


def test_a_cookie_keeps_its_attributes_and_its_partition(browser, site):
    lines = {
        "sid": "sid=1; HttpOnly; Secure; Path=/; SameSite=Strict; Max-Age=900; Domain=bing.com",
        "own": "own=1; HttpOnly; Path=/",
        "chip": "chip=1; Secure; Path=/; SameSite=None; Partitioned",
    }
    for name, line in lines.items():
        url = site.serve(
            f"www.bing.com/in/{name}",
            Reply("In", headers={"Set-Cookie": line}),
        )
        browser("open", url)
    browser("open", site.page("Elsewhere"))

    def stored():
        found = browser("cookies", "list", "--url", url, "--show-values")["cookies"]["cookies"]
        return {it["name"]: it for it in found if it["name"] in lines}

    before = stored()
    assert before.keys() == lines.keys()
    for name in lines:
        browser("cookies", "set", name, "2", "--url", url)
    assert stored() == {name: it | {"value": "2"} for name, it in before.items()}
    for name in lines:
        browser("cookies", "delete", name, "--url", url)
    browser("open", url := site.serve("www.bing.com/in/again", "Again"))
    assert not any(it in site.seen("/in/again")[0].headers.get("cookie", "") for it in lines)


@only("chromium", "firefox")
def test_closing_a_tab_lets_its_page_object(browser, site):
    guard = "<script>onbeforeunload = () => note.value ? 'Unsaved' : undefined</script>"
    url = site.page(f"<textarea id=note></textarea>{guard}")
    tab = browser("open", url)["targetId"]
    browser("type", "#note", "Dear")
    assert browser.fails("tabs", "close")["code"] == "dialog_open"
    browser("dialog", "dismiss")
    assert value(browser, "note.value") == "Dear"
    browser.fails("tabs", "close")
    assert browser("dialog", "accept")["result"]["closed"]
    assert tab not in [it["targetId"] for it in browser("tabs", "list")["tabs"]]
    browser("open", url)
    browser("click", "#note")
    assert browser("tabs", "close")["result"]["success"]


@only("chromium", "firefox")
def test_what_only_the_person_can_answer_is_named(browser, site):
    locked = site.serve(
        "/locked", Reply("Who?", 401, headers={"WWW-Authenticate": "Basic realm=a"})
    )
    assert "password" in browser("open", locked)["notes"][0]
    assert "password" in browser("read", locked)["page"]["notes"][-1]
    api = site.serve("/api", Reply("No", 401, headers={"WWW-Authenticate": "Bearer"}))
    assert "notes" not in browser("open", api)
    ask = "<button onclick='navigator.geolocation.getCurrentPosition(() => {})'>Find</button>"
    browser("open", site.page(f"{ask}<a href=/locked>In</a>"))
    (note,) = browser("click", "button")["result"]["notes"]
    assert "location" in note and "person" in note
    (note,) = browser("click", "a")["result"]["notes"]
    assert "password" in note


def test_pdf_of_a_pdf_is_the_document(browser, site):
    body = pdf_with("Dues")
    browser("open", site.serve("/dues", Reply(body, type="application/pdf")))
    browser("pdf", "copy.pdf")
    assert (browser.cwd / "copy.pdf").read_bytes() == body


@only("chromium", "firefox")
def test_no_picture_shows_what_a_secret_field_holds(browser, site):
    style = "color:red;background:none;font-size:40px;border:0"
    card = f"<input autocomplete=cc-number value=4242424242424242 style='{style}'>"
    site.page(card, "/pay")
    plain = f"<input name=town value=Lisbon style='{style};color:blue'>"
    browser("open", site.page(f"{card}{plain}<iframe src={site.other('/pay')}></iframe>"))
    colours = {it for _, it in picture(browser).getcolors(1 << 24)}
    assert BLUE in colours and not any(red > green + 99 for red, green, *_ in colours)
    assert value(browser, "document.getAnimations().length") == 0
