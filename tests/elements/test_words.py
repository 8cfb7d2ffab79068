"""A target in words reaches the one thing that it names, or nothing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.page import snapshot_text, words
from lsearch_tui.page.words import Words

LOGS = "<script>onclick = (event) => log(event.composedPath().find((it) => it.id)?.id)</script>"
LONG = "Read the harbour rules " * 8


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("e3", Words(3)),
        ('+ @e5 textbox "To" value="a in \\"b\\"" required', Words(5, "textbox", "To")),
        ('[@e5 link "Home"]', Words(5, "link", "Home")),
        ('button "×" ~"close" level=2 value:\n  | a "b"', Words(None, "button", "×")),
        ('"Save"', Words(name="Save")),
        ("button 'Save' in “Bo”", Words(None, "button", "Save", places=("Bo",))),
        ('button ~"trash" in "A" in "B"', Words(None, "button", "trash", True, ("A", "B"))),
        ('checkbox checked in "Bo"', Words(None, "checkbox", places=("Bo",))),
        ('combobox "To" options=["a]", "in", +3]', Words(None, "combobox", "To")),
        *((css, None) for css in ("button", "e3 > a", 'a[title="x in y"]', '[title ~="a"]')),
        *((css, None) for css in ('[name="e3"]', "main button", 'p [lang="en"]', "a:is(b) in")),
    ],
)
def test_words_are_told_from_selectors(text, parsed):
    assert words.parse(text) == parsed


@pytest.mark.parametrize("text", ['""', '"Go" in Bo', '"Go" near "Bo"', '"Go" in ""', '"Go" > a'])
def test_words_that_would_be_half_understood_are_refused(text):
    with pytest.raises(LsearchError) as caught:
        words.parse(text)
    assert caught.value.code == "invalid_argument"


PHRASES = st.text(st.sampled_from("ab \"'\\[]=in~é…"), max_size=12).map(lambda it: f"x{it}x")


@given(PHRASES, PHRASES, PHRASES)
def test_any_line_of_a_snapshot_is_read_back(name, value, context):
    element = {"ref": "@e7", "role": "textbox", "name": name, "value": value, "context": context}
    line = snapshot_text.line(element | {"required": True})
    name, context = (" ".join(it.split()) for it in (name, context))
    assert words.parse(line) == Words(7, "textbox", name)
    assert words.parse(line.removeprefix("@e7")) == Words(None, "textbox", name, False, (context,))


@given(st.text(st.sampled_from("@e1 \"'\\[]in~=a“”"), max_size=20))
def test_any_text_is_words_or_a_selector_or_refused(text):
    try:
        assert isinstance(words.parse(text), Words | None)
    except LsearchError as error:
        assert error.code == "invalid_argument"


PAGE = f"""<button id=draft>Save as draft</button><button id=save>Save</button>
  <button>Unfollow</button><a id=long href=#>{LONG}</a>
  <span id=span>More</span><x-a></x-a>
  <ul role=menu><li role=menuitem><a id=item href=#>Quit</a></ul>
  <table><tr><td>Bo Lind Jr<td><button id=junior>Delete</button>
    <tr><td>Bo Lind<td>Oslo<td>Admin<td><button id=bo>Delete</button></table>
  <h2>Billing</h2><div><label>City <input id=billing></label></div>
  <h2>Shipping</h2><div><label>City <input id=shipping></label></div>
  <p onclick=0><i id=grip>≡</i> <b>Mooring fees for the coming year</b></p>
  <div role=dialog aria-label=Warning><p>Remove the old pier?</p><p><button id=yes>OK</button></div>
  <ul><li>Gus wrote <button id=gus>Reply</button>
    <ul><li>Hal wrote <button id=hal>Reply</button></ul></ul>
  <div role=grid><div><p role=row aria-rowindex=1>Ida<p role=row aria-rowindex=2>Jo</div>
    <div><p role=row aria-rowindex=2>Mate <button id=jo>Hire</button>
    <p role=row aria-rowindex=1><button id=ida>Hire</button></div></div>
  <script>shadow($("x-a"), "closed", "<button>Hidden away</button>").firstChild.onclick =
    (event) => log("shadow") && event.stopPropagation()</script>{LOGS}"""
FOUND = {
    '"as DRAFT"': "draft",
    'button "Save"': "save",
    f"link {json.dumps(LONG[:50] + '…')}": "long",
    '"More"': "span",
    '"Hidden away"': "shadow",
    '"≡"': "grip",
    '"Quit"': "item",
    'button "Delete" in "Bo Lind"': "bo",
    '"Delete" in "Jr"': "junior",
    'button in "Bo Lind | Admin"': "bo",
    'textbox "City" in "Shipping"': "shipping",
    '"OK" in "Warning" in "old pier"': "yes",
    '"Reply" in "Gus"': "gus",
    '"Reply" in "Hal"': "hal",
    '"Hire" in "Ida"': "ida",
    '"Hire" in "Jo | Mate"': "jo",
}


def test_words_find_their_control(stage):
    stage.show(PAGE)
    hits = [stage("click", target)["hit"] for target in FOUND]
    assert stage.log() == list(FOUND.values())
    assert hits[:2] == ['button "Save as draft"', 'button "Save"']


def test_a_part_keeps_its_sense(stage):
    rivals = {
        "Save": ("Don't ever save", "No, save it"),
        "Gem": ("Gem ikke", "Gem kopi"),
        "Move…": ("Undo move", "Now move"),
        "Pay $10": ("Pay $10.50", "Pay $10, once"),
        "50": ("Give 50 000", "Give 50"),
    }
    buttons = "".join(f"<button>{it}</button>" for pair in rivals.values() for it in pair)
    stage.show(f"""{buttons}<table><tr><td>Invoice 10.5<td>Not paid<td><button>Delete</button>
      <tr><td>Old invoice 10<td>No<td>Paid today<td><button>Delete</button></table>""")
    old = stage.elements[-1]["ref"]

    def found(target):
        (element,) = stage.look("--within", target)
        return element

    assert [found(f'"{it}"')["name"] for it in rivals] == [meant for _, meant in rivals.values()]
    for place in ("Invoice 10", "Paid"):
        assert found(f'"Delete" in "{place}"')["ref"] == old


def test_a_part_waits_for_the_whole_that_may_be_coming(stage):
    stage.show("""<button onclick="setTimeout(() => (late.hidden = false), 300)">Edit</button>
      <button>Save as draft</button><button id=late hidden>Save</button>""")
    stage("click", '"Edit"')
    assert stage("click", '"Save"')["hit"] == 'button "Save"'


def test_words_are_never_guessed_among_several(stage):
    stage.show(PAGE)
    error = stage.fails("click", '"Delete"')
    listed = [stage.ref("Delete", "Jr"), stage.ref("Delete", "Oslo")]
    assert [one["ref"] for one in error["candidates"]] == listed
    assert stage.fails("click", f'{stage.ref("Unfollow")} button "Save"')["code"] == "stale_ref"
    assert stage.log() == []


def test_words_reach_into_frames_and_are_waited_for(stage):
    inner = stage.frame("/pay", f"<button id=framed>Pay</button>{LOGS}", cross_site=True)
    stage.show(f"""<button id=top>Pay</button><iframe title=Card src={inner}></iframe>{LOGS}
      <button onclick="setTimeout(() => (this.outerHTML = '<input title=Boat>'), 200)">Add""")
    assert stage.fails("click", '"Pay"')["code"] == "element_ambiguous"
    stage("click", 'button "Pay" in "Card"')
    assert stage.log(1) == ["framed"]
    stage("click", stage.ref("Add").lstrip("@"))
    assert stage("fill", 'textbox "Boat"', "Petrel")["value"] == "Petrel"
