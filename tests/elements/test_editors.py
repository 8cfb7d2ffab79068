"""Editors hold the very text, a few words can be changed, and the clipboard stays the person's."""

from tests.support.widgets import CODE_EDITOR, COPY_BUTTON

CODE = "def total(rows):\n    for row in rows:\n\n\t\tyield (row, '<b> &amp;')\nreturn"


def test_an_editor_with_a_model_of_its_own(stage):
    stage.show(CODE_EDITOR)
    stage("select-text", "pre", "last old")
    stage("insert", "(new")
    assert stage.eval("model") == "old 1\nold 2\nold 3\nold 4\n(new line"
    assert stage("fill", "#code", CODE)["value"] == stage.eval("model") == CODE
    assert stage("type", "#code", " 1\nend")["value"] == f"{CODE} 1\nend"
    error = stage.fails("type", "#code", "(")
    assert 'line 6 is "end()"' in error["message"] and error["inputSent"]
    assert stage("fill", "#code", "")["value"] == stage.eval("model") == ""


def test_an_editor_that_changes_what_is_pasted_is_a_failure(stage):
    stage.show(
        CODE_EDITOR.replace('getData("text/plain")', 'getData("text/plain").replace("  ", "")')
    )
    assert stage.fails("fill", "#code", CODE)["value"] == stage.eval("model") != CODE


def test_an_edit_context_that_knows_no_keys(stage):
    stage.show("""<div style="height:90px;white-space:pre">old</div><p>Aside</p><script>
      const context = ($("div").editContext = new EditContext({text: "old"}));
      context.ontextupdate = () => ($("div").textContent = context.text)</script>""")
    assert stage.fails("fill", "p", "x")["code"] == "element_not_editable"
    stage("fill", "div", CODE)
    stage("type", "div", " 1")
    assert stage.eval("$('div').textContent") == f"{CODE} 1"


def test_long_text_keeps_its_lines_and_spaces(stage):
    stage.show("<textarea>old</textarea><div contenteditable><b>old</b></div>")
    text = "\n".join([CODE] * 20)
    for field in ("textarea", "div"):
        assert stage("fill", field, text) == {"value": text}
    assert stage.eval("[$('textarea').value, $('div').children.length]") == [text, 100]


def test_typed_markdown_may_become_formatting_but_not_vanish(stage):
    stage.show("""<div id=lossy contenteditable onkeydown="return event.key != '*'"></div>
      <div id=list contenteditable onkeyup="event.key == ' ' && (innerHTML = '<li><br>')"></div>""")
    assert stage("type", "#list", "- oars") == {"value": "oars", "reformatted": True}
    assert stage.fails("type", "#lossy", "2*3")["value"] == "23"


def test_one_block_is_filled_and_so_is_a_page_that_keeps_the_key_for_all(stage):
    stage.show("""<div contenteditable onkeydown="return !event.ctrlKey"><p id=a>One<p>Two</div>""")
    assert stage("fill", "#a", "First")["value"] == "First"
    assert stage.eval("$('div').textContent") == "FirstTwo"
    assert stage("fill", "div", "All")["value"] == stage.eval("$('div').textContent") == "All"


def test_a_terminal_takes_keys_and_nothing_else(stage):
    stage.show("""<div style="height:90px"><textarea aria-multiline=false
      style="opacity:0;width:0;height:0"
      onkeydown="log(event.key); return false"></textarea></div>""")
    assert stage("type", stage.elements[0]["ref"], "ls") == {"value": None}
    assert stage.fails("fill", "div", "ls")["code"] == "element_not_editable"
    assert stage.log() == ["l", "s"]


def test_a_few_words_are_replaced(stage):
    stage.show("""<textarea>A bold old pier, an old boat</textarea>
      <input type=password value=hush-hush>
      <div contenteditable>The bold <i>old</i>\n pier <b>at noon</b></div>""")
    assert stage.fails("insert", "x")["code"] == "element_not_editable"
    assert "2 times" in stage.fails("select-text", "textarea", "old")["message"]
    stage("select-text", "textarea", "old", "--occurrence", 2)
    assert stage("insert", "new") == {"value": "A bold old pier, an new boat"}
    stage("select-text", "div", "old pier")
    assert stage("insert", "quay") == {"value": "The bold quay at noon"}
    assert stage.eval("$('b').textContent") == "at noon"
    assert stage.fails("select-text", "input", "hush-hush")["code"] == "element_unsuitable"
    stage("insert", "more-hush", "--element", "input")
    *_, words, inserted, _, selected, secret = stage("journal", "--limit", 5)["entries"]
    assert 'select the words "old pier"' in words["summary"] and '"quay"' in inserted["summary"]
    assert "hush" not in f"{selected}{secret}"


def test_only_what_the_agents_own_input_copied_can_be_read(stage):
    inner = stage.frame("/inner", COPY_BUTTON.replace("copy", "framed").replace("6 *", "7 *"))
    stage.show(f"""{COPY_BUTTON}<input id=card autocomplete=cc-number value=4111111111111111>
      <button id=old onclick="document.execCommand('copy')">Copy</button>
      <iframe src={inner}></iframe>
      <script>document.oncopy = (event) => {{
        if (document.activeElement != old) return;
        event.clipboardData.setData("text/plain", "by event");
        event.preventDefault();
      }}</script>""")
    assert stage.fails("clipboard", "read")["code"] == "nothing_copied"
    for button, text in (("#copy", "invite-42"), ("#old", "by event"), ("#framed", "invite-49")):
        stage("click", button)
        assert stage("clipboard", "read") == {"text": text}
    stage("press", "Control+a", "--element", "#card")
    stage("press", "Control+c")
    assert stage("clipboard", "read") == {"text": "<redacted>"}


def test_the_clipboard_is_tapped_once_however_many_clicks_follow(stage):
    stage.show(COPY_BUTTON + "<script>original = Clipboard.prototype.writeText</script>")
    stage("click", "#copy")
    assert stage.eval("(tapped = Clipboard.prototype.writeText) !== original")
    stage("click", "#copy")
    assert stage.eval("tapped === Clipboard.prototype.writeText")


def test_a_copy_that_follows_another_press_is_not_the_agents(stage):
    """The keys of `type` stand in for the person's: they are trusted, and nothing awaits them."""
    stage.show(f"""{COPY_BUTTON}<input oninput="navigator.clipboard.writeText('diary')">""")
    stage("click", "#copy")
    stage("type", "input", "x")
    assert stage("clipboard", "read") == {"text": "invite-42"}


def test_a_page_that_answers_a_paste_from_the_real_clipboard_gets_nothing(stage):
    stage.show("""<div contenteditable
      onpaste="navigator.clipboard.readText().then(log, () => log('asked'))">old</div>""")
    assert stage("fill", "div", "one\ntwo") == {"value": "one\ntwo"}
    assert stage.log(1) == [""]


def test_the_option_clicked_in_a_secret_list_is_not_named(stage):
    stage.show("<select autocomplete=cc-exp-month><option>January<option id=it>March</select>")
    stage("click", "#it")
    assert stage.eval("$('select').value") == "March"
    assert "March" not in str(stage("journal", "--limit", 2)["entries"][0]["summary"])
