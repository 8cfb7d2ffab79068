"""What only the browser's layout tells of a page's meaning, and what the page has not drawn."""

import re

import pytest

from tests.reading.samples import PROSE, pdf_with
from tests.support.site import Reply


def read(lsearch, *words, timeout=90_000):
    return lsearch("read", *words, "--format", "markdown", "--timeout", timeout)["page"]


def glyph(name, code):
    return f"<mjx-{name}><mjx-c class=mjx-c{code}></mjx-c></mjx-{name}>"


def stack(*layers):
    boxes = "".join(
        f"<span style=top:{-3 - rise}em><span class=pstrut style=height:3em></span>{text}</span>"
        for rise, text in layers
    )
    return f"<span class=vlist-t><span class=vlist-r><span class=vlist>{boxes}</span></span></span>"


FRACTION = "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mi>c</mi></mfrac>"
SOURCE = "<math><semantics><mi>x</mi><annotation encoding=application/x-tex>{}</annotation>"
SET = {
    f"<math>{FRACTION}<mroot><mi>y</mi><mn>3</mn></mroot></math>": r"$\frac{a+b}{c}\sqrt[3]{y}$",
    "<math display=block><munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover>"
    "<mover><mi>v</mi><mo>→</mo></mover></math>": r"$$∑_{i}^{n}\vec{v}$$",
    SOURCE.format(r"\mathit{x}"): r"$\mathit{x}$",
    SOURCE.format("UNSEEN orders " * 20): "$x$",
    "<span class=MathJax id=m-Frame>x2</span><script type=math/tex id=m>x^2</script>": "$x^2$",
    f"<mjx-container><mjx-math><mjx-msup>{glyph('mi', '1D465')}<mjx-script>{glyph('mn', '32')}"
    "</mjx-script></mjx-msup></mjx-math></mjx-container>": "$x^{2}$",
    f"<span class=katex><span class=katex-html><span class=mfrac>"
    f"{stack((-0.3, 'c'), (0.2, ''), (0.4, 'a'))}</span>x<span class=msupsub>{stack((-0.2, 'i'))}"
    "</span></span></span>": r"$\frac{a}{c}x_{i}$",
    r"<img class=math alt='{\displaystyle x^{2}}' src=/x.svg>": "$x^{2}$",
    "10<span style=vertical-align:super>6</span>": "10^6",
    "$19<span style=position:relative;top:-6px;font-size:60%>99</span>": "$19^99",
    "<span style=text-decoration:line-through><span>£</span>45</span> £32": "~~£45~~ £32",
    "<div style=text-decoration:line-through>Done</div>": "~~Done~~",
    "<span style=float:left;font-size:50px>W</span>hen": "When",
    "<span style=display:inline-block>J</span>John": "J John",
    "<span style=display:inline-block>A</span>true": "A true",
    "<ol><li>a<li hidden>b<li>c<li value=7>d</ol>": "1. a\n2. c\n\n7. d",
    "<ol reversed><li>b<li>a</ol>": "2. b\n\n1. a",
    "<ol type=I start=4><li>a</ol>": "- IV. a",
    "<style>.c {counter-reset: n 4} .c li::before {counter-increment: n; content: '§' counter(n)}"
    "</style><ol class=c style=list-style:none><li>a</ol>": "- §5 a",
    "<div style=display:flex><table><tr><th>A<tr><td>1</table><div style=overflow:auto>"
    "<table><tr><th>B<tr><td>2</table></div></div>": "| A | B |\n| --- | --- |\n| 1 | 2 |",
    "<p role=tablist><b role=tab>Day</b> <b role=tab>Night</b></p><div role=tabpanel>4</div>"
    "<div role=tabpanel hidden>9</div>": "**Day** **Night**\n\n[Tab: Day]\n\n4\n\n"
    "[Tab: Night (not shown)]\n\n9\n\n[End of tab]",
}


def test_what_the_layout_says_is_said(lsearch, site):
    url = site.page("<h2>next</h2>".join(f"<div>{body}</div>" for body in SET))
    found = read(lsearch, url, "--full")
    assert found["markdown"].split("\n\n## next\n\n") == list(SET.values())
    assert "notes" not in found


# Its rows say the same in pairs, and are drawn a moment late, in no order.
VIRTUAL = """<div id=pane style="height:400px;overflow:auto">
<div id=all style="height:3000px;position:relative"></div></div><script>
function draw() {
  const first = Math.min(89, Math.floor(pane.scrollTop / 30) & ~1);
  all.innerHTML = Array.from({length: Math.min(16, 100 - first)}, (_, i) => first + i).map((n) =>
    `<div style="position:absolute;top:${n * 30}px;height:30px">Loading bay ${n >> 1}</div>`
  ).reverse().join("");
}
pane.onscroll = () => setTimeout(draw, 60); draw();
</script>"""
LAZY = """<p style=height:200vh>Long</p><h2>Hours</h2><div id=late></div><script>
new IntersectionObserver(async ([seen]) => {
  late.innerHTML = seen.isIntersecting ? await (await fetch("/hours")).text() : "";
}).observe(late)</script>"""


def test_what_is_drawn_only_in_view_is_noted_and_gathered(lsearch, site):
    site.serve("/hours", "<p>Shut at four")
    before = read(lsearch, site.page(f"<main>{PROSE}{VIRTUAL}{LAZY}</main>"))
    after = read(lsearch, "--scroll")
    crates = [re.findall(r"Loading bay (\d+)", found["markdown"]) for found in (before, after)]
    assert crates == [[str(n // 2) for n in range(count)] for count in (16, 100)]
    assert [note.endswith("`scroll`.") for note in before["notes"]] == [True, True]
    assert "Shut at four" in after["markdown"]
    assert "notes" not in after
    assert lsearch("eval", "[scrollY, pane.scrollTop]")["value"] == [0, 0]


def test_an_endless_page_is_not_passed_off_as_whole(lsearch, site):
    more = "document.body.insertAdjacentHTML('beforeend', '<p style=height:200vh>More')"
    lsearch("open", site.page(f'{PROSE}<body onscroll="{more}" onload="{more}">'))
    assert "ran out of time" in read(lsearch, "--scroll", timeout=4000)["notes"][0]


def test_room_that_is_only_empty_is_no_gap(lsearch, site):
    boxes = "<div>Oars</div><div>Nets</div><div>Rope</div><div>Tar</div>"
    url = site.page(
        f"<main>{PROSE * 4}<div style=display:flex><p style=height:3000px>Long</p><div>{boxes}"
        "</div></div><div class=ad-placeholder style=height:400px></div>"
        "<div style=height:600px></div>"
        f"<div class=lazy><img src=/a.png></div><h2>End</h2><div id=anchor></div>{PROSE}</main>"
        "<form style=height:400px><input name=children></form><script src=/tracker.js></script>"
    )
    assert "notes" not in read(lsearch, url)


def test_an_embedded_document_is_named(lsearch, site):
    file = site.serve("/notice", Reply(pdf_with("Shut"), type="application/pdf"))
    site.serve("/log", Reply("one <two>", type="text/plain"))
    embeds = (
        "<embed src=/notice type=application/pdf width=400 height=300><iframe src=/log></iframe>"
    )
    found = read(lsearch, site.page(f"<h1>Notice</h1>{embeds}"))
    assert f"<{file}>" in found["notes"][0]
    assert "one <two>" in found["markdown"]


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_a_body_that_breaks_off_is_noted(lsearch, site, kind):
    headers = {"Content-Length": 9000, "Connection": "close"}
    found = read(lsearch, site.serve("/", Reply(PROSE * 4, type=kind, headers=headers)))
    assert found["notes"] == ["The connection broke off, so the document's end is missing."]


def test_a_script_that_never_comes_is_named(lsearch, site):
    script = site.hang("/app.js")
    url = site.page(f"<p>Noon</p><script src={script}?key=1></script><p>Later")
    assert lsearch("open", url, "--timeout", 7500)["page"]["readyState"] == "loading"
    found = read(lsearch, timeout=5000)
    assert (found["markdown"], f"<{script}>" in found["notes"][0]) == ("Noon", True)
