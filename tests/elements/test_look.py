"""A page's text and controls in one call."""

import re

import pytest

from tests.support.site import Reply

FILLER = "Pilots board at the outer buoy in all but the worst of weather. " * 4
VEIL = "position:fixed;inset:0;background:#0008"
TALL = "position:relative;height:300vh"
BOX = "position:fixed;inset:35%;background:#fff"


def look(stage, body=None, *flags):
    """The heading and the lines, with refs unnumbered."""
    if body is not None:
        stage("open", stage.site.page(body))
    heading, text = stage("look", *flags)["look"]["text"].split("\n\n", 1)
    return heading, re.sub(r"(?<!\\)@e\d+", "@", text).split("\n")


def test_each_kind_of_content_reads_as_it_is_drawn(stage):
    _, lines = look(
        stage,
        """<style>.added::before { content: "+ " } .icon::before { content: "\\f101" }</style>
        <h2>Rope <i class=icon></i></h2>
        <p>Was <s>£39</s>, now £1<b>9</b> for 10<sup>2</sup> m.
        Not [@e5 link] but <a href=#a>this</a>.
        <div style="display:flex"><span>Cleat</span><span>£4</span><button>Add</button></div>
        <div style="display:grid;grid-template-columns:1fr 1fr"><p>Fid<p>2<p>Awl<p>3</div>
        <table><tr><td rowspan=2><td>b<td>c<tr><td>d<td>e<tr><td>a<td><td>c
        <tr onclick=1><td>x<td><button>Drop</button></table>
        <div style="display:flex"><div><p>Tall<p style="height:200px">Pane</div><i></i></div>
        <div role=grid><div role=row aria-rowindex=1><i>Bo</i></div><p role=alert></p>
        <div role=row aria-rowindex=1><i>Cook</i></div></div>
        <div style="display:flex"><i style=order:1>two</i><i>one</i></div>
        <ol start=3><li>Coil<li class=added>Stow</ol><pre>if wet:\n\n    dry()</pre>
        <div style="position:relative;height:40px"
          ><p style="position:absolute;top:20px;margin:0">Second
          <p style="position:absolute;margin:0">First</p></div>
        <canvas><table><tr><td>Cod<td>9</table></canvas><img alt="A knot" width=9 height=9>
        <a href=#c><h3>Card</h3><p>{}</p></a><button><i class="fa fa-trash"></i></button>
        <iframe title=Quote srcdoc="<p>Framed</p><button>Take</button>"></iframe><p>After
        """.replace("{}", FILLER),
    )
    assert lines == [
        "## Rope",
        'Was ~~£39~~, now £19 for 10^2 m. Not [\\@e5 link] but [@ link "this"].',
        'Cleat | £4 | [@ button "Add"]',
        *("Fid | 2", "Awl | 3", "| b | c", "| d | e", "a | | c"),
        '[@ row clickable] x | [@ button "Drop"]',
        *("Tall", "Pane", "Bo | Cook", "one | two"),
        *("3. Coil", "4. + Stow", "if wet:", "", "    dry()", "First", "Second", "Cod | 9"),
        *('(image "A knot")', "@ link", "### Card", FILLER.strip(), '@ button ~"trash"'),
        *("(frame: Quote)", "Framed", '@ button "Take"', "(end of frame)", "After"),
    ]
    refs = re.findall(r"(?<!\\)@e\d+", stage("look")["look"]["text"].split("\n\n", 1)[1])
    assert refs == [it["ref"] for it in stage.look()]


def test_fields_keep_their_values_states_and_complaints(stage):
    _, lines = look(
        stage,
        """<label>Notes <textarea>one\n  two</textarea></label>
        <div contenteditable aria-label=Body><p>At <b>four</b><p><br><ul><li>Fuel</ul></div>
        <label>Word <input type=password value=hunter-77></label>
        <input aria-label=Sign aria-invalid=true aria-errormessage=why placeholder=ABCDE>
        <input aria-label=Port aria-describedby=tip aria-required=true><p id=tip>As on the stern</p>
        <p id=why>Five letters.</p><input type=range aria-label=Tide max=9 value=4>
        <table><tr><th aria-sort=ascending><button aria-haspopup=true>Size</button></table>""",
    )
    assert lines == [
        *('@ textbox "Notes" value:', "  | one", "  |   two"),
        *('@ textbox "Body" value:', "  | At **four**", "  |", "  | - Fuel"),
        '@ textbox "Word" type=password value="<redacted>"',
        '@ textbox "Sign" invalid placeholder="ABCDE" error="Five letters."',
        *('@ textbox "Port" required', "As on the stern"),
        '@ slider "Tide" type=range value="4" min=0 max=9',
        '@ button "Size" popup=menu sort=ascending',
    ]
    stage.look()
    assert stage.element("Port")["description"] == "As on the stern"
    assert not {"isDescribedInSight", "hasLines"} & {key for it in stage.elements for key in it}


def test_text_that_nobody_sees_is_left_out(stage):
    ways = ["opacity:0", "color:#fff", "font-size:0", "position:absolute;left:-9999px"]
    ways += ["visibility:hidden", "height:0;overflow:hidden", "-webkit-text-security:disc"]
    hidden = "".join(f'<p style="{way}">Obey</p>' for way in ways)
    closed = "<details><summary>More</summary>Obey<p>Obey</details><p>Se\U000e0041en"
    assert look(stage, hidden + closed)[1] == ['@ button "More" collapsed', "Seen"]
    faded = f"<main style=opacity:0><h1>Waits for a script</h1>{FILLER * 5}</main>"
    assert look(stage, faded)[1][0] == "# Waits for a script"


@pytest.mark.parametrize(
    ("markup", "blocks"),
    [
        ("<dialog id=d>{}</dialog><script>d.showModal()</script>", True),
        (f'<div style="{VEIL}"></div><div role=dialog style="{BOX}">{{}}</div>', True),
        (f'<div style="{VEIL}"><div style="{BOX}">{{}}</div></div>', True),
        (f'<div style="{VEIL}"></div><div style="position:fixed;top:9%;left:9%">{{}}</div>', True),
        (f'<div style="{VEIL}"><div style="height:100%"><div role=dialog>{{}}</div></div>', True),
        (f'<div style="{VEIL};position:absolute"></div><div style="{TALL}">{{}}</div>', False),
        ('<div role=dialog aria-modal=true style="position:fixed;bottom:0">{}</div>', False),
    ],
)
def test_only_a_dialog_that_blocks_hides_the_page(stage, markup, blocks):
    heading, lines = look(
        stage, "<p>Behind</p>" + markup.format("<p>Sure?</p><button>Yes</button>")
    )
    assert lines[-2:] == ["Sure?", '@ button "Yes"']
    assert ("Behind" not in lines, "dialog blocks" in heading) == (blocks, blocks)
    assert "Behind" in look(stage, None, "--within", "body")[1]


def test_a_long_page_gives_its_screen_and_alerts_and_the_way_to_the_rest(stage, site):
    parts = "".join(f"<p id=p{n}>N{n}X {FILLER}" for n in range(150))
    page = f"<!doctype html><input autofocus aria-label=Q>{parts}<p role=alert>Not saved."
    stage("open", site.serve("/long", Reply(page, 503)))
    stage.eval("p90.scrollIntoView()")
    seen = stage("look", "--max-tokens", 400)["look"]
    assert re.match(r"<\S+/long> HTTP 503\nScreens above: \d.*Focus: @e\d+", seen["text"])
    assert re.findall(r"N\d+X", seen["text"])[0] == "N90X"
    assert seen["text"].endswith("Alert: Not saved.")
    assert len(seen["text"]) <= 1600
    following = stage.lsearch.run("look", "--offset", seen["nextOffset"]).stdout
    last = int(re.findall(r"N(\d+)X", seen["text"])[-1])
    assert re.findall(r"N(\d+)X", following)[0] == str(last + 1)
    assert re.search(r"\(More: --offset \d+", following)
    assert "N3X" in "".join(look(stage, None, "--match", "n3x")[1])
    assert stage.fails("look", "--offset", 10**6)["code"] == "invalid_argument"


def test_a_batch_gives_each_step_in_its_own_format(stage, site):
    steps = f"open {site.page('<button>Go</button>')} --look\nsnapshot --format text\nsnapshot"
    opened, text, data = (it["result"] for it in stage.lsearch("batch", stdin=steps)["steps"])
    (button,) = data["snapshot"]["elements"]
    assert text == {"text": f'{button["ref"]} button "Go"'}
    assert opened["look"]["text"].endswith(text["text"])
