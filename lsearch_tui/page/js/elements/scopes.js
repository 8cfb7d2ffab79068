// What a control is "in": the words of its row or card, and of the dialogs and sections around that.
//
// A list's other rows are never part of it, or a row with no such control would get its neighbour's.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const rows = use("rows");
  const { folded, phrase } = use("phrases");
  const UNIT = `${rows.ROW}, dialog, section, fieldset, form, details, nav, aside, [role=dialog],
    [role=alertdialog], [role=region], [role=group], [role=tabpanel]`;
  const MAX_TEXT = 5000;
  const MAX_PIECE = 200;

  /** @typedef {{holder: Element, strict: boolean}} Row */
  /** @typedef {{element: Element, name: string, context?: string, rows: Row[]}} Item */
  /** @typedef {{text: string, pieces: string[]}} Said A piece is the whole of a cell, a label or the like. */

  /** @param {HTMLInputElement & HTMLSelectElement} part */
  function shownFor(part) {
    if (controls.isField(part)) return controls.isSecret(part) ? "" : part.value;
    if (part.localName === "select") return controls.takesSecret(part) ? "" : (part.selectedOptions[0]?.label ?? "");
    if (controls.isMarkedSecret(part)) return "";
    return part.localName === "img" ? part.alt : null;
  }

  /** @param {Node[]} nodes @param {(part: Element) => boolean} isApart @returns {Said} */
  function read(nodes, isApart) {
    const pieces = nodes.map((node) => (node instanceof Text ? node.data : aria.givenName(node)));
    const labels = [...pieces];
    /** @param {HTMLInputElement & HTMLSelectElement} part */
    const instead = (part) => {
      if (!nodes.includes(part) && isApart(part)) return "";
      const shown = shownFor(part);
      const own = [...part.childNodes].filter((node) => node instanceof Text);
      const isPlain = shown === null && own.some((node) => node.data.trim());
      pieces.push(...(isPlain ? [own.map((node) => node.data).join(""), part.textContent] : [shown ?? ""]));
      return shown;
    };
    const text = nodes.map((node) => tree.textOf(node, MAX_TEXT, instead)).join(" ");
    return {
      text: [text, ...labels].map(folded).join("\n"),
      pieces: pieces.filter((piece) => piece.length < MAX_PIECE).map(folded),
    };
  }

  /** The heading that each child comes under. @type {(parent: Element) => Map<Element, Element>} */
  const headingsIn = tree.perRun((/** @type {Element} */ parent) => {
    const children = tree.elementsIn(parent);
    // A title bar, unless it is only the first of several cards.
    const [first] = children;
    const isBar = first && !first.matches(UNIT) && !children[1]?.querySelector(rows.HEADING);
    let heading = isBar ? first.querySelector(rows.HEADING) : null;
    const under = new Map();
    for (const child of children) {
      under.set(child, heading);
      if (child.matches(`${rows.HEADING}, caption, summary`)) heading = child;
    }
    return under;
  });

  /** Whether a part is a sibling of some item's row, or of what is around that. @param {Item[]} items */
  function peersOf(items) {
    /** @type {Map<Element, Set<string>>} */
    const shapes = new Map();
    for (const { element, name, rows: around } of items) {
      const speaking = (/** @type {Element} */ node) => node !== element && rows.speaks(node, name);
      for (const node of tree.lineage(around[0]?.strict ? around[0].holder : tree.closest(element, speaking))) {
        const parent = tree.parentOf(node);
        shapes.set(parent, (shapes.get(parent) ?? new Set()).add(rows.shapeOf(node)));
      }
    }
    return (/** @type {Element} */ part) => !!shapes.get(tree.parentOf(part))?.has(rows.shapeOf(part));
  }

  /** Whether a text is some pieces one after another. @param {string} text @param {string[]} pieces */
  function isMadeOf(text, pieces) {
    const starts = new Set([0]);
    for (const at of starts) {
      for (const piece of pieces)
        if (piece && `${text} `.startsWith(`${piece} `, at)) starts.add(at + piece.length + 1);
    }
    return starts.has(text.length + 1);
  }

  /**
   * "Not paid" is not "Paid". That is judged within a piece, since a "No" may be the cell before.
   * @param {Said} around
   * @param {Record<"isIn" | "isInPlace", (text: string) => boolean>} said
   */
  function mentions({ text, pieces }, said) {
    if (!said.isIn(text)) return false;
    const holders = pieces.filter(said.isIn);
    return (holders.length ? holders : [text]).some(said.isInPlace);
  }

  /**
   * How well each item lies in a place: 0 for the whole of a piece of its row, 1 of what is around
   * that, 2 and 3 for some words of those, and otherwise Infinity.
   * @param {Item[]} items
   * @param {string} frame The name of this document's frame.
   */
  function among(items, frame) {
    const isPeer = peersOf(items);
    const isApart = (/** @type {Element} */ part) => part.matches(UNIT) || isPeer(part);
    const wordsOf = tree.perRun((/** @type {Element} */ node) => read([node], isApart));
    const labelled = (/** @type {string} */ label) => ({ text: folded(label), pieces: [folded(label)] });

    /** @param {Item} item @returns {Said[]} */
    const near = ({ element, rows: [row] }) => {
      const nodes = row ? rows.nodesOf(row).filter((/** @type {Node} */ it) => it.nodeType !== Node.COMMENT_NODE) : [];
      return [read(nodes, (part) => !tree.contains(part, element) && isApart(part))];
    };
    /** @param {Item} item @returns {Said[]} */
    const far = ({ element }) =>
      [...tree.lineage(element)].flatMap((node) => {
        const parent = tree.parentOf(node);
        if (!parent) return [labelled(frame)];
        const heading = headingsIn(parent).get(node);
        const own = node.matches(UNIT) || rows.titleOf(node) ? wordsOf(node) : labelled(aria.givenName(node));
        return [...(node === element ? [] : [own]), ...(heading ? [wordsOf(heading)] : [])];
      });

    return (/** @type {Item} */ item, /** @type {string} */ place) => {
      const said = phrase(place);
      // A look puts a bar between a row's cells.
      const cells = phrase(place.replaceAll(" | ", " "));
      const printed = [item.context ?? "", `${frame} ${item.context ?? ""}`].map(folded);
      if (printed.some((text) => said.is(text) || said.begins(text))) return 0;
      const layers = [near(item), far(item)];
      const pieces = layers.map((layer) => layer.flatMap((it) => it.pieces));
      const fits = [
        isMadeOf(cells.whole, pieces[0]),
        isMadeOf(cells.whole, pieces.flat()),
        ...layers.map((layer) => layer.some((it) => mentions(it, said) || mentions(it, cells))),
      ];
      return fits.includes(true) ? fits.indexOf(true) : Number.POSITIVE_INFINITY;
    };
  }

  return { among };
};
