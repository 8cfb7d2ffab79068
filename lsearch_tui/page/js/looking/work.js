// Whether a document shows that it is still working.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const STATED = "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow], [aria-valuetext])";
  const PICTURED = "img:is([src*=spinner i], [src*=loading i], [src*=loader i])[src$='.gif' i]";
  const CALLED = /spinn|(?<![a-z])load(ing|er)|skeleton|shimmer|busy|progress|running/i;
  const SAYS_SO =
    /^(loading|saving|sending|submitting|uploading|searching|processing|running|please wait)\b[^.…]{0,30}(\.\.\.|…)$/i;
  const MAY_SAY_SO = "[role=status], [aria-live], button, [class*=load i], [id*=load i], [role=img], img[alt]";
  const DRAWS = "canvas, img, svg, video, iframe, input, textarea, select, button, [style], :not(:defined)";
  const IDLE = { timeout: 500 };
  const FIRST_DRAWING_MS = 5000;
  const SLOWEST_TURN_MS = 3000;

  /** @param {Element} element */
  function isOnScreen(element) {
    const { top, bottom, left, right } = tree.boxOf(element);
    const isShown = element.checkVisibility({ opacityProperty: true }) && tree.isVisible(element);
    return isShown && bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
  }

  /** A caret that blinks or a dot that pulses goes on for ever too, but neither turns. @param {Animation} animation */
  function isSpinner(animation) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    const target = effect?.target;
    if (!effect || !target || animation.playState !== "running") return false;
    const { iterations, duration } = effect.getComputedTiming();
    if (iterations !== Infinity || Number(duration) > SLOWEST_TURN_MS) return false;
    if (target.closest("[aria-valuenow]")) return false;
    const names = [target, target.parentElement].flatMap((it) => [
      it?.getAttribute("class"),
      it?.getAttribute("data-testid"),
    ]);
    const isCalledOne = CALLED.test(`${names} ${/** @type {CSSAnimation} */ (animation).animationName}`);
    const turns = () =>
      effect.getKeyframes().some((key) => /rotate.*(3\d\ddeg|turn)/.test(`${key.transform} rotate ${key.rotate}`));
    return (isCalledOne || turns()) && (isOnScreen(target) || (!!effect.pseudoElement && isDrawnOn(target)));
  }

  /** What only a pseudo-element fills may have no size itself. @param {Element} element */
  const isDrawnOn = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    element.getBoundingClientRect().top < innerHeight;

  /** A region that is being filled in may have no size yet. @param {Element} element */
  const isStated = (element) =>
    element.ariaBusy === "true" ? element.checkVisibility({ visibilityProperty: true }) : isOnScreen(element);

  /** @param {Element} element */
  function saysSo(element) {
    const label = element.getAttribute("aria-label") ?? element.getAttribute("alt");
    const words = label ?? (element.childElementCount < 3 ? element.textContent : "") ?? "";
    return SAYS_SO.test(words.slice(0, 200).trim()) && isOnScreen(element);
  }

  /** An application that has yet to draw anything. */
  function isUndrawn() {
    const { body } = document;
    if (!body || window !== top || performance.now() > FIRST_DRAWING_MS || !document.scripts.length) return false;
    return !body.innerText.trim() && !body.querySelector(DRAWS) && tree.roots().length === 1;
  }

  function isWorking() {
    if (document.readyState === "loading" || isUndrawn()) return true;
    /** @type {Document[]} */
    const roots = tree.roots();
    return (
      tree.queryAll(`${STATED}, ${PICTURED}`, roots).some(isStated) ||
      roots.some((root) => root.getAnimations().some(isSpinner)) ||
      tree.queryAll(MAY_SAY_SO, roots).some(saysSo)
    );
  }

  /** Lets the page run what it has queued. One that grows meanwhile is still drawing. */
  async function staysQuiet() {
    const elements = document.getElementsByTagName("*");
    const count = elements.length;
    await tree.nextFrame();
    await new Promise((resolve) =>
      "requestIdleCallback" in window ? requestIdleCallback(resolve, IDLE) : setTimeout(resolve),
    );
    return elements.length <= count && !isWorking();
  }

  return { isWorking, staysQuiet };
};
