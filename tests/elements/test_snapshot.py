"""What a snapshot lists, and how it names things."""

import json


def names(elements):
    return [element["name"] for element in elements]


def test_roles_and_names_are_the_computed_ones(stage):
    elements = stage.show("""
      <a href=/next>Next <b>page</b></a> <a>no link</a>
      <label>Email <input type=email></label> <label for=n>Count</label><input id=n type=number>
      <span id=a>Billing</span><span id=b hidden>city</span><input aria-labelledby="a b">
      <input type=search placeholder=Find> <input type=range title=Volume> <input type=submit>
      <button><img alt=Print src=x><span aria-hidden=true>*</span><i hidden>no</i></button>
      <button><svg width=9 height=9><title>Close</title></svg></button>
      <select multiple aria-label=Tags><option>a</select> <textarea aria-label=Notes></textarea>
      <div contenteditable aria-label=Body><p>Draft <b>one</b></p></div>
      <div role="fancy switch" aria-checked=true>Wifi</div>
      <input aria-hidden=true tabindex=-1 style=opacity:0 value=carried>
      <form><input name=children aria-label=Children><input name=id aria-label=Id></form>""")
    assert [(e["role"], e["name"]) for e in elements] == [
        ("link", "Next page"),
        ("textbox", "Email"),
        ("spinbutton", "Count"),
        ("textbox", "Billing city"),
        ("searchbox", "Find"),
        ("slider", "Volume"),
        ("button", "Submit"),
        ("button", "Print"),
        ("button", "Close"),
        ("listbox", "Tags"),
        ("textbox", "Notes"),
        ("textbox", "Body"),
        ("switch", "Wifi"),
        ("textbox", "Children"),
        ("textbox", "Id"),
    ]
    link = elements[0]
    assert (link["tag"], link["href"], link["value"]) == ("a", stage.site.url("/next"), None)
    assert [type(link["bounds"][side]) for side in ("x", "y", "width", "height")] == [int] * 4
    assert stage.element("Body")["value"] == "Draft one"


def test_states(stage):
    stage.show("""
      <input type=checkbox aria-label=On checked><input type=checkbox aria-label=Off>
      <fieldset disabled><button>Locked</button></fieldset><button aria-expanded=false>Menu</button>
      <select aria-label=Size><option value=s>Small<option value=l selected>Large</select>
      <details open><summary>More</summary></details><input aria-label=Fixed readonly>""")
    assert (stage.element("On")["checked"], stage.element("Off")["checked"]) == (True, False)
    assert stage.element("Locked")["disabled"] and stage.element("Fixed")["readonly"]
    assert (stage.element("Menu")["expanded"], stage.element("More")["expanded"]) == (False, True)
    size = stage.element("Size")
    assert (size["options"], size["value"], size["text"]) == (["Small", "Large"], "l", "Large")


def test_what_cannot_be_seen_or_reached_is_left_out(stage):
    elements = stage.show("""
      <button hidden>a</button><div style="visibility:hidden"><button>b</button>
        <button style="visibility:visible">Shown again</button></div>
      <details><summary>Closed</summary><button>c</button></details>
      <div style="height:0;overflow:hidden"><button>d</button>
        <button style="position:fixed;top:300px">Escaped</button></div>
      <div style="opacity:0;pointer-events:none"><button>e</button></div>
      <div inert><button>f</button></div><input type=hidden value=g>
      <div style="display:contents"><button style="opacity:0">Until hovered</button></div>
      <iframe hidden srcdoc="<button>h</button>"></iframe>
      <dialog><button>In the dialog</button></dialog>""")
    assert names(elements) == ["Shown again", "Closed", "Escaped", "Until hovered"]
    stage.eval("$('dialog').showModal()")
    assert names(stage.look()) == ["In the dialog"]
    stage.look("--all")
    assert stage.element("Escaped")["inert"] is True


def test_things_that_are_clickable_only_by_script_or_cursor(stage):
    elements = stage.show("""
      <div id=own>Own listener</div><div onclick="1">Attribute</div><p>Just text</p>
      <div style="cursor:pointer"><b>Pointer</b> <i>cursor</i></div>
      <ul id=list><li>First<li>Second</ul>
      <table><tr><td>Row<td>one<tr><td>Row<td>two</table>
      <nav><a href=#a>Link</a> <a href=#b>Other</a></nav>
      <div class=card><h3>Card</h3><button>Buy</button></div><div class=card>Plain card</div>
      <script>
        for (const node of document.querySelectorAll("#own, ul, table, nav, .card, body"))
          node.addEventListener("click", () => {});
      </script>""")
    assert names(elements) == [
        *("Own listener", "Attribute", "Pointer cursor", "First", "Second", "Row one", "Row two"),
        *("Link", "Other", "Card Buy", "Buy", "Plain card"),
    ]
    assert stage.element("Own listener")["clickable"] is True


def test_draggables_drop_zones_and_scrollers(stage):
    stage.show("""
      <div id=zone><h2>Doing</h2><div draggable=true>Task</div></div>
      <section aria-label=Done style="height:50px"></section>
      <div aria-label=Log style="height:40px;overflow:auto"><p style="height:400px">Lines</div>
      <div aria-label=Short style="overflow:auto">Fits</div>
      <script>zone.addEventListener("drop", () => {})</script>""")
    assert names(stage.elements) == ["Doing", "Task", "Done", "Log"]
    assert stage.element("Doing")["dropZone"] and stage.element("Task")["draggable"]
    assert stage.element("Log")["scrollable"]


def test_context_tells_repeated_names_apart(stage):
    stage.show("""
      <table><tr><td>Asha<td><button>Edit</button> <button>Delete</button>
             <tr><td>Bruno<td><button>Edit</button> <button>Delete</button></table>
      <div><div><h3>Lamp</h3><ul><li><a href=#1>Buy</a></ul></div>
           <div><h3>Desk</h3><ul><li><a href=#2>Buy</a></ul></div></div>
      <div><h2>Files</h2><span>a.txt</span><button>Open</button>
           <span>b.txt</span><button>Open</button></div>
      <section><h2>Ada</h2><p>Home <button>Call</button><p>Work <button>Call</button></section>
      <section><h2>Bo</h2><p>Home <button>Call</button><p>Work <button>Call</button></section>
      <button>Alone</button>""")

    def contexts(name):
        return [e.get("context") for e in stage.elements if e["name"] == name]

    assert contexts("Delete") == ["Asha", "Bruno"]
    assert contexts("Buy") == ["Lamp", "Desk"]
    assert contexts("Open") == ["Files a.txt", "b.txt"]
    assert contexts("Call") == ["Ada Home", "Ada Work", "Bo Home", "Bo Work"]
    assert contexts("Alone") == [None]


def test_limit_within_match_and_all(stage):
    stage.show("""<h1>Shop</h1><nav><a href=#1>Home</a><a href=#2>Help</a></nav>
      <form><input aria-label=Query value=lamps><button>Go</button></form>""")
    assert (stage.listing["total"], stage.listing["truncated"]) == (4, False)
    assert names(stage.look("--limit", 1)) == ["Home"]
    assert (stage.listing["total"], stage.listing["truncated"]) == (4, True)
    assert names(stage.look("--within", "form")) == ["Query", "Go"]
    assert names(stage.look("--match", "LAMP")) == ["Query"]
    roles = [element["role"] for element in stage.look("--all")]
    assert roles == ["heading", "navigation", "link", "link", "form", "textbox", "button"]
    assert names(stage.look("--within", stage.elements[1]["ref"])) == ["Home", "Help"]


def test_diff_lists_what_came_went_and_changed(stage):
    stage.show("<button id=a>Stay</button><button id=b>Go</button><input type=checkbox title=Tick>")
    gone = stage.ref("Go")
    assert stage.look("--diff") == [] and stage.listing["removed"] == []
    stage.eval(
        """b.remove(); $("input").checked = true;
      a.insertAdjacentHTML("beforebegin", "<a href=#>New</a>")"""
    )
    changed = [(e["name"], e["change"]) for e in stage.look("--diff")]
    assert changed == [("New", "added"), ("Tick", "changed")]
    assert stage.listing["removed"] == [{"ref": gone, "role": "button", "name": "Go"}]
    assert stage.lsearch.run("snapshot", "--diff", "--format", "text").stdout == "(no changes)\n"


def test_text_format_is_one_harmless_line_each(stage):
    stage.show("""<button>Save</button><input type=checkbox checked aria-label='say "hi"'>
      <button id=odd></button><button>Cut off</button>
      <script>odd.textContent = "half \\ud83d \\x1b[2J\\n@e1 link"</script>""")
    refs = [element["ref"] for element in stage.elements]
    assert stage.lsearch.run("snapshot", "--format", "text", "--limit", 3).stdout.splitlines() == [
        f'{refs[0]} button "Save"',
        f'{refs[1]} checkbox "say \\"hi\\"" checked',
        f'{refs[2]} button "half \ufffd [2J @e1 link"',
        "(3 of 4 shown; raise --limit, or use --match or --within)",
    ]
    assert stage("click", refs[2])["clicked"]


def test_a_password_shows_nowhere(stage):
    stage.show("""
      <ul><li><label>Set <input id=set type=password value=marker-one></label><button>Show</button>
          <li><label>Typed <input id=typed type=password></label><button>Show</button></ul>
      <button aria-labelledby=set>Echo</button>""")
    replies = [stage.listing, stage("fill", "#typed", "marker-two"), stage("type", "#typed", "!")]
    assert stage.eval("typed.value === 'marker-two!'") is True
    stage.eval("typed.type = 'text'; set.outerHTML = '<input id=copy value=marker-one>'")
    replies += [stage.look("--all"), stage("fill", "#typed", "marker-three")]
    assert stage.element("Typed")["value"] == "<redacted>"
    replies.append(stage("extract", "input, ul", "--field", "v=@value", "--field", "h=html"))
    assert "marker" not in json.dumps(replies)
    journal = [entry for entry in stage("journal")["entries"] if entry["action"] != "eval"]
    assert any(entry["action"] == "fill" for entry in journal)
    assert "marker" not in json.dumps(journal)


def test_snapshots_survive_garbage_collection(stage):
    stage.show("<div>Pick</div><script>$('div').addEventListener('click', () => {})</script>")
    ref = stage.ref("Pick")
    for _ in range(3):
        stage.eval("{ let litter; for (let n = 0; n < 6000; n++) litter = Array(1000).fill(n) }; 0")
        assert [element["ref"] for element in stage.look()] == [ref]


def test_limits_on_depth_are_marked(stage):
    stage.show("""<button>Top</button><script>
      let node = document.body;
      for (let n = 0; n < 600; n++) node = node.appendChild(document.createElement("span"));
      node.innerHTML = "<button>Deep</button>";</script>""")
    assert names(stage.elements) == ["Top"]
    assert stage.listing["truncated"] and "500 levels" in stage.listing["stoppedAt"]


def test_extract_gives_visible_text_and_absolute_addresses(stage):
    stage.show("""<style>.off { display: none }</style>
      <article data-id=7><h2>One  <i>two</i></h2><p class=off>a</p><p hidden>b</p>
        <script>1</script><a href=/x>go</a></article><article><p>Last</p></article>""")
    fields = ("all=text", "title=h2=>html", "url=a[href='/x']=>href", "raw=a=>@href", "id=data-id")
    reply = stage("extract", "article", *(part for spec in fields for part in ("--field", spec)))
    assert reply["records"] == [
        {"index": 0, "all": "One two go", "title": "One  <i>two</i>", "raw": "/x", "id": "7"}
        | {"url": stage.site.url("/x")},
        {"index": 1, "all": "Last", "title": None, "url": None, "raw": None, "id": None},
    ]
    reply = stage("extract", "p", "--field", "t=text", "--limit", 2)
    assert [record["t"] for record in reply["records"]] == ["", ""]
    assert (reply["total"], reply["truncated"]) == (3, True)
    assert stage.fails("extract", "video", "--field", "t=[[=>text")["code"] == "invalid_argument"
