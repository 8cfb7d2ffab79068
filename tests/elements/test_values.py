"""Sliders, numbers and drawn lists end up holding what was asked, or say that they do not."""

from tests.support.widgets import COMBOBOX, SLIDER


def test_sliders_are_moved_by_their_keys(stage):
    stage.show(f"""{SLIDER}<input type=range step=5 value=20 onkeyup="log(value)"
      onmouseup="log(`let go at ${{value}}`)">
      <div id=size role=spinbutton tabindex=0 aria-valuenow=1 aria-valuetext=Medium>Size</div>
      <script>size.onkeydown = ({{key}}) => {{
        const at = Math.min(2, Math.max(0, +size.ariaValueNow + (key == "ArrowUp" ? 1 : -1)));
        [size.ariaValueNow, size.ariaValueText] = [at, ["Small", "Medium", "Large"][at]];
      }}</script>""")
    assert stage("fill", "input", 70) == {"value": "70"}
    assert stage.log() == ["70", "let go at 70"]
    assert stage("fill", "#crew", 334) == {"value": "334"}
    assert stage.fails("fill", "#crew", 901)["code"] == "invalid_argument"
    assert stage.fails("fill", "#crew", 331)["value"] == stage.eval("crew.ariaValueNow") == "334"
    assert stage("fill", "#size", "small") == {"value": "Small"}


def test_a_thumb_that_passes_another_puts_both_back(stage):
    stage.show("""<p><input id=low type=range value=20><input id=high type=range value=60></p>
      <script>oninput = () => {
        if (+low.value > +high.value)
          [low.value, high.value] = [high.value, low.value], low.focus();
      }</script>""")
    assert "Another thumb" in stage.fails("fill", "#high", 10)["hint"]
    assert stage.eval("[low.value, high.value]") == ["20", "60"]


def test_components_that_slot_their_options_and_labels(stage):
    stage.show("""<x-list><p role=option>Oslo<p role=option>Bodø</p></x-list>
      <x-radio role=radio aria-checked=false onclick="ariaChecked = true">Big</x-radio><script>
      const [label, box, list] = shadow($("x-list"), "open", `<label id=l onclick=0>Port</label>
        <div role=combobox aria-labelledby=l aria-controls=o aria-expanded=false>Oslo</div>
        <div id=o role=listbox hidden><slot></slot></div>`).children;
      box.onclick = () => ([box.ariaExpanded, list.hidden] = [list.hidden, !list.hidden]);
      list.onclick = ({target}) =>
        (box.replaceChildren(target.innerText, ",", " ", "N"), box.click());
      shadow($("x-radio"), "open", "<span style=cursor:pointer><slot></slot></span>")</script>""")
    assert stage("select", '"Port"', "Bodø")["shown"] == "Bodø, N"
    assert stage("check", '"Big"')["changed"]


def test_a_number_is_read_once_the_field_has_parsed_it(stage):
    stage.show("""<input id=price inputmode=decimal onchange="value = parseFloat(value).toFixed(2)">
      <input id=city oninput="const {length} = value; value = 'Lisbon';
        setSelectionRange(length, 6)">""")
    assert stage("fill", "#price", "49.9") == {"value": "49.90", "reformatted": True}
    assert stage.fails("fill", "#price", "49,99")["value"] == "49.00"
    assert stage.eval("document.activeElement.id") == "price"
    assert "proposes" in stage("fill", "#city", "Lis")["pending"]


def test_a_combobox(stage):
    stage.show(COMBOBOX)
    filled = stage("fill", "#port", "Lisbon")
    assert "select" in filled["pending"] and filled["options"] == ["Lisbon East", "Lisbon"]
    for name in ("Lisbon", "Oslo"):
        assert stage("select", "#port", name)["labels"] == [stage.eval("chosen")] == [name]
    assert stage.fails("select", "#port", "Closed")["code"] == "action_had_no_effect"
    assert stage.eval("[port.value, chosen, ports.hidden]") == ["Oslo", "Oslo", True]


def test_a_role_on_a_wrapper_stands_for_the_field_within(stage):
    bare = COMBOBOX.replace("role=combobox", "").replace("<script>", "</div><script>")
    stage.show(f"<div role=spinbutton><input></div><div role=combobox>{bare}")
    assert stage("fill", "[role=spinbutton]", 7)["value"] == "7"
    assert stage("select", "[role=combobox]", "Oslo")["value"] == stage.eval("chosen") == "Oslo"


def test_a_listbox_that_takes_several(stage):
    options = "".join(f"<p role=option aria-selected={it == 'B'}>{it}</p>" for it in "ABC").lower()
    stage.show(f"""<div role=listbox aria-multiselectable=true
      onclick="event.target.ariaSelected = event.target.ariaSelected != 'true'">{options}</div>""")
    assert stage("select", "div", "a", "c")["values"] == ["a", "c"]
    error = stage.fails("select", "div", "b", "z")
    assert error["code"] == "option_not_found" and '"a", "b", "c"' in error["message"]
    assert stage.eval("[...$('div').children].map((it) => it.ariaSelected)") == [
        "true",
        "false",
        "true",
    ]
