// Finds what can be acted on in this document, in the order that it is drawn.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const rows = use("rows");
  const revealed = use("revealed");
  const { Node } = window;
  const MAX_NODES = 200_000;
  const MAX_ITEMS = 20_000;

  const LEAVES = new Set(["select", "textarea", "iframe", "frame", "script", "style", "head"]);
  const LANDMARKS = /^(h[1-3]|main|nav|form)$/;
  const POINTER_EVENTS = [
    "click",
    "dblclick",
    "contextmenu",
    "mousedown",
    "mouseup",
    "pointerdown",
    "pointerup",
  ];
  const HOVER_EVENTS = ["mouseenter", "mouseover", "pointerenter", "pointerover"];
  const HANDLERS =
    "[onclick], [ondblclick], [onmousedown], [onpointerdown], [oncontextmenu], [data-action]";
  const DROP_ZONE = `[ondrop], [dropzone], [aria-dropeffect], [class*=dropzone i], [class*=drop-zone i],
    [class*=droppable i], [data-rbd-droppable-id], [data-rfd-droppable-id]`;
  const MARKED = `${HANDLERS}, ${DROP_ZONE}, [draggable=true], [tabindex], video[controls], audio[controls]`;

  // A framework's root listens for everything, on behalf of whatever is inside.
  const isFrameworkRoot = (events) =>
    ["click", "drop", "dragstart", "contextmenu", "pointerup"].every((type) => events.has(type));

  function listensFor(element, types) {
    const events = revealed.listeners.get(element);
    return !!events && !isFrameworkRoot(events) && types.some((type) => events.has(type));
  }

  function scrolls(element) {
    if (!/auto|scroll/.test(tree.styleOf(element).overflow)) return false;
    if (element.scrollHeight > element.clientHeight + 1) return true;
    return element.scrollWidth > element.clientWidth + 1 && !!aria.givenName(element);
  }

  // Why an element is worth listing, apart from its role.
  function traitsOf(element, tag, cursor, outer) {
    const traits = {};
    if (tag === "body" || tag === "html") return traits;
    if (tag !== "textarea" && scrolls(element)) traits.scrollable = true;
    if (cursor !== outer.cursor) {
      if (cursor === "pointer") traits.clickable = true;
      if (/^(grab|move|all-scroll)$/.test(cursor)) traits.draggable = true;
    }
    if (element.hasAttributes() && element.matches(MARKED)) {
      if (element.matches(HANDLERS)) traits.clickable = true;
      if (element.getAttribute("draggable") === "true") traits.draggable = true;
      if (element.matches(DROP_ZONE)) traits.dropZone = true;
      if (element.tabIndex >= 0 && !traits.scrollable && !traits.draggable) traits.clickable = true;
    }
    if (revealed.listeners.has(element)) {
      if (listensFor(element, ["drop", "dragover"])) traits.dropZone = true;
      if (listensFor(element, POINTER_EVENTS)) traits.listens = true;
      else if (listensFor(element, HOVER_EVENTS)) traits.hoverable = true;
    }
    return traits;
  }

  // Selectors for what reveals something else when hovered, from rules such as `li:hover > ul`.
  const triggersBySheet = new WeakMap();
  function triggersIn(rules) {
    return [...rules].flatMap((rule) => {
      if (!rule.selectorText) return rule.cssRules ? triggersIn(rule.cssRules) : [];
      if (!rule.selectorText.includes(":hover")) return [];
      const { display, visibility } = rule.style;
      if (visibility !== "visible" && (!display || display === "none")) return [];
      return rule.selectorText
        .split(",")
        .flatMap((part) => /^(.*[^\s>+~]):hover[\s>+~]/.exec(part)?.[1] ?? []);
    });
  }

  const hoverTriggers = tree.perRun((root) => {
    const found = new Set();
    for (const sheet of [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])]) {
      try {
        const { length } = sheet.cssRules;
        if (triggersBySheet.get(sheet)?.length !== length) {
          triggersBySheet.set(sheet, { length, selectors: triggersIn(sheet.cssRules).join() });
        }
        const { selectors } = triggersBySheet.get(sheet);
        if (selectors)
          root.querySelectorAll(`:is(${selectors})`).forEach((node) => found.add(node));
      } catch {
        // Another site's style sheet cannot be read.
      }
    }
    return found;
  });

  // The like children of a list that listens on their behalf.
  function delegatesOf(element) {
    let children = tree.elementsIn(element);
    if (element.localName === "table")
      children = [...element.tBodies].flatMap((body) => [...body.rows]);
    if (children.length === 1)
      return children[0].matches(rows.ROW) ? children : delegatesOf(children[0]);
    const alike = [...Map.groupBy(children, rows.shapeOf).values()].filter(
      (group) => group.length > 1,
    );
    if (element.localName === "tr") return [];
    return alike
      .flat()
      .filter((child) => !child.matches("p, b, i, em, strong, br, path") || child.hasAttributes());
  }

  // Whether it says something that none of the controls inside it say.
  const hasOwnText = (element) =>
    !!tree.textOf(element, 10, (part) =>
      part !== element && (aria.isWidget(part) || part.control) ? "" : null,
    );

  const hasListeningTwin = (element) =>
    [element.previousElementSibling, element.nextElementSibling].some(
      (other) =>
        other && rows.shapeOf(other) === rows.shapeOf(element) && listensFor(other, POINTER_EVENTS),
    );

  // A drop zone or a scroller goes by its heading, since what it holds comes and goes.
  function headingOf(element, naming) {
    const skipped = (part) =>
      part !== element && (part.draggable || aria.isWidget(part) || part.matches(rows.ROW));
    const heading = element.querySelector(rows.HEADING);
    if (heading && !tree.closest(heading, (node) => element.contains(node) && skipped(node))) {
      return tree.textOf(heading, 80);
    }
    return naming === "zone" ? tree.textOf(element, 80, (part) => (skipped(part) ? "" : null)) : "";
  }

  // `naming` is "role" for what ARIA names, "content" for what goes by its text, "zone" or "scroller".
  function identify(element, naming, role = aria.roleOf(element)) {
    let name = aria.nameOf(
      element,
      role,
      naming === "content" || (naming === "role" && aria.NAMED_BY_CONTENT.has(role)),
    );
    if (!name && (naming === "zone" || naming === "scroller")) name = headingOf(element, naming);
    return { element, role, name, naming };
  }

  // How to name an element that was picked by a selector.
  const namingOf = (element) =>
    aria.isWidget(element) || controls.isEditor(element) ? "role" : "content";

  // A field that only carries a drawn control's value to its form, out of reach of eye, ear and Tab.
  const isCarrier = (element) =>
    element.localName === "input" &&
    element.ariaHidden === "true" &&
    element.tabIndex < 0 &&
    tree.styleOf(element).computed.opacity === "0";

  // `withText` also gives the `root` of what was walked, and lists inert controls.
  function survey({ all, withText }) {
    const slots = [];
    const delegated = new Set();
    const modal = controls.topModal(document);
    const regions = [];
    const pageTriggers = hoverTriggers(document);
    let nodes = 0;
    let listed = 0;
    let cut = null;

    function list(slot, element, role, naming, traits, state) {
      let box = tree.boxOf(element);
      if (controls.isInput(element, "checkbox", "radio", "file", "textarea")) {
        const isShown = (each) =>
          each === element ? !state.folded && tree.isDrawn(each, box) : tree.isVisible(each);
        const surface = controls.surfacesOf(element).find(isShown);
        if (!surface) return false;
        if (surface !== element) box = tree.boxOf(surface);
      } else if (state.folded || !tree.isDrawn(element, box) || isCarrier(element)) return false;
      if (state.inert && !all && !withText) return false;
      if (state.inert) traits.inert = true;
      slots[slot] = { ...identify(element, naming, role), traits, box };
      listed++;
      return true;
    }

    // Returns how many controls are listed at and under the element.
    function visit(element, outer, depth) {
      if (++nodes > MAX_NODES) cut = `${MAX_NODES.toLocaleString("en")} nodes`;
      else if (listed >= MAX_ITEMS) cut = `${MAX_ITEMS.toLocaleString("en")} elements`;
      else if (depth > tree.MAX_DEPTH) cut = `${tree.MAX_DEPTH} levels of nesting`;
      else return inspect(element, outer, depth);
      return 0;
    }

    function inspect(element, outer, depth) {
      const tag = element.localName;
      const style = tree.styleOf(element);
      if (tag === "input") controls.isSecret(element);
      if (style.display === "none" && tag !== "input") return 0;
      const folded = outer.folded && tree.isClippedBy(outer.folded, element) ? outer.folded : null;
      const inert = element === modal ? false : outer.inert || element.hasAttribute("inert");
      const { cursor } = style.computed;
      const state = { cursor, folded, inert, inControl: outer.inControl };
      const walked = withText && { element, children: [], isFolded: !!folded };
      if (walked) outer.walked.children.push(walked);
      if (tag === "iframe" || tag === "frame") {
        if (!folded && (all || withText || !inert) && tree.isDrawn(element))
          slots.push({ element, isFrame: true, traits: { inert } });
        return 1;
      }

      const role = aria.roleOf(element);
      const slot = slots.length;
      const isEditor = controls.isEditor(element);
      const isControl = aria.WIDGETS.has(role) || isEditor;
      const traits = traitsOf(element, tag, cursor, outer);
      if (outer.triggers.has(element) || pageTriggers.has(element)) traits.hoverable = true;
      const { listens, hoverable, clickable, ...shown } = traits;
      const isDelegate = delegated.has(element);
      const isLandmark = all && (LANDMARKS.test(tag) || element.hasAttribute("role"));
      const isRegion =
        role === "region" || (/^(list|group)$/.test(role) && element.hasAttribute("aria-label"));
      if (isControl || isDelegate || isLandmark || isRegion || Object.keys(traits).length)
        slots.push(null);
      if (isControl) list(slot, element, role, "role", shown, state);

      const delegates =
        listens && !isControl && !outer.inControl && !hasListeningTwin(element)
          ? delegatesOf(element)
          : [];
      for (const delegate of delegates) delegated.add(delegate);
      let inside = 0;
      const shadow = revealed.shadowOf(element);
      const isLeaf = LEAVES.has(tag);
      if (!isLeaf && (element.firstElementChild || tag === "slot" || shadow)) {
        const inner = {
          ...state,
          walked,
          triggers: shadow ? hoverTriggers(shadow) : outer.triggers,
          folded: folded ?? (tree.isCollapsed(element) ? element : null),
          inControl:
            outer.inControl || isEditor || (isControl && /^(button|link|option|tab|(menuitem)?(radio|checkbox)|switch)$/.test(role)),
        };
        tree.eachChild(element, (child) => {
          if (child.nodeType === Node.ELEMENT_NODE) inside += visit(child, inner, depth + 1);
          else if (walked && child.nodeType === Node.TEXT_NODE) walked.children.push(child);
        });
      } else if (walked && !isLeaf) {
        for (let child = element.firstChild; child; child = child.nextSibling)
          if (child.nodeType === Node.TEXT_NODE) walked.children.push(child);
      }
      if (isControl) return inside + 1;
      if (slots.length === slot || slots[slot] !== null) return inside;

      const standsForControl = tag === "label" && element.control && (inside || element.htmlFor);
      const reacts =
        !outer.inControl &&
        !standsForControl &&
        (clickable || listens || isDelegate || hoverable) &&
        (!inside ||
          ((clickable || (isDelegate && element.matches(rows.ROW)) || hasListeningTwin(element)) &&
            hasOwnText(element)));
      if (reacts && (clickable || listens || isDelegate)) shown.clickable = true;
      else if (reacts) shown.hoverable = true;
      const byContent = shown.draggable || (reacts && !shown.dropZone && !shown.scrollable);
      const naming = byContent
        ? "content"
        : shown.dropZone
          ? "zone"
          : shown.scrollable
            ? "scroller"
            : null;
      if (naming) return inside + list(slot, element, role, naming, shown, state);
      if (isLandmark && list(slot, element, role, "role", shown, state)) slots[slot].isExtra = true;
      else if (isRegion) regions.push(() => list(slot, element, role, "role", shown, state));
      return inside;
    }

    const walked = { children: [] };
    if (document.documentElement)
      visit(document.documentElement, { inert: !!modal, triggers: pageTriggers, walked }, 0);
    // Where something can be dragged, any named region may be where it goes.
    if (slots.some((slot) => slot?.traits?.draggable))
      for (const listRegion of regions) listRegion();
    latest = slots.filter(Boolean);
    return { found: latest, cut, root: walked.children[0] };
  }

  let latest = [];
  const lastListed = () => latest;

  return { identify, lastListed, listensFor, namingOf, survey };
};
