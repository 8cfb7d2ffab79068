// Text that only CSS draws, before or after an element.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const counters = use("counters");
  const getComputedStyle = window.getComputedStyle.bind(window);
  const PSEUDO = /::?(?:before|after)\b/;
  const STRING = /"((?:[^"\\]|\\.)*)"/gs;
  const PIECE =
    /([\w-]+)\(((?:"(?:[^"\\]|\\.)*"|\([^()]*\)|[^)])*)\)|"((?:[^"\\]|\\.)*)"|(?<!-)(open|close)-quote|\//gs;
  // What the browser draws itself has no room for more.
  const REPLACED = /^(br|canvas|iframe|img|input|select|svg|textarea|video)$/;
  const ESCAPE = /\\(?:([\da-f]{1,6}) ?|(.))/gis;
  const TEXTLESS = /^(|none|normal|"(\s|\p{Co})*")$/u;

  /** The selectors of elements that may draw text. @param {CSSRuleList} rules @returns {string[]} */
  function drawersIn(rules) {
    return [...rules].flatMap((rule) => {
      const { selectorText, style, cssRules, styleSheet } = /** @type {CSSStyleRule & CSSImportRule} */ (rule);
      const inner = drawersIn(styleSheet?.cssRules ?? cssRules ?? []);
      if (!selectorText || !PSEUDO.test(selectorText)) return inner;
      if (TEXTLESS.test(style.content) && !style.counterIncrement && !style.counterReset) return inner;
      // Nested rules and those of a host cannot be matched from outside.
      if (/&|:host|::part|::slotted/.test(selectorText)) return ["*"];
      const open = selectorText.replace(/(^|[\s>+~,])(?=::?(?:before|after)\b)/g, "$1*");
      return [open.replace(new RegExp(PSEUDO, "g"), ""), ...inner];
    });
  }

  /** @type {WeakMap<CSSStyleSheet, {length: number, selectors: string[]}>} */
  const bySheet = new WeakMap();

  /** @param {CSSStyleSheet} sheet */
  function selectorsOf(sheet) {
    try {
      const { length } = sheet.cssRules;
      if (bySheet.get(sheet)?.length !== length) bySheet.set(sheet, { length, selectors: drawersIn(sheet.cssRules) });
      return bySheet.get(sheet)?.selectors ?? [];
    } catch {
      return ["*"]; // Another site's style sheet cannot be read.
    }
  }

  // Asking for a pseudo-element's style is slow, so only those that a rule speaks of are asked.
  const drawersOf = tree.perRun((/** @type {Document} */ root) => {
    const selectors = [...(root.styleSheets ?? []), ...(root.adoptedStyleSheets ?? [])].flatMap(selectorsOf);
    if (selectors.includes("*")) return null;
    return new Set(root.querySelectorAll(`:is(${["q", ...selectors]})`));
  });

  /** @param {Element} element */
  const mayDraw = (element) => !!element.shadowRoot || (drawersOf(element.getRootNode())?.has(element) ?? true);

  const unescaped = (/** @type {string} */ text) =>
    text.replace(ESCAPE, (_, code, plain) => plain ?? String.fromCodePoint(Number.parseInt(code, 16)));
  const stringsIn = (/** @type {string} */ value) => [...value.matchAll(STRING)].map(([, text]) => unescaped(text));

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} opens */
  function quoteMark(element, style, opens) {
    const marks = /^(auto|)$/.test(style.quotes) ? [..."“”‘’"] : stringsIn(style.quotes);
    const pair = element.parentElement?.closest("q") && marks.length > 2 ? 2 : 0;
    return marks[pair + (opens ? 0 : 1)] ?? "";
  }

  /** @param {Element} element @param {string} side @param {string} inside A counter function's arguments. */
  function counterText(element, side, inside) {
    const [name, style] = inside
      .replace(STRING, "")
      .split(/[\s,]+/)
      .filter(Boolean);
    return counters.textOf(element, side, { name, style, separator: stringsIn(inside)[0] }, mayDraw);
  }

  /**
   * What is drawn there, and what a screen reader says for it. An icon font's glyphs are neither.
   * @param {Element} element
   * @param {"::before" | "::after"} side
   */
  function contentOf(element, side) {
    if (!mayDraw(element) || REPLACED.test(element.localName)) return null;
    const style = getComputedStyle(element, side);
    const { content } = style;
    if (TEXTLESS.test(content) || style.display === "none" || style.visibility !== "visible") return null;
    const pieces = [...content.matchAll(PIECE)];
    const slash = pieces.findIndex(([piece]) => piece === "/");
    const isAlternative = slash >= 0;
    const shown = isAlternative ? pieces.slice(0, slash) : pieces;
    /** @param {RegExpMatchArray[]} some @param {boolean} counts */
    const read = (some, counts) =>
      some
        .map(([, call, inside, quoted, quote]) => {
          if (quote) return quoteMark(element, style, quote === "open");
          if (call === "attr") return element.getAttribute(inside.split(/[\s,]/)[0]) ?? "";
          if (call) return counts && /^counters?$/.test(call) ? counterText(element, side, inside) : "";
          return unescaped(quoted ?? "");
        })
        .join("")
        .replace(/\p{Co}/gu, "");
    return {
      // Counting takes a walk through the whole page, which a name seldom needs.
      get drawn() {
        return read(shown, true);
      },
      // Chromium speaks a counter only where the alternative text has one.
      spoken: isAlternative ? read(pieces.slice(slash + 1), true) : read(shown, false),
      isAlternative,
      style,
    };
  }

  return { contentOf, mayDraw };
};
