// Text that only CSS draws, before or after an element.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const getComputedStyle = window.getComputedStyle.bind(window);
  const PSEUDO = /::?(?:before|after)\b/;
  const PIECE =
    /(?:url|image-set|counters?)\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|(\/)/gs;
  const ESCAPE = /\\(?:([\da-f]{1,6}) ?|(.))/gis;
  const TEXTLESS = /^(|none|normal|"(\s|\p{Co})*")$/u;

  /** The selectors of elements that may draw text. @param {CSSRuleList} rules @returns {string[]} */
  function drawersIn(rules) {
    return [...rules].flatMap((rule) => {
      const { selectorText, style, cssRules, styleSheet } = /** @type {CSSStyleRule & CSSImportRule} */ (rule);
      const inner = drawersIn(styleSheet?.cssRules ?? cssRules ?? []);
      if (!selectorText || !PSEUDO.test(selectorText) || TEXTLESS.test(style.content)) return inner;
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
    return new Set(selectors.length ? root.querySelectorAll(`:is(${selectors})`) : []);
  });

  /** @param {Element} element */
  const mayDraw = (element) => !!element.shadowRoot || (drawersOf(element.getRootNode())?.has(element) ?? true);

  /**
   * What is drawn there, and what a screen reader says for it. An icon font's glyphs are neither.
   * @param {Element} element
   * @param {"::before" | "::after"} side
   */
  function contentOf(element, side) {
    if (!mayDraw(element)) return null;
    const style = getComputedStyle(element, side);
    if (TEXTLESS.test(style.content) || style.display === "none" || style.visibility !== "visible") return null;
    const parts = [""];
    for (const [, quoted, attribute, slash] of style.content.matchAll(PIECE)) {
      const text = quoted?.replace(
        ESCAPE,
        (_, code, plain) => plain ?? String.fromCodePoint(Number.parseInt(code, 16)),
      );
      if (slash) parts.push("");
      else parts[parts.length - 1] += text ?? (attribute ? (element.getAttribute(attribute) ?? "") : "");
    }
    const [drawn, spoken = drawn] = parts.map((part) => part.replace(/\p{Co}/gu, ""));
    return { drawn, spoken, style };
  }

  return { contentOf };
};
