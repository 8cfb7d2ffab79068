// Finding a page's formulas, however they were drawn, and giving each once as TeX.
/** @param {Use} use */
(use) => {
  const mathml = use("mathml");
  const stackedMath = use("stacked-math");
  const DRAWING = /(^|\s)(katex|MathJax(_(CHTML|SVG|PHTML|MathML|Preview))?)(\s|$)/;
  const PICTURE = /(^|[\s_-])(math|(la)?tex|equation|formula)($|[\s_-])/i;
  const SOURCE = 'annotation[encoding*="tex" i]:not([encoding^="text/"])';
  const DISPLAYED =
    ".katex-display, [class*=MathJax][class*=Display], .MJXc-display, .MJXp-display, [display=true], [display=block]";
  const PIXELS_A_LETTER = 20;
  const SPARE_LETTERS = 30;

  /** The script that holds the source of a drawing just before it. @param {Element} drawing */
  function scriptAfter(drawing) {
    const byId = drawing.id.endsWith("-Frame") && document.getElementById(drawing.id.slice(0, -"-Frame".length));
    const next = drawing.nextElementSibling;
    const near = [byId, next, next?.nextElementSibling];
    return near.find((node) => node instanceof HTMLScriptElement && node.type.startsWith("math/")) || null;
  }

  /** Nobody sees the source, so it may not say much more than its drawing has room for. @param {string} tex @param {Element} drawing */
  function fits(tex, drawing) {
    const range = document.createRange();
    range.selectNode(drawing);
    const { width, height } = range.getBoundingClientRect();
    const letters = tex.replace(/\\(begin|end|label|(text)?color)\{[^}\s]{0,40}\}|\\[a-z]{1,20}|\P{L}/giu, "");
    return (
      drawing.checkVisibility?.() === false || letters.length <= SPARE_LETTERS + (width * height) / PIXELS_A_LETTER
    );
  }

  /** @param {Element} drawing @returns {(() => string | null | undefined)[]} The best first. */
  function readingsOf(drawing) {
    const math = drawing.localName.endsWith("math") ? drawing : drawing.querySelector("math");
    const tree = drawing.querySelector("mjx-math, [data-mml-node=math]");
    const spans = drawing.querySelector(".katex-html");
    const script = drawing.className.includes?.("MathJax") ? scriptAfter(drawing) : null;
    return [
      () => (script?.matches('[type^="math/tex"]') ? script.textContent : null),
      () => math?.querySelector(SOURCE)?.textContent,
      () => tree?.getAttribute("data-latex"),
      () => math && mathml.texOf(math, false),
      () => tree && mathml.texOf(drawing, true),
      () => spans && stackedMath.texOf(spans),
    ];
  }

  /** @param {Element} image */
  function altOf(image) {
    const alt = image.getAttribute("alt") ?? "";
    const holders = [image, image.parentElement, image.parentElement?.parentElement];
    const names = holders.slice(0, /[\\^_=]/.test(alt) ? 3 : 1).map((holder) => holder?.getAttribute("class"));
    const isTex = /\\[a-z]{2,}[\s{_^]/.test(alt) && /[{^]/.test(alt);
    return isTex || PICTURE.test(names.join(" ")) ? alt.replace(/^\$+|\$+$/g, "") : null;
  }

  /**
   * The formula that an element draws: "" for a second drawing of one, and null if it is none.
   * @param {Element} element
   */
  function formulaOf(element) {
    const name = element.localName;
    const classes = element.getAttribute("class") ?? "";
    const isDrawing = name === "math" || name.endsWith(":math") || name === "mjx-container" || DRAWING.test(classes);
    if (!isDrawing && name !== "img") return null;
    if (classes.includes("MathJax_Preview")) {
      const final = document.getElementById(`${scriptAfter(element)?.id}-Frame`);
      if (!element.textContent || final?.checkVisibility?.({ visibilityProperty: true })) return "";
    }
    for (const reading of isDrawing ? readingsOf(element) : [() => altOf(element)]) {
      const tex = reading()
        ?.replace(/(?<!\\)%.*\n/g, "")
        .replace(/\s+/g, " ")
        .trim()
        .replace(/^\{\\(?:display|text)style (.*)\}$/, "$1");
      const isDisplayed = element.closest(DISPLAYED) ?? element.querySelector(DISPLAYED);
      if (tex && fits(tex, element)) return isDisplayed ? `$$${tex}$$` : `$${tex}$`;
    }
    return null;
  }

  return { formulaOf };
};
