// Where things were in a session's last screenshot, to tell whether a pixel of it still means the same.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const staging = use("staging");
  const wholePage = use("whole-page");
  const MAX_ELEMENTS = 30_000;
  const MAX_PICTURES = 8;
  const SLACK = 3; // pixels that a thing may shift, as it does when it is hovered

  /** @typedef {{element: Element, box: DOMRect, scroll: string}} Mark Its box is in the document's terms. */
  /** @typedef {{marks: Mark[], view: string, scroll: string, panes: [Element, number, number][]}} Picture */
  /** @type {Map<string, Picture>} */
  const pictures = new Map();

  const viewNow = () => [innerWidth, innerHeight, devicePixelRatio].join();
  const scrollOf = (/** @type {Element} */ it) => (tree.isPage(it) ? "" : `${it.scrollLeft},${it.scrollTop}`);
  const isSeen = (/** @type {Element} */ it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  /** @param {Element} element */
  function boxOf(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return new DOMRect(x + scrollX, y + scrollY, width, height);
  }

  /** @param {string} book @param {boolean} isViewOnly */
  function note(book, isViewOnly) {
    const view = new DOMRect(scrollX, scrollY, innerWidth, innerHeight);
    const isInView = (/** @type {DOMRect} */ box) =>
      box.right > view.left && box.left < view.right && box.bottom > view.top && box.top < view.bottom;
    /** @type {Element[]} */
    const all = tree.queryAll("*");
    pictures.delete(book);
    // On a page too large to measure, only the view as a whole is compared.
    const marks = (all.length > MAX_ELEMENTS ? [] : all).flatMap((element) => {
      const box = boxOf(element);
      const isShown = box.width && (!isViewOnly || isInView(box)) && isSeen(element);
      return isShown ? [{ element, box, scroll: scrollOf(element) }] : [];
    });
    // A pane that was scrolled to picture an element in it is scrolled back afterwards.
    const panes = isViewOnly ? [] : staging.scrolled();
    pictures.set(book, { marks, view: viewNow(), scroll: [scrollX, scrollY].join(), panes });
    if (pictures.size > MAX_PICTURES) pictures.delete([...pictures.keys()][0]);
    return { ...wholePage.view(), width: innerWidth };
  }

  /** @param {string} what */
  const moved = (what) => ({
    code: "stale_ref",
    message: `Since the screenshot, ${what}.`,
    hint: "Take a new `screenshot`, and read the point from that.",
  });

  /** @param {string} book @param {boolean} mayScroll */
  function pictureOf(book, mayScroll) {
    const picture = pictures.get(book);
    if (!picture) throw moved("another page was loaded");
    if (picture.view !== viewNow()) throw moved("the view has changed its size");
    if (!mayScroll && picture.scroll !== [scrollX, scrollY].join()) throw moved("the page has scrolled");
    return picture;
  }

  /**
   * The first of some points of the document, in the view's terms. A picture of more than the view may scroll to them.
   * @param {string} book
   * @param {number[][]} points
   * @param {boolean} mayScroll
   */
  function show(book, points, mayScroll) {
    for (const [pane, left, top] of pictureOf(book, mayScroll).panes) pane.scrollTo({ left, top, behavior: "instant" });
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    /** @param {number[]} all @param {number} offset @param {number} size */
    const centring = (all, offset, size) =>
      all.every((at) => at >= offset && at < offset + size) ? offset : (Math.min(...all) + Math.max(...all) - size) / 2;
    if (mayScroll)
      scrollTo({
        left: centring(xs, scrollX, innerWidth),
        top: centring(ys, scrollY, innerHeight),
        behavior: "instant",
      });
    return [xs[0] - scrollX, ys[0] - scrollY];
  }

  /** Throws unless a point of the view shows what it did. @param {string} book @param {number[]} point @param {boolean} mayScroll */
  function check(book, point, mayScroll) {
    const { marks } = pictureOf(book, mayScroll);
    const [x, y] = [point[0] + scrollX, point[1] + scrollY];
    const hit = tree.elementAt(...point);
    if (!hit || !marks.length) return;
    /** @type {Element[]} */
    const around = [...tree.lineage(hit)];
    const covers = (/** @type {DOMRect} */ box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    /** @param {Mark} mark @param {Element} element */
    const isInPlace = ({ box }, element) => {
      const now = boxOf(element);
      return Math.abs(now.x - box.x) <= SLACK && Math.abs(now.y - box.y) <= SLACK;
    };
    /** @param {Mark} mark @param {Element} element */
    const isRedrawnAs = (mark, element) =>
      !mark.element.isConnected &&
      mark.element.localName === element.localName &&
      mark.element.textContent === element.textContent &&
      isInPlace(mark, element);
    // Shapes come and go on a drawing as it is used, as they do unseen on a canvas.
    const isShape = (/** @type {Element} */ it) => it instanceof SVGElement && !!it.ownerSVGElement;
    const there = marks.filter(({ box, element }) => covers(box) && !isShape(element) && !tree.isPage(element));
    const isKept = (/** @type {Mark} */ mark) =>
      mark.element.isConnected
        ? getComputedStyle(mark.element).pointerEvents === "none" ||
          (isSeen(mark.element) && covers(boxOf(mark.element)) && scrollOf(mark.element) === mark.scroll)
        : around.some((it) => isRedrawnAs(mark, it));
    const top = around.find((it) => !isShape(it) && isSeen(it)) ?? hit;
    const wasThere =
      tree.isPage(top) || marks.some((mark) => (mark.element === top ? isInPlace(mark, top) : isRedrawnAs(mark, top)));
    if (!wasThere || !there.every(isKept)) throw moved("what was at that point has moved or given way");
  }

  return { check, note, show };
};
