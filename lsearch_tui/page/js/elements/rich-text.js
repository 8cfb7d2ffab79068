// An element's text line by line, as it was written: `innerText` adds blank lines and placeholders.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const MARKERS = /[\ufeff\u200b]/g; // Editors put these where the caret needs something to stand on.
  /** @typedef {Text | "line" | "block"} Piece */

  /** A placeholder or a drawn caret. @param {HTMLElement} element */
  function isDecoration(element) {
    if (element.contentEditable !== "false") return false;
    return element.ariaHidden === "true" || tree.styleOf(element).computed.pointerEvents === "none";
  }

  /** Its visible text nodes, and the breaks between them. @param {Element} root */
  function piecesOf(root) {
    /** @type {Piece[]} */
    const pieces = [];
    /** @param {HTMLElement} element @param {number} depth */
    const visit = (element, depth) => {
      if (tree.UNSPOKEN.has(element.localName) || depth > tree.MAX_DEPTH || !tree.isRendered(element)) return;
      if (element.localName === "br") return void pieces.push("line");
      if (depth && isDecoration(element)) return;
      const { display, visibility } = tree.styleOf(element);
      const isBlock = !/^(inline|contents|ruby)/.test(display);
      if (isBlock) pieces.push("block");
      tree.eachChild(element, (/** @type {Node} */ node) => {
        if (node.nodeType === Node.ELEMENT_NODE) visit(/** @type {HTMLElement} */ (node), depth + 1);
        else if (node.nodeType === Node.TEXT_NODE && visibility === "visible") pieces.push(/** @type {Text} */ (node));
      });
      if (isBlock) pieces.push("block");
    };
    visit(/** @type {HTMLElement} */ (root), 0);
    return pieces;
  }

  /** @param {Element} root */
  function textOf(root) {
    /** @type {string[]} */
    const lines = [];
    /** @type {string | null} */
    let line = null;
    let gap = "";
    const end = () => {
      lines.push(line ?? "");
      [line, gap] = [null, ""];
    };
    /** @param {string} part @param {boolean} keepsSpaces */
    const add = (part, keepsSpaces) => {
      for (const word of keepsSpaces ? [part] : part.split(/([ \t\r\n]+)/)) {
        if (!keepsSpaces && /^[ \t\r\n]/.test(word)) gap = line ? " " : "";
        else if (word) [line, gap] = [(line ?? "") + gap + word, ""];
      }
    };
    for (const piece of piecesOf(root)) {
      if (piece === "line" || (piece === "block" && line !== null)) end();
      if (typeof piece === "string") continue;
      const { whiteSpace } = tree.styleOf(tree.parentOf(piece)).computed;
      const keepsLines = /^(pre|break-spaces)/.test(whiteSpace);
      for (const [index, part] of (keepsLines ? piece.data.split("\n") : [piece.data]).entries()) {
        if (index) end();
        add(part, keepsLines && whiteSpace !== "pre-line");
      }
    }
    if (line !== null) end();
    return lines.join("\n").replace(MARKERS, "").replaceAll("\u00a0", " ");
  }

  /** Markup that keeps every line and space. @param {string} text @param {"p" | "div"} tag */
  function markupOf(text, tag) {
    const spaced = (/** @type {string} */ line) => escaped(line).replace(/^ | $| (?= )/g, "&nbsp;");
    /** @param {string} line */
    const block = (line) => {
      if (tag === "p") return `<p style="white-space:pre-wrap">${escaped(line)}</p>`;
      return `<div>${spaced(line).replace(/\t+/g, '<span style="white-space:pre">$&</span>') || "<br>"}</div>`;
    };
    return text.split("\n").map(block).join("");
  }

  /** @param {string} text */
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

  return { escaped, markupOf, piecesOf, textOf };
};
