// What a press or a first click did to the page, when the rest of the click no longer finds its element.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const rows = use("rows");
  const CHOICE = "[role=option], [role^=menuitem], [role=listbox] *, [role=menu] *";

  const values = () =>
    tree
      .queryAll("input, textarea, select")
      .map((/** @type {HTMLInputElement} */ field) => field.value)
      .join("\0");

  /**
   * Call it as the press arrives. The answer says, at the release, whether the press was all that was needed.
   * @param {Element} element
   */
  function watchPress(element) {
    const field = controls.controlIn(
      element,
      (/** @type {Element} */ it) => controls.isField(it) || controls.isEditor(it),
    );
    // A field is clicked for the focus, and for the calendar or list that may then come over it.
    if (field && (field === element || field !== tree.focused())) return () => field === tree.focused();
    if (!element.matches(CHOICE)) return () => false;
    const before = values();
    let hasChanged = false;
    const changes = new MutationObserver(() => {
      hasChanged = true;
    });
    const attributeFilter = ["aria-selected", "aria-checked"];
    changes.observe(element.getRootNode(), { subtree: true, childList: true, characterData: true, attributeFilter });
    setTimeout(() => changes.disconnect(), 3000);
    // A list that only closed, as its field lost the focus, has taken no choice.
    return () => getComputedStyle(element).pointerEvents === "none" && (hasChanged || values() !== before);
  }

  /** Those that look the same as an element, itself included. @param {Element} element @returns {Element[]} */
  const twinsOf = ({ localName, textContent }) =>
    tree.queryAll(CSS.escape(localName)).filter((/** @type {Element} */ it) => it.textContent === textContent);

  /** All that tells it from its twins: its place among them, and what its row says. @param {Element} element */
  function standing(element) {
    const twins = twinsOf(element);
    const holdsTwin = (/** @type {Element | null} */ node) =>
      !node || twins.some((twin) => twin !== element && node.contains(twin));
    const isRow = (/** @type {Element} */ node) =>
      node.matches(`${rows.ROW}`) ||
      (twins.length > 1 ? holdsTwin(node.parentElement) : /\p{L}/u.test(node.textContent ?? ""));
    return JSON.stringify([twins.length, twins.indexOf(element), tree.closest(element, isRow)?.textContent]);
  }

  /**
   * Call it before the first click. The answer finds, around a hit, the element as it was drawn anew.
   * @param {Element} element
   */
  function watchRedraw(element) {
    const [known, stood] = [new Set(twinsOf(element)), standing(element)];
    const isCopy = (/** @type {Element} */ node) =>
      node.localName === element.localName && node.textContent === element.textContent && !known.has(node);
    return (/** @type {Element | null} */ hit) => {
      const copy = element.isConnected ? null : tree.closest(hit, isCopy);
      return copy && standing(copy) === stood ? copy : null;
    };
  }

  return { watchPress, watchRedraw };
};
