// What a person can read in this document, as well-formed XML whose tags follow the layout.
(use) => {
  const revealed = use("revealed");
  const legible = use("legible");
  const formulas = use("formulas");
  const gaps = use("gaps");
  const streamed = use("streamed");
  const tabNames = use("tab-names");
  const typography = use("typography");
  const { Node, Text } = window; // Each look-up on `window` first searches the page's ids.
  const getComputedStyle = window.getComputedStyle.bind(window);

  const MAX_ELEMENTS = 300_000;
  const MAX_CHARS = 20_000_000;
  const MAX_DEPTH = 1200;
  const MAX_NESTING = 150; // deeper elements keep their text and lose their tags

  const words = (text) => new Set(text.split(" "));
  const SKIPPED = words(
    "script style template noscript head link meta title base datalist audio video " +
      "canvas source track map rp rt meter progress",
  );
  const BLOCKS = words(
    "h1 h2 h3 h4 h5 h6 p ul ol li dl dt dd blockquote table thead tbody tfoot tr td th caption " +
      "main article section nav aside header footer form figure figcaption details summary dialog",
  );
  const INLINES = words("a b strong i em code kbd samp sub sup q time label button");
  const ATTRIBUTES = words(
    "id class role itemprop aria-label aria-level aria-modal aria-rowindex aria-colindex aria-colspan " +
      "colspan rowspan start datetime rel",
  );
  const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  // Besides markup: controls, which XML cannot carry, and the invisible "tag" letters.
  const UNSAFE = /[&<>"\0-\x08\x0b-\x1f\ufffe\uffff\ufdd0-\ufdef]|(?<!\u{1f3f4}[\u{e0020}-\u{e007e}]{0,6})[\u{e0000}-\u{e007f}]/gu;
  const MAYBE_UNSAFE = /[&<>"\0-\x08\x0b-\x1f\ufffe\uffff\ufdd0-\ufdef\udb40]/;
  const escape = (text) => (MAYBE_UNSAFE.test(text) ? text.replace(UNSAFE, (found) => ESCAPES[found] ?? "") : text);

  let frameHolders = [];
  let gathered; // what scrolling found, for the next reading

  function childrenOf(element) {
    if (element.localName === "slot") {
      const assigned = element.assignedNodes?.() ?? [];
      if (assigned.length) return assigned;
    }
    return (revealed.shadowOf(element) ?? element).childNodes;
  }

  const isInline = (display) => /^(inline|contents|ruby|math)/.test(display);
  const keepsLines = (style) => /^(pre|break-spaces)/.test(style.whiteSpace);

  function isCode(element, style) {
    if (element.localName === "pre") return true;
    if (!keepsLines(style) || style.whiteSpace === "pre-line") return false;
    if (isInline(style.display)) return element.localName === "code" && element.textContent.trim().includes("\n");
    return /mono|courier|consol/i.test(style.fontFamily) && !element.matches("body, td") &&
      !element.querySelector("pre, p, h1, h2, h3, ul, table");
  }

  function languageOf(element) {
    const holders = [element.querySelector("code"), element];
    for (let up = element.parentElement; up && holders.length < 5; up = up.parentElement) holders.push(up);
    for (const holder of holders) {
      const name = holder?.getAttribute("data-language") ?? holder?.getAttribute("data-lang") ??
        holder?.getAttribute("class")?.match(/(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode )([\w+#-]+)/)?.[1];
      if (name && /^[\w+#-]{1,20}$/.test(name)) return /^(default|none|undefined)$/.test(name) ? "" : name;
    }
    return "";
  }

  // A frozen part of a table may be a table of its own, with the rest in a pane that touches it.
  function continuesTable(table) {
    const tables = [...table.getRootNode().querySelectorAll("table")];
    const before = tables[tables.indexOf(table) - 1];
    if (before?.rows.length !== table.rows.length) return false;
    const [left, pane] = [before.getBoundingClientRect(), table.parentElement.getBoundingClientRect()];
    return Math.abs(left.top - pane.top) < 3 && Math.abs(left.right - pane.left) < 3;
  }

  // `missing` says what each element has yet to draw, and `contents` stands in for its children.
  function markupOf(root, { missing = new Map(), contents = new Map(), isPart = true } = {}) {
    const judge = legible.judge();
    const placed = streamed.placer();
    const out = [];
    const result = { truncated: false };
    const markers = new Map();
    let [elements, chars] = [0, 0];

    // How the element shows, given how its parent does; null if it does not.
    function look(element, outer) {
      if (SKIPPED.has(element.localName)) return null;
      if (++elements > MAX_ELEMENTS || chars > MAX_CHARS || outer.depth > MAX_DEPTH) {
        result.truncated = true;
        return null;
      }
      const style = getComputedStyle(element);
      const invisible = style.visibility !== "visible" && !outer.unveiled;
      const concealed = judge.conceals(element, style);
      const collapsed = (concealed || invisible) && judge.isPanel(element);
      if (concealed && !collapsed) return null;
      return {
        element,
        style,
        outer,
        collapsed,
        display: style.display,
        invisible: invisible && !collapsed,
        unveiled: outer.unveiled || (invisible && collapsed),
        behind: judge.backdrop(style, outer.behind),
        depth: outer.depth + 1,
      };
    }

    const isStruck = (view) =>
      !!view.element && (view.struck ??= typography.isStruck(view.element, view.style, isStruck(view.outer)));

    function textOf(node, view) {
      const text = node.data;
      if (!/\S/.test(text)) return text;
      view.showsText ??= !view.invisible && !/disc|circle|square/.test(view.style.webkitTextSecurity) &&
        judge.showsText(view.element, view.style, view.behind);
      if (!view.showsText) return "";
      const room = Math.max(0, MAX_CHARS - chars);
      chars += text.length;
      result.truncated ||= text.length > room;
      return text.slice(0, room);
    }

    function codeOf(top) {
      const parts = [];
      let [atLineStart, justClosed] = [true, false];
      const add = (text) => {
        if (!text) return;
        parts.push(text);
        [atLineStart, justClosed] = [text.endsWith("\n"), false];
      };
      (function gather(view) {
        const inRow = /flex/.test(view.style.display) ? view.style.flexDirection === "row" :
          view.style.display === "grid" && view.style.gridTemplateColumns.includes(" ");
        for (const node of placed(childrenOf(view.element))) {
          if (node instanceof Text) {
            // A newline in the source between two line elements is the same break.
            if (justClosed && node.data === "\n") justClosed = false;
            else add(textOf(node, view));
          }
          const inner = node.nodeType === Node.ELEMENT_NODE && look(node, view);
          if (!inner || node.matches("button, svg, textarea") || isLineNumber(inner)) continue;
          const isLine = !inRow && !isInline(inner.style.display) && inner.style.display !== "table-cell";
          if (node.localName === "br") add("\n");
          else if (!isLine) gather(inner);
          else {
            if (!atLineStart) add("\n");
            const before = parts.length;
            gather(inner);
            const isBlank = parts.length === before && !node.querySelector("button, svg") &&
              (before > 0 || node.offsetHeight > 0);
            if (!atLineStart || isBlank) add("\n");
            justClosed = true;
          }
        }
      })(top);
      return parts.join("");
    }

    function isLineNumber({ element, style }) {
      const marked = /line-?n(o|um)|gutter|(^|\s)lnt?(\s|$)/i.test(element.getAttribute("class") ?? "");
      return (marked || style.userSelect === "none") && element.localName !== "code" &&
        /^\s*\d[\d\s]*$/.test(element.textContent);
    }

    // The markup of an element whose children do not say what it shows; otherwise undefined.
    function replacement(view) {
      const { element } = view;
      if (view.invisible && element.matches("img, input, select, textarea, iframe, embed, object, svg, math")) return "";
      const formula = view.invisible ? null : formulas.formulaOf(element);
      if (formula !== null) return formula && `<span data-tex="">${escape(formula)}</span>`;
      switch (element.localName) {
        case "br":
        case "hr":
          return `<${element.localName}/>`;
        case "img": {
          if (typography.isDropCap(element, view.style, view.outer.style)) return escape(element.alt);
          const source = [element.currentSrc, element.src].find((url) => /^https?:/.test(url));
          const isPixel = element.width === 1 || element.height === 1;
          return isPixel ? "" : `<img src="${escape(source?.slice(0, 4001) ?? "")}" alt="${escape(element.alt)}"/>`;
        }
        case "input": // never its value, which may be a secret
          if (element.type !== "checkbox") return " ";
          return `<input type="checkbox"${element.checked ? ' checked=""' : ""}/>`;
        case "textarea":
          return element.readOnly ? `<pre>${escape(element.defaultValue)}</pre>` : " ";
        case "select":
          return `<label> ${escape([...element.selectedOptions].map((option) => option.label).join(", "))} </label>`;
        case "iframe":
        case "frame":
        case "embed":
        case "object": {
          const source = element.src ?? element.data;
          const isMedia = /^(image|video|audio)/.test(element.type) || /\.(svg|png|jpe?g|gif|swf)$/.test(source);
          if (element.offsetWidth < 20 || element.offsetHeight < 20 || isMedia) return "";
          const frame = isPart ? (/^http/.test(source) ? ' data-missing="document"' : "") : ` data-frame="${frameHolders.push(element) - 1}"`;
          return `<div${attributesOf(view)}${frame} src="${escape(source.slice(0, 4001))}"/>`;
        }
        case "svg": {
          const labels = [...element.querySelectorAll("text")].map((label) => look(label, view));
          const shown = labels.filter((label) => label && !label.invisible && label.element.getBoundingClientRect().height > 2);
          return shown.map((label) => ` ${escape(label.element.textContent)} `).join("");
        }
      }
      if (isCode(element, view.style)) {
        if (isLineNumber(view) || (element.closest("td.linenos, td.gutter, .linenodiv"))) return "";
        const within = (map) => map.get([...map.keys()].find((holder) => element.contains(holder)));
        const lines = within(contents)?.map((line) => line.replace(/<[^>]*>|\n/g, "")).join("\n");
        const gap = within(missing) && !missing.has(element) ? ` data-missing="${within(missing)}"` : "";
        return `<pre${attributesOf(view)}${gap} lang="${languageOf(element)}">${lines ?? escape(codeOf(view))}</pre>`;
      }
    }

    function attributesOf({ element, style, collapsed }) {
      let text = collapsed ? ' data-collapsed=""' : "";
      if (style.position === "fixed") text += ' data-fixed=""';
      if (missing.has(element)) text += ` data-missing="${missing.get(element)}"`;
      if (markers.get(element)) text += ` data-marker="${escape(markers.get(element))}"`;
      for (const name of element.getAttributeNames()) {
        if (ATTRIBUTES.has(name)) text += ` ${name}="${escape(element.getAttribute(name).slice(0, 300))}"`;
        else if (name === "href" && typeof element.href === "string") text += ` href="${escape(element.href.slice(0, 4001))}"`;
      }
      return text;
    }

    // What Markdown's tables and tabs need to know of a block, and only its layout tells.
    function placeOf({ element, outer, collapsed }) {
      if (element.localName === "table") {
        return /auto|scroll|hidden/.test(outer.style.overflowX) && continuesTable(element) ? ' data-continues=""' : "";
      }
      if (element.role === "row" && !element.ariaRowIndex && !isPart) {
        return ` data-top="${Math.round(element.getBoundingClientRect().top)}"`;
      }
      const tab = tabNames.tabOf(element, collapsed);
      return tab && ` data-tab="${escape(tab)}"`;
    }

    function tagsOf({ element, style, display, outer, collapsed }) {
      const name = element.localName;
      if (BLOCKS.has(name)) return [name];
      const inline = isInline(display) && !collapsed;
      const shift = inline && name !== "sup" && name !== "sub" && typography.shiftOf(element, style, outer.style);
      if (shift) return INLINES.has(name) ? [shift, name] : [shift];
      if (INLINES.has(name)) return inline ? [name] : ["div", name];
      return [inline ? "span" : "div"];
    }

    function write(view) {
      const whole = replacement(view);
      if (whole !== undefined) return void out.push(whole);
      const { element, style, display } = view;
      const isDropCap = display !== "inline" && !BLOCKS.has(element.localName) &&
        typography.isDropCap(element, style, view.outer.style);
      const tags = view.depth > MAX_NESTING || isDropCap ? [] : tagsOf(view);
      // Boxes that stand side by side are separate words, with or without a space in the source.
      const isApart = tags.length ? display.startsWith("inline-") : !isInline(display);
      const gap = isApart && !isDropCap && !/^su[bp]$/.test(tags[0]) ? " " : "";
      const place = /^(div|section|article|table)$/.test(tags.at(-1)) ? placeOf(view) : "";
      out.push(gap, tags.length > 1 ? `<${tags[0]}>` : "", tags.length ? `<${tags.at(-1)}${attributesOf(view)}${place}>` : "");
      if (tags[0] === "ol" || tags[0] === "ul") typography.markersOf(element).forEach((text, item) => markers.set(item, text));
      if (contents.has(element)) out.push(contents.get(element).join(""));
      const children = contents.has(element) ? [] : missing.get(element) === "rows" ? topDown(element) : childrenOf(element);
      for (const node of placed(children)) {
        if (node instanceof Text) {
          const plain = escape(textOf(node, view));
          const text = plain.includes("\n") && (view.lines ??= keepsLines(style)) ? plain.replaceAll("\n", "<br/>") : plain;
          out.push(/\S/.test(plain) && isStruck(view) ? `<del>${text}</del>` : text);
        } else if (node.nodeType === Node.ELEMENT_NODE) {
          const inner = look(node, view);
          if (inner) write(inner);
        }
      }
      out.push(...tags.toReversed().map((tag) => `</${tag}>`), gap);
    }

    const behind = root === document.body ? judge.canvasColour() : null;
    const view = root && look(root, { depth: 0, behind, style: getComputedStyle(root) });
    if (view) write(view);
    return { ...result, markup: out.join("") };
  }

  // A list that uses its rows' elements again has them in any order.
  function topDown(holder) {
    const placed = gaps.childrenOf(holder).map((row) => [row, Math.round(row.getBoundingClientRect().top)]);
    return placed.sort((one, other) => one[1] - other[1]).map(([row]) => row);
  }

  function serialise(root, { isGathered = false } = {}) {
    const mayDrawMore = root && document.querySelector('script:not([type$=json]), iframe[loading]');
    const known = (isGathered && gathered) || (mayDrawMore && gaps.find(root));
    [frameHolders, gathered] = [[], undefined];
    const { markup, truncated } = markupOf(root, { ...known, isPart: false });
    return { truncated, markup: `<body>${markup}</body>`, frames: frameHolders.length };
  }

  // The id of the frame behind each `data-frame` number, once the driver has introduced them.
  function frameIds() {
    const ids = new Map([...revealed.frames].map(([id, holder]) => [holder, id]));
    return frameHolders.map((holder) => ids.get(holder) ?? null);
  }

  return {
    serialise,
    frameIds,
    markupOf: (element) => markupOf(element).markup,
    setGathered: (found) => void (gathered = found),
  };
};
