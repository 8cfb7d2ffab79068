// Noticing, between two walks, that a document has changed, and the messages that it showed meanwhile.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const legible = use("legible");
  const LIVE =
    "[role=alert], [role=status], [aria-live]:not([aria-live=off]), :is([class*=toast i], [class*=snackbar i]):not(html, body)";
  const CHOICES = "input, [role=option], [role=menuitem]";
  const WATCHED = { subtree: true, childList: true, attributes: true, characterData: true };
  const MOST_LOOKED_AT = 30; // elements, for one batch of changes
  const MOST_MESSAGES = 20;
  const LONGEST_MESSAGE = 300;
  const IDLE_MS = 600_000;
  const FADES = /^(opacity|visibility|height|maxHeight|width|transform|translate|scale|left|right|top|bottom)$/;
  const LONGEST_FADE_MS = 600;

  const counts = { changes: 0, redraws: 0, additions: 0 };
  /** @type {{text: string, at: number}[]} */
  const messages = [];
  const observer = new MutationObserver(note);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idling;

  /** @param {Node} node @returns {node is Element} */
  const isElement = (node) => node.nodeType === 1;

  /** @param {MutationRecord[]} records */
  function note(records) {
    const touched = new Set();
    for (const { type, target, addedNodes, attributeName } of records) {
      counts.changes++;
      if (attributeName !== "style") counts.redraws++;
      const added = type === "childList" ? [...addedNodes].filter(isElement) : [];
      counts.additions += added.length;
      const holder = isElement(target) ? target : target.parentElement;
      if (!holder) continue;
      const live = holder.closest(LIVE);
      for (const element of added.length ? added : live ? [live] : []) {
        if (live || element.matches(LIVE) || element.querySelector(LIVE) || holder === document.body)
          touched.add(element);
      }
    }
    for (const element of [...touched].slice(0, MOST_LOOKED_AT)) noteMessage(element);
  }

  /** @param {HTMLElement} element */
  function noteMessage(element) {
    if (!element.isConnected) return;
    const isFloating = () => tree.styleOf(element).computed.position === "fixed";
    const holder = element.closest(LIVE) || isFloating() ? element : element.querySelector(LIVE);
    if (
      !holder ||
      tree.isPage(holder) ||
      holder.querySelector(CHOICES) ||
      (holder.textContent ?? "").length > 4 * LONGEST_MESSAGE
    )
      return;
    const judge = legible.judge();
    const isConcealed = (/** @type {Element} */ part) => judge.conceals(part, tree.styleOf(part).computed);
    if (tree.closest(holder, isConcealed)) return;
    const text = tree.textOf(holder, LONGEST_MESSAGE, (/** @type {Element} */ part) => {
      const isUnread = isConcealed(part) || !judge.showsText(part, tree.styleOf(part).computed, null);
      return isUnread || part.matches("button, [role=button], [role=timer]") || controls.isMarkedSecret(part)
        ? ""
        : null;
    });
    if (!text || messages.at(-1)?.text === text) return;
    messages.push({ text, at: performance.now() });
    if (messages.length > MOST_MESSAGES) messages.shift();
  }

  /** Watches the document and its shadow roots, until nobody has asked for a long time. @param {() => void} onIdle */
  function watch(onIdle) {
    for (const root of tree.roots()) observer.observe(root, WATCHED);
    clearTimeout(idling);
    idling = setTimeout(() => {
      observer.disconnect();
      onIdle();
    }, IDLE_MS);
  }

  /** Equal for as long as the page shows the same. Values and CSS change with no mutation. */
  function fingerprint() {
    /** @type {HTMLInputElement[]} */
    const fields = tree.queryAll("input, textarea, select, option:checked");
    const values = fields.map((it) => `${it.value}${it.checked}${it.indeterminate}${it.matches(":user-invalid")}`);
    return [counts.changes, innerWidth, document.body?.innerText.length, ...values].join();
  }

  /** @param {Animation} animation @param {number} since */
  function isFading(animation, since) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    if (!effect || animation.playState !== "running" || Number(animation.startTime ?? Infinity) < since) return false;
    const isBrief = Number(effect.getComputedTiming().endTime) <= LONGEST_FADE_MS;
    // A ripple on a button brings nothing to read.
    const mayShow = effect.target?.textContent?.trim() || effect.target?.clientHeight === innerHeight;
    return (
      isBrief && !!mayShow && effect.getKeyframes().some((key) => Object.keys(key).some((name) => FADES.test(name)))
    );
  }

  /**
   * Waits for the frames in which a page draws its answer. One that has not stirred gets a single frame.
   * @param {{redraws: number, at: number}} before @param {number} limit milliseconds
   * @param {() => unknown} meanwhile is run after a still frame. Its result is returned if the next one is still too.
   */
  async function calm(before, limit, meanwhile) {
    const ends = performance.now() + limit;
    let [seen, still] = [counts.redraws, counts.redraws > before.redraws ? 0 : 1];
    let early;
    for (let frames = 0; still < 2 && performance.now() < ends; frames++) {
      const frame = tree.nextFrame();
      early = still && frames ? meanwhile() : undefined;
      await frame;
      await new Promise((resolve) => setTimeout(resolve));
      const isMoving =
        counts.redraws > before.redraws && document.getAnimations().some((it) => isFading(it, before.at));
      still = counts.redraws > seen || isMoving ? 0 : still + 1;
      seen = counts.redraws;
    }
    return still === 2 ? early : undefined;
  }

  return { calm, counts, fingerprint, messages, watch };
};
