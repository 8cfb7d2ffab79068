// Accessible names, as Chromium computes them. Where it has none, what else the markup says.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const embedded = use("embedded");
  const generated = use("generated");
  const { shadowOf } = use("revealed");
  const { Node, SVGElement } = window;
  const MAX_NAME = 240;
  const set = (/** @type {string} */ words) => new Set(words.split(/\s+/));

  // Parts of a page in their own right, whose text is no part of the name of what holds them.
  const CONTAINER_ROLES = set(`alert alertdialog application article banner blockquote combobox complementary
    contentinfo dialog document feed figure grid group image img listbox log main marquee menu menubar meter navigation
    note progressbar radiogroup row rowgroup scrollbar search separator slider spinbutton status table tablist tabpanel
    timer toolbar tree treegrid`);
  const CONTAINER_TAGS = set(`article aside blockquote dialog fieldset figure form header hgroup main nav object
    optgroup output search`);
  const CONTROL_ROLES = set(`button checkbox listbox menuitem menuitemcheckbox menuitemradio radio searchbox slider
    spinbutton switch tab textbox tree treegrid`);
  const CONTROL_TAGS = set("audio button iframe input meter output progress select textarea video");
  const TEXTLESS_TAGS = set(`audio datalist desc head iframe input metadata meter noscript progress rp rt script select
    style template textarea title video`);
  // Mere text and its styling, on which a title is a remark and not a name.
  const PLAIN_ROLES = set(`caption code definition deletion emphasis generic insertion mark none paragraph presentation
    strong subscript superscript term time`);
  const TITLED_TAGS = set(
    "abbr address dl footer h1 h2 h3 h4 h5 h6 img label li menu ol section summary svg table td th ul",
  );
  const STYLING_TAGS = set("b div em i p small span strong");
  const CAPTIONS = new Map([
    ["fieldset", "legend"],
    ["table", "caption"],
  ]);
  /** @type {Record<string, string>} */
  const BUTTON_WORDS = { submit: "Submit", reset: "Reset" };

  /**
   * @typedef {object} Walk One name's way through the page.
   * @property {Element} named
   * @property {Set<Element>} seen Each element speaks once.
   * @property {boolean} asWritten Reads containers too, but nothing that CSS draws.
   * @property {boolean} isLoose Reads containers too, but nothing that is folded away.
   * @property {boolean} isReferred Within the target of an `aria-labelledby`.
   * @property {boolean} readsHidden That target is hidden, so all that it holds counts.
   * @property {boolean} departs Whether the name differs from what `asWritten` would give.
   * @property {string} drawn What CSS has drawn into the name.
   * @property {number} depth
   */

  /** @param {Element} named @param {boolean} isLoose @returns {Walk} */
  const startAt = (named, isLoose, asWritten = false) => ({
    named,
    seen: new Set(),
    asWritten,
    isLoose,
    isReferred: false,
    readsHidden: false,
    departs: false,
    drawn: "",
    depth: 0,
  });

  /** @param {Element} element @param {string} name */
  const attribute = (element, name) => element.getAttribute(name)?.trim() ?? "";
  const said = (/** @type {string} */ text) => (/\S/.test(text) ? text : "");
  const apart = (/** @type {string} */ text) => text && ` ${text} `;
  /** Runs of spaces would use up the room for a name. @param {string} text @param {string} more */
  const joined = (text, more) => text + (text.endsWith(" ") ? more.trimStart() : more);
  const declaredRole = (/** @type {Element} */ element) =>
    element.getAttribute("role")?.trim().toLowerCase().split(/\s/)[0] ?? "";
  const isMuted = (/** @type {Element} */ element) =>
    element.getAttribute("aria-hidden")?.toLowerCase() === "true" || element.hasAttribute("inert");
  const isHidden = (/** @type {Element} */ element) =>
    !tree.isRendered(element) || tree.styleOf(element).visibility !== "visible" || !!tree.closest(element, isMuted);
  const isInSecret = (/** @type {Element} */ element) =>
    /** @type {HTMLElement} */ (element).isContentEditable && !!tree.closest(element, controls.isMarkedSecret);
  /** @param {Element} element @param {string | undefined} tag @returns {Element | undefined} */
  const childCalled = (element, tag) =>
    tree.elementsIn(element).find((/** @type {Element} */ child) => child.localName === tag);

  /** @param {string} text @param {CSSStyleDeclaration} style */
  function asDrawn(text, style) {
    const transform = style.textTransform;
    if (transform === "uppercase") return text.toUpperCase();
    if (transform === "lowercase") return text.toLowerCase();
    if (transform !== "capitalize") return text;
    return text.replace(/(?<![\p{L}\p{M}\d'’_])\p{Ll}/gu, (letter) => letter.toUpperCase());
  }

  /** @param {Element} element @param {"::before" | "::after"} side @param {Walk} walk */
  function drawnText(element, side, walk) {
    const content = generated.contentOf(element, side);
    if (!content?.spoken) return "";
    const { spoken, style, isAlternative } = content;
    walk.departs = true;
    walk.drawn += apart(spoken);
    const text = isAlternative ? spoken : asDrawn(spoken, style);
    if (!isAlternative && style.display === "inline") return text;
    return side === "::before" ? `${text} ` : ` ${text}`;
  }

  /** @param {Element} element @param {Walk} walk @returns {string} */
  function contentOf(element, walk) {
    const tag = element.localName;
    if (TEXTLESS_TAGS.has(tag) || walk.depth > tree.MAX_DEPTH || controls.isMarkedSecret(element)) return "";
    const { computed, display, visibility } = tree.styleOf(element);
    const isShut =
      tag === "details"
        ? !element.hasAttribute("open")
        : display !== "inline" && computed.contentVisibility === "hidden";
    const showsText = walk.readsHidden || (visibility === "visible" && !isShut);
    // With no layout, nothing tells which pieces run together.
    const isLaidOut = !walk.readsHidden || tree.isRendered(element);
    const mayDraw = isLaidOut && !walk.asWritten && generated.mayDraw(element);
    let text = mayDraw ? drawnText(element, "::before", walk) : "";
    walk.depth++;
    tree.eachChild(element, (/** @type {Text | Element} */ child) => {
      if (text.length > MAX_NAME * 2) return;
      const type = child.nodeType;
      if (type === Node.ELEMENT_NODE) text = joined(text, partOf(/** @type {Element} */ (child), walk));
      if (type !== Node.TEXT_NODE || !showsText) return;
      const { data } = /** @type {Text} */ (child);
      const words = data.replace(/\s+/g, " ");
      text = joined(text, words === " " ? words : isLaidOut ? asDrawn(words, computed) : apart(words));
    });
    walk.depth--;
    return mayDraw ? text + drawnText(element, "::after", walk) : text;
  }

  /** @param {Element} element @param {string} role */
  function isContainer(element, role) {
    if (role) return CONTAINER_ROLES.has(role);
    // A table with no headings only lays things out.
    if (element.localName === "table") return !!element.querySelector("th, thead, caption");
    return CONTAINER_TAGS.has(element.localName);
  }

  /** @param {Element} element @param {string} role @param {Walk} walk */
  function lendsContent(element, role, walk) {
    if (walk.isReferred) return true;
    if (!walk.isLoose && !walk.asWritten) {
      if (!isContainer(element, role)) return true;
      walk.departs = true;
      return false;
    }
    // A tree item is not named after the branch that it holds.
    if (/^(group|menu)$/.test(role) && walk.named.hasAttribute("role")) return false;
    return !walk.isLoose || !tree.isCollapsed(element);
  }

  /** @param {Element} element @param {string} role */
  function takesTitle(element, role) {
    if (role) return !PLAIN_ROLES.has(role);
    const tag = element.localName;
    if (tag === "img") return element.getAttribute("alt") !== "";
    return (
      TITLED_TAGS.has(tag) || CONTROL_TAGS.has(tag) || CONTAINER_TAGS.has(tag) || element.matches("[href], [tabindex]")
    );
  }

  /** What an element adds to the text around it, with the spaces that set it off. @param {Element} element @param {Walk} walk */
  function partOf(element, walk) {
    const tag = element.localName;
    const { display, visibility } = tree.styleOf(element);
    // A canvas's fallback is never drawn, but is there to be spoken.
    const isAbsent = !tree.isRendered(element) && (display === "none" || !element.closest("canvas"));
    if (isAbsent && !walk.readsHidden) return "";
    // Most of what a control holds is there for its style alone.
    const isPlain =
      STYLING_TAGS.has(tag) && element.getAttributeNames().every((name) => name === "class" || name === "style");
    const role = isPlain ? "" : declaredRole(element);
    const isBlock = tag === "br" || !/^(inline|contents|ruby|none|math)/.test(display);
    const gap = isBlock ? " " : "";
    if (!walk.readsHidden && !isPlain && isMuted(element)) return gap;
    if (!walk.readsHidden && visibility !== "visible") return gap + contentOf(element, walk) + gap;
    const isControl = role ? CONTROL_ROLES.has(role) : CONTROL_TAGS.has(tag);
    const isPicture = tag === "img" && !role && element.getAttribute("alt") !== "";
    const isRepeat = walk.seen.has(element) && !walk.isReferred;
    const text = isRepeat ? "" : isPlain && !walk.isLoose ? contentOf(element, walk) : textOf(element, role, walk);
    if (isBlock || isControl || isPicture) return ` ${text} `;
    return (display === "inline" || display === "ruby") && !isAbsent && tag !== "svg" && tag !== "canvas"
      ? text
      : apart(text);
  }

  /** An element's text, as a part of another's name. @param {Element} element @param {string} role @param {Walk} walk */
  function textOf(element, role, walk, isSource = false) {
    walk.seen.add(element);
    if (embedded.isSecret(element)) return "";
    if (element.localName === "slot") return contentOf(element, walk);
    const isNamed = element === walk.named;
    // A field's own value would rename it at every key.
    const value =
      isNamed && controls.isField(element)
        ? ""
        : embedded.currentValue(element, role, (/** @type {Element} */ part) => textOf(part, "", walk, true));
    const given = value || authorsName(element, walk) || nativeName(element, role, walk);
    if (given) return apart(given);
    const content = isSource || lendsContent(element, role, walk) ? contentOf(element, walk) : "";
    if (said(content)) return content;
    const title = isSource || walk.isReferred || takesTitle(element, role) ? attribute(element, "title") : "";
    return apart(title || (controls.isField(element) ? attribute(element, "placeholder") : "")) || content;
  }

  /** @param {Element} element @returns {Element[]} */
  function referredBy(element) {
    const ids = element.getAttribute("aria-labelledby") ?? element.getAttribute("aria-labeledby");
    if (ids === null) return [];
    // A script that sets the elements themselves leaves the attribute empty.
    if (!ids) return [...(element.ariaLabelledByElements ?? [])];
    const root = /** @type {Document} */ (element.getRootNode());
    return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
  }

  /** @param {Element[]} sources @param {Walk} walk @param {boolean} isReferred @returns {string} */
  function lentBy(sources, walk, isReferred) {
    const outer = { isReferred: walk.isReferred, readsHidden: walk.readsHidden };
    const texts = sources.map((source) => {
      Object.assign(walk, { isReferred, readsHidden: isHidden(source) });
      return isInSecret(source) ? "" : textOf(source, declaredRole(source), walk, true);
    });
    Object.assign(walk, outer);
    return texts.join(" ").trim();
  }

  /** @param {Element} element @param {Walk} walk */
  function authorsName(element, walk) {
    const sources = walk.isReferred ? [] : referredBy(element);
    return (sources.length && lentBy(sources, walk, true)) || attribute(element, "aria-label");
  }

  /** @param {Element} element @param {Walk} walk */
  function labelled(element, walk) {
    /** @type {Element[]} */
    const all = controls.labelsOf(element);
    if (!all.length) return "";
    const labels = all.filter((label) => !walk.seen.has(label));
    const shown = labels.filter((label) => !isHidden(label));
    // Chromium ignores a hidden label, though it is often all that tells what a field is for.
    const isNeeded = !shown.length && element === walk.named && !walk.isReferred;
    return lentBy(isNeeded ? labels : shown, walk, walk.isReferred);
  }

  /** @param {HTMLInputElement} input */
  function inputsWords(input) {
    if (controls.isInput(input, "button", "submit", "reset"))
      return input.getAttribute("value") ?? BUTTON_WORDS[input.type] ?? "";
    if (!controls.isInput(input, "image")) return "";
    return attribute(input, "alt") || attribute(input, "value") || attribute(input, "title") || BUTTON_WORDS.submit;
  }

  /** The name that HTML or SVG has its own way to give. @param {Element} element @param {string} role @param {Walk} walk @returns {string} */
  function nativeName(element, role, walk) {
    const tag = element.localName;
    const label = labelled(element, walk);
    if (label || role === "none" || role === "presentation") return label;
    if (tag === "input") return said(inputsWords(/** @type {HTMLInputElement} */ (element)));
    if (tag === "img" || tag === "area") return attribute(element, "alt");
    if (tag === "optgroup") return attribute(element, "label");
    if (tag === "option") return /** @type {HTMLOptionElement} */ (element).label;
    if (element instanceof SVGElement)
      return childCalled(element, "title")?.textContent?.trim() || attribute(element, "xlink:title");
    const caption = CAPTIONS.has(tag) && childCalled(element, CAPTIONS.get(tag));
    return (caption && partOf(caption, walk).trim()) || (tag === "table" ? attribute(element, "summary") : "");
  }

  /** @param {Element} element @param {Walk} walk */
  function ownContent(element, walk) {
    if (isInSecret(element)) return "";
    const only = /** @type {Text | null} */ (element.firstChild);
    // A label and nothing else, as most buttons and links are.
    if (only?.nodeType === Node.TEXT_NODE && !only.nextSibling && !shadowOf(element) && !generated.mayDraw(element)) {
      const isValue = controls.isMarkedSecret(element) || TEXTLESS_TAGS.has(element.localName);
      return isValue ? "" : said(asDrawn(only.data, tree.styleOf(element).computed));
    }
    return tree.isRendered(element) ? said(contentOf(element, walk)) : "";
  }

  /** @param {Element} element */
  function captionOf(element) {
    const caption = element.localName === "figure" && childCalled(element, "figcaption");
    return caption ? contentOf(caption, startAt(caption, true)) : "";
  }

  /** @param {Walk} walk @param {boolean} byContent @returns {string} */
  function compute(walk, byContent) {
    const element = walk.named;
    walk.seen.add(element);
    const name =
      authorsName(element, walk) ||
      nativeName(element, "", walk) ||
      (byContent && ownContent(element, walk)) ||
      attribute(element, "title") ||
      attribute(element, "placeholder") ||
      attribute(element, "aria-placeholder") ||
      attribute(element, "data-placeholder") ||
      captionOf(element);
    return tree.cut(tree.squash(name), MAX_NAME);
  }

  /** @type {WeakMap<Element, {name: string, written: string, drawn: string}>} */
  const departures = new WeakMap();

  /**
   * @param {Element} element
   * @param {boolean} byContent Whether what it holds may name it.
   * @param {boolean} isLoose For what has no name by its role, and so goes by all that it shows.
   */
  function nameOf(element, byContent, isLoose) {
    const walk = startAt(element, isLoose);
    const strict = compute(walk, byContent);
    if (!walk.departs) return strict;
    const written = compute(startAt(element, isLoose, true), byContent);
    const name = strict || written;
    departures.set(element, { name, written, drawn: tree.squash(walk.drawn) });
    return name;
  }

  /**
   * The name that `nameOf` has just given, split into what the markup says and what CSS draws.
   * @param {Element} element
   * @param {string} name
   */
  function sourcesOf(element, name) {
    const known = departures.get(element);
    return known?.name === name ? known : { written: name, drawn: "" };
  }

  /** The name that the author gave on purpose. @param {Element} element @returns {string} */
  const givenName = (element) => tree.squash(authorsName(element, startAt(element, false)));

  return { givenName, nameOf, sourcesOf };
};
