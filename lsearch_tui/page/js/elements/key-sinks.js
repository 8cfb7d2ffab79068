// The hidden field through which an editor or a terminal takes its keys.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const TALLEST_SINK = 40;
  const SMALLEST_VIEW = { width: 40, height: 12 };

  /** An element that takes the keys for text that is drawn elsewhere. @param {HTMLTextAreaElement} element */
  function isKeySink(element) {
    if ("editContext" in element && element.editContext) return !element.isContentEditable;
    if (element.localName !== "textarea" || element.name || element.tabIndex < 0) return false;
    const { opacity, zIndex, visibility } = tree.styleOf(element).computed;
    if (element.ariaHidden === "true" || visibility !== "visible" || !tree.isRendered(element)) return false;
    const { width, height } = element.getBoundingClientRect();
    const parent = tree.parentOf(element);
    const isClipped = tree.isCollapsed(parent) && parent.clientWidth < SMALLEST_VIEW.width;
    const isTucked = height < TALLEST_SINK && (opacity === "0" || Number(zIndex) < 0);
    return Math.min(width, height) <= 2 || isTucked || isClipped;
  }

  /** Where the text is drawn. @param {HTMLTextAreaElement} element @returns {HTMLElement} */
  function viewOf(element) {
    if (!isKeySink(element) || element.clientHeight >= TALLEST_SINK) return element;
    const isRoomy = (/** @type {Element} */ node) =>
      node.clientWidth >= SMALLEST_VIEW.width && node.clientHeight >= SMALLEST_VIEW.height;
    return tree.closest(tree.parentOf(element), isRoomy) ?? element;
  }

  return { isKeySink, viewOf };
};
