// A formula that is only spans, stacked as TeX stacks its boxes (KaTeX's HTML), as TeX.
/** @param {Use} use */
(use) => {
  const mathml = use("mathml");
  const FONT = /\bmath(bb|bf|cal|frak|scr)\b/;
  const NEGATION = /\ue020(.)/gu; // the font's own stroke, drawn over the next sign

  /** @typedef {{tex: string, rise: number, box: Element}} Layer `rise` is in ems above the baseline. */

  /** The layers of the stack directly in a node, highest first. @param {Element} node @returns {Layer[]} */
  function layersOf(node) {
    const boxes = node.querySelectorAll(":scope > .vlist-t > .vlist-r:first-child > .vlist > span");
    /** @param {Element | null} box @param {"top" | "height"} side */
    const ems = (box, side) => Number.parseFloat(/** @type {HTMLElement} */ (box)?.style[side]) || 0;
    return [...boxes]
      .map((box) => ({ box, tex: texOf(box), rise: -ems(box, "top") - ems(box.firstElementChild, "height") }))
      .sort((one, other) => other.rise - one.rise);
  }

  /** @param {Layer[]} layers */
  const joined = (layers) => layers.map(({ tex }) => tex).join("");

  /** @param {Element} table */
  function tableOf(table) {
    const columns = [...table.children].map(layersOf).filter((column) => column.length);
    const rises = [...new Set(columns.flat().map(({ rise }) => rise.toFixed(1)))].sort((one, other) => +other - +one);
    /** @param {string} rise */
    const row = (rise) => columns.map((column) => joined(column.filter((cell) => cell.rise.toFixed(1) === rise)));
    return mathml.matrix(rises.map((rise) => row(rise).join(" & ")));
  }

  /** A base with an accent, limits, a line or a brace. @param {Element} node @param {Layer[]} layers */
  function decorated(node, layers) {
    const kind = /\b(overline|underline|munder|mover|accent|x-arrow)\b/.exec(node.className)?.[1];
    const texts = layers.filter(({ tex }) => tex);
    if (kind === "overline" || kind === "underline") return `\\${kind}{${joined(texts)}}`;
    if (kind === "x-arrow") {
      const arrow = node.querySelector("svg")?.getAttribute("preserveAspectRatio")?.startsWith("xMin") ? "←" : "→";
      return mathml.stacked(
        arrow,
        joined(texts.filter(({ rise }) => rise < 0)),
        joined(texts.filter(({ rise }) => rise >= 0)),
      );
    }
    if (kind === "accent") {
      const mark = layers.find(({ box }) => box.querySelector(":scope > .accent-body"));
      const drawn = mark?.box.querySelector(".overlay") ? "→" : "^";
      return mathml.stacked(joined(texts.filter((layer) => layer !== mark)), "", mark?.tex || drawn);
    }
    if (texts.length < layers.length && texts.length === 1) {
      if (kind) return `\\${kind.slice(1)}brace{${texts[0].tex}}`;
      if (node.querySelector("svg line")) return `\\cancel{${texts[0].tex}}`;
    }
    const base = texts.toSorted((one, other) => Math.abs(one.rise) - Math.abs(other.rise))[0];
    if (!base) return "";
    const at = texts.indexOf(base);
    return mathml.stacked(base.tex, joined(texts.slice(at + 1)), joined(texts.slice(0, at)));
  }

  /** @param {Element} node @returns {string} */
  function texOf(node) {
    const is = (/** @type {string} */ name) => node.classList.contains(name);
    if (/** @type {HTMLElement} */ (node).style?.color === "transparent") return "";
    if (is("mtable")) return tableOf(node);
    if (is("newline")) return " \\\\ ";
    // A tall bracket is a picture, or is built of pieces.
    if (is("mult")) return node.closest(".mopen, .mclose")?.matches(".mopen") ? "(" : ")";
    const layers = layersOf(node);
    if (is("mfrac")) return mathml.fraction(layers[0]?.tex, layers.at(-1)?.tex, layers.length > 2);
    if (is("sqrt"))
      return mathml.root(joined(layers), joined([...node.querySelectorAll(":scope > .root")].flatMap(layersOf)));
    if (is("msupsub")) {
      const [below, above] = [layers.filter(({ rise }) => rise < 0), layers.filter(({ rise }) => rise >= 0)];
      return mathml.scripted("x", joined(below), joined(above)).slice(1);
    }
    if (layers.length) return decorated(node, layers);
    const text = [...node.childNodes]
      .map((child) => (child instanceof Element ? texOf(child) : mathml.literal(child.textContent)))
      .join("");
    const font = FONT.exec(node.getAttribute("class") ?? "")?.[0] ?? (is("text") && "text");
    if (font && text.trim()) return `\\${font}{${text}}`;
    return is("mop") ? text.replace(/^[a-z]{2,}/i, "\\operatorname{$&}") : text;
  }

  return { texOf: (/** @type {Element} */ drawing) => texOf(drawing).replace(NEGATION, "$1\u0338").normalize() };
};
