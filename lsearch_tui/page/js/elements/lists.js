// Lists of choices that the page draws itself, known by their ARIA roles and states.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const targets = use("targets");
  const richText = use("rich-text");
  const MAX_LISTED = 50;
  const MAX_PAGES = 200;
  const OPTIONS = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
  const POPUPS = "[role=listbox], [role=menu], [role=tree], [role=grid]";
  /**
   * @typedef {object} List
   * @property {HTMLInputElement} control
   * @property {Set<Element>} others the options that were showing before it opened
   * @property {Set<string>} seen the labels that it has offered
   * @property {string} wanted the label in hand
   * @property {string} before what it showed before that was clicked
   */

  /** @param {string} key @returns {List} */
  const listOf = (key) => targets.held(key).list;
  /** @param {Element} option @returns {string} */
  const labelOf = (option) => aria.nameOf(option, "option");
  /** @param {Element} option */
  const summary = (option) => ({ value: option.getAttribute("data-value") ?? labelOf(option), label: labelOf(option) });
  /** @param {Element} option */
  const markOf = (option) => controls.ariaState(option, "checked") ?? controls.ariaState(option, "selected");
  /** @param {Element} control */
  const isInline = (control) => aria.roleOf(control) === "listbox" && control.ariaExpanded === null;
  /** @param {Element} control */
  const expandedOf = (control) => control.ariaExpanded ?? control.closest("[role=combobox]")?.ariaExpanded ?? null;
  /** @param {Element} element */
  const isTypable = (element) => controls.isField(element) && !controls.isReadOnly(element);
  /** @param {Element} root @param {string} selector @returns {Element[]} */
  const visibleIn = (root, selector) => tree.queryAll(selector, tree.roots(root)).filter(tree.isVisible);

  /** A component's list holds only a slot, and its options are the page's. @param {Element} root @param {string} selector @returns {Element[]} */
  const drawnIn = (root, selector) =>
    tree
      .elementsIn(root)
      .flatMap((/** @type {Element} */ part) => [
        ...(part.matches(selector) && tree.isVisible(part) ? [part] : []),
        ...drawnIn(part, selector),
      ]);

  /** @param {Element} element @param {string[]} names @returns {Element[]} */
  function linkedFrom(element, ...names) {
    const root = /** @type {Document} */ (element.getRootNode());
    const ids = names.flatMap((name) => element.getAttribute(name)?.split(/\s+/) ?? []);
    return ids.flatMap((id) => root.getElementById(id) ?? []);
  }

  /** @param {Element} control */
  function popupsOf(control) {
    const owners = [control, control.closest("[role=combobox]") ?? control];
    const linked = owners.flatMap((owner) => linkedFrom(owner, "aria-controls", "aria-owns"));
    // A list before the last one shows what is chosen already.
    const inner = isInline(control) ? [control] : [...owners[1].querySelectorAll(POPUPS)].slice(-1);
    return [...new Set([...linked, ...inner])].filter((popup) => popup === control || !popup.contains(control));
  }

  /** A list too long to draw may keep its roles in an unseen copy, beside plain rows. @param {Element} popup */
  function plainRowsBeside(popup) {
    const parent = popup.parentElement;
    if (!parent || tree.isVisible(popup) || !tree.isRendered(popup) || tree.isPage(parent)) return [];
    const isRow = (/** @type {Element} */ node) => !node.firstElementChild && node.textContent?.trim();
    return visibleIn(parent, "*").filter((node) => isRow(node) && !popup.contains(node));
  }

  /** @param {Pick<List, "control" | "others">} list */
  function optionsOf({ control, others }) {
    const popups = popupsOf(control);
    const own = popups.flatMap((popup) => drawnIn(popup, popup.role === "grid" ? "[role=row]" : OPTIONS));
    if (own.length || isInline(control)) return [...new Set(own)];
    if (popups.length) {
      const apart = popups.filter((popup) => !popup.parentElement?.contains(control));
      return expandedOf(control) === "true" ? apart.flatMap(plainRowsBeside) : [];
    }
    return visibleIn(document.documentElement, OPTIONS).filter((option) => !others.has(option));
  }

  /** @param {List} list */
  const isOpen = (list) => (expandedOf(list.control) ?? String(optionsOf(list).length > 0)) === "true";

  /** @param {List} list @returns {HTMLInputElement | null} */
  function searchBoxOf({ control }) {
    if (isTypable(control)) return control;
    const holder = tree.focused();
    if (isInline(control) || !holder || !isTypable(holder)) return null;
    const popups = popupsOf(control);
    const isLinked = popupsOf(holder).some((popup) => popups.includes(popup) || !popups.length);
    return isLinked || [control, ...popups].some((part) => tree.contains(part, holder)) ? holder : null;
  }

  /** The texts in or around a control, apart from its label and its list. @param {Element} control @returns {string[]} */
  function partsWithin(control, scope = control) {
    const aside = [...popupsOf(control), ...linkedFrom(control, "aria-describedby")];
    /** @param {Text | string} piece */
    const isOwn = (piece) =>
      typeof piece !== "string" &&
      !aside.some((part) => part.contains(piece)) &&
      !piece.parentElement?.closest("select, label, legend, [aria-live]")?.matches(":not(:has([role=combobox]))");
    const texts = richText
      .piecesOf(scope)
      .filter(isOwn)
      .map((/** @type {Text} */ node) => tree.squash(node.data));
    return texts.filter((/** @type {string} */ part) => /[^\s×\u200b]/.test(part));
  }

  /** What the closed control shows. A bare input has that drawn beside it. @param {List} list */
  function partsShown({ control }) {
    if (controls.isField(control) && control.value) return [control.value];
    for (const scope of [...tree.lineage(control)].slice(0, control.textContent?.trim() ? 1 : 4)) {
      if (tree.isPage(scope) || scope.localName === "form") break;
      if (scope !== control && visibleIn(scope, "input:not([aria-hidden]), select, textarea").length > 1) break;
      const parts = partsWithin(control, scope);
      if (parts.length) return parts;
    }
    return [];
  }

  /** @param {List} list @param {string} label */
  function shows(list, label) {
    const parts = partsShown(list);
    return [parts.join(" "), ...parts, ...parts.flatMap((part) => part.split(/, ?/))].includes(label);
  }

  /** A read-only field may say no more than "2 selected", so only the marks can tell. @param {List} list */
  const isSummed = (list) => controls.isField(list.control) && !isTypable(list.control) && isMultiple(list);

  /** `aria-selected` alone may only mean that the keyboard is on it. @param {List} list @param {Element} option */
  function isChosen(list, option) {
    if (isInline(list.control)) return markOf(option) === true;
    if (isSummed(list)) return markOf(option) === true;
    if (!controls.isField(list.control)) return shows(list, labelOf(option));
    return !list.control.value && markOf(option) === true && shows(list, labelOf(option));
  }

  /** @param {List} list */
  const isMultiple = (list) =>
    [list.control, ...popupsOf(list.control), ...optionsOf(list).slice(0, 1)].some((part) =>
      tree.closest(part, "[aria-multiselectable=true]"),
    );

  /** By label, by value, then by a line of an option that has several. @param {List} list @param {string} text */
  function matching(list, text) {
    const wanted = tree.squash(text).toLowerCase();
    const options = optionsOf(list);
    for (const option of options) list.seen.add(labelOf(option));
    /** @type {((option: Element) => boolean)[]} */
    const tests = [
      (option) => labelOf(option) === tree.squash(text),
      (option) => option.getAttribute("data-value") === text,
      (option) => labelOf(option).toLowerCase() === wanted,
      (option) => richText.textOf(option).toLowerCase().split("\n").includes(wanted),
    ];
    return tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
  }

  /** @param {() => unknown} test @param {number} ms */
  async function until(test, ms) {
    const began = performance.now();
    while (!test() && performance.now() - began < ms) await tree.nextFrame();
    return !!test();
  }

  /** The widget that stands in for a hidden <select> comes after it, or around it. @param {Element} select */
  function standIn(select) {
    const next = select.nextElementSibling;
    return (
      tree.closest(tree.parentOf(select), controls.isDrawnList) ??
      (next && controls.controlIn(next, controls.isDrawnList))
    );
  }

  /** False for a drawn list, which is then held. @param {string} key */
  function isNative(key) {
    const hold = targets.held(key);
    const { origin } = hold;
    const select = controls.controlIn(origin, (/** @type {Element} */ node) => node.localName === "select");
    const drawn =
      controls.controlIn(origin, controls.isDrawnList) ?? (isTypable(origin) && origin.closest("[role=combobox]"));
    const isUsable = select && drawn !== origin && tree.isVisible(select) && !select.closest("[aria-hidden=true]");
    const widget = !isUsable && (drawn || (select && standIn(select)));
    if (!widget) return true;
    // In the older pattern the role is a wrapper's, and the field within it shows the choice.
    const isWrapper = !isInline(widget) && !widget.querySelector("select") && !partsWithin(widget).length;
    const [field] = isWrapper ? visibleIn(widget, "input").filter(controls.isField) : [];
    const control = field ?? widget;
    hold.element = control;
    targets.checkUsable(hold, { visible: !controls.isField(control) || !tree.isRendered(control) });
    const others = expandedOf(control) === "true" ? [] : visibleIn(document.documentElement, OPTIONS);
    hold.list = { control, others: new Set(others), seen: new Set(), wanted: "", before: "" };
    return false;
  }

  /** @param {string} key @param {number} ms to wait for it to open */
  async function state(key, ms) {
    const list = listOf(key);
    await until(() => isOpen(list), ms);
    const extra = isMultiple(list) ? optionsOf(list).filter((option) => markOf(option) && isChosen(list, option)) : [];
    return {
      called: targets.called(targets.held(key)),
      isSecret: controls.takesSecret(list.control),
      isInline: isInline(list.control),
      isOpen: isOpen(list),
      isMultiple: isMultiple(list),
      isSearchable: !!searchBoxOf(list),
      isMac: navigator.platform.startsWith("Mac"),
      text: isTypable(list.control) ? list.control.value : null,
      shown: partsShown(list)
        .map((part) => part.replace(/^[,;] ?| ?[,;]$/g, ""))
        .filter(Boolean)
        .join(", "),
      chosen: extra.map(summary),
      offered: [...list.seen].slice(0, MAX_LISTED),
    };
  }

  /** A long list may draw only the options in view. @param {List} list @param {() => unknown} isFound */
  async function scrollThrough(list, isFound) {
    const [first] = optionsOf(list);
    const scrolls = (/** @type {Element} */ node) =>
      node.scrollHeight > node.clientHeight + 1 && tree.styleOf(node).overflow !== "visible";
    const pane = first && tree.closest(tree.parentOf(first), scrolls);
    if (!pane || tree.isPage(pane) || (pane !== list.control && pane.contains(list.control))) return;
    if (optionsOf(list).length * first.getBoundingClientRect().height > pane.scrollHeight * 0.8) return;
    for (let page = 0; page < MAX_PAGES && !isFound(); page++) {
      if (page * pane.clientHeight >= pane.scrollHeight) return;
      pane.scrollTo({ top: page * pane.clientHeight, behavior: "instant" });
      await tree.nextFrame();
      await tree.nextFrame();
    }
  }

  /** @param {string} key @param {string} text @param {number} ms to wait for it; 0 only glances */
  async function find(key, text, ms) {
    const list = listOf(key);
    const isFound = () => matching(list, text).length;
    if (!(await until(isFound, ms / 5)) && ms) await scrollThrough(list, isFound);
    // A list that is empty, or says that it is busy, may be waiting for its server.
    const isWaiting = () => !optionsOf(list).length || popupsOf(list.control).some((it) => it.ariaBusy === "true");
    if (!(await until(isFound, ms))) await until(() => isFound() || !isWaiting(), ms);
    const found = matching(list, text);
    const usable = found.filter((option) => !controls.isDisabled(option));
    const named = `${JSON.stringify(tree.cut(text, 200))} in ${targets.called(targets.held(key))}`;
    if (usable.length > 1) {
      const hint = "Open the list, and `click` the one you mean.";
      throw { code: "element_ambiguous", message: `${usable.length} options are called ${named}.`, hint };
    }
    if (found.length > usable.length && !usable.length)
      throw { code: "element_disabled", message: `The option ${named} is disabled.` };
    // A list of tags no longer offers those that it has.
    const isTag = isMultiple(list) && !list.control.value && shows(list, text);
    if (!usable.length) return isTag ? { value: text, label: text, isChosen: true } : null;
    Object.assign(list, { wanted: labelOf(usable[0]), before: partsShown(list).join() });
    return { ...summary(usable[0]), isChosen: isChosen(list, usable[0]) };
  }

  /** A bare input may be a speck in the box that takes the click, or lie under its text. @param {Element} control */
  function faceOf(control) {
    const { x, y, width, height } = control.getBoundingClientRect();
    const hit = tree.elementAt(x + width / 2, y + height / 2);
    /** @type {HTMLElement[]} */
    const near = [...tree.lineage(control)].slice(0, 4).filter((node) => node.offsetWidth > 20);
    return near.find((node) => node.contains(hit) && node.offsetHeight < height + 30) ?? near[0] ?? control;
  }

  /** Holds a part of the list under a key of its own. @param {string} key @param {string} part */
  function holdPart(key, part) {
    const list = listOf(key);
    const option = () => matching(list, list.wanted).find((it) => !controls.isDisabled(it));
    const finders = {
      control: () => list.control,
      face: () => faceOf(list.control),
      search: () => searchBoxOf(list),
      option,
    };
    const element = finders[/** @type {keyof typeof finders} */ (part)]();
    const { label } = targets.held(key);
    if (!element) throw targets.notYet("element_not_found", `The list of ${label} closed, or lost its ${part}.`, 1);
    const { role, name } = targets.keep(`${key} ${part}`, element, part === "option" ? "The option" : label);
    return { role, name };
  }

  /** Whether the clicked option is now as wanted. @param {string} key @param {boolean} isWanted @param {number} ms */
  async function hasTaken(key, isWanted, ms) {
    const list = listOf(key);
    const { control, wanted, before } = list;
    const test = () => {
      const [option] = matching(list, wanted);
      if (!control.isConnected) return true;
      if (isInline(control))
        return !option || (markOf(option) ?? linkedFrom(control, "aria-activedescendant")[0] === option) === isWanted;
      if (option && isSummed(list) && markOf(option) !== undefined) return markOf(option) === isWanted;
      if (!isWanted) return !shows(list, wanted);
      if (option && isOpen(list) && isMultiple(list) && markOf(option) !== undefined)
        return markOf(option) || (!control.value && shows(list, wanted));
      const now = partsShown(list).join();
      if (shows(list, wanted)) return now !== before || !isOpen(list);
      // It may show the choice in other words, such as a code, but not as another of its options.
      return (
        !!now &&
        now !== before &&
        !isOpen(list) &&
        ![...list.seen].some((label) => !before.includes(label) && shows(list, label))
      );
    };
    await tree.nextFrame();
    if (!(await until(test, ms))) return false;
    if (!isTypable(control) || control.value !== before || !before) return true;
    // The text is what was typed, so only leaving the field tells whether the page keeps it.
    await leave(key);
    return control.value === before;
  }

  /** @param {string} key @param {string[]} labels */
  function holdsAll(key, labels) {
    const list = listOf(key);
    /** @param {string} label */
    const isMarked = (label) => isMultiple(list) && matching(list, label).some(markOf);
    return labels.every((label) => isMarked(label) || (!isInline(list.control) && shows(list, label)));
  }

  /** @param {string} key */
  async function leave(key) {
    listOf(key).control.blur();
    await tree.nextFrame();
  }

  /** For a field that was given text: the options that it offers, or null if it has no list. @param {Element} field */
  function offeredBy(field) {
    const hasList = field.closest("[role=combobox]") || /list|both/.test(field.ariaAutoComplete ?? "");
    if (!hasList || !controls.isField(field)) return null;
    const options = popupsOf(field).length
      ? optionsOf({ control: /** @type {HTMLInputElement} */ (field), others: new Set() })
      : [];
    return options.slice(0, 10).map(labelOf);
  }

  return { find, hasTaken, holdPart, holdsAll, isNative, leave, offeredBy, state };
};
