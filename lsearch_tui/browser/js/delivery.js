// What WebDriver cannot do or tell by itself: which frame some input is for, long text, a page's size.
(use) => {
  const tree = use("tree");
  const wholePage = use("whole-page");
  const owners = use("owners");
  const revealed = use("revealed");

  // Null for an element that holds no frame. The id is null until the frame is introduced.
  function frameIn(element) {
    if (!element?.matches("iframe, frame, object, embed")) return null;
    return { id: [...revealed.frames].find(([, owner]) => owner === element)?.[0] ?? null };
  }

  function frameAt(x, y) {
    const found = frameIn(tree.elementAt(x, y));
    if (!found?.id) return found;
    const inner = new DOMMatrix(owners.matrix(found.id)).inverse().transformPoint(new DOMPoint(x, y));
    return { ...found, point: [inner.x, inner.y] };
  }

  const focusedFrame = () => frameIn(tree.focused());
  const insertText = (text) => document.execCommand("insertText", false, text);
  const isInFront = () => document.visibilityState === "visible";

  let dragStart = null;
  function watchDrag() {
    dragStart = null;
    addEventListener("dragstart", noteDrag, { capture: true, once: true });
  }
  const noteDrag = (event) => (dragStart = event);
  const wasNativeDrag = () => !!dragStart && !dragStart.defaultPrevented;

  function extent() {
    const root = document.scrollingElement ?? document.documentElement;
    const view = { viewWidth: root.clientWidth, viewHeight: root.clientHeight, scale: devicePixelRatio };
    return { x: scrollX, y: scrollY, width: root.scrollWidth, height: root.scrollHeight, ...view, ...wholePage.corner() };
  }

  // After a frame has scrolled itself into view, headless Firefox undoes every instant scroll of
  // the page until it has seen a smooth one.
  const unpin = () => window.scrollTo({ top: scrollY, behavior: "smooth" });

  async function scrollTo(left, top) {
    window.scrollTo({ left, top, behavior: "instant" });
    // WebKit pictures whatever it last painted, which on a busy machine can lag.
    await new Promise((done) => {
      requestAnimationFrame(() => requestAnimationFrame(done));
      setTimeout(done, 1000);
    });
    return extent();
  }

  return { extent, focusedFrame, frameAt, insertText, isInFront, scrollTo, unpin, wasNativeDrag, watchDrag };
};
