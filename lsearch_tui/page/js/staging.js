// Readies a document for a picture of more than its view, and puts it back afterwards.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const revealed = use("revealed");
  const targets = use("targets");
  const wholePage = use("whole-page");
  const unfolding = use("unfolding");
  const { x: ACROSS, y: DOWN } = unfolding.AXES;
  const MOST_STOPS = 200;
  const UNSTUCK = { top: "auto", right: "auto", bottom: "auto", left: "auto" };

  /** @type {Element} */
  let subject = document.documentElement;
  /** @type {Map<Element, number[]>} */
  const places = new Map();
  let isUnfolded = false;
  /** @type {number | undefined} */
  let giveUp;

  const page = () => document.scrollingElement ?? document.documentElement;
  const isWhole = () => subject === document.documentElement;
  /** @returns {Element[]} */
  const contents = () =>
    tree.queryAll("*").filter((/** @type {Element} */ it) => isWhole() || tree.contains(subject, it));
  /** @param {Element} element @param {number[]} place */
  const move = (element, [left, top]) => element.scrollTo({ left, top, behavior: "instant" });

  /** @param {Element} element @param {number} ms when to end by itself, should `end` never come */
  function begin(element, ms) {
    end();
    subject = element;
    giveUp = setTimeout(end, ms);
    for (const it of [page(), ...tree.queryAll("*")])
      if (it === page() || it.scrollLeft || it.scrollTop || unfolding.beyond(it, ACROSS) || unfolding.beyond(it, DOWN))
        places.set(it, [it.scrollLeft, it.scrollTop]);
  }

  /** @param {number} ms */
  const beginWhole = (ms) => begin(document.documentElement, ms);
  /** @param {string} frame @param {number} ms */
  const beginAtFrame = (frame, ms) => begin(revealed.frames.get(frame), ms);
  /** @param {string} key @param {number} ms */
  const beginAtElement = (key, ms) => begin(targets.held(key).element, ms);

  function end() {
    clearTimeout(giveUp);
    unfolding.undo();
    for (const [element, place] of places)
      if (element.scrollLeft !== place[0] || element.scrollTop !== place[1]) move(element, place);
    places.clear();
    isUnfolded = false;
  }

  /** Whether a frame is in the picture, and a person could scroll it. @param {string} frame */
  function holds(frame) {
    const owner = revealed.frames.get(frame);
    return (
      !!owner && tree.contains(subject, owner) && tree.isVisible(owner) && owner.getAttribute("scrolling") !== "no"
    );
  }

  /** Says whether it now shows all. @param {string} frame @param {number[]} by */
  function growFrame(frame, [across, down]) {
    const owner = revealed.frames.get(frame);
    const isWide = owner === subject ? unfolding.grow(owner, ACROSS, across) : across <= 1;
    return unfolding.grow(owner, DOWN, down) && isWide;
  }

  /** How many panes still scroll, and by how much this document's view is too small for the subject. */
  function unfold() {
    const root = document.documentElement;
    unfolding.restyle(root, { scrollSnapType: "none" });
    // Chrome takes the scroll bars away for a whole page. Those that float would be in each part of a picture.
    if (self === top && (isWhole() || page().clientWidth === innerWidth))
      unfolding.restyle(root, { scrollbarWidth: "none" });
    const inside = contents();
    for (const it of inside)
      if (getComputedStyle(it).contentVisibility === "auto") unfolding.restyle(it, { contentVisibility: "visible" });
    const folded = unfolding.unfoldAll(inside, subject);
    isUnfolded = !isWhole() && unfolding.unfoldAround(subject);
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = page();
    const { width, height } = isWhole() ? { width: scrollWidth, height: scrollHeight } : tree.boxOf(subject);
    return { folded, size: [width, height], short: [width - clientWidth, height - clientHeight] };
  }

  /** Lets each part of the subject come into view, which is when a page loads or reveals it. @param {number} until */
  async function tour(until) {
    if (!isWhole()) subject.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y, width, height } = tree.boxOf(subject);
    const { left, top } = wholePage.corner();
    const area = isWhole()
      ? new DOMRect(left, top, page().scrollWidth, page().scrollHeight)
      : new DOMRect(x + scrollX, y + scrollY, width, height);
    let stops = 0;
    if (area.width <= innerWidth && area.height <= innerHeight) return true;
    for (let down = area.top; down < area.bottom; down += innerHeight * 0.9) {
      for (let across = area.left; across < area.right; across += innerWidth) {
        if (++stops > MOST_STOPS || performance.now() > until) return false;
        move(page(), [across, down]);
        await tree.nextFrame();
      }
    }
    return true;
  }

  /** @param {number} ms @returns {Promise<boolean>} whether all that the subject shows has come */
  async function load(ms) {
    const until = performance.now() + ms;
    const isToured = await tour(until - ms / 3);
    // An observer hears of a frame after it, and answers in the next.
    await tree.nextFrame();
    await tree.nextFrame();
    const inside = contents();
    const images = /** @type {HTMLImageElement[]} */ (inside.filter((it) => it.localName === "img"));
    const { width } = page().getBoundingClientRect();
    /** One that a carousel keeps aside may never be asked for. @param {HTMLImageElement} image */
    const isAwaited = (image) =>
      !image.complete &&
      image.checkVisibility() &&
      Math.abs(image.getBoundingClientRect().x) < Math.max(width, page().scrollWidth);
    const isFadingIn = (/** @type {Animation} */ it) =>
      it instanceof CSSTransition &&
      it.playState === "running" &&
      Number(it.effect?.getComputedTiming().endTime) < 2000;
    const patience = Math.min(until, performance.now() + 1000);
    const isFading = () => performance.now() < patience && document.getAnimations().some(isFadingIn);
    while ((images.some(isAwaited) || isFading()) && performance.now() < until) await tree.nextFrame();
    return isToured && !images.some(isAwaited);
  }

  /** Floating bars go to their places in the whole picture, and out of an element's. */
  async function clear() {
    if (isWhole()) move(page(), [0, 0]);
    else hideWhatFloats();
    await tree.nextFrame();
  }

  function hideWhatFloats() {
    const box = tree.boxOf(subject);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const pile = document.elementsFromPoint(
      Math.min(Math.max(x, 0), innerWidth - 1),
      Math.min(Math.max(y, 0), innerHeight - 1),
    );
    const own = pile.findIndex((it) => tree.contains(subject, it));
    const beneath = new Set(own < 0 ? [] : pile.slice(own));
    const isLarge = box.width > page().clientWidth || box.height > page().clientHeight;
    const around = new Set(tree.lineage(subject));
    for (const it of /** @type {Element[]} */ (tree.queryAll("*"))) {
      const { position, zIndex } = getComputedStyle(it);
      const floats = position === "fixed" || position === "sticky";
      if (!floats && !(isUnfolded && around.has(tree.parentOf(it)))) continue;
      if (tree.contains(subject, it) || around.has(it)) {
        // It would follow the view from one part of the picture to the next.
        if (isLarge && position === "sticky") unfolding.restyle(it, UNSTUCK);
        if (isLarge && position === "fixed") unfolding.restyle(document.documentElement, { transform: "translate(0)" });
      } else if (!beneath.has(it) && !(Number(zIndex) < 0)) unfolding.restyle(it, { opacity: "0" });
    }
  }

  /** The panes that have been scrolled for the picture, each with its place in it. */
  const scrolled = () =>
    [...places]
      .filter(
        ([it, [left, top]]) =>
          it !== page() && tree.contains(it, subject) && (it.scrollLeft !== left || it.scrollTop !== top),
      )
      .map(([it]) => [it, it.scrollLeft, it.scrollTop]);

  return { beginAtElement, beginAtFrame, beginWhole, clear, end, growFrame, holds, load, scrolled, unfold };
};
