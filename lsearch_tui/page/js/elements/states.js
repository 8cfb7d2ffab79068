// What a screen reader would say of a control, after its role and name.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const MAX_OPTIONS = 50;
  const MAX_REMARK = 1000;
  const RANGES = /^(slider|spinbutton|scrollbar)$/;

  /** @typedef {Record<string, unknown>} Entry */

  const focusIn = tree.perRun(() => (tree.focused() === document.body ? null : tree.focused()));

  /** @param {Element} element @param {string} attribute @returns {HTMLElement[]} */
  function namedBy(element, attribute) {
    const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
    return ids.flatMap((id) => /** @type {Document} */ (element.getRootNode()).getElementById?.(id) ?? []);
  }

  /** @param {HTMLElement[]} sources */
  function textIn(sources) {
    const texts = sources.map((source) => {
      if (controls.isMarkedSecret(source) || source.matches("input, textarea")) return "";
      return tree.isRendered(source) ? tree.textOf(source, MAX_REMARK) : source.textContent;
    });
    return tree.cut(tree.squash(texts.join(" ")), MAX_REMARK);
  }

  /** The elements that say what is wrong with an invalid field. @param {Element} element */
  function complaintsOf(element) {
    const stated = namedBy(element, "aria-errormessage").filter(tree.isVisible);
    return stated.length ? stated : namedBy(element, "aria-describedby").filter(tree.isVisible);
  }

  /** @param {Entry} entry @param {HTMLInputElement} element */
  function addValidity(entry, element) {
    const isRefused = element.willValidate && !element.validity.valid && element.matches(":user-invalid");
    if (!isRefused && /^(false|)$/.test(element.getAttribute("aria-invalid") ?? "")) return;
    entry.invalid = true;
    // The browser's own message may quote the value.
    const mayQuote = controls.isSecret(element) && element.value;
    const error = textIn(complaintsOf(element)) || (!mayQuote && element.validationMessage);
    if (error) entry.error = error;
  }

  /** @param {Entry} entry @param {HTMLElement} element */
  function addRemarks(entry, element) {
    const said = entry.error ? complaintsOf(element) : [];
    const sources = namedBy(element, "aria-describedby").filter((source) => !said.includes(source));
    // An error message that waits, hidden, for a mistake is no description.
    const meant = sources.filter(
      (source) => tree.isVisible(source) || !/error|invalid/i.test(source.id + source.className),
    );
    const description =
      textIn(meant) || tree.cut(tree.squash(element.getAttribute("aria-description") ?? ""), MAX_REMARK);
    if (description && description !== entry.name) {
      entry.description = description;
      if (meant.length && meant.every(tree.isVisible)) entry.isDescribedInSight = true;
    }
    const placeholder = !entry.value && tree.squash(element.getAttribute("placeholder") ?? "");
    if (placeholder && placeholder !== entry.name) entry.placeholder = tree.cut(placeholder, 240);
  }

  /** @param {Entry} entry @param {HTMLElement} element */
  function addAria(entry, element) {
    for (const name of ["expanded", "selected", "pressed"]) {
      const state = controls.ariaState(element, name);
      if (state !== undefined) entry[name] = state;
    }
    for (const [key, name] of [
      ["popup", "aria-haspopup"],
      ["current", "aria-current"],
    ]) {
      const word = element.getAttribute(name);
      if (word && /^(true|menu|listbox|tree|grid|dialog|page|step|location|date|time)$/.test(word))
        entry[key] = word !== "true" ? word : key === "popup" ? "menu" : true;
    }
    if (element.getAttribute("aria-required") === "true") entry.required = true;
    if (element.getAttribute("aria-multiselectable") === "true") entry.multiple = true;
    if (element.getAttribute("aria-busy") === "true") entry.busy = true;
    addRemarks(entry, element);
  }

  /** @param {Entry} entry @param {HTMLElement} element */
  function addRange(entry, element) {
    for (const [end, usual] of Object.entries({ min: 0, max: 100 })) {
      const given = Number.parseFloat(element.getAttribute(`aria-value${end}`) ?? element.getAttribute(end) ?? "");
      if (Number.isFinite(given) || entry.role === "slider") entry[end] = Number.isFinite(given) ? given : usual;
    }
  }

  /** @param {HTMLElement} element */
  const levelOf = (element) =>
    Number(element.getAttribute("aria-level")) ||
    [...tree.lineage(element)].filter((node) => /^(group|tree)$/.test(node.getAttribute("role"))).length;

  /** @param {Entry} entry @param {HTMLSelectElement} element */
  function addOptions(entry, element) {
    const options = [...element.options].filter((option) => !option.hidden || option.selected);
    entry.options = options.slice(0, MAX_OPTIONS).map((option) => tree.cut(option.label, 100));
    if (options.length > MAX_OPTIONS) entry.optionCount = options.length;
    if (element.multiple) entry.multiple = true;
  }

  const isAnySorted = tree.perRun((/** @type {Document} */ root) => !!root.querySelector("[aria-sort]"));

  /** @param {Entry} entry @param {HTMLInputElement} element */
  function add(entry, element) {
    const checked = controls.checkedState(element);
    if (checked !== undefined) entry.checked = checked;
    if (controls.isDisabled(element)) entry.disabled = true;
    if (controls.isReadOnly(element)) entry.readonly = true;
    if (element.required === true) entry.required = true;
    if (element === focusIn(document)) entry.focused = true;
    const tag = element.localName;
    const hasAria = element.getAttributeNames().some((name) => name.startsWith("aria-") || name === "placeholder");
    if (hasAria || /^(input|select|textarea)$/.test(tag)) addValidity(entry, element);
    if (hasAria) addAria(entry, element);
    const sort = isAnySorted(element.getRootNode()) && element.closest("[aria-sort]")?.getAttribute("aria-sort");
    if (sort && /^(ascending|descending)$/.test(sort)) entry.sort = sort;
    if (RANGES.test(String(entry.role))) addRange(entry, element);
    if (entry.role === "treeitem" || (hasAria && element.hasAttribute("aria-level")))
      entry.level = levelOf(element) || 1;
    if (tag === "summary") entry.expanded = element.parentElement?.hasAttribute("open") === true;
    if (tag === "input" && element.type !== "text" && !controls.isToggleInput(element)) entry.type = element.type;
    if (tag === "select") addOptions(entry, /** @type {HTMLSelectElement} */ (/** @type {Element} */ (element)));
  }

  /** How far along a gauge is, if it says. @param {HTMLElement} element */
  function readingOf(element) {
    const stated = element.getAttribute("aria-valuetext");
    const now = element.getAttribute("aria-valuenow") ?? element.getAttribute("value");
    const most = element.getAttribute("aria-valuemax") ?? element.getAttribute("max") ?? (element.role ? 100 : 1);
    return tree.cut(tree.squash(stated ?? (now === null ? "" : `${now} of ${most}`)), 60);
  }

  return { add, complaintsOf, readingOf };
};
