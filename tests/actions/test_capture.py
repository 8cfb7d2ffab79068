import base64
import email
import io

from PIL import Image
from pypdf import PdfReader

RED, BLUE = (255, 0, 0), (0, 0, 255)
TALL = """<body style="margin:0;background:red"><div style="height:3000px"></div>
<button id=far style="display:block;width:120px;height:40px;border:0;background:blue"></button>
<p hidden id=unseen>"""


def picture(lsearch, *flags):
    result = lsearch("screenshot", "--base64", *flags)
    return Image.open(io.BytesIO(base64.b64decode(result["base64"])))


def test_a_screenshot_shows_our_tab_and_leaves_the_front_one_in_front(lsearch, site):
    front = lsearch("tabs", "new", site.page("<body style=background:lime>", "/front"))["tab"]
    lsearch("tabs", "focus", front["targetId"])
    lsearch("open", site.page(TALL))
    saved = lsearch("screenshot", "new/folder/shot.png")
    file = lsearch.cwd / "new/folder/shot.png"
    assert (saved["path"], saved["bytes"]) == ("new/folder/shot.png", file.stat().st_size)
    assert Image.open(file).convert("RGB").getpixel((5, 5)) == RED
    state = lsearch("eval", "document.visibilityState", "--target", front["targetId"])
    assert state["value"] == "visible"


def test_a_screenshot_takes_the_whole_page_or_one_element(lsearch, site):
    lsearch("open", site.page(TALL))
    whole = picture(lsearch, "--full-page").convert("RGB")
    assert (whole.height, whole.getpixel((60, 3020))) == (3040, BLUE)
    button = picture(lsearch, "--element", "#far").convert("RGB")
    assert (button.size, button.getcolors()) == ((120, 40), [(4800, BLUE)])
    lsearch("screenshot", "shot.JPG")
    assert Image.open(lsearch.cwd / "shot.JPG").format == "JPEG"

    hidden = lsearch.fails("screenshot", "no.png", "--element", "#unseen", "--timeout", 5000)
    assert hidden["code"] == "element_not_visible"
    assert lsearch.fails("screenshot")["code"] == "usage_error"
    lsearch("eval", "document.body.style.height = '1000000px'")
    assert lsearch.fails("screenshot", "no.png", "--full-page")["code"] == "too_large"
    assert not (lsearch.cwd / "no.png").exists()


def test_annotating_draws_the_refs_in_the_picture_and_not_in_the_page(lsearch, site):
    watcher = """new MutationObserver(() => changed = true)
        .observe(document, {subtree: true, childList: true, attributes: true})"""
    lsearch("open", site.page(TALL))
    lsearch("eval", f"changed = false; {watcher}")
    assert lsearch("screenshot", "top.png", "--annotate")["annotations"] == []
    (label,) = lsearch("screenshot", "all.png", "--annotate", "--full-page")["annotations"]
    assert label["ref"] == lsearch("snapshot")["snapshot"]["elements"][0]["ref"]
    drawn = Image.open(lsearch.cwd / "all.png")
    assert drawn.getpixel((100, 3000)) not in (RED, BLUE)
    assert drawn.getpixel((100, 3020)) == BLUE
    assert lsearch("eval", "changed")["value"] is False


def test_documents_hold_the_page_and_none_of_its_passwords(lsearch, site):
    secret = "pässword-marker-" + "x" * 80  # long enough to be wrapped in an archive
    form = f"""<p>Sign in, Zoë</p><input type=password value={secret}><input type=password value=ab>
        <input id=copy value={secret}>"""
    lsearch("open", site.page(form))
    lsearch("pdf", "page.pdf")
    assert "Sign in" in PdfReader(lsearch.cwd / "page.pdf").pages[0].extract_text()

    lsearch("mhtml", "page.mhtml")
    archive = email.message_from_bytes((lsearch.cwd / "page.mhtml").read_bytes())
    lsearch("html", "page.html")
    printed = lsearch.run("html").stdout
    assert printed.startswith("<html>")
    for markup in (
        archive.get_payload(0).get_payload(decode=True).decode(),
        (lsearch.cwd / "page.html").read_text(),
        printed,
    ):
        assert "Sign in, Zoë" in markup
        assert "marker" not in markup
        assert '"ab"' not in markup
