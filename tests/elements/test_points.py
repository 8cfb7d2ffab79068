"""Aiming at a point of an element or of a screenshot, and sizing the tab."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lsearch_tui.page import points

TALL = "<div style='height:1500px'></div>"
CHART = """<canvas id=chart width=200 height=120 style="margin-left:70px"></canvas><script>
  Object.assign(chart.getContext("2d"), {fillStyle: "#f00"}).fillRect(146, 56, 8, 8);
  chart.onmousedown = chart.onmouseup = (event) => log([event.offsetX, event.offsetY]);
</script>"""
NUMBERS = st.integers(-99_999, 99_999).map(lambda it: it / 4)


@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1), st.sampled_from([",", ", ", " , "]))
def test_points_are_read_as_written(written, comma):
    assert points.read(" ".join(f"{x}{comma}{y}" for x, y in written)) == written


@pytest.mark.parametrize("text", ["", "1", "1,2,3", "1,2 3", "nan,1", "1e9,1", "1,2px", "١,٢"])
def test_anything_else_is_no_point(text):
    assert points.read(text) == []


def red_spot(stage, *flags):
    stage("screenshot", "spot.png", *flags)
    picture = Image.open(stage.lsearch.cwd / "spot.png").convert("RGB")
    left, top, right, bottom = picture.getchannel("G").point(lambda it: 255 * (it < 20)).getbbox()
    return f"{(left + right) / 2},{(top + bottom) / 2}"


def presses(stage, count):
    return [pytest.approx(point, abs=2) for point in stage.log(count)]


def test_points_of_an_element_in_a_scaled_frame(stage):
    inner = stage.frame("/chart", TALL + CHART, cross_site=True)
    stage.show(f"{TALL}<iframe src={inner} style='scale:.5;width:400px;border:0'></iframe>")
    assert stage("click", "#chart", "--at", "30,100")["hit"] == "canvas"
    stage("drag", "#chart", "--path", "20,20 100,30 180,90")
    stage("drag", "#chart", "--at", "150,60", "--by", "-120,10")
    assert presses(stage, 6) == [[30, 100], [30, 100], [20, 20], [180, 90], [150, 60], [30, 70]]
    assert "200x120" in stage.fails("click", "#chart", "--at", "300,5")["message"]
    stage("click", "--at", red_spot(stage))
    assert presses(stage, 8)[6:] == [[150, 60]] * 2


@pytest.mark.parametrize("screen", [("600x400", "--device", "laptop"), ("--device", "phone")])
def test_pixels_of_each_kind_of_screenshot(stage, screen):
    stage.show(TALL * 2 + CHART + TALL)
    try:
        stage("viewport", *screen)
        for flags in (["--full-page"], ["--element", "#chart"], []):
            stage("click", "--at", red_spot(stage, *flags))
        assert presses(stage, 6) == [[150, 60]] * 6
    finally:
        stage("viewport", "reset")


MOVES = {
    "scrolled": "scrollBy(0, 40)",
    "pushed down": "go.before(Object.assign(go.cloneNode(true), {id: 'other'}))",
    "covered": "veil.hidden = false",
    "closed": "go.style.visibility = 'hidden'",
}


def test_a_pixel_of_a_page_that_has_moved_is_not_clicked(stage):
    for change in MOVES.values():
        stage.show(f"""<button id=go style="display:block;width:90px;height:90px">Go</button>{TALL}
          <div id=veil hidden style="position:fixed;inset:0"></div>
          <script>onpointerdown = () => log("pressed")</script>""")
        stage("screenshot", "--base64")
        stage.eval(f"{change}; 0")
        assert stage.fails("click", "--at", "50,50")["code"] == "stale_ref", change
        assert stage.log() == []
    assert stage.fails("click", "--at", "50,90000")["code"] == "invalid_argument"


def test_a_button_that_comes_up_under_the_pointer_is_not_what_was_meant(stage):
    stage.show("""<style>button { display: none; position: absolute; top: 8px; width: 80% }
      div:hover > button { display: block }</style>
      <div id=row style="height:20px" onclick="log(event.target.localName)">
      Bo <button>Delete""")
    assert stage.fails("click", "#row", "--at", "20,10")["code"] == "element_covered"
    stage("click", "#row")
    assert stage.log() == ["div"]


def test_viewport_sizes_one_tab_and_gives_it_back(stage):
    stage.show("<meta name=viewport content='width=device-width'>")
    own = stage("viewport")
    try:
        seen = stage("viewport", "--device", "iPhone 15", "--dark")
        assert seen == {"width": 393, "height": 852, "scale": 3, "colorScheme": "dark"}
        assert stage.eval("[/iPhone/.test(navigator.userAgent), navigator.maxTouchPoints]") == [
            True,
            5,
        ]
        assert stage("--session", "other", "viewport") == own
        assert stage("viewport", "500x300") == own | {"width": 500, "height": 300}
    finally:
        assert stage("viewport", "reset") == own
        stage("sessions", "close", "other")


def test_eval_has_the_element_in_its_own_frame(stage):
    policy = "<meta http-equiv=Content-Security-Policy content=\"script-src 'unsafe-inline'\">"
    body = f"{policy}<button value=7>Pay</button><script>const source = 'inner'</script>"
    inner = stage.frame("/pay", body, cross_site=True)
    stage.show(f"<iframe src={inner}></iframe>")
    for script in ("source + element.value", "async (it) => source + it.value"):
        assert stage("eval", script, "--element", '"Pay"')["value"] == "inner7"
