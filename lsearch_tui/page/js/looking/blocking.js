// Whether a dialog really keeps the person from the page, and what is then in front.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const reader = use("reader");
  const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
  const CONTROL = "button, a[href], input, select, textarea, [role=button]";
  const SHARES = [0.02, 0.25, 0.5, 0.75, 0.98];
  const COVERED = 0.8; // of the window; a bar or a toast may stand above a backdrop

  /** @returns {[number, number]} */
  const farCorner = () => [0.98 * document.documentElement.clientWidth, 0.98 * innerHeight];

  function probePoints() {
    const { clientWidth } = document.documentElement;
    return SHARES.flatMap((y) => SHARES.map((x) => [x * clientWidth, y * innerHeight]));
  }

  /** @param {HTMLElement} element */
  function fillsWindow(element) {
    if (tree.isPage(element) || !/fixed|absolute/.test(tree.styleOf(element).computed.position)) return false;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const area = (Math.min(right, innerWidth) - Math.max(left, 0)) * (Math.min(bottom, innerHeight) - Math.max(top, 0));
    return area >= COVERED * innerWidth * innerHeight;
  }

  /** One that shows the page through itself, dimmed or blurred. @param {HTMLElement} element */
  function isVeil(element) {
    const { backgroundColor, opacity, backdropFilter } = tree.styleOf(element).computed;
    const alpha = /^rgba|\//.test(backgroundColor) ? Number(backgroundColor.match(/[\d.]+/g).at(-1)) : 1;
    return (alpha * opacity > 0.05 && alpha * opacity < 1) || /blur/.test(backdropFilter);
  }

  /** Whether the pointer can reach next to nothing but the dialog. @param {HTMLElement} dialog @param {(HTMLElement | null)[]} hits */
  function blocks(dialog, hits) {
    if (!hits.some((hit) => hit && tree.contains(dialog, hit)) && !isOnTop(dialog)) return false;
    const isDeaf = tree.styleOf(document.body).computed.pointerEvents === "none";
    const isOfDialog = (/** @type {HTMLElement} */ layer) =>
      fillsWindow(layer) &&
      tree.textOf(layer, 10, (/** @type {Element} */ part) => (part === dialog ? "" : null)) === "";
    const lost = hits.filter(
      (hit) => !hit || tree.contains(dialog, hit) || (isDeaf && tree.isPage(hit)) || isOfDialog(hit),
    );
    return lost.length >= COVERED * hits.length;
  }

  /** @param {HTMLElement} element @param {DOMRect} box */
  function isOnTop(element, box = tree.boxOf(element)) {
    const hit = tree.elementAt(box.x + box.width / 2, box.y + box.height / 2);
    return !!hit && tree.contains(element, hit);
  }

  /** A box with controls in the middle of a veil, whatever its role. @param {(HTMLElement | null)[]} hits */
  function unmarkedDialog(hits) {
    const [corner, middle] = [hits[hits.length - 1], hits[(hits.length - 1) / 2]];
    if (!corner || !middle || middle === corner || !fillsWindow(corner)) return null;
    const beneath = /** @type {HTMLElement[]} */ (document.elementsFromPoint(...farCorner()));
    if (!beneath.some((layer) => fillsWindow(layer) && isVeil(layer))) return null;
    const box = tree.closest(middle, (/** @type {Element} */ node) =>
      tree.contains(tree.parentOf(node) ?? node, corner),
    );
    return box && !tree.contains(box, corner) && box.querySelector(CONTROL) && blocks(box, hits) ? box : null;
  }

  /** @returns {HTMLElement | null} */
  function blockingDialog() {
    const modal = controls.topModal(document);
    if (modal || !document.body) return modal;
    const marked = tree.queryAll(DIALOG).filter(tree.isVisible);
    const corner = !marked.length && tree.elementAt(...farCorner());
    if (!marked.length && !(corner && fillsWindow(corner))) return null;
    const hits = probePoints().map((point) => tree.elementAt(...point));
    const isInert = (/** @type {HTMLElement} */ dialog) => controls.inertCause(dialog);
    return marked.findLast((/** @type {HTMLElement} */ it) => !isInert(it) && blocks(it, hits)) ?? unmarkedDialog(hits);
  }

  /** A dialog's lists and toasts are often put elsewhere in the document. @param {HTMLElement} dialog @param {Line[]} lines */
  function inFrontOf(dialog, lines) {
    /** @type {(view: View | null) => boolean} */
    const isInside = tree.perRun(
      (/** @type {View | null} */ view) => !!view && (view.element === dialog || isInside(view.outer)),
    );
    /** @type {(view: View | null) => boolean} */
    const isInPopup = tree.perRun(
      (/** @type {View | null} */ view) =>
        !!view &&
        (/^(listbox|menu|alert|status)$/.test(view.element.role ?? "") ? isOnTop(view.element) : isInPopup(view.outer)),
    );
    return lines.filter(({ view, first }) => {
      if (isInside(view) || isInPopup(view)) return true;
      const box = reader.boxAt(first);
      return (
        box.bottom > 0 && box.top < innerHeight && !tree.contains(view.element, dialog) && isOnTop(view.element, box)
      );
    });
  }

  return { blockingDialog, inFrontOf };
};
