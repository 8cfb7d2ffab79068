// Changes to a name that is made of content, which are no change in what the element is for.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const rows = use("rows");
  const { folded, phrase } = use("phrases");
  // A page with no doctype lets a bare :hover match only links.
  const isHovered = (/** @type {Element} */ element) => element.matches(":is(:hover)");
  const DRAWING = "svg, canvas, [role=application]";
  const SMALLEST_DRAWING = 100; // pixels a side; anything less is an icon
  const SMALLEST_BOARD = 200;

  /** @param {Element} part */
  const isTool = (part) => aria.isWidget(part) || part.matches("[aria-label], [title], [onclick]");

  /** For a hovered element with buttons in it, the rest of its text. @param {Element} element */
  function keptUnderPointer(element) {
    if (!element.firstElementChild || !isHovered(element)) return null;
    let hasTools = false;
    const text = tree.textOf(element, 200, (/** @type {Element} */ part) => {
      if (part === element || !isTool(part)) return null;
      hasTools = true;
      return "\0";
    });
    const runs = text.split("\0").filter((/** @type {string} */ run) => run.trim());
    return hasTools && runs.length ? runs.map(tree.squash) : null;
  }

  /**
   * Whether the two names differ by the buttons that the pointer brings out, and the text that they hide.
   * @param {Element} element
   * @param {{name: string, hovered: string[] | null}} noted
   * @param {string} name
   */
  function isHovering(element, noted, name) {
    const now = keptUnderPointer(element);
    if (!now === !noted.hovered) return false;
    const atRest = folded(now ? noted.name : name);
    return (now ?? noted.hovered).every((/** @type {string} */ run) => phrase(run).isIn(atRest));
  }

  /**
   * Whether this is a surface that things were put on or taken off, and not a card about one thing.
   * @param {Element} element
   * @param {string} was
   * @param {string} name
   */
  function isDrawingOn(element, was, name) {
    if (aria.isWidget(element) || aria.givenName(element) || tree.closest(element, rows.ROW)) return false;
    const { width, height } = tree.boxOf(element);
    const side = Math.min(width, height);
    if (element.matches(DRAWING)) return side >= SMALLEST_DRAWING;
    const [fewer, more] = [was, name].sort((one, other) => one.length - other.length);
    const words = new Set(more.split(" "));
    return side >= SMALLEST_BOARD && fewer.split(" ").every((word) => !word || words.has(word));
  }

  return { isDrawingOn, isHovered, isHovering, keptUnderPointer };
};
