"""A ref reaches the element that it was given for, or none."""

import json

import pytest

LIST = """<div id=list></div><script>
  // Keeps every node, and changes only their text, as index keys and virtual lists do.
  function render(rows) {
    rows.forEach((cells, n) => {
      if (!list.children[n]) list.insertAdjacentHTML("beforeend", ROW);
      list.children[n].querySelectorAll("span").forEach((span, k) => {
        span.textContent = cells.split("|")[k] ?? "";
      });
    });
  }
  list.addEventListener("click", (event) => log(event.target.closest("#list > *").textContent));
</script>"""
DIV = "<div><span></span> <span></span> <button>Act</button></div>"
LI = "<li><span></span> <span></span> <button>Act</button></li>"
NAMED = "<div><span hidden></span><button><span></span></button></div>"
COUNTER = "<li><span></span> <button>Like <span></span></button></li>"

# The first row's control is the one in question.
RECYCLED = {
    "shifted": (DIV, ["Alder", "Birch"], ["Damson", "Alder", "Birch"]),
    "paged": (DIV, ["Alder", "Birch"], ["Cedar", "Damson"]),
    "only row": (LI, ["Alder"], ["Birch"]),
    "only row, no markup": (DIV, ["Alder"], ["Birch", "Alder"]),
    "same sender": (DIV, ["Ann|Lunch", "Bo|Tax"], ["Ann|Rent", "Cy|Trip"]),
    "shared sender": (DIV, ["Ann|Lunch", "Ann|Tax"], ["Ann|Rent", "Ann|Trip"]),
    "pairs": (DIV, ["a|in", "a|out", "b|in", "b|out"], ["b|in", "a|out", "c|in", "b|out"]),
    "numbered": (DIV, ["Story 5|new", "Story 6"], ["Story 25|new", "Story 26"]),
    "ids": (DIV, ["Ann|INV-1001", "Bo|INV-1002"], ["Ann|INV-1003", "Bo|INV-1002"]),
    "bare numbers": (DIV, ["1|7001", "2|7002"], ["1|7003", "2|7004"]),
    "time slots": (DIV, ["09:00", "09:30"], ["10:00", "10:30"]),
    "amounts": (DIV, ["Coffee|$3", "Coffee|$4"], ["Coffee|$5", "Coffee|$6"]),
    "own name": (NAMED, ["|Follow"], ["|Block"]),
    "own number": (NAMED, ["|Story 5", "|Story 6"], ["|Story 7", "|Story 8"]),
    "own price": (NAMED, ["|Pay $10"], ["|Pay $900"]),
}
UNCHANGED = {
    "clock": (DIV, ["Alder|12:00:01", "Birch|12:00:07"], ["Alder|12:00:07", "Birch|12:00:13"]),
    "age": (LI, ["Alder|just now", "Birch|59 s ago"], ["Alder|1 minute ago", "Birch|2 min ago"]),
    "counter": (DIV, ["Alder|1 reply", "Birch|2 replies"], ["Alder|2 replies", "Birch|3 replies"]),
    "one string": (LI, ["Alder seen 9", "Birch seen 10"], ["Alder seen 10", "Birch seen 11"]),
    "numbered rows": (DIV, ["Story 5|12", "Story 6|13"], ["Story 5|13", "Story 6|14"]),
    "only row": (LI, ["Build|running for 3s"], ["Build|running for 4s"]),
    "shared status": (LI, ["Alder|Open", "Birch|Open"], ["Alder|Closed", "Birch|Open"]),
    "new badge": (LI, ["Alder", "Birch"], ["Alder|edited", "Birch"]),
    "status by a lone button": (DIV, ["Idle"], ["Working"]),
    "own counter": (NAMED, ["|Clicked 0 times"], ["|Clicked 1 time"]),
    "own counter in a row": (COUNTER, ["Alder|3", "Birch|4"], ["Alder|4", "Birch|4"]),
}


def rerender(stage, row, before, after):
    script = f"<script>const ROW = {json.dumps(row)}; render({json.dumps(before)})</script>"
    elements = stage.show(LIST + script)
    stage.eval(f"render({json.dumps(after)})")
    return next(element["ref"] for element in elements if element["role"] == "button")


@pytest.mark.parametrize("case", RECYCLED)
def test_a_recycled_element_is_stale_and_gets_a_new_ref(stage, case):
    ref = rerender(stage, *RECYCLED[case])
    assert stage.fails("click", ref)["code"] == "stale_ref"
    assert ref not in [element["ref"] for element in stage.look()]


@pytest.mark.parametrize("case", UNCHANGED)
def test_clocks_and_counters_are_no_change(stage, case):
    ref = rerender(stage, *UNCHANGED[case])
    assert stage("click", ref)["clicked"]
    assert ref in [element["ref"] for element in stage.look()]


def test_refs_outlast_insertions_and_die_with_their_page(stage):
    stage.show("""<button onclick="log('a')">A</button><button id=b>B</button>
      <label>Email <input> <span id=problem></span></label><a href=/?again>Leave</a>""")
    first = {element["name"]: element["ref"] for element in stage.elements}
    stage.eval("document.body.prepend(b.cloneNode(true)); problem.append('Required')")
    stage.look()
    assert [element["ref"] for element in stage.elements[1:]] == list(first.values())
    stage("click", first["A"])
    assert stage.log() == ["a"]
    stage("click", first["Leave"])
    assert stage.fails("click", first["A"])["code"] == "stale_ref"
    assert not {element["ref"] for element in stage.look()} & set(first.values())
    assert stage.fails("click", "@e999999")["code"] == "element_not_found"


def test_a_reused_dialog_or_card_is_about_something_else(stage):
    stage.show("""<div role=dialog><p>Delete Alder?</p><div><button>Yes</button></div></div>
      <div class=card><h2>Ada</h2><p>Online</p><button>Hire</button></div>""")
    stage.eval("$('p').textContent = 'Delete Birch?'; $('h2').textContent = 'Bo'")
    for name in ("Yes", "Hire"):
        assert stage.fails("click", stage.ref(name))["code"] == "stale_ref"


def test_a_virtual_list_that_recycles_when_scrolled_to(stage):
    stage.show("""<div id=pane style="height:100px;overflow:auto"><div style="height:4000px">
      <p><span>Alder</span> <button onclick="log('first')">Open</button></p>
      <p style="margin-top:900px"><span id=far>Birch</span>
      <button onclick="log('far')">Open</button>
      </div></div><script>pane.onscroll = () => (far.textContent = "Cedar")</script>""")
    assert stage.fails("click", stage.ref("Open", "Birch"))["code"] == "stale_ref"
    assert stage.log() == []


def test_a_ref_outlives_what_hovering_does_to_its_row(stage):
    stage.show("""<div role=link><b>Storm</b> <span>Friday</span></div>
      <ul><li><input type=checkbox> <b>Fees</b> <span>Monday</span>
      <li><input type=checkbox> <b>Tides</b> <span>Sunday</span></ul><script>
      for (const end of document.querySelectorAll("span")) {
        const day = end.textContent;
        end.parentNode.onmouseenter = () => (end.innerHTML = "<button>Archive</button>");
        end.parentNode.onmouseleave = () => (end.textContent = day);
      }
      onclick = ({target}) => log(target.localName)</script>""")
    row, box = stage.ref("Storm Friday"), stage.ref("", "Fees")
    stage("click", row)
    assert stage.look()[0]["ref"] == row
    stage("click", box)
    stage("click", row)
    assert stage.log() == ["div", "input", "div"]


def test_a_ref_outlives_a_new_node_on_its_canvas_but_not_a_new_item_on_its_card(stage):
    stage.show("""<style>div { width: 300px; height: 220px; cursor: pointer }</style>
      <div id=board><b>Start</b></div><div id=card>Alder $5</div>""")
    stage.eval("board.append(' Step'); card.textContent = 'Birch $5'")
    assert stage("click", stage.ref("Start"))["clicked"]
    assert stage.fails("click", stage.ref("Alder $5"))["code"] == "stale_ref"
