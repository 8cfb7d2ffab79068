"""Text and choices go where they were meant to, and are read back."""

import pytest

CODE_BOXES = f"""<div>{"<input maxlength=1>" * 4}</div><script>
  document.oninput = ({{target}}) => target.value && %s;
</script>"""
ALL_VALUES = "[...document.querySelectorAll('input')].map((input) => input.value).join()"


def test_fill_replaces_and_type_appends_with_trusted_events(stage):
    stage.show("""<input id=a value=old><input id=b type=email value=a@b><textarea>x</textarea>
      <div contenteditable><p>One</p><p>Two</p></div><script>
      document.oninput = (event) => event.isTrusted || log("untrusted");
      a.onkeyup = (event) => log(`${event.key} ${event.keyCode}`)</script>""")
    assert stage("fill", "#a", "né 👩‍🚀") == {"value": "né 👩‍🚀"}
    assert stage("type", "#a", "z") == {"value": "né 👩‍🚀z"}
    assert stage.log() == ["z 90"]
    assert stage("fill", "#a", "") == {"value": ""}
    assert stage("type", "#b", ".Org") == {"value": "a@b.Org"}
    assert stage("type", "textarea", "\ny\tя🌸") == {"value": "x\ny\tя🌸"}
    assert stage("type", "div", "!")["value"].split() == ["One", "Two!"]
    assert stage("fill", "div", "New\nlines")["value"].split() == ["New", "lines"]
    assert stage("fill", "div", "") == {"value": ""}


def test_inputs_with_a_format(stage):
    cases = {
        "date": ("2030-02-28", "28/02/2030"),
        "time": ("23:59", "noon"),
        "number": ("-1.5", "many"),
        "range": ("30", "300"),
        "color": ("#ff8800", "red"),
    }
    inputs = "".join(f"<input type={kind} oninput='log(this.value)'>" for kind in cases)
    stage.show(inputs)
    for kind, (good, bad) in cases.items():
        assert stage("fill", f"[type={kind}]", good)["value"] == good
        assert stage.fails("fill", f"[type={kind}]", bad)["code"] == "invalid_argument"
    assert stage.log() == [good for good, _ in cases.values()]


def test_what_a_field_cannot_take_is_refused_untouched(stage):
    stage.show("""<input id=short maxlength=3 value=a><input id=fixed readonly value=b>
      <input id=lost value=c onfocus="short.focus()"><button>Go</button>""")
    assert stage.fails("fill", "#short", "abcd")["code"] == "invalid_argument"
    assert stage.fails("type", "#short", "bcd")["code"] == "invalid_argument"
    assert stage.fails("type", "#short", "\n")["code"] == "invalid_argument"
    assert stage.fails_in_time("fill", "#fixed", "x")["code"] == "element_not_editable"
    assert stage.fails("fill", "button", "x")["code"] == "element_not_editable"
    assert stage.fails("fill", "#lost", "x")["code"] == "element_not_focused"
    assert stage.fails("fill", "#short")["code"] == "usage_error"
    assert stage.eval(ALL_VALUES) == "a,b,c"


def test_a_mask_is_a_success_and_a_loss_is_not(stage):
    stage.show("""<input id=mask oninput="value = value.replace(/(\\d{3})(\\d+)/, '($1) $2')">
      <input id=digits oninput="value = value.replace(/\\D/g, '')">
      <input id=undone value=old oninput="requestAnimationFrame(() => (value = 'old'))">
      <input id=code oninput="value = value.toUpperCase()">
      <input id=word type=password oninput="value = value.toUpperCase()">
      <input id=deaf onkeydown="return false">
      <input id=tags oninput="value.endsWith(',') && (value = '')">""")
    assert stage("type", "#tags", "red,b")["value"] == "b"
    assert stage("fill", "#mask", "415555") == {"value": "(415) 555", "reformatted": True}
    assert stage("fill", "#code", "ab1") == {"value": "AB1", "reformatted": True}
    assert stage.fails("fill", "#word", "Zebra-9911")["code"] == "action_had_no_effect"
    error = stage.fails("fill", "#digits", "ab12")
    assert (error["code"], error["value"]) == ("action_had_no_effect", "12")
    for text in ("new", "", "ol"):
        assert stage.fails("fill", "#undone", text)["value"] == "old"
    assert stage.fails("type", "#deaf", "x,")["code"] == "action_had_no_effect"
    assert stage.fails("type", "#digits", "3x")["value"] == "123"


@pytest.mark.parametrize(
    ("command", "handover"),
    [
        ("type", "target.nextSibling?.focus()"),
        ("fill", "setTimeout(() => target.nextSibling?.focus(), 30)"),
    ],
)
def test_a_code_is_spread_over_boxes_that_pass_the_focus_on(stage, command, handover):
    first = stage.show(CODE_BOXES % handover)[0]["ref"]
    assert stage(command, first, "1234")["value"] == "1234"
    assert stage.eval(ALL_VALUES) == "1,2,3,4"


def test_typing_stops_when_the_focus_is_stolen(stage):
    stage.show("<input id=a oninput='value.length > 1 && b.focus()'><input id=b>")
    error = stage.fails("type", "#a", "abcd")
    assert error["code"] == "element_not_focused" and "2 of 4" in error["message"]
    assert stage.eval(ALL_VALUES) == "ab,"


def test_a_field_behind_a_modal_takes_nothing(stage):
    stage.show("<input><div role=dialog aria-modal=true style='position:fixed;inset:0'>Wait</div>")
    assert stage.fails_in_time("fill", "input", "x")["code"] == "element_covered"
    assert stage.eval(ALL_VALUES) == ""


def test_press(stage):
    done = stage.site.page("Done", "/done")
    stage.show("<form action=/done><input id=a name=q value=old></form><input id=b>")
    assert stage("press", "Control+a", "--element", "#a") == {}
    for key in ("Shift+1", "Tab", "x", "Shift"):
        stage("press", key)
    assert stage.eval(ALL_VALUES) == "!,x"
    error = stage.fails("press", "Entr")
    assert error["code"] == "invalid_argument" and "Enter" in error["hint"]
    assert stage("press", "Enter", "--element", "#a")["navigation"] == {"url": f"{done}?q=%21"}


def test_select(stage):
    stage.show("""<select id=one onchange="log(value)"><option value=a>Ant<option value=b>Bee
      <option disabled>Cat</select><select id=many multiple><option selected>x<option>y<option>z
      </select><select id=stuck onchange="selectedIndex = 0"><option>p<option>q</select>
      <select id=late><option>Loading</select><p>Drawn</p>""")
    assert stage("select", "#one", "Bee") == {"value": "b", "values": ["b"], "labels": ["Bee"]}
    assert stage("select", "#one", "a")["labels"] == ["Ant"]
    assert stage("select", "#many", "z", "y")["values"] == ["y", "z"]
    error = stage.fails("select", "#one", "Dog", "--timeout", 100_000)
    assert error["code"] == "option_not_found" and '"Bee" (b)' in error["message"]
    assert stage.fails("select", "#one", "a", "b")["code"] == "invalid_argument"
    assert stage.fails("select", "#stuck", "q")["code"] == "action_had_no_effect"
    assert stage.fails("select", "p", "q")["code"] == "element_unsuitable"
    stage.eval("setTimeout(() => late.add(new Option('Here')), 200)")
    assert stage("select", "#late", "Here")["value"] == "Here"
    assert stage.log() == ["b", "a"]


def test_check_and_uncheck(stage):
    stage.show("""
      <label style="position:relative"><input type=checkbox><i style="position:absolute;inset:0">
        </i>Styled</label>
      <input id=h type=checkbox hidden><label for=h>I <a href=/terms>accept the terms</a></label>
      <div role=switch aria-checked=false
        onclick="setTimeout(() => (ariaChecked = ariaChecked !== 'true'), 80)">Slow</div>
      <p onchange="innerHTML = '<input type=checkbox title=Redrawn checked>'">
        <input type=checkbox title=Redrawn></p>
      <input type=checkbox id=bare title=Bare style="position:absolute;opacity:0;z-index:-1">
        <i style="padding:12px;margin-left:-9px" onclick="bare.click()"></i>
      <input type=radio title=Radio><input type=checkbox title=Stuck onclick="return false">""")
    refs = {e["name"]: e["ref"] for e in stage.elements if "checked" in e}
    stuck = refs.pop("Stuck")
    for ref in refs.values():
        assert stage("check", ref).items() >= {"checked": True, "changed": True}.items()
    assert stage("check", refs["Styled"]) == {"checked": True, "changed": False}
    assert stage("uncheck", refs["Slow"]) == {"checked": False, "changed": True}
    assert stage.fails("uncheck", refs["Radio"])["code"] == "element_unsuitable"
    assert stage.fails_in_time("check", stuck)["code"] == "action_had_no_effect"
    on = [element["name"] for element in stage.look() if element.get("checked")]
    assert on == ["Styled", "I accept the terms", "Redrawn", "Bare", "Radio"]


def test_upload(stage):
    for name in ("a.txt", "b.txt"):
        (stage.lsearch.cwd / name).write_text(name[0] * 3)
    stage.show("""<input id=many type=file multiple><label for=one>Attach</label>
      <input id=one type=file hidden><button id=via onclick="one.click()">Browse</button>
      <button id=made onclick="wire(Object.assign(document.createElement('input'),
        {type: 'file'})).click()">Make</button><a href=/away>Away</a><script>
      const wire = (input) => Object.assign(input, {onchange() {
        for (const file of input.files) file.text().then((text) => log(`${file.name} ${text}`));
        input.value = "";
      }});
      wire(one), wire(many)</script>""")
    files = stage("upload", "#many", "a.txt", "b.txt")["files"]
    assert files == [{"name": "a.txt", "bytes": 3}, {"name": "b.txt", "bytes": 3}]
    for target in (stage.ref("Attach"), "#via", "#made"):
        stage("upload", target, "a.txt")
    assert stage.fails("upload", "#one", "a.txt", "b.txt")["code"] == "invalid_argument"
    assert stage.fails("upload", "#one", "absent.txt")["code"] == "io_error"
    assert stage.fails("upload", "a", "a.txt")["code"] == "element_unsuitable"
    assert sorted(stage.log(5)) == ["a.txt aaa"] * 4 + ["b.txt bbb"]


def test_download(stage):
    stage.show("""<a href="data:text/csv,a,b" download=table.csv>Save</a><button>Idle</button>""")
    reply = stage("download", "a", "saved.csv")
    assert (reply["path"], reply["bytes"], reply["name"]) == ("saved.csv", 3, "table.csv")
    assert (stage.lsearch.cwd / "saved.csv").read_text() == "a,b"
    assert stage.fails_in_time("download", "button", "none.csv")["code"] == "download_failed"
    assert not (stage.lsearch.cwd / "none.csv").exists()


def test_wait(stage):
    stage.show("<p hidden>Secret</p><b>Loading</b><div id=host></div>")
    assert stage("wait", "--selector", "p") == {"ok": True}
    assert stage.fails("wait", "--text", "Secret", "--timeout", 300)["code"] == "timeout"
    assert (
        stage.fails("wait", "--selector", "p", "--visible", "--timeout", 300)["code"] == "timeout"
    )
    stage.eval("""setTimeout(() => { shadow(host, "closed", "<i>All</i> done");
      $("b").remove(); location.hash = "end" }, 200)""")
    for condition in (["--text", "All done"], ["--text", "Loading", "--gone"], ["--url", "#end"]):
        assert stage("wait", *condition) == {"ok": True}
    assert stage("wait", "--ms", 5)["waitedMs"] == 5
    for flags in ([], ["--text", "a", "--url", "b"], ["--selector", "[["]):
        assert stage.fails("wait", *flags)["code"] == "invalid_argument"


def test_a_choice_in_a_secret_list_stays_out_of_the_journal(stage):
    options = "<option></option><option>2041</option><option>Peru</option>"
    stage.show(f"""<select id=a autocomplete=cc-exp-year>{options}</select>
      <label>Expiry month <select id=b><option></option><option>March</option></select></label>
      <select id=c>{options}</select>""")
    for field, value in (("#a", "2041"), ("#b", "March"), ("#c", "Peru")):
        assert stage("select", field, value)["value"] == value
    assert stage.fails("select", "#b", "Smarch")["code"] == "option_not_found"
    year, month, country, missed = stage("journal", "--limit", 4)["entries"]
    assert "<redacted>" in year["command"] and "2041" not in year["command"] + year["summary"]
    assert "March" not in str(month) and "Smarch" not in str(missed)
    assert "Peru" in country["command"] and "Peru" in country["summary"]
