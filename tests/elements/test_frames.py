"""Frames and shadow roots are seen into, and acted in."""

import pytest

FORM = """<div id=host style="margin:30px 0 0 60px"></div><script>
  const root = shadow(host, "closed", "<label>Name <input></label> <button>Send</button>");
  $("button", root).onclick = () => log(`${location.hostname} ${$("input", root).value}`);
</script>"""
TALL = "<div style='height:1500px'></div>"

HOLDERS = {
    "offset": '<iframe src={url} style="margin-left:200px;border:9px solid;padding:20px">',
    "scaled": TALL + '<div style="transform:scale(.6)"><iframe src={url} width=500></iframe></div>',
    "rotated": '<iframe src={url} width=400 style="margin:200px;rotate:140deg"></iframe>',
    "zoomed": '<div style="zoom:1.5"><iframe src={url} width=400></iframe></div>',
    "in a closed root": """<p id=p></p><script>
      shadow(p, "closed", "<iframe src={url} width=400></iframe>")</script>""",
    "nested": TALL + "<iframe src={middle} width=600 height=200></iframe>",
}


@pytest.mark.parametrize("case", HOLDERS)
def test_a_form_in_a_closed_root_in_a_cross_site_frame(stage, case):
    url = stage.frame("/form", FORM, cross_site=case != "nested")
    middle = stage.frame("/middle", f"{TALL}<iframe src={url} width=400></iframe>", cross_site=True)
    stage.show(HOLDERS[case].format(url=url, middle=middle))
    stage("fill", stage.ref("Name"), "An")
    assert stage("type", stage.ref("Name"), "n") == {"value": "Ann"}
    stage("click", stage.ref("Send"))
    assert stage.log(1) == ["127.0.0.1 Ann" if case == "nested" else "localhost Ann"]


def test_frames_stand_in_document_order_with_bounds_in_the_tab(stage):
    url = stage.frame("/in", "<button style='position:absolute;left:7px;top:0'>Pay</button>", True)
    frame = f"<iframe src={url} title=%s style='position:absolute;left:%dpx;border:0'></iframe>"
    elements = stage.show(f"{frame % ('Card', 200)}<a href=#>Or</a>{frame % ('Bank', 600)}")
    seen = [(e["name"], e.get("context"), e["bounds"]["x"]) for e in elements]
    assert seen == [("Pay", "Card", 207), ("Or", None, 8), ("Pay", "Bank", 607)]
    assert [e["frame"] for e in stage.look("--within", "[title=Bank]")] == ["Bank"]
    assert len(stage.fails("click", "button")["candidates"]) == 2
    stage("wait", "--text", "Pay")
    stage.eval("$('iframe').remove()")
    assert stage.fails("click", elements[0]["ref"])["code"] == "stale_ref"
    assert stage("click", "button")["clicked"]


def test_a_cover_outside_the_frame_stops_the_click(stage):
    url = stage.frame("/form", FORM, cross_site=True)
    stage.show(f"""<iframe src={url} width=400></iframe>
      <div style="position:fixed;inset:0" onclick="log('veil')">Subscribe</div>""")
    error = stage.fails_in_time("click", stage.ref("Send"))
    assert error["code"] == "element_covered" and "Subscribe" in error["message"]
    assert stage.log() == []


def test_a_frame_that_cannot_be_read_is_reported(stage):
    stage.show("<button>Here</button><iframe title=Ad src=http://unreachable.test/></iframe>")
    assert [element["name"] for element in stage.elements] == ["Here"]
    (frame,) = stage.listing["unreadFrames"]
    assert (frame["name"], frame["url"]) == ("Ad", "http://unreachable.test/")


def test_an_editor_that_is_a_whole_frame(stage):
    stage.show(f"<iframe src={stage.frame('/edit', '<body contenteditable>Old')}></iframe>")
    assert stage("fill", stage.elements[0]["ref"], "New") == {"value": "New"}
