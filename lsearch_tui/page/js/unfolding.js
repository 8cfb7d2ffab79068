// Lets panes that scroll take the room of all their content, until `undo`.
// Animations do the restyling, since they change no markup and leave nothing behind.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const MOST_GROWTH = 50_000; // More than this is a list that draws only the rows in view.
  const AXES = /** @type {const} */ ({
    x: { size: "width", least: "minWidth", overflow: "overflowX", all: "scrollWidth", shown: "clientWidth" },
    y: { size: "height", least: "minHeight", overflow: "overflowY", all: "scrollHeight", shown: "clientHeight" },
  });
  /** @typedef {typeof AXES.x | typeof AXES.y} Axis */

  /** @type {Animation[]} */
  let styles = [];
  /** @param {Element} element @param {Keyframe} style */
  function restyle(element, style) {
    const animation = element.animate([style, style], { duration: 1, fill: "both" });
    animation.pause();
    styles.push(animation);
  }

  function undo() {
    for (const animation of styles) animation.cancel();
    styles = [];
  }

  /** @param {Element} element @param {Axis} axis */
  const beyond = (element, axis) => element[axis.all] - element[axis.shown];

  /** The root's overflow is the window's, and so is the body's unless the root has one. @param {Element} element */
  const isWindows = (element) =>
    element === document.documentElement ||
    (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");

  /** @param {Element} element @param {Axis} axis */
  const scrolls = (element, axis) =>
    beyond(element, axis) > 1 && /auto|scroll/.test(getComputedStyle(element)[axis.overflow]) && !isWindows(element);

  /** A least size outranks a greatest one, and a flex or grid parent's. @param {Element} element @param {Axis} axis @param {number} by */
  function enlarge(element, axis, by) {
    const size = Number.parseFloat(getComputedStyle(element)[axis.size]);
    if (size >= 0) restyle(element, { [axis.least]: `${size + by}px` });
  }

  /** Enlarges an element, and each box around it that it would overflow. False if that is too far. @param {Element} element @param {Axis} axis @param {number} by */
  function grow(element, axis, by) {
    if (by <= 1 || by > MOST_GROWTH) return by <= 1;
    const root = document.documentElement;
    /** @type {Element[]} */
    const line = [...tree.lineage(element)].slice(0, -1);
    const before = line.map((it) => beyond(it, axis));
    const page = document.scrollingElement ?? root;
    const room = Math.max(page[axis.all], page[axis.shown] + by);
    for (const [at, box] of line.entries()) {
      if (!at || beyond(box, axis) > before[at]) enlarge(box, axis, by);
      // What hangs on the window must hang on the whole document, or no picture would reach its end.
      const { position } = getComputedStyle(box);
      const isLoose = position === "absolute" && tree.isPage(/** @type {HTMLElement} */ (box).offsetParent);
      if (position === "fixed" || isLoose) restyle(root, { transform: "translate(0)", [axis.least]: `${room}px` });
      if (box.matches(":modal")) restyle(box, { position: "absolute", top: "0", bottom: "auto" });
    }
    return true;
  }

  /** @param {Element} pane @param {Axis} axis */
  function unfold(pane, axis) {
    // A second time for what its scroll bar took.
    for (let times = 0; times < 2; times++) grow(pane, axis, beyond(pane, axis));
  }

  /**
   * Unfolds the panes among some elements, which come in the document's order. Says how many still scroll.
   * @param {Element[]} elements
   * @param {Element} subject what is to be pictured
   */
  function unfoldAll(elements, subject) {
    const view = subject.getBoundingClientRect();
    const panes = elements.filter((it) => {
      if (!(scrolls(it, AXES.y) || scrolls(it, AXES.x)) || !tree.isVisible(it)) return false;
      const box = it.getBoundingClientRect();
      return it.localName !== "select" && box.right > view.left && box.left < Math.max(view.right, innerWidth);
    });
    for (const pane of panes.reverse()) {
      const { writingMode, scrollSnapType } = getComputedStyle(pane);
      const [along, across] = writingMode.startsWith("horizontal") ? [AXES.y, AXES.x] : [AXES.x, AXES.y];
      // Across its lines it would spread over its neighbours, unless it has none. A carousel is no wide content.
      const isAlone = pane[across.shown] > (view[across.size] * 2) / 3 && scrollSnapType === "none";
      if (scrolls(pane, across) && (pane === subject || isAlone)) unfold(pane, across);
      if (scrolls(pane, along)) unfold(pane, along);
    }
    return panes.filter((it) => scrolls(it, AXES.y) || scrolls(it, AXES.x)).length;
  }

  /** Unfolds each box around an element that is too small to show all of it. Says whether any was. @param {Element} element */
  function unfoldAround(element) {
    const count = styles.length;
    for (const box of /** @type {Element[]} */ ([...tree.lineage(element)].slice(1))) {
      for (const axis of [AXES.x, AXES.y]) {
        const short = tree.boxOf(element)[axis.size] - box[axis.shown];
        const style = getComputedStyle(box);
        const clips =
          style[axis.overflow] !== "visible" && !isWindows(box) && !/^(inline|contents)$/.test(style.display);
        if (clips && short > 1 && beyond(box, axis) > 1) grow(box, axis, short + 2);
      }
    }
    return styles.length > count;
  }

  return { AXES, beyond, grow, restyle, undo, unfoldAll, unfoldAround };
};
