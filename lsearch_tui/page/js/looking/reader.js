// What a person sees of the elements on the way down a page: whether text shows, and where.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const legible = use("legible");
  const judgeOf = tree.perRun(() => legible.judge());
  const range = document.createRange();

  /** @type {(view: View) => boolean} */
  const isConcealed = tree.perRun(
    (/** @type {View} */ { element, outer }) =>
      (!!outer && isConcealed(outer)) || judgeOf(document).conceals(element, tree.styleOf(element).computed),
  );

  /** @type {(view: View | null) => number[] | null} */
  const colourBehind = tree.perRun((/** @type {View | null} */ view) =>
    view
      ? judgeOf(document).backdrop(tree.styleOf(view.element).computed, colourBehind(view.outer))
      : judgeOf(document).canvasColour(),
  );

  /** Whether it is drawn, for a picture or a box. @param {View} view */
  function isShown(view) {
    if (view.isMuted || view.isFolded || tree.styleOf(view.element).visibility !== "visible") return false;
    return view.isFallback ? isCanvasShown(view) : tree.isRendered(view.element) && !isConcealed(view);
  }

  /** @param {View} view @returns {boolean} */
  const isCanvasShown = ({ outer }) => !!outer && isShown(outer);

  /** Whether the text directly inside it can be read. @type {(view: View) => boolean} */
  const showsText = tree.perRun((/** @type {View} */ view) => {
    const { element } = view;
    if (!isShown(view) || tree.isCollapsed(element)) return false;
    if (element.matches("details:not([open]), [hidden=until-found]")) return false;
    const { computed } = tree.styleOf(element);
    if (/disc|circle|square/.test(computed.webkitTextSecurity)) return false;
    return view.isFallback || judgeOf(document).showsText(element, computed, colourBehind(view));
  });

  /** @param {Place} place @returns {DOMRect} */
  function boxAt({ node, from, to, box }) {
    if (box) return box;
    if ("localName" in node) return tree.boxOf(node);
    range.setStart(node, Math.min(from ?? 0, node.length));
    range.setEnd(node, Math.min(to ?? node.length, node.length));
    return range.getBoundingClientRect();
  }

  /** @typedef {{top: number, bottom: number, left: number, right: number}} Sides */

  /** The part of the window through which the panes around it let it be seen. @type {(view: View | null) => Sides} */
  const windowOnto = tree.perRun((/** @type {View | null} */ view) => {
    const whole = { top: 0, left: 0, bottom: innerHeight, right: innerWidth };
    if (!view || tree.isPage(view.element)) return whole;
    const { overflow, display, computed } = tree.styleOf(view.element);
    const outer = computed.position === "fixed" ? whole : windowOnto(view.outer);
    if (overflow === "visible" || /^(inline|contents)$/.test(display)) return outer;
    const box = view.element.getBoundingClientRect();
    return {
      top: Math.max(outer.top, box.top),
      left: Math.max(outer.left, box.left),
      bottom: Math.min(outer.bottom, box.bottom),
      right: Math.min(outer.right, box.right),
    };
  });

  /** @param {View} view @returns {View} */
  const drawnOf = (view) => (view.isFallback && view.outer ? drawnOf(view.outer) : view);

  /**
   * From where to where a line is on screen, as shares of its height.
   * @param {Line} line
   * @param {[number, number]} band how much of this document's window is on screen, if it is a frame's
   */
  function shareSeen({ view, first, last }, [above, below]) {
    const drawn = drawnOf(view);
    const start = drawn === view ? boxAt(first) : tree.boxOf(drawn.element);
    const end = drawn === view && last !== first ? boxAt(last) : start;
    const [top, bottom] = [Math.min(start.top, end.top), Math.max(start.bottom, end.bottom)];
    const open = windowOnto(drawn);
    const [from, to] = [Math.max(top, open.top, above), Math.min(bottom, open.bottom, below)];
    const isBeside = Math.max(start.right, end.right) < open.left || Math.min(start.left, end.left) > open.right;
    return from >= to || isBeside ? null : [from, to].map((y) => +((y - top) / (bottom - top)).toFixed(3));
  }

  return { boxAt, isShown, shareSeen, showsText };
};
