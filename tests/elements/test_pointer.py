"""Clicks, hovers, drags and scrolls reach their element, or say why not and do nothing."""

import pytest

BUTTON = """<button id=b onclick="log('clicked')">Go</button>"""
COVER = "position:fixed;background:white;"
TALL = "<div style='height:2000px'></div>"

REACHABLE = {
    "under a sticky footer": f"""<div style="height:calc(100vh - 90px)"></div>{BUTTON}{TALL}
      <footer style="{COVER}inset:auto 0 0;height:60vh" onclick="log('footer')"></footer>""",
    "smooth scrolling": f"<style>html {{ scroll-behavior: smooth }}</style>{TALL}{BUTTON}",
    "in nested scrollers": f"""{TALL}<div style="height:90px;overflow:auto">{TALL}
      <div style="overflow:auto;white-space:nowrap"><i style="margin-left:3000px"></i>{BUTTON}""",
    "a link over two lines": """<p style="width:200px;line-height:3" onclick="log(event.target.id)">
      <i style="margin-left:150px"></i><a id=clicked href=#>Go on</a></p>""",
    "centre covered": f"""<style>#b {{ width: 300px }}</style>{BUTTON}
      <i style="{COVER}left:120px;top:0;width:80px;height:80px" onclick="log('badge')"></i>""",
    "a card with a button in its middle": """<div onclick="log('clicked')" style="padding:40px;
      width:fit-content">Card <button style="width:200px" onclick="log('inner')">Delete</button>""",
    "slotted text in a closed root": """<x-b>Go</x-b><script>
      shadow($("x-b"), "closed", "<button><slot></slot></button>").firstChild.onclick =
        () => log("clicked")</script>""",
    "pulsing for ever": f"""{BUTTON}<script>
      b.animate({{scale: [1, 1.3]}}, {{duration: 300, iterations: Infinity}})</script>""",
    "an option whose part listens": """<div role=option style="padding:40px;width:fit-content">
      <div onclick="log('clicked')">Go</div></div>""",
    "a menu item that is one link": """<li role=menuitem style="padding:40px;width:fit-content">
      <a href=# onclick="log('clicked')">Go</a>""",
    "drawn only when near": f'{TALL}{TALL}<div style="content-visibility:auto">{BUTTON}</div>',
    "inside an SVG": """<svg><circle role=button aria-label=Go cx=50 cy=50 r=20
      onclick="log('clicked')"/></svg>""",
}


@pytest.mark.parametrize("case", REACHABLE)
def test_click_reaches(stage, case):
    ref = next(e["ref"] for e in stage.show(REACHABLE[case]) if "scrollable" not in e)
    assert stage("click", ref) | {"navigation": None} == {
        "clicked": True,
        "target": ref,
        "navigation": None,
    }
    assert stage.log() == ["clicked"]


BECOMING_READY = {
    "enabled": "b.disabled = true; setTimeout(() => { b.disabled = false; ready = true }, 300)",
    "shown": "b.hidden = true; setTimeout(() => { b.hidden = false; ready = true }, 300)",
    "uncovered": "veil.hidden = false; setTimeout(() => { veil.hidden = ready = true }, 300)",
    "a slow start": """b.animate({marginLeft: ["0", "0", "0", "90px"]}, 400).onfinish =
      () => (ready = true)""",
    "moved by a timer": """let x = 0; b.style.left = 0; const timer = setInterval(() => {
      b.style.left = `${++x}px`; if (x === 10) { clearInterval(timer); ready = true } }, 40)""",
}


@pytest.mark.parametrize("case", BECOMING_READY)
def test_click_waits_until(stage, case):
    stage.show(f"""<button id=b style="position:relative" onclick="log(ready)">Go</button>
      <div id=veil hidden style="{COVER}inset:0" onclick="log('veil')"></div>""")
    stage.eval(f"var ready = false; {BECOMING_READY[case]}; 0")
    stage("click", stage.ref("Go"))
    assert stage.log() == [True]


REFUSED = {
    "banner": ("veil.hidden = false", "element_covered", 'div#veil "We use cookies"'),
    "cover that comes with the pointer": (
        "b.onpointerenter = () => (veil.hidden = false)",
        "element_covered",
        "cookies",
    ),
    "cover that comes at the last moment": (
        "addEventListener('pointerdown', () => (veil.hidden = false), true)",
        "element_covered",
        "cookies",
    ),
    "modal dialog": ("$('dialog').showModal()", "element_covered", 'dialog "Offer"'),
    "disabled": ("b.ariaDisabled = true", "element_disabled", 'button "Go"'),
    "hidden": ("b.hidden = true", "element_not_visible", "not visible"),
    "always moving": (
        "b.animate({marginLeft: ['0', '900px']}, {duration: 3000, iterations: Infinity})",
        "element_unstable",
        "moving",
    ),
    "renamed by the press": (
        "b.onmousedown = () => (b.textContent = 'Delete')",
        "action_had_no_effect",
        "something else",
    ),
    "disabled by the press": (
        "b.onmousedown = () => (b.disabled = true)",
        "action_had_no_effect",
        "disabled",
    ),
    "moves away from the press": (
        "b.onmousedown = () => (b.style.marginLeft = '300px')",
        "action_had_no_effect",
        "release",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_click_is_refused(stage, case):
    change, code, words = REFUSED[case]
    stage.show(f"""<style>* {{ overflow-anchor: none }}</style>
      {BUTTON}{TALL}<dialog aria-label=Offer></dialog>
      <div id=veil hidden style="{COVER}inset:0">We use cookies</div>
      <script>document.onclick = (event) => log(event.target.id)</script>""")
    stage.eval(f"scrollTo(0, 5); {change}; 0")
    error = stage.fails_in_time("click", stage.ref("Go"))
    assert error.pop("inputSent", False) is (code == "action_had_no_effect")
    assert (error["code"], sorted(error)) == (code, ["code", "hint", "message"])
    assert words in error["message"]
    assert stage.eval("[logged, scrollY]") == [[], 5]


def test_selectors(stage):
    stage.show("""<p>Ann <button onclick="log('a')">Pay</button><p>Bo <button>Pay</button>
      <a href=# hidden>x</a><a href=# onclick="log('shown')">y</a>""")
    error = stage.fails("click", "button", "--timeout", 100_000)
    assert error["code"] == "element_ambiguous"
    listed = [(one["ref"], one["context"][:2]) for one in error["candidates"]]
    assert listed == [(stage.ref("Pay", "Ann"), "An"), (stage.ref("Pay", "Bo"), "Bo")]
    stage("click", "a")
    assert stage.log() == ["shown"]
    assert stage.fails_in_time("click", "video")["code"] == "element_not_found"
    assert stage.fails("click", "a:has-text(y)")["code"] == "invalid_argument"


def test_double_right_and_modified_clicks(stage):
    stage.show("""<button ondblclick="log('double')" onclick="event.shiftKey && log(event.altKey)"
      oncontextmenu="log('menu'); return false">Go</button>""")
    for flags in (["--double"], ["--right"], ["--modifiers", "shift+alt"]):
        stage("click", "button", *flags)
    assert stage.log() == ["double", "menu", True]


def test_a_double_click_spares_the_row_that_moves_up(stage):
    stage.show("""<ul onclick="log(event.target.id); event.target.parentNode.remove()">
      <li>Ann <button id=a>Delete</button><li>Ann <button id=b>Delete</button></ul>""")
    assert stage.fails("click", "#a", "--double")["code"] == "action_had_no_effect"
    assert stage.log() == ["a"]


def test_an_option_that_acts_on_the_press_is_clicked(stage):
    stage.show("<div role=option onmousedown=\"log('chosen'); this.remove()\">Lima</div>")
    stage("click", stage.ref("Lima"))
    assert stage.log() == ["chosen"]


def test_click_says_what_followed(stage):
    next_page = stage.site.page("<h1>Next</h1>", "/next")
    stage.show("""<a id=tab href=/next target=_blank>Tab</a><a id=go href=/next>Go</a>
      <a id=file href="data:text/plain,hi" download=note.txt>File</a><input type=file>""")
    (tab,) = stage("click", "#tab")["newTabs"]
    assert tab["url"] == next_page
    stage("tabs", "close", tab["targetId"])
    assert stage("click", "input")["fileChooser"] is True
    assert stage("click", "#go")["navigation"] == {"url": next_page}


def test_dialogs_are_reported_and_wait_for_an_answer(stage):
    stage.show(
        """<button onclick="log(confirm('Sure?')); log(prompt('Name', 'Ann'))">Go</button>"""
    )
    assert stage.fails("dialog", "accept")["code"] == "no_dialog"
    assert stage("click", "button")["dialog"] == {"type": "confirm", "message": "Sure?"}
    for command in (["snapshot"], ["click", "button"], ["wait", "--text", "Go"], ["press", "a"]):
        assert stage.fails(*command)["code"] == "dialog_open"
    assert stage.fails("dialog", "accept", "text")["code"] == "invalid_argument"
    assert stage("dialog", "dismiss")["dialog"]["default"] == "Ann"
    stage("dialog", "accept")
    stage("click", "button")
    stage("dialog", "accept")
    stage("dialog", "accept", "Bo")
    assert stage.log() == [False, "Ann", True, "Bo"]


def test_hover_opens_menus_and_tolerates_its_own_tooltip(stage):
    stage.show(f"""<style>a {{ display: none }} div:hover > a {{ display: inline }}</style>
      <div><span>Menu</span><a href=# onclick="log('item')">Item</a></div>
      <p><button onmouseenter="tip.hidden = false">Help</button>
      <b id=tip hidden style="{COVER}inset:0">Tip</b>""")
    help_ref = stage.ref("Help")
    assert stage("hover", stage.ref("Menu"))["hovered"]
    stage("click", "a")
    stage("hover", help_ref)
    assert stage.eval("[logged, tip.hidden]") == [["item"], False]


BOARD = """<div id=card draggable=true>Card</div><p id=text>Text</p>{gap}
  <div id=bin style="height:80px">Bin</div><div id=wall style="height:80px">Wall</div><script>
  card.ondragstart = (event) => event.dataTransfer.setData("text/plain", "card");
  bin.ondragover = (event) => event.preventDefault();
  bin.ondrop = (event) => log(event.dataTransfer.getData("text/plain")) && false;
</script>"""


@pytest.mark.parametrize("gap", ["", TALL], ids=["near", "a screen apart"])
def test_html5_drag(stage, gap):
    stage.show(BOARD.format(gap=gap))
    assert stage("drag", stage.ref("Card"), stage.ref("Bin")) == {"dragged": True}
    assert stage.log() == ["card"]


def test_a_drag_that_the_page_ignores_is_an_error(stage):
    stage.show(BOARD.format(gap=""))
    assert "did not accept" in stage.fails("drag", "#card", "#wall")["message"]
    assert "cannot be dragged" in stage.fails("drag", "#text", "#bin")["message"]
    assert stage.log() == []


def test_a_list_that_sorts_as_you_drag(stage):
    stage.show("""<ul><li draggable=true>A<li draggable=true>B<li draggable=true>C</ul><script>
      let dragged;
      $("ul").ondragstart = ({target}) => (dragged = target);
      $("ul").ondragover = ({target}) => !!(target.draggable && target.after(dragged));
      </script>""")
    stage("drag", stage.ref("A"), stage.ref("C"))
    assert stage.eval("$('ul').textContent") == "BCA"


def test_pointer_drag(stage):
    stage.show("""<div id=card style="cursor:grab;user-select:none">Card</div>
      <section aria-label=Bin style="margin-top:200px;height:80px"></section><script>
      let moves = 0;
      card.onpointerdown = (event) => card.setPointerCapture(event.pointerId);
      card.onpointermove = (event) => (moves += event.buttons);
      card.onpointerup = ({x, y}) => moves > 3 && log(document.elementFromPoint(x, y).ariaLabel);
      </script>""")
    stage("drag", stage.ref("Card"), stage.ref("Bin"))
    assert stage.log() == ["Bin"]


def test_scroll(stage):
    stage.show(f"""<div aria-label=Pane style="height:100px;overflow:auto;scroll-behavior:smooth">
      <div style="height:300px"></div></div><button>Flat</button>{TALL}""")
    assert stage("scroll") == {"x": 0, "y": 600, "moved": 600, "atEnd": False}
    assert stage("scroll", "up", 900) == {"x": 0, "y": 0, "moved": 600, "atEnd": True}
    result = stage("scroll", "down", 500, "--element", stage.ref("Pane"))
    assert (result["y"], result["element"]["y"], result["atEnd"]) == (0, 200, True)
    assert stage.fails("scroll", "--element", "button")["code"] == "element_unsuitable"


def test_scroll_moves_the_main_pane_of_a_fixed_window(stage):
    stage.show(f"<main style='position:fixed;inset:0;overflow:auto'>{TALL}</main>")
    assert stage("scroll")["element"]["y"] == 600


def test_a_frame_that_hovering_brings_over_the_element_gets_no_press(stage):
    advert = stage.frame("/advert", "<script>onpointerdown = () => log('advert')</script>")
    stage.show(f"""<button onpointerover="$('iframe').hidden = false">Go</button>
      <iframe hidden src={advert} style="position:fixed; inset:0"></iframe>""")
    error = stage.fails_in_time("click", "button")
    assert error["code"] == "element_covered" and "inputSent" not in error
    assert stage.log() == []


FADING = """<input id=port autofocus><ul role=listbox><li role=option>Oslo</ul><script>
  const fade = () => ($("ul").style.pointerEvents = "none");"""


def test_a_list_that_fades_under_the_press_must_have_taken_the_choice(stage):
    stage.show(f"{FADING} onmousedown = () => {{ port.value = 'Oslo'; fade() }}</script>")
    assert stage("click", "li")["clicked"]
    stage.show(f"{FADING} onmousedown = fade</script>")
    assert stage.fails("click", "li")["code"] == "action_had_no_effect"


def test_a_field_may_bring_up_its_calendar(stage):
    stage.show(f"""<input readonly onfocus="days.hidden = false">
      <div id=days hidden style="{COVER}inset:0"></div>""")
    assert stage("click", "input")["clicked"]
    assert stage.eval("days.hidden") is False


def test_a_double_click_follows_a_redraw_but_not_to_another_row(stage):
    page = """<ul onclick="if (event.detail == 1) draw({})" ondblclick="log('double')"></ul><script>
      const draw = (...names) => ($("ul").innerHTML =
        names.map((name) => `<li><button>Open</button> ${{name}}`).join(""));
      draw("Ann", "Bo")</script>"""
    stage.show(page.format("'Ann', 'Bo'"))
    stage("click", stage.ref("Open", "Ann"), "--double")
    assert stage.log() == ["double"]
    stage.show(page.format("'Bo', 'Cy'"))
    assert stage.fails("click", stage.ref("Open", "Ann"), "--double")["inputSent"]
    assert stage.log() == []


def test_an_element_that_each_hover_puts_back_is_pressed_or_the_click_fails(stage):
    back = "this.innerHTML += ''; this.parentNode.append(this)"
    stage.show(f"""<p><a onmouseover="{back}" onmousedown="log('pressed')"><b>Go</b></a>
      <p><i onmouseenter="{back}" onmouseover="{back}" onpointerdown="{back}"
      onmousedown="log('too')"><b>Go</b></i>""")
    stage("click", "a")
    assert stage.fails("click", "i")["code"] == "action_had_no_effect"
    assert stage.log() == ["pressed"]


def test_an_option_of_a_closed_list_is_chosen(stage):
    stage.show("""<select onchange="log(value); if (value == 'Cuba') value = 'Chile'">
      <option>Chile<option>Peru<option>Cuba</select>""")
    stage("click", 'option "Peru"')
    assert stage.fails("click", '"Cuba"')["code"] == "action_had_no_effect"
    assert stage.log() == ["Peru", "Cuba"]


def test_a_popup_may_close_itself(stage):
    ask = stage.frame(
        "/ask", "<button onclick='opener.postMessage(1); window.close()'>Allow</button>"
    )
    stage.show(f"""<button onclick="window.open('{ask}', '', 'width=300')">Sign in</button>""")
    home = next(
        it["targetId"] for it in stage("tabs", "list")["tabs"] if it["url"] == stage.listing["url"]
    )
    stage("tabs", "use", stage("click", "button")["newTabs"][0]["targetId"])
    try:
        assert stage("click", "button")["clicked"]
    finally:
        stage("tabs", "use", home)
    assert stage.log(1) == [1]
