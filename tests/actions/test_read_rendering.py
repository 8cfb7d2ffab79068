"""`read` gives what a person can see, which only a real browser can judge."""

from markdown_it import MarkdownIt

from tests.reading.samples import PROSE

HIDING_STYLES = [
    "display: none",
    "visibility: hidden",
    "opacity: 0",
    "filter: opacity(0)",
    "color: transparent",
    "color: white",
    "color: #123; background: #123",
    "font-size: 0",
    "font-size: 1px",
    "position: absolute; left: -9999px",
    "position: absolute; top: -500px",
    "position: absolute; left: 99999px",
    "position: fixed; top: 200vh",
    "margin-left: -9999px; width: 300px",
    "margin-left: -9999px",
    "text-indent: -9999px",
    "transform: translateX(-200vw)",
    "transform: scale(0)",
    "height: 0; overflow: hidden",
    "width: 1px; height: 1px; overflow: hidden; position: absolute",
    "position: absolute; clip: rect(0 0 0 0)",
    "clip-path: inset(100%)",
    "content-visibility: hidden",
]


def read(lsearch, url, *flags):
    found = lsearch("read", url, "--format", "markdown", "--timeout", 90_000, *flags)
    return found["page"]["markdown"]


def test_unseen_text_is_left_out(lsearch, site):
    rules = "".join(f".h{n} {{ {style} }}" for n, style in enumerate(HIDING_STYLES))
    hidden = "".join(
        f"<div class=h{n}>UNSEEN {style} <b>UNSEEN {style}</b></div>"
        for n, style in enumerate(HIDING_STYLES)
    )
    url = site.page(
        f"<style>{rules}</style><main>{PROSE}{hidden}<p hidden>UNSEEN attribute</p><!-- UNSEEN -->"
        "<script>'UNSEEN'</script><noscript>UNSEEN</noscript><template>UNSEEN</template>"
        "<dialog>UNSEEN dialog</dialog><input type=password value=UNSEEN>"
        "<pre>shown<span class=h0>UNSEEN in code</span></pre>"
        "<details><summary>More</summary><p class=h0>UNSEEN in details"
        "<p class=h9>UNSEEN far</details>"
        "<button aria-expanded=false>More</button><div>Beside it <b hidden>UNSEEN</b></div>"
        "<div role=tabpanel hidden>UNSEEN with no tab</div><p>tag\U000e0055letters"
        "<iframe class=h2 srcdoc='UNSEEN frame'></iframe></main>"
    )
    for flags in ([], ["--full"]):
        text = read(lsearch, url, *flags)
        assert [line for line in text.split("\n") if "UNSEEN" in line] == []
        assert "harbour" in text
        assert "tagletters" in text


SEEN = [
    "<details><summary>Open</summary><p>{}</p></details>",
    "<button role=tab aria-controls=t>Tab</button><div id=t role=tabpanel hidden><p>{}</div>",
    "<h3><button aria-expanded=false>Ask</button></h3>"
    "<div style='height:0;overflow:hidden'>{}</div>",
    "<div role=button aria-expanded=false>Ask</div>"
    "<div><div style='visibility:hidden;opacity:0'><p>{}</div></div>",
    "<a data-bs-toggle=collapse href=#c>Show</a><div id=c style='display:none'>{}</div>",
    "<div><h4>Ask</h4><div class=accordion-body style='visibility:hidden'><p>{}</div></div>",
    "<div hidden=until-found>{}</div>",
    "<div style='visibility:hidden'><p style='visibility:visible'>{}</div>",
    "<div style='font-size:0'><span style='font-size:14px'>{}</span></div>",
    "<div style='display:contents'>{}</div>",
    "<div style='height:0'>{}</div>",
    "<p aria-hidden=true>{}</p>",
    "<div style='background:black'><p style='color:white'>{}</div>",
    "<div style='position:relative;color:white'><div style='position:absolute;inset:0;"
    "background:navy'></div><p style='position:relative'>{}</div>",
    "<p style='color:transparent;background:linear-gradient(red,blue);background-clip:text'>{}",
    "<div style='overflow:auto;white-space:nowrap'>"
    "<p style='position:relative;left:9000px'>{}</div>",
    "<div style='margin-top:200vh;opacity:0;transition:opacity 1s'>{}</div>",
    "<div style='margin-top:900vh;content-visibility:auto'><p>{}</div>",
]


def test_what_a_person_can_reach_is_content(lsearch, site):
    body = "".join(case.format(f"seen{n}.") for n, case in enumerate(SEEN))
    text = read(lsearch, site.page(f"<main>{PROSE}{body}</main>"))
    assert [case for n, case in enumerate(SEEN) if f"seen{n}." not in text] == []


def test_a_part_that_react_has_streamed_is_read_in_its_place(lsearch, site):
    waiting = "<!--$?--><template id=B:{}></template>{}<!--/$-->".format
    body = (
        f"<p>one</p>{waiting(0, 'UNSEEN <!--$-->UNSEEN<!--/$--> UNSEEN')}<p>five</p>"
        f"{waiting(3, 'six')}<div hidden id=S:9>UNSEEN</div>"
        "<div hidden id=S:0><p>two</p><template id=P:1></template><p>four</p><p hidden>UNSEEN</div>"
        "<div hidden id=S:1><p>three</p><template id=P:0></template></div>"
    )
    text = read(lsearch, site.page(body), "--full")
    assert text.split() == ["one", "two", "three", "four", "five", "six"]


def test_a_main_part_that_has_yet_to_fade_in_is_read(lsearch, site):
    body = f"<main style=opacity:0>{PROSE * 3}<p style=opacity:0>UNSEEN</main>"
    text = read(lsearch, site.page(body))
    assert text.count("The harbour") == body.count("The harbour") and "UNSEEN" not in text


CODE = "def f(x):\n    if x:\n\n        return '<&>'"
LINES = [line.replace("&", "&amp;").replace("<", "&lt;") for line in CODE.split("\n")]


def lines(template):
    return "".join(template.format(line, n=n) for n, line in enumerate(LINES, 1))


def test_code_keeps_every_break_and_indent(lsearch, site):
    numbered = "<div style=display:flex><i style=user-select:none>{n}</i><b>{}</b></div>"
    listings = [
        f"<pre>{lines('<div>{}</div>')}</pre>",
        f"<pre>{lines('<div>{}<br></div>')}</pre>",
        f"<pre><code>{lines('{}<br>')}</code><button>Copy</button></pre>",
        f"<pre><code style='display:grid'>{lines('<span>{}</span>' + chr(10))}</code></pre>",
        f"<pre>{lines(numbered)}</pre>",
        f"<div style='white-space:pre;font-family:monospace'>{lines('<div>{}</div>')}</div>",
        "<table><tr><td class=linenos><pre>1\n2</pre>"
        f"<td><pre>{lines('{}' + chr(10))}</pre></table>",
        f"<ol><li>Step<blockquote><pre>{lines('{}' + chr(10))}</pre></blockquote></ol>",
    ]
    body = "".join(f"<p>Then:</p><div class=language-python>{one}</div>" for one in listings)
    tokens = MarkdownIt().parse(read(lsearch, site.page(f"<article>{PROSE}{body}</article>")))
    fences = [(token.info, token.content) for token in tokens if token.type == "fence"]
    assert [code for _, code in fences] == [CODE + "\n"] * len(listings)
    assert fences[0][0] == "python"


def test_shadow_trees_and_frames_are_read_in_place(lsearch, site):
    site.page("<p>five <a href=next>link</a></p><iframe srcdoc='<p>six'></iframe>", "/in/frame")
    url = site.page(
        "<p>one</p><div><template shadowrootmode=open><p>two</p><slot></slot></template>"
        "<p>three</p><p slot=none>unslotted</p></div>"
        "<div><template shadowrootmode=closed><p>four</p></template></div>"
        f"<iframe src={site.other('/in/frame')} height=400></iframe><p>seven</p>"
    )
    five = f"five [link]({site.other('/in/next')})"
    assert read(lsearch, url).split("\n\n") == ["one", "two", "three", "four", five, "six", "seven"]


def test_a_frame_on_a_blocked_site_is_left_out(lsearch, site):
    site.page("<p>framed", "/frame")
    read(lsearch, site.page(f"<p>outer</p><iframe src={site.other('/frame')}></iframe>"))
    lsearch.configure('[policy]\nblock = ["localhost"]\n')
    assert lsearch("read")["page"]["text"] == "outer"


def test_half_an_emoji_and_escapes_stay_harmless(lsearch, site):
    script = r"document.title = note.textContent = 'a\ud83d b\x1b[2J 😀😀'"
    url = site.page(f"<p id=note></p>{PROSE * 2}<script>{script}</script>")
    output = lsearch.run("read", url).stdout
    assert "a\ufffd b[2J 😀😀" in output
    assert "\x1b" not in output
    assert lsearch("read", "--max-chars", 9)["page"]["text"] == "a\ufffd b[2J 😀"


def test_a_very_deep_page_is_read_or_marked(lsearch, site):
    def nested(depth):
        script = f"""let at = document.body;
            for (let n = 0; n < {depth}; n++) at = at.appendChild(document.createElement('span'));
            at.append('bottom')"""
        return lsearch("read", site.page(f"{PROSE}<script>{script}</script>"))["page"]

    assert nested(900)["text"].endswith("bottom")
    assert nested(1500)["truncated"] is True


def test_a_request_that_was_not_answered_in_time_is_told(lsearch, site):
    site.hang("/updates")
    asking = "<script>fetch('/updates?since=' + Date.now())</script>"
    url = site.page(f"<main>{f'<p>{PROSE}</p>' * 12}</main>{asking}")
    first = lsearch("read", url, "--format", "markdown")["page"]
    assert any("no answer yet" in note for note in first["notes"])
