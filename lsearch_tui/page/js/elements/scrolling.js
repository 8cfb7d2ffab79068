// Scrolling: to bring something under the pointer, and for its own sake.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const targets = use("targets");
  // Where in the view to try a target, for headers and footers that stay put.
  const PLACINGS = [0.5, 0.8, 0.2, 0.97, 0.03];
  const MOVES =
    /^(transform|translate|scale|rotate|opacity|left|right|top|bottom|inset|margin|width|height|max[HW])/;
  const LONGEST_ENTRANCE_MS = 5000;

  const page = () => document.scrollingElement ?? document.documentElement;
  const jump = (scroller, left, top) => scroller.scrollTo({ left, top, behavior: "instant" });
  const overflows = (node) =>
    node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth;

  function scrollersAround(element) {
    const inner = [...tree.lineage(element)]
      .slice(1)
      .filter(
        (node) =>
          node !== page() &&
          overflows(node) &&
          /auto|scroll|hidden/.test(getComputedStyle(node).overflow),
      );
    return [...inner, page()];
  }

  // Returns a function that puts everything around the element back where it is now.
  function remember(element) {
    const saved = scrollersAround(element).map((node) => [node, node.scrollLeft, node.scrollTop]);
    return () => saved.forEach((position) => jump(...position));
  }

  // Scrolls each scroller around the element so that `point()` is `fraction` of the way down it.
  function place(element, point, fraction) {
    for (const scroller of scrollersAround(element)) {
      const view =
        scroller === page()
          ? new DOMRect(0, 0, innerWidth, innerHeight)
          : scroller.getBoundingClientRect();
      const [x, y] = point();
      const scale = scroller === page() ? 1 : view.height / scroller.offsetHeight || 1;
      const inView = fraction === 0.5 && x > view.left && x < view.right - 20;
      const across = inView ? 0 : x - view.left - view.width * fraction;
      const down = y - view.top - view.height * fraction;
      jump(scroller, scroller.scrollLeft + across / scale, scroller.scrollTop + down / scale);
    }
  }

  // The first result of `test` that some placing makes true. If none does, nothing has moved.
  function tryPlacings(element, point, test) {
    const restore = remember(element);
    for (const fraction of PLACINGS) {
      place(element, point, fraction);
      const result = test();
      if (result) return result;
    }
    restore();
    return null;
  }

  // Whether the element is sliding or fading in, by an animation that is going to end.
  function isAnimated(element) {
    return [...tree.lineage(element)].some((node) =>
      node.getAnimations().some(({ playState, effect, timeline }) => {
        if (playState !== "running" || timeline !== document.timeline) return false;
        const { endTime, localTime } = effect.getComputedTiming();
        if (endTime - localTime > LONGEST_ENTRANCE_MS) return false;
        return effect
          .getKeyframes()
          .some((frame) => Object.keys(frame).some((key) => MOVES.test(key)));
      }),
    );
  }

  function canScroll(node, vertical) {
    const room = vertical
      ? node.scrollHeight - node.clientHeight
      : node.scrollWidth - node.clientWidth;
    if (room < 1) return false;
    return (
      node === page() ||
      /auto|scroll/.test(getComputedStyle(node)[vertical ? "overflowY" : "overflowX"])
    );
  }

  // In an application whose window stays put, scrolling the page means its largest pane.
  function mainScroller(vertical) {
    if (canScroll(page(), vertical)) return page();
    const area = (node) => node.clientWidth * node.clientHeight;
    const panes = tree
      .queryAll("*")
      .filter((node) => canScroll(node, vertical) && tree.isVisible(node));
    const largest = panes.sort((one, other) => area(other) - area(one))[0];
    return largest && area(largest) > (innerWidth * innerHeight) / 4 ? largest : page();
  }

  function scrollerOf(hold, vertical) {
    targets.checkUsable(hold, { enabled: false });
    const isPane = (node) => node !== page() && /auto|scroll/.test(getComputedStyle(node).overflow);
    const { element } = hold;
    if (element === document.body || element === page()) return mainScroller(vertical);
    const moving = tree.closest(element, (node) => node !== page() && canScroll(node, vertical));
    // A frame's own page is the pane that its elements stand in.
    const pane = moving ?? tree.closest(element, isPane) ?? (window === top ? null : page());
    if (pane) return pane;
    throw {
      code: "element_unsuitable",
      message: `${targets.called(hold)} does not scroll, and is in no pane that does.`,
      hint: "Name no element to scroll the page, or choose one marked scrollable.",
    };
  }

  const checkScrollable = (key, vertical) => void scrollerOf(targets.held(key), vertical);

  async function scroll(key, distance, vertical) {
    const [across, down] = vertical ? [0, distance] : [distance, 0];
    const scroller = key ? scrollerOf(targets.held(key), vertical) : mainScroller(vertical);
    const offset = () => (vertical ? scroller.scrollTop : scroller.scrollLeft);
    const start = offset();
    jump(scroller, scroller.scrollLeft + across, scroller.scrollTop + down);
    const moved = Math.abs(offset() - start);
    // The page hears of it in the next frame, and its observers after that.
    await tree.nextFrame();
    await new Promise((resolve) => setTimeout(resolve));
    const room = vertical
      ? scroller.scrollHeight - scroller.clientHeight
      : scroller.scrollWidth - scroller.clientWidth;
    const atEnd = distance > 0 ? Math.abs(offset()) >= room - 1 : Math.abs(offset()) < 1;
    const isWindow = scroller === page() && window === top;
    const pane = { x: scroller.scrollLeft, y: scroller.scrollTop, name: aria.givenName(scroller) };
    const end = { moved, atEnd: atEnd || (!moved && distance !== 0) };
    return { x: scrollX, y: scrollY, ...end, ...(!isWindow && { element: pane }) };
  }

  const offset = () => [scrollX, scrollY];

  return { checkScrollable, isAnimated, mainScroller, offset, place, remember, scroll, tryPlacings };
};
