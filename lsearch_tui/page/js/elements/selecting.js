// Selecting some words of an element, and knowing what its text should be once they are replaced.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const targets = use("targets");
  const editors = use("editors");
  const richText = use("rich-text");
  const WORD = /[\p{L}\p{N}_]/u;
  const AROUND = 25;

  /** Its text, and the offset in that at which each text node starts. @param {Element} root */
  function layoutOf(root) {
    let text = "";
    /** @type {{node: Text, start: number}[]} */
    const nodes = [];
    for (const piece of richText.piecesOf(root)) {
      if (typeof piece !== "string") nodes.push({ node: piece, start: text.length });
      text += piece.data ?? "\n";
    }
    return { text, nodes };
  }

  /**
   * The start and end of the words in a text. Any spacing fits, and whole words come first.
   * @param {string} key @param {string} text @param {string} words @param {number | null} occurrence
   */
  function locate(key, text, words, occurrence) {
    const parts = words.split(/\s+/).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const spans = [...text.matchAll(new RegExp(parts.join("[\\s\\u200b]+"), "g"))].map((it) => [
      it.index,
      it.index + it[0].length,
    ]);
    const splits = (/** @type {number} */ at) => WORD.test(text[at - 1] ?? "") && WORD.test(text[at] ?? "");
    const whole = spans.filter((span) => !span.some(splits));
    const found = whole.length ? whole : spans;
    if (occurrence ? found[occurrence - 1] : found.length === 1) return found[(occurrence ?? 1) - 1];
    const said = `${targets.called(targets.held(key))} has ${JSON.stringify(tree.cut(words, 200))}`;
    if (occurrence || !found.length) {
      const message = found.length ? `${said} only ${found.length} times.` : `No text of ${said}.`;
      throw targets.notYet("text_not_found", message, 1.5);
    }
    const places = found.slice(0, 5).map(([start, end], index) => {
      const context = tree.squash(text.slice(Math.max(0, start - AROUND), end + AROUND));
      return `${index + 1}. ${JSON.stringify(tree.cut(context, 120))}`;
    });
    const hint = "Give more of the words, or say which with `occurrence`.";
    throw { code: "element_ambiguous", message: `${said} ${found.length} times: ${places.join(" ")}.`, hint };
  }

  /** @param {string} key */
  function inspect(key) {
    const hold = targets.held(key);
    const { origin } = hold;
    const isBare = !tree.isPage(origin) && (origin.localName === "label" || !tree.textOf(origin, 1));
    const sink = tree.isPage(origin) ? null : editors.sinkIn(origin);
    const inner = tree.isPage(origin)
      ? null
      : controls.controlIn(origin, isBare ? controls.isField : editors.isExcerpt);
    hold.element = sink ?? inner ?? origin;
    const { element } = hold;
    targets.checkUsable(hold, { visible: !sink });
    const kind = editors.kindOf(element) ?? (controls.isField(element) ? "field" : "text");
    const isSecret = controls.isSecret(element);
    if (isSecret || kind === "terminal" || controls.isPicker(element)) {
      const message = `${targets.called(hold)} has no text that can be selected by its words.`;
      throw { code: "element_unsuitable", message, hint: "Use `fill` or `type` for it." };
    }
    return { kind, ...editors.traitsOf(element) };
  }

  /** @param {string} key @param {string} words @param {number | null} occurrence */
  function find(key, words, occurrence) {
    const hold = targets.held(key);
    const { element } = hold;
    return locate(key, controls.isField(element) ? element.value : layoutOf(element).text, words, occurrence);
  }

  /** @param {HTMLInputElement} field @param {number} start @param {number} end */
  function selectInField(field, start, end) {
    field.focus();
    if (field.selectionStart !== null) return field.setSelectionRange(start, end);
    // An email or a number has no range to set, but its caret can be moved.
    field.select();
    getSelection()?.modify("move", "backward", "lineboundary");
    for (let at = 0; at < end; at++) getSelection()?.modify(at < start ? "move" : "extend", "forward", "character");
  }

  /** @param {Element} root @param {number} start @param {number} end */
  function selectInTree(root, start, end) {
    const { nodes } = layoutOf(root);
    const first = nodes.find((it) => it.start + it.node.length > start);
    const last = nodes.findLast((it) => it.start < end);
    if (!first || !last) return;
    const editor = tree.closest(tree.parentOf(first.node), controls.isEditor);
    if (editor) editor.focus({ preventScroll: true });
    else tree.focused()?.blur();
    first.node.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    getSelection()?.setBaseAndExtent(
      first.node,
      start - first.start,
      last.node,
      Math.min(end - last.start, last.node.length),
    );
  }

  /** @param {HTMLInputElement} element */
  function selectedIn(element) {
    if (!controls.isField(element) || element.selectionStart === null) return String(getSelection());
    return element.value.slice(element.selectionStart, element.selectionEnd ?? undefined);
  }

  /** @param {string} key @param {string} words @param {number | null} occurrence */
  async function select(key, words, occurrence) {
    const hold = targets.held(key);
    const { element } = hold;
    const bare = (/** @type {string} */ text) => text.replace(/[\s\u200b]/g, "").toLowerCase();
    // An editor that gets the focus puts back the selection that it remembers, at once or soon after.
    for (let tries = 0; tries < 3; tries++) {
      const [start, end] = find(key, words, occurrence);
      if (controls.isField(element)) selectInField(element, start, end);
      else selectInTree(element, start, end);
      await heard();
      if (bare(selectedIn(element)) === bare(words)) return true;
    }
    throw { code: "action_had_no_effect", message: `${targets.called(hold)} did not keep the selection.` };
  }

  /** Editors follow the selection by an event, and some only after a pause of 100 ms. */
  async function heard() {
    const began = performance.now();
    do await tree.nextFrame();
    while (tree.focused()?.isContentEditable && performance.now() - began < 120);
  }

  /** What stands before and after the selection, which is to be replaced. @param {string} key */
  function around(key) {
    const element = targets.element(key);
    const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : null;
    if (!range || !element.contains(range.commonAncestorContainer)) return null;
    const sides = ["", ""];
    for (const { node } of layoutOf(element).nodes) {
      const isBefore = range.comparePoint(node, node.length) < 0;
      if (node === range.startContainer || isBefore)
        sides[0] += node.data.slice(0, node === range.startContainer ? range.startOffset : undefined);
      if (node === range.endContainer) sides[1] += node.data.slice(range.endOffset);
      else if (range.comparePoint(node, 0) > 0) sides[1] += node.data;
    }
    return sides;
  }

  /** @param {string} key */
  const hasSelection = (key) => selectedIn(targets.element(key)) !== "";

  return { around, find, hasSelection, inspect, locate, select };
};
