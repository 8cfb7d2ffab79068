// Which parts of a page read as one row, and in what order an element's children are drawn.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const reader = use("reader");
  const LONGEST = { row: 1500, item: 400, beside: 300 }; // characters
  const TALLEST_ROW_PX = 110;
  const LEAST_POPUP_PX = 48;
  const MOST_SKIPPED = 20;
  const HOLDS_LINES = /^(table|ul|ol|pre|textarea|iframe|form|dialog)$/;

  /** How much text it holds; endless if that has lines of its own. @type {(node: Walked | Text) => number} */
  const sizeOf = tree.perRun((/** @type {Walked | Text} */ node) => {
    if ("data" in node) return node.data.trim().length;
    const { element } = node;
    if (HOLDS_LINES.test(element.localName) || /^(dialog|alert|group|grid|table|row)$/.test(element.role ?? ""))
      return Infinity;
    return sizeInside(node);
  });

  /** @param {Walked} node */
  const sizeInside = (node) => node.children.reduce((sum, child) => sum + sizeOf(child), 0);

  /** A table that only lays a page out has no rows to speak of. @param {Walked} node @param {string} display */
  const isTableRow = (node, display) =>
    (node.element.localName === "tr" || display === "table-row" || node.element.role === "row") &&
    sizeInside(node) <= LONGEST.row;

  /** @param {Walked} node */
  const isShortItem = (node) => sizeInside(node) <= LONGEST.item;

  /** @param {Walked} node */
  const isPopup = ({ element, children }) =>
    children.length > 1 &&
    /absolute|fixed/.test(tree.styleOf(element).computed.position) &&
    element.offsetHeight > LEAST_POPUP_PX;

  /** Virtual lists and code editors place their rows, and reuse them in any order. @param {Walked} node */
  function inOrder({ element, children }) {
    const [first, second] = children;
    /** @param {Walked | Text | undefined} child */
    const isPlaced = (child) =>
      !!child && !("data" in child) && tree.styleOf(child.element).computed.position === "absolute";
    const { display, computed } = tree.styleOf(element);
    if (second && /flex|grid/.test(display)) {
      const orderOf = (/** @type {Walked | Text} */ child) =>
        "data" in child ? 0 : +tree.styleOf(child.element).computed.order;
      const ordered = children.toSorted((one, other) => orderOf(one) - orderOf(other));
      return /flex/.test(display) && computed.flexDirection.endsWith("reverse") ? ordered.reverse() : ordered;
    }
    if (!second || !isPlaced(first) || !children.every(isPlaced)) return children;
    const tops = new Map(
      children.map((child) => [child, Math.round(/** @type {Walked} */ (child).element.getBoundingClientRect().top)]),
    );
    return children.toSorted((one, other) => (tops.get(one) ?? 0) - (tops.get(other) ?? 0));
  }

  /**
   * The children of a flex box or a grid, with those that stand side by side together.
   * @param {(Walked | Text)[]} children
   */
  function sideBySide(children) {
    /** @type {(Walked | Text)[][]} */
    const groups = [];
    let before = null;
    for (const child of children) {
      const isText = "data" in child;
      if (isText && !child.data.trim()) continue;
      const isSmall = sizeOf(child) <= LONGEST.beside;
      /** @type {DOMRect | null} */
      const box = isSmall ? reader.boxAt({ node: isText ? child : child.element }) : null;
      if (box && !box.height && before) {
        groups[groups.length - 1].push(child);
        continue;
      }
      const fits = box && box.height <= TALLEST_ROW_PX;
      if (fits && before && box.top < before.bottom - 1 && box.bottom > before.top + 1)
        groups[groups.length - 1].push(child);
      else groups.push([child]);
      before = fits ? box : null;
    }
    return groups;
  }

  /** @type {(list: Element) => Map<Element, number>} */
  const numbersIn = tree.perRun((/** @type {HTMLOListElement} */ list) => {
    const items = /** @type {HTMLLIElement[]} */ ([...list.children].filter((child) => child.localName === "li"));
    const step = list.reversed ? -1 : 1;
    let number = (list.reversed && !list.hasAttribute("start") ? items.length : list.start) - step;
    return new Map(
      items.map((item) => {
        number = item.hasAttribute("value") ? item.value : number + step;
        return [item, number];
      }),
    );
  });

  /** @type {(section: Element) => Map<Element, number>} */
  const skipsIn = tree.perRun((/** @type {HTMLTableSectionElement} */ section) => {
    const skips = new Map();
    /** @type {number[]} */
    const takenUntil = []; // for each column, the first row in which it is free again
    if (!section.querySelector("[rowspan], [colspan]")) return skips;
    [...(section.rows ?? [])].forEach((row, number) => {
      let [column, next] = [0, 0];
      for (const cell of row.cells) {
        while (takenUntil[column] > number) column++;
        skips.set(cell, Math.min(column - next, MOST_SKIPPED));
        next = column + 1;
        for (const end = column + cell.colSpan; column < end; column++)
          takenUntil[column] = number + (cell.rowSpan || Infinity);
      }
    });
    return skips;
  });

  /** How many columns before it belong to cells that span them. @param {Element} cell */
  function columnsSkippedBefore(cell) {
    const section = /^t[dh]$/.test(cell.localName) && cell.parentElement?.parentElement;
    return (section && skipsIn(section).get(cell)) || 0;
  }

  /** What its first line begins with. @param {HTMLElement} element */
  function markerOf(element) {
    const { localName: tag, role, parentElement: list } = element;
    if (/^h[1-6]$/.test(tag) || role === "heading")
      return `${"#".repeat(Math.min(6, +(element.ariaLevel ?? tag[1]) || 2))} `;
    if (tag !== "li" && role !== "listitem") return "";
    const isCounted = list?.localName === "ol" && tree.styleOf(element).computed.listStyleType !== "none";
    return isCounted ? `${numbersIn(list).get(element)}. ` : "- ";
  }

  /** The marks for its emphasis: all that an editor would save, and elsewhere what changes the sense. @param {View} view */
  function emphasisOf({ element, outer, rich }) {
    const style = tree.styleOf(element).computed;
    if (style.textDecorationLine.includes("line-through")) return "~~";
    if (!rich || !outer || /mono/i.test(style.fontFamily)) return "";
    const around = tree.styleOf(outer.element).computed;
    const bold = style.fontWeight >= 600 && around.fontWeight < 600 ? "**" : "";
    return bold + (style.fontStyle === "italic" && around.fontStyle !== "italic" ? "*" : "");
  }

  return {
    columnsSkippedBefore,
    emphasisOf,
    inOrder,
    isPopup,
    isShortItem,
    isTableRow,
    markerOf,
    sideBySide,
    sizeInside,
  };
};
