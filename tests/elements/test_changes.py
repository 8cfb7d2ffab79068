"""What each action says it did."""

import re
import threading

from lsearch_tui.browser import scripts
from lsearch_tui.catalogue.declarations import actions
from tests.support.driving import soon
from tests.support.site import Reply


def changes(result):
    return [re.sub(r"@e\d+", "@", line) for line in result.get("changes", ())]


def test_what_came_went_changed_and_moved_is_told_and_no_more(stage):
    stage.show(
        """<p>Rules</p><p id=empty>Empty</p><p id=sum>Total £4 today</p><input type=checkbox id=wrap
        aria-label=Wrap><ul id=list><li>A<li>B<li>C</ul><div id=basket></div>
        <p id=clock role=timer></p><p id=late>Early</p><button id=add>Add</button>
        <p><input type=radio name=r title=Pick checked><p>Or<p><input type=radio name=r title=Pick
        id=pick><script>
        setInterval(() => (clock.textContent = new Date().toISOString().slice(11, 23)), 30);
        add.onclick = () => {
          empty.remove(); wrap.checked = true; sum.textContent = "Total £9 today";
          list.prepend(list.lastElementChild);
          requestAnimationFrame(() => {
            basket.innerHTML = "<span>Pay</span>";
            basket.firstChild.addEventListener("click", () => log("paid"));
          });
        }</script>"""
    )
    stage("look")
    stage.eval("late.textContent = 'Not of the click'")
    told = stage("click", "#add")
    assert changes(told) == [
        "~ Total £9 today (was: £4)",
        '~ @ checkbox "Wrap" checked',
        "↕ - C",
        '+ @ generic "Pay" clickable',
        "- Empty",
    ]
    paid = stage("click", re.search(r"@e\d+", told["changes"][3])[0])
    assert (stage.log(), paid.keys()) == (["paid"], {"clicked", "target"})
    assert changes(stage("check", "#pick")) == ['~ @ radio "Pick" (was: checked)']


def test_a_menu_in_a_bar_leaves_its_neighbours_out_of_the_news(stage):
    stage.show(
        """<div style="display:flex"><a href=#a>Code</a><div tabindex=0 id=add aria-label=Add
        onclick="menu.hidden = false">Add<div id=menu hidden style="position:absolute">
        <p role=menuitem>File<p role=menuitem>Folder</div></div><button>Clone</button></div>"""
    )
    assert changes(stage("click", "#add")) == ['+ @ menuitem "File"', '+ @ menuitem "Folder"']


def test_an_edit_is_not_news_but_its_refusal_is_and_no_secret(stage):
    form = "<form><input type=email required aria-label=Mail><input type=password><button>Go"
    stage.show("<p><a href=#a>So long a page is walked only once it stirs</a>" * 600 + form)
    assert stage("fill", "[type=password]", "hunter-77") == {"value": "<redacted>"}
    stage.eval("$('[type=password]').oninput = ({target}) => target.after(`Weak: ${target.value}`)")
    assert changes(stage("fill", "[type=password]", "4242424242424242")) == ["+ Weak: <redacted>"]
    stage.eval("document.body.append('4242 4242 4242 4242')")
    assert "4242" not in stage("look", "--match", "Weak")["look"]["text"]
    (refusal,) = changes(stage("click", "button"))
    assert re.fullmatch(r'~ @ textbox "Mail" type=email required invalid error=".+"', refusal)


def test_a_brief_message_survives_a_redraw_of_everything(stage):
    stage.show(
        """<button id=go>Go</button><div id=rows></div>
        <p id=spoken aria-live=polite style="width:1px;height:1px;overflow:hidden"></p>
        <script>go.onclick = () => {
          spoken.innerHTML = "<p>Only for a screen reader";
          rows.innerHTML = "<p>A row of some length, among very many others.".repeat(400);
          const toast = Object.assign(document.createElement("p"), {textContent: "Two failed"});
          toast.style = "position:fixed;top:0";
          document.body.append(toast);
          setTimeout(() => toast.remove());
        }</script>"""
    )
    told = changes(stage("click", "#go"))
    assert [line for line in told if line[0] == "!"] == ["! Two failed"]
    assert told[-1].startswith(f"(and {402 - len(told)} more lines")
    assert len("\n".join(told)) <= 1200


def test_a_ref_comes_back_with_its_name_and_a_frames_changes_are_told(stage):
    inner = stage.frame("/in", "<button onclick='this.after(`Done`)'>Inner</button>", True)
    toggle = "this.textContent = this.textContent == 'Play' ? 'Pause' : 'Play'"
    stage.show(f'<button id=b onclick="{toggle}">Play</button><iframe src="{inner}"></iframe>')
    stage("click", stage.ref("Play"))
    assert stage.fails("click", stage.ref("Play"))["code"] == "stale_ref"
    assert stage.ref("Play") in stage("click", "#b")["changes"][0]
    assert changes(stage("click", stage.ref("Inner"))) == ["+ Done"]


def test_writes_are_told_with_their_answers_and_slow_work_is_waited_for(stage, site):
    answer = threading.Event()
    site.serve("/tags", Reply("{}", 422))
    site.serve("/graphql", "{}")
    site.serve("/slow", lambda _: answer.wait(60) and "Forty crowns")
    site.hang("/news")
    stage.show(
        """<button id=save>Save</button><button id=idle>Idle</button><p id=out></p><script>
        fetch("/news");
        save.onclick = async () => {
          fetch("/graphql", {method: "POST", body: '{"query": "{ rates }"}'});
          await fetch("/tags?word=hunter-77", {method: "PUT"});
          out.textContent = await (await fetch("/slow", {method: "POST"})).text();
          history.pushState(null, "", "/quoted");
        }</script>"""
    )
    assert stage("click", "#idle").keys() == {"clicked", "target"}
    told = stage("click", "#save")
    slow = {"method": "POST", "url": site.url("/slow"), "status": None}
    assert told["busy"]
    assert told["sent"] == [{"method": "PUT", "url": site.url("/tags"), "status": 422}, slow]
    assert stage.fails("wait", "--quiet", "--timeout", 800)["code"] == "timeout"
    answer.set()
    assert stage("wait", "--quiet") == {
        "ok": True,
        "changes": ["+ Forty crowns"],
        "navigation": {"url": site.url("/quoted")},
        "sent": [slow | {"status": 200}],
    }
    assert [
        it["url"].partition("?")[0] for it in stage("network", "--method", "put")["requests"]
    ] == [site.url("/tags")]


def test_each_write_of_a_chain_is_told_once_though_another_action_comes_first(stage, site):
    site.serve("/item", lambda request: Reply("{}", 500 if request.body == b"2" else 200))
    stage.show("""<button id=idle>Idle</button><button id=go>Go</button><script>
        const save = async () => {
          for (const body of "012") await fetch("/item", {method: "PUT", body});
        };
        </script>""")
    stage("click", "#go")
    stage.eval("save()")
    item = {"method": "PUT", "url": site.url("/item"), "earlier": True}
    told = stage("click", "#idle")["sent"]
    assert told == [item | {"status": 200, "times": 2}, item | {"status": 500}]
    assert "sent" not in stage("click", "#idle")


def test_a_spinner_is_work_and_a_pulse_or_a_socket_is_not(stage):
    stage.show(
        """<style>@keyframes a { to { rotate: 360deg } } @keyframes b { to { opacity: 0.5 } }
        </style><p id=dot style="width:9px;height:9px"></p><button id=go>Go</button><script>
        const names = ["a", "b"];
        go.onclick = () => (dot.style.animation = `${names.shift()} 1s infinite`);
        new WebSocket(`ws://${location.host}/socket`)</script>"""
    )
    assert stage("click", "button")["busy"]
    assert "still working" in stage("look")["look"]["text"]
    assert "busy" not in stage("click", "button")
    socket = stage("network", "--match", "websocket")["requests"][-1]
    assert (socket["url"][:5], socket["status"]) == ("ws://", 101)


def test_a_new_page_is_told_from_its_content_or_looked_at_once_drawn(stage, site):
    site.page("<nav><a href=/>Home</a></nav><main><h1>Basin</h1></main>", "/inner")
    site.serve("/data", "Drawn late")
    late = """fetch("/data").then((it) => it.text())
      .then((it) => setTimeout(() => document.body.append(it), 200))"""
    stage.show("<a href=/inner>In</a>")
    assert changes(stage("click", "a")) == ["+ # Basin"]
    opened = stage("open", site.page(f"<body><script>{late}</script>", "/app"), "--look")
    assert opened["look"]["text"].endswith("Drawn late")
    beside = stage("tabs", "new", site.url("/inner"), "--look")
    for tab, text in [(beside["tab"], "# Basin"), (opened, "Drawn late")]:
        assert stage("tabs", "use", tab["targetId"], "--look")["look"]["text"].endswith(text)
    assert beside["look"]["text"].endswith("# Basin")


def test_every_input_can_add_a_look():
    inputs = [it for it in actions().values() if it.is_input]
    assert inputs
    assert [it.name for it in inputs if "look" not in (p.name for p in it.parameters)] == []


def test_a_request_that_begins_after_the_click_is_waited_for_and_all_is_told_once(stage, site):
    site.serve("/stock", Reply("Two left", type="text/plain"))
    stage.show(
        """<p id=first>Idle</p><p id=second>Unknown</p><button id=go>Go</button><button id=nothing>
        Nothing</button><script>go.onclick = () => {
          first.textContent = "Asking";
          setTimeout(async () => (second.textContent = await (await fetch("/stock")).text()));
        }</script>"""
    )
    stage("snapshot")
    told = " ".join(changes(stage("click", "#go")))
    assert "Asking" in told and "Two left" in told
    assert changes(stage("click", "#nothing")) == []


def test_a_page_that_draws_every_second_frame_is_followed_to_its_end(stage):
    stage.show(
        """<p id=state>Idle</p><button id=go>Go</button><script>
        const draw = ([first, ...rest]) => {
          state.textContent = first;
          if (rest.length) requestAnimationFrame(() => requestAnimationFrame(() => draw(rest)));
        };
        go.onclick = () => draw(["Opening", "Open"])</script>"""
    )
    stage("snapshot")
    assert changes(stage("click", "#go")) == ["~ Open (was: Idle)"]


def test_a_walk_between_two_frames_counts_only_if_the_page_stays_still(page, site):
    waiting = """async (stirring) => {
      const stir = () => document.body.append("more");
      const before = { ...stirring.counts, at: performance.now() };
      let walks = 0;
      stirring.watch(() => {});
      await stir();
      return `walk ${await stirring.calm(before, 30_000, () => (walks || stir(), ++walks))}`;
    }"""
    page.navigate(site.page("Still"), soon())
    assert page.main.run(scripts.with_module("stirring", waiting), "", soon()) == "walk 2"
