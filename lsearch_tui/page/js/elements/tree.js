// The page as it is drawn: through shadow roots and slots, without what CSS hides.
(use) => {
  const { shadowOf } = use("revealed");
  // Looking these up on `window` each time is slow, since it first searches the page's ids.
  const { Node } = window;
  const getComputedStyle = window.getComputedStyle.bind(window);
  const MAX_DEPTH = 500;
  const UNSPOKEN = new Set([
    "script",
    "style",
    "noscript",
    "template",
    "head",
    "textarea",
    "iframe",
  ]);

  const isInline = (display) => display === "inline" || display === "contents";
  const isPage = (element) => element === document.body || element === document.documentElement;
  const squash = (text) => (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();

  function cut(text, limit) {
    if (text.length <= limit) return text;
    return text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "") + "…";
  }

  // Remembers results until the script next yields, which is as long as the page cannot change.
  function perRun(compute) {
    let known = null;
    return (key) => {
      if (!known) {
        known = new Map();
        queueMicrotask(() => (known = null));
      }
      let value = known.get(key);
      if (value === undefined) known.set(key, (value = compute(key)));
      return value;
    };
  }

  // Each read of a computed style is a call into the browser, so the usual ones are made once.
  const styleOf = perRun((element) => {
    const computed = getComputedStyle(element);
    const { display, overflow, visibility } = computed;
    return { computed, display, overflow, visibility };
  });

  function parentOf(node) {
    const parent = node.parentElement;
    if (!parent) return node.parentNode?.host ?? null;
    const root = shadowOf(parent);
    if (!root) return parent;
    const holds = (slot) => slot.assignedNodes().includes(node);
    return node.assignedSlot ?? [...root.querySelectorAll("slot")].find(holds) ?? parent;
  }

  function eachChild(element, visit) {
    const assigned = element.localName === "slot" ? element.assignedNodes?.() : null;
    if (assigned?.length) return assigned.forEach((node) => visit(node));
    for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling) {
      visit(node);
    }
  }

  function elementsIn(element) {
    const found = [];
    eachChild(element, (node) => node.nodeType === Node.ELEMENT_NODE && found.push(node));
    return found;
  }

  function* lineage(element) {
    for (let node = element; node; node = parentOf(node)) yield node;
  }

  function closest(element, test) {
    for (let node = element; node; node = parentOf(node)) {
      if (typeof test === "string" ? node.matches(test) : test(node)) return node;
    }
    return null;
  }

  const contains = (outer, inner) => !!closest(inner, (node) => node === outer);

  const rootsFrom = perRun((root) => gatherRoots(root, []));
  const roots = (root = document) => rootsFrom(root);

  function gatherRoots(root, found) {
    found.push(root);
    for (const element of root.querySelectorAll("*")) {
      const inner = shadowOf(element);
      if (inner) gatherRoots(inner, found);
    }
    return found;
  }

  function queryAll(selector, scopes = roots()) {
    try {
      return scopes.flatMap((scope) => [...scope.querySelectorAll(selector)]);
    } catch {
      throw {
        code: "invalid_argument",
        message: `Not a ref, words or a CSS selector: ${JSON.stringify(cut(selector, 200))}.`,
        hint: 'Give a ref from `look`, such as @e3, words such as `button "Save"`, or standard CSS.',
      };
    }
  }

  function elementAt(x, y) {
    let element = document.elementFromPoint(x, y);
    for (let root; element && (root = shadowOf(element));) {
      let inner = root.elementFromPoint(x, y);
      // Slotted text answers as its host, though an element of the shadow tree draws it.
      if (inner === element) inner = root.elementsFromPoint(x, y).find((hit) => root.contains(hit));
      if (!inner) break;
      element = inner;
    }
    return element;
  }

  function focused() {
    let element = document.activeElement;
    for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
    return element;
  }

  const isRendered = perRun(
    (element) => styleOf(element).display === "contents" || element.checkVisibility(),
  );

  // A closed accordion: its content is laid out, in a box that shows none of it.
  function isCollapsed(element) {
    const { overflow, display } = styleOf(element);
    if (overflow === "visible" || isInline(display) || isPage(element)) return false;
    const [across, down = across] = overflow.split(" ");
    return (
      (down !== "visible" && !element.clientHeight) ||
      (across !== "visible" && !element.clientWidth)
    );
  }

  // Whether an element is still clipped away, given that `box`, above it, is collapsed.
  function isClippedBy(box, element) {
    const { position } = styleOf(element).computed;
    if (position === "fixed") return false;
    return position !== "absolute" || !element.offsetParent || contains(box, element.offsetParent);
  }

  function isFoldedAway(element) {
    const path = [...lineage(element)].reverse();
    let box = null;
    for (const node of path) {
      if (box && !isClippedBy(box, node)) box = null;
      if (!box && node !== element && isCollapsed(node)) box = node;
    }
    return !!box;
  }

  // The box that an element takes up; one without a size of its own takes that of its content.
  function boxOf(element) {
    const box = element.getBoundingClientRect();
    if ((box.width && box.height) || !element.firstChild) return box;
    if (styleOf(element).overflow !== "visible") return box;
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getBoundingClientRect();
  }

  // As `isVisible`, for a caller that already knows the element's ancestors to be open.
  function isDrawn(element, box = boxOf(element)) {
    const style = styleOf(element);
    if (!box.width || !box.height || style.visibility !== "visible") return false;
    if (element.checkVisibility({ opacityProperty: true })) return true;
    // Faded out and deaf to the pointer is how many closed menus hide.
    return isRendered(element) && style.computed.pointerEvents !== "none";
  }

  const isVisible = (element) => isDrawn(element) && !isFoldedAway(element);

  // What a reader sees of a node. `instead(element)` may give the text of an element itself.
  function textOf(start, limit = Infinity, instead = null) {
    let text = "";
    let isSpaced = true;
    const add = (more) => {
      if (!more || (isSpaced && more === " ")) return;
      text += more;
      isSpaced = more.endsWith(" ");
    };
    const visit = (node, shown, depth) => {
      if (text.length > limit * 2) return;
      const type = node.nodeType;
      if (type === Node.TEXT_NODE && shown) add(node.data.replace(/\s+/g, " "));
      if (type !== Node.ELEMENT_NODE || depth > MAX_DEPTH || !isRendered(node)) return;
      const [tag, style] = [node.localName, styleOf(node)];
      const visible = style.visibility === "visible";
      const given = visible ? instead?.(node) : null;
      const gap = isInline(style.display) && tag !== "br" ? "" : " ";
      if (given != null) add(given ? ` ${given} ` : gap);
      else if (!UNSPOKEN.has(tag) && !isCollapsed(node)) {
        const open = visible && (tag === "details" ? node.open : node.hidden !== "until-found");
        add(gap);
        eachChild(node, (child) => visit(child, open, depth + 1));
        add(gap);
      }
    };
    visit(start, true, 0);
    return cut(squash(text), limit);
  }

  // The next painted frame, or a moment in a frame that is out of sight and so paints none.
  const nextFrame = () =>
    new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 50);
    });

  return {
    MAX_DEPTH,
    UNSPOKEN,
    boxOf,
    closest,
    contains,
    cut,
    eachChild,
    elementAt,
    elementsIn,
    focused,
    isClippedBy,
    isCollapsed,
    isDrawn,
    isFoldedAway,
    isPage,
    isRendered,
    isVisible,
    lineage,
    nextFrame,
    parentOf,
    perRun,
    queryAll,
    roots,
    squash,
    styleOf,
    textOf,
  };
};
