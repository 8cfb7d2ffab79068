"""A dragged item takes the other's place in each kind of list, or the command fails."""

import pytest

BOARD = """<style>section { float: left; width: 200px }
  li { height: 40px; user-select: none }</style>
  <section><h2>To do</h2><ul><li>A<li>B<li style="height:70px">C<li>D</ul></section>
  <section><h2>Done</h2><ul><li>X<li>Y</ul></section><script>
  const items = () => [...document.querySelectorAll("li")];
  const isLate = (event, item) => event.y > item.getBoundingClientRect().y + item.offsetHeight / 2;
  let held;
"""
NATIVE = """for (const item of items()) item.draggable = true;
  ondragstart = ({target}) => (held = target);
  ondragover = () => false;"""
KINDS = {
    "the drop decides, by the half": f"""{NATIVE}
      ondrop = (event) => event.target[isLate(event, event.target) ? "after" : "before"](held)""",
    "makes room late, by the half": """onpointerdown = ({target}) => (held = target);
      onpointerup = () => (held = null);
      onpointermove = (event) => held && requestAnimationFrame(() => {
        const over = document.elementFromPoint(event.x, event.y).closest("li");
        held.style.opacity = 0.5;
        if (over && over !== held) over[isLate(event, over) ? "after" : "before"](held);
      })""",
}
ORDER = "[...document.querySelectorAll('ul')].map((it) => it.textContent).join()"


@pytest.mark.parametrize("kind", KINDS)
def test_an_item_takes_the_place_of_another(stage, kind):
    stage.show(f"{BOARD}{KINDS[kind]}</script>")
    for item, other, order, ended in [
        ("A", "C", "BCAD,XY", {"position": 3, "of": 4, "list": "To do"}),
        ("D", "B", "DBCA,XY", {"position": 1, "of": 4, "list": "To do"}),
        ("B", "Y", "DCA,XBY", {"position": 2, "of": 3, "list": "Done"}),
    ]:
        assert stage("drag", f'"{item}"', f'"{other}"')["ended"] == ended
        assert stage.eval(ORDER) == order


@pytest.mark.parametrize(
    ("drop", "to", "words"),
    [
        ("0", "B", "still 1 of 4"),
        ("held.parentNode.append(held)", "B", "ended as 4 of 4"),
        ("held.parentNode.append(held)", "Done", 'ended as 4 of 4 in "To do"'),
    ],
)
def test_an_item_that_ends_elsewhere_is_an_error(stage, drop, to, words):
    stage.show(f"{BOARD}{NATIVE} ondrop = () => {drop}</script>")
    error = stage.fails("drag", '"A"', f'"{to}"')
    assert error["code"] == "action_had_no_effect" and error["inputSent"]
    assert words in error["message"]
