// Whether a dialog really keeps the person from the page, and what is then in front.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const reader = use("reader");
  const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
  const MOST_ABOVE_A_VEIL = 2; // boxes that only centre the dialog
  const SHARES = [0.02, 0.25, 0.5, 0.75, 0.98];
  const COVERED = 0.8; // of the window; a bar or a toast may stand above a backdrop

  /** @returns {[number, number][]} */
  function probePoints() {
    const { clientWidth } = document.documentElement;
    return SHARES.flatMap((y) =>
      SHARES.map((x) => /** @type {[number, number]} */ ([x * clientWidth, y * innerHeight])),
    );
  }

  /** @param {HTMLElement} element */
  function scrollsAway(element) {
    const mover = tree.closest(element, (/** @type {Element} */ node) => {
      const { computed, overflow } = tree.styleOf(node);
      const isPane = node === document.scrollingElement || /auto|scroll/.test(overflow);
      return computed.position === "fixed" || (isPane && node.scrollHeight > node.clientHeight + innerHeight / 10);
    });
    return !!mover && tree.styleOf(mover).computed.position !== "fixed";
  }

  /** @param {HTMLElement} element */
  function fillsWindow(element) {
    const { position } = tree.styleOf(element).computed;
    // The tint on a page's opening picture fills the window too, but scrolls away.
    const staysPut = position === "fixed" || (position === "absolute" && !scrollsAway(element));
    if (tree.isPage(element) || !staysPut) return false;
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

  /** Whether the pointer meets only a sheet over the page there. @param {HTMLElement} hit @param {HTMLElement} dialog */
  function isSheet(hit, dialog) {
    const sheet = tree.closest(hit, fillsWindow);
    return !!sheet && !tree.textOf(sheet, 10, (/** @type {Element} */ part) => (part === dialog ? "" : null));
  }

  /** Whether the pointer can reach next to nothing but the dialog. @param {HTMLElement} dialog @param {(HTMLElement | null)[]} hits */
  function blocks(dialog, hits) {
    if (!hits.some((hit) => hit && tree.contains(dialog, hit)) && !isOnTop(dialog)) return false;
    const isDeaf = tree.styleOf(document.body).computed.pointerEvents === "none";
    const lost = hits.filter(
      (hit) => !hit || tree.contains(dialog, hit) || (isDeaf && tree.isPage(hit)) || isSheet(hit, dialog),
    );
    return lost.length >= COVERED * hits.length;
  }

  /** @param {HTMLElement} element @param {DOMRect} box */
  function isOnTop(element, box = tree.boxOf(element)) {
    const hit = tree.elementAt(box.x + box.width / 2, box.y + box.height / 2);
    return !!hit && tree.contains(element, hit);
  }

  /** A veil or a frame that lies over the whole page, whatever its role. @param {HTMLElement | null} hit @param {[number, number]} corner */
  function coverAt(hit, corner) {
    const sheet = hit && tree.closest(hit, fillsWindow);
    if (!sheet || hit.localName === "iframe") return sheet;
    const layers = /** @type {HTMLElement[]} */ (document.elementsFromPoint(...corner));
    const veil = layers.findIndex((layer) => fillsWindow(layer) && isVeil(layer));
    // A veil behind the page's own content only tints its background.
    return veil >= 0 && veil <= MOST_ABOVE_A_VEIL && tree.contains(sheet, layers[veil]) ? layers[veil] : null;
  }

  /** The dialog, or else the cover on which one stands. @returns {HTMLElement | null} */
  function blockingLayer() {
    const modal = controls.topModal(document);
    if (modal || !document.body) return modal;
    const marked = tree
      .queryAll(DIALOG)
      .filter((/** @type {HTMLElement} */ it) => tree.isVisible(it) && !controls.inertCause(it));
    const points = probePoints();
    const hits = marked.length ? points.map((point) => tree.elementAt(...point)) : [];
    const covers = [points[0], points[points.length - 1]].map((corner) => coverAt(tree.elementAt(...corner), corner));
    return marked.findLast((/** @type {HTMLElement} */ it) => blocks(it, hits)) ?? covers.find(Boolean) ?? null;
  }

  /** A dialog's lists and toasts are often put elsewhere in the document. @param {HTMLElement} layer @param {Line[]} lines */
  function inFrontOf(layer, lines) {
    /** The floating box that it is in. @type {(view: View | null) => HTMLElement | null} */
    const floatOf = tree.perRun((/** @type {View | null} */ view) => {
      if (!view || view.element === layer) return view && layer;
      const outer = floatOf(view.outer);
      const floats =
        tree.styleOf(view.element).computed.position === "fixed" || /^(listbox|menu)$/.test(view.element.role ?? "");
      return outer !== layer && floats && !tree.contains(view.element, layer) ? view.element : outer;
    });
    const onTop = new Set(
      lines.filter(({ view, first }) => {
        const box = reader.boxAt(first);
        const isOnScreen = box.bottom > 0 && box.top < innerHeight;
        return isOnScreen && !tree.contains(view.element, layer) && isOnTop(view.element, box);
      }),
    );
    const floats = new Set([layer, ...[...onTop].flatMap(({ view }) => floatOf(view) ?? [])]);
    return lines.filter((line) => onTop.has(line) || floats.has(/** @type {HTMLElement} */ (floatOf(line.view))));
  }

  /** @param {Line} line */
  function isUnder({ first }) {
    const { x, y, width, height } = reader.boxAt(first);
    const hit = width > 0 && tree.elementAt(x + width / 2, y + height / 2);
    return !!hit && !!tree.closest(hit, fillsWindow);
  }

  /** The lines that are in front, or null if nothing blocks the rest. @param {Line[]} lines */
  function unblocked(lines) {
    const layer = blockingLayer();
    if (!layer) return null;
    const front = inFrontOf(layer, lines);
    // A veil with nothing to answer on it goes by itself.
    const asks = layer.matches(DIALOG) || front.some(({ parts }) => parts.some((part) => typeof part !== "string"));
    const shown = new Set(front);
    const isCovered = (/** @type {Line} */ line) => !shown.has(line) && (layer.matches(DIALOG) || isUnder(line));
    return asks && lines.some(isCovered) ? front : null;
  }

  return { unblocked };
};
