// The values of CSS counters, which no browser tells a script, so they are counted again here.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const getComputedStyle = window.getComputedStyle.bind(window);
  const NUMERALS = Object.entries({
    m: 1000,
    cm: 900,
    d: 500,
    cd: 400,
    c: 100,
    xc: 90,
    l: 50,
    xl: 40,
    x: 10,
    ix: 9,
    v: 5,
    iv: 4,
    i: 1,
  });
  /** @type {Record<string, string>} */
  const BULLETS = { none: "", disc: "•", circle: "◦", square: "▪" };

  /** @typedef {{name: string, value: number, parent: Element | null}} Counter It lasts until `parent` ends. */

  /** @param {string} property Such as "part 2 page 0". @returns {[string, number][]} */
  const pairsIn = (property) =>
    property === "none" ? [] : [...property.matchAll(/(\S+) (-?\d+)/g)].map(([, name, value]) => [name, Number(value)]);

  /** What HTML's lists do to `list-item` without saying so in their style. @param {Element} element @param {string} display */
  function listSteps(element, display) {
    const isList = /^(ol|ul|menu)$/.test(element.localName);
    const { start = 1 } = /** @type {HTMLOListElement} */ (element);
    const own = element.localName === "li" ? Number.parseInt(element.getAttribute("value") ?? "", 10) : Number.NaN;
    return {
      reset: isList ? `list-item ${start - 1}` : "",
      increment: display.includes("list-item") ? "list-item 1" : "",
      set: Number.isNaN(own) ? "" : `list-item ${own}`,
    };
  }

  /** The counters in force at each pseudo-element that shows one. */
  const countAll = tree.perRun((/** @type {(element: Element) => boolean} */ mayDraw) => {
    /** @type {Record<string, Map<Element, Counter[]>>} */
    const found = { "::before": new Map(), "::after": new Map() };
    /** @type {Counter[]} */
    const open = [];

    /** @param {CSSStyleDeclaration} style @param {Element | null} parent */
    function apply(style, parent, implied = { reset: "", increment: "", set: "" }) {
      /** @param {string} given @param {string} usual */
      const steps = (given, usual) => [
        ...pairsIn(given),
        ...(usual && !given.includes("list-item") ? pairsIn(usual) : []),
      ];
      const innermost = (/** @type {string} */ name) => open.findLast((counter) => counter.name === name);
      const start = (/** @type {string} */ name) => open[open.push({ name, value: 0, parent }) - 1];
      for (const [name, value] of steps(style.counterReset, implied.reset)) {
        const last = innermost(name);
        (last?.parent === parent ? last : start(name)).value = value;
      }
      for (const [name, by] of steps(style.counterIncrement, implied.increment))
        (innermost(name) ?? start(name)).value += by;
      for (const [name, value] of steps(style.counterSet, implied.set)) (innermost(name) ?? start(name)).value = value;
    }

    /** @param {Element} element @param {string} side */
    function visitSide(element, side) {
      const style = mayDraw(element) && getComputedStyle(element, side);
      if (!style || style.content === "none" || style.display === "none") return;
      apply(style, element);
      if (style.content.includes("counter"))
        found[side].set(
          element,
          open.map((counter) => ({ ...counter })),
        );
    }

    /** @param {Element} element @param {Element | null} parent @param {number} depth */
    function visit(element, parent, depth) {
      const { computed, display } = tree.styleOf(element);
      if (display === "none" || depth > tree.MAX_DEPTH) return;
      apply(computed, parent, listSteps(element, display));
      const outer = open.length;
      visitSide(element, "::before");
      for (const child of tree.elementsIn(element)) visit(child, element, depth + 1);
      visitSide(element, "::after");
      open.length = outer;
    }

    visit(document.documentElement, null, 0);
    return found;
  });

  /** @param {number} value @returns {string} */
  const letters = (value) =>
    value ? letters(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26)) : "";

  /** @param {number} value @returns {string} */
  function roman(value) {
    const [numeral, worth] = NUMERALS.find(([, worth]) => worth <= value) ?? ["", 0];
    return numeral && numeral + roman(value - worth);
  }

  /** Styles that are not known here are written in digits. @param {number} value @param {string} style */
  function written(value, style) {
    if (Object.hasOwn(BULLETS, style)) return BULLETS[style];
    if (style === "decimal-leading-zero") return String(value).padStart(2, "0");
    const [, size, kind] = /^(lower|upper)-(alpha|latin|roman)$/.exec(style) ?? [];
    if (!kind || value < 1 || (kind === "roman" && value > 3999)) return String(value);
    const text = kind === "roman" ? roman(value) : letters(value);
    return size === "upper" ? text.toUpperCase() : text;
  }

  /**
   * The text of `counter(name, style)`, or with a separator of `counters(name, separator, style)`.
   * @param {Element} element
   * @param {string} side
   * @param {{name: string, style?: string, separator?: string}} wanted
   * @param {(element: Element) => boolean} mayDraw Whether an element's pseudo-elements are worth a look.
   */
  function textOf(element, side, { name, style = "decimal", separator }, mayDraw) {
    /** @type {Counter[]} */
    const open = countAll(mayDraw)[side].get(element) ?? [];
    const texts = open.filter((counter) => counter.name === name).map(({ value }) => written(value, style));
    if (!texts.length) return written(0, style);
    return separator === undefined ? texts[texts.length - 1] : texts.join(separator);
  }

  return { textOf, written };
};
