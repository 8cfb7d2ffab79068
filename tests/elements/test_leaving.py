"""Text that a field gives up once it is left is never a plain success, and is never submitted."""

from tests.support.cases import answers

FORM = """<form onsubmit="log([...new FormData(this).values()].join()); return false">
  <input id=drop name=a onblur="value = ''"><input id=clamp name=b><input id=plain name=c>
  <input id=phone name=d onchange="log('left'); value = value.replace(/.../, '+1 ($&) ')">
  <input id=pin type=password onblur="value = value.slice(0, 4)"><button>Save</button></form>
  <script>addEventListener("focusout", () => clamp.value &&= Math.min(clamp.value, 99))</script>"""


def test_a_loss_stops_the_step_that_leaves_the_field(stage):
    stage.show(FORM)
    assert "commit" in stage("fill", "#drop", "Ada")["pending"]
    assert stage.fails("fill", "#plain", "Bo")["code"] == "text_not_kept"
    for leaving in (
        ("click", "button"),
        ("press", "Tab"),
        ("press", "Enter", "--element", "#drop"),
    ):
        stage("fill", "#clamp", 150)
        error = stage.fails(*leaving)
        assert (error["code"], error["value"]) == ("text_not_kept", "99")
    stage("fill", "#pin", "hunter22")
    assert "hunt" not in str(stage.fails("click", "button"))
    assert stage("fill", "#plain", "Bo") == {"value": "Bo"}
    stage("fill", "#phone", "4155550132")
    assert stage.eval("[document.activeElement.id, logged]") == ["phone", []]
    stage("click", "button")
    assert stage.log() == ["left", ",99,Bo,+1 (415) 5550132"]


def test_text_that_is_taken_or_replaced_by_a_choice_is_not_lost(stage):
    stage.show("""<input id=tag onblur="tags.append(value); value = ''"><p id=tags></p>
      <input id=city onblur="value = ''"><ul><li onclick="city.value = 'Oslo'">Oslo</ul>
      <input id=chat onkeydown="if (event.key == 'Enter') value = ''">
      <button onclick="chat.value = ''">Send</button>""")
    stage("fill", "#tag", "rope")
    stage("fill", "#city", "Os")
    stage("click", "li")
    for sending in (("press", "Enter"), ("click", "button")):
        stage("fill", "#chat", "Hello")
        stage(*sending)
        stage("click", "#tags")
    assert stage.eval("[tags.textContent, city.value, chat.value]") == ["rope", "Oslo", ""]


def test_a_mask_is_told_from_a_loss(page, site):
    masks = ("ada|Ada", "1234.5|$1,234.50", "1/2/2030|01/02/2030", "5|5.00 kg", "a.no|https://a.no")
    losses = ("5|50", "150|100", "Ada Lind|Ada", "Bo|Bob", "|Ada", "31/2/2030|3/3/2030", "-|Ada")
    kept = {f'<i @ title="{it}"></i>': it in masks for it in masks + losses}
    assert answers(page, site, kept, "leaving.isStillIn", given="...it.title.split('|')") == kept
