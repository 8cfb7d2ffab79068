// The like items of a list or a board's column, and finding one again after the page has drawn them anew.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const rows = use("rows");

  /** @typedef {{tag: string, classes: string[], isRow: boolean}} Kind */

  /** @param {Element} it @returns {Kind} */
  const kindOf = (it) => ({ tag: it.localName, classes: [...it.classList], isRow: it.matches(rows.ROW) });

  /** @param {Element} it @param {Kind} kind */
  const isOf = (it, { tag, classes, isRow }) =>
    it.localName === tag && (isRow || !classes.length || classes.some((name) => it.classList.contains(name)));

  /** What an item is known by. @param {Element} it @returns {string} */
  const signOf = (it) =>
    tree.squash(it.textContent ?? "").slice(0, 400) || ((it.querySelector("img") ?? it).getAttribute("src") ?? "");

  /** @param {Element | null} list @param {Kind} kind @returns {Element[]} */
  const itemsIn = (list, kind) =>
    list
      ? tree
          .elementsIn(list)
          .filter(
            (/** @type {Element} */ it) =>
              isOf(it, kind) && signOf(it) && tree.isRendered(it) && !it.matches(rows.HEADING),
          )
      : [];

  /**
   * The item itself, or else the only one that now says what it did.
   * @param {Element} item
   * @param {string} sign
   * @param {Kind} kind
   * @param {Element[]} likely The lists that it may be in, while a picture of it still floats elsewhere.
   */
  function successor(item, sign, kind, likely) {
    const isShown = item.isConnected && tree.isVisible(item);
    if (isShown && signOf(item) === sign) return item;
    /** @type {Element[]} */
    const copies = tree
      .queryAll(CSS.escape(kind.tag))
      .filter((/** @type {Element} */ it) => isOf(it, kind) && signOf(it) === sign && tree.isVisible(it));
    // A list with one item says what that does.
    const inner = copies.filter((it) => !copies.some((other) => other !== it && it.contains(other)));
    const listed = copies.filter((it) => likely.includes(tree.parentOf(it)));
    return [listed, inner].find((it) => it.length === 1)?.[0] ?? (isShown ? item : null);
  }

  /** The label or heading of a list, or of its column. @param {Element} list @param {Kind} kind */
  function nameOf(list, kind) {
    for (const node of [...tree.lineage(list)].slice(0, 3)) {
      if (tree.isPage(node)) break;
      const items = itemsIn(list, kind);
      const headings = [...node.querySelectorAll(rows.HEADING)].filter(
        (it) => !items.some((item) => item.contains(it)),
      );
      const name = aria.givenName(node) || (headings.length === 1 ? tree.textOf(headings[0], 80) : "");
      if (name || headings.length) return name;
    }
    return "";
  }

  return { isOf, itemsIn, kindOf, nameOf, signOf, successor };
};
