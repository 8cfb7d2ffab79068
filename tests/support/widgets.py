"""Small widgets that behave as the big libraries' do. Each keeps its true value in a variable."""

# It keeps its text in `model`, draws three lines of that, and indents what is typed.
CODE_EDITOR = """<div id=code style="height:90px"><textarea wrap=off
  style="position:absolute;width:1px;height:1px;opacity:0"></textarea><pre>old 1</pre></div>
<script>{
  const [sink, view] = code.children;
  let [anchor, head] = [0, 0];
  window.model = "old 1\\nold 2\\nold 3\\nold 4\\nlast old line";
  const span = () => [Math.min(anchor, head), Math.max(anchor, head)];
  const draw = () => (view.textContent = model.slice(0, head).split("\\n").slice(-3).join("\\n"));
  const put = (text) => {
    const [start, end] = span();
    model = model.slice(0, start) + text + model.slice(end);
    anchor = head = start + text.length;
    draw();
  };
  sink.oninput = () => {
    put(sink.value.replace(/\\n/g, "\\n  ").replace("(", "()"));
    sink.value = "";
  };
  sink.onpaste = (event) => (put(event.clipboardData.getData("text/plain")), false);
  sink.oncopy = (event) => !!event.clipboardData.setData("text/plain", model.slice(...span()));
  sink.onkeydown = ({key, ctrlKey, shiftKey}) => {
    const right = shiftKey || anchor == head ? Math.min(head + 1, model.length) : span()[1];
    const to = {Home: 0, ArrowRight: right, ArrowDown: model.indexOf("\\n", head) + 1}[key];
    if (key == "a" && ctrlKey) [anchor, head] = [0, model.length];
    else if (key == "Backspace") put("");
    else if (to === undefined) return true;
    else [anchor, head] = [shiftKey ? anchor : to, to];
    draw();
    return false;
  };
}</script>"""

# It takes only one of its options, in `chosen`, and offers some of them only to a search.
COMBOBOX = """<input id=port role=combobox aria-label=Port aria-controls=ports aria-expanded=false>
  <div id=ports role=listbox hidden></div><script>{
  window.chosen = "";
  const show = (is) => ([ports.hidden, port.ariaExpanded] = [!is, is]);
  port.oninput = port.onclick = () => {
    const names = ["Lisbon East", "Lisbon", "Closed", "Oslo"]
      .filter((it) => it.includes(port.value));
    ports.innerHTML = names.slice(0, 3).map((it) => `<div role=option>${it}</div>`).join("");
    show(true);
  };
  port.onblur = () => ((port.value = chosen), show(false));
  ports.onmousedown = () => false;
  ports.onclick = ({target}) => {
    if (target.textContent != "Closed") port.value = chosen = target.textContent;
    show(false);
  };
}</script>"""

SLIDER = """<div id=crew role=slider tabindex=0 aria-valuemin=2 aria-valuemax=900 aria-valuenow=20
  >Crew</div><script>crew.onkeydown = ({key}) => {
  const step = {ArrowRight: 2, ArrowLeft: -2, PageUp: 50, PageDown: -50}[key] ?? 0;
  crew.ariaValueNow = Math.min(900, Math.max(2, +crew.ariaValueNow + step));
  return false;
}</script>"""

COPY_BUTTON = """<button id=copy onclick="navigator.clipboard.writeText('invite-' + 6 * 7)"
  >Copy</button>"""
