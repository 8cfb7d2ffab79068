// MathML, and drawings that keep its tree, as TeX. Symbols stay the characters that they are.
() => {
  const DEEPEST = 100;
  const UNDRAWN = /^(annotation|annotation-xml|mphantom|none|mprescripts)$/;
  const TOKEN = /^(mi|mn|mo|ms|mtext)$/;
  const DRAWN_NODE =
    /^mjx-(m(?:i|n|o|s|text|row|frac|sqrt|root|sub|sup|subsup|under|over|underover|table|tr|labeledtr|td|phantom|enclose|multiscripts)|texatom)$/;
  const ITALIC = /[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}ℎ]/gu;
  /** @type {Record<string, string>} */
  const FONTS = { bold: "mathbf", "double-struck": "mathbb", script: "mathcal", fraktur: "mathfrak" };
  /** @type {[RegExp, string, string?][]} A mark, and its command above and below. */
  const ACCENTS = [
    [/^[\u0302^ˆ]$/, "hat"],
    [/^[\u0303~˜]$/, "tilde"],
    [/^[\u20d7→]$/, "vec"],
    [/^[\u0307˙]$/, "dot"],
    [/^[\u0308¨]$/, "ddot"],
    [/^(\\_|\u0304|\u0332|[¯ˉ‾―–])+$/, "overline", "underline"],
    [/^[⏞⏟︷︸\ue150-\ue154]+$/, "overbrace", "underbrace"],
  ];
  const TAKES_LIMITS = /^([∑∏∐∫-∳⋀-⋃⨀-⨆]|\\operatorname\{\w+\}|\\(over|under)brace.*)$/;

  /** A character as TeX takes it literally. @param {string} text */
  const literal = (text) =>
    text
      .replace(ITALIC, (letter) => letter.normalize("NFKC"))
      .replace(/[\u200b\u2061-\u2064]/g, "")
      .replace(/[\\{}$%#&_]/g, (mark) => (mark === "\\" ? "\\backslash " : `\\${mark}`));

  /** @param {string} base @param {string} below @param {string} above */
  function scripted(base, below, above) {
    const isOne = [...base].length === 1 || /^(\d+|\\\w+\{[^{}]*\})$|[)\]|]$/.test(base) || TAKES_LIMITS.test(base);
    return (isOne ? base : `{${base}}`) + (below && `_{${below}}`) + (above && `^{${above}}`);
  }

  /** @param {string} base @param {string} below @param {string} above */
  function stacked(base, below, above) {
    const accent = ACCENTS.find(([mark]) => mark.test(below + above));
    const command = accent && (below ? accent[2] : accent[1]);
    if (command) return `\\${command}{${base}}`;
    if (TAKES_LIMITS.test(base)) return scripted(base, below, above);
    const lower = below ? `\\underset{${below}}{${base}}` : base;
    return above ? `\\overset{${above}}{${lower}}` : lower;
  }

  /** @param {string} top @param {string} bottom @param {boolean} hasBar */
  const fraction = (top, bottom, hasBar) => (hasBar ? `\\frac{${top}}{${bottom}}` : `{${top} \\atop ${bottom}}`);
  /** @param {string} body @param {string} index */
  const root = (body, index) => `\\sqrt${index && `[${index}]`}{${body}}`;
  /** @param {string[]} rows */
  const matrix = (rows) => `\\begin{matrix}${rows.join(" \\\\ ")}\\end{matrix}`;

  /** The MathML element that this is, or that it draws. @param {Element} node */
  function drawnName(node) {
    if (node.matches("mjx-munderover > mjx-box > mjx-munder")) return undefined; // only a part of the layout
    return node.getAttribute("data-mml-node") ?? DRAWN_NODE.exec(node.localName)?.[1];
  }

  /** @param {Element} node @returns {Element[]} */
  const drawnParts = (node) => [...node.children].flatMap((child) => (drawnName(child) ? child : drawnParts(child)));

  /** A drawing has its parts in the order of its layout. @param {Element} node @param {string} name */
  function inSourceOrder(node, name) {
    const parts = drawnParts(node);
    if (name === "msqrt" || name === "mroot") {
      const isSvg = node.localName === "g";
      const rest = parts.filter((part) =>
        isSvg ? part !== parts.at(-1) : part.parentElement?.localName !== "mjx-surd",
      );
      return name === "mroot" && !isSvg ? rest.reverse() : rest;
    }
    if (parts[0]?.parentElement?.localName === "mjx-over" && /over$/.test(name)) return [...parts.slice(1), parts[0]];
    if (!/^(msubsup|munderover)$/.test(name)) return parts;
    const top = (/** @type {Element} */ part) => part.getBoundingClientRect().top;
    const scripts = parts.slice(1).reverse();
    return [...parts.slice(0, 1), ...scripts.sort((one, other) => top(other) - top(one))];
  }

  /** @param {Element} token */
  function glyphsOf(token) {
    const codes = [...token.querySelectorAll("use[data-c], path[data-c], [class*=mjx-c]")]
      .map((glyph) => glyph.getAttribute("data-c") ?? /\bmjx-c([\dA-F]+)\b/.exec(glyph.className)?.[1] ?? "")
      .filter((code) => /^[\dA-F]{1,5}$/.test(code));
    return token.textContent || codes.map((code) => String.fromCodePoint(Number.parseInt(code, 16))).join("");
  }

  /** @param {Element} token @param {string} name */
  function tokenTex(token, name) {
    const raw = glyphsOf(token);
    if (name === "mtext" || name === "ms") return raw.trim() ? `\\text{${literal(raw)}}` : " ";
    const text = literal(raw.trim());
    const font = FONTS[token.getAttribute("mathvariant") ?? ""];
    return font ? `\\${font}{${text}}` : /^[a-z]{2,}$/i.test(text) ? `\\operatorname{${text}}` : text;
  }

  /** @param {Element} node @param {string[]} parts */
  function fenced(node, parts) {
    const [open, close] = [node.getAttribute("open") ?? "(", node.getAttribute("close") ?? ")"];
    return (
      literal(open) + parts.join(literal((node.getAttribute("separators") ?? ",").trim().slice(0, 1))) + literal(close)
    );
  }

  /** @param {Element[]} nodes @param {string[]} parts */
  function multiscripts(nodes, parts) {
    const split = nodes.findIndex((node) => node.localName === "mprescripts");
    /** @param {string[]} scripts @param {number} side */
    const every = (scripts, side) => scripts.filter((_, index) => index % 2 === side).join("");
    const [after, before] = split < 0 ? [parts.slice(1), []] : [parts.slice(1, split), parts.slice(split + 1)];
    const lead = before.length ? scripted("", every(before, 0), every(before, 1)) : "";
    return lead + scripted(parts[0], every(after, 0), every(after, 1));
  }

  /** @param {Element} node @param {boolean} isDrawing @returns {string} */
  function texOf(node, isDrawing, depth = 0) {
    const name = (isDrawing ? drawnName(node) : node.localName.replace(/^.*:/, "")) ?? "";
    if (UNDRAWN.test(name) || depth > DEEPEST || (depth && getComputedStyle(node).display === "none")) return "";
    if (TOKEN.test(name)) return tokenTex(node, name);
    const nodes = isDrawing ? inSourceOrder(node, name) : [...node.children];
    const parts = nodes.map((part) => texOf(part, isDrawing, depth + 1));
    const [first = "", second = "", third = ""] = parts;
    switch (name) {
      case "mfrac": {
        const isBare = isDrawing
          ? !node.querySelector("rect, mjx-line")
          : Number.parseFloat(node.getAttribute("linethickness") ?? "") === 0;
        return fraction(first, second, !isBare);
      }
      case "msqrt":
        return root(parts.join(""), "");
      case "mroot":
        return root(first, second);
      case "msub":
      case "msubsup":
        return scripted(first, second, third);
      case "msup":
        return scripted(first, "", second);
      case "munder":
      case "munderover":
        return stacked(first, second, third);
      case "mover":
        return stacked(first, "", second);
      case "mmultiscripts":
        return multiscripts(nodes, parts);
      case "mtable":
        return matrix(parts);
      case "mtr":
      case "mlabeledtr":
        return parts.join(" & ");
      case "mfenced":
        return fenced(node, parts);
      case "menclose": {
        const isStruck =
          /strike/.test(node.getAttribute("notation") ?? "") ||
          node.querySelector("line, [class*=strike], mjx-ustrike, mjx-dstrike, mjx-hstrike");
        return isStruck ? `\\cancel{${parts.join("")}}` : parts.join("");
      }
      case "semantics":
      case "maction":
        return first;
      case "mspace":
        return " ";
      default:
        return parts.length || isDrawing ? parts.join("") : literal(node.textContent ?? "");
    }
  }

  return { texOf, literal, scripted, stacked, fraction, root, matrix };
};
