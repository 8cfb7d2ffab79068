// What the page copied in answer to an agent's input. The system's clipboard is never read.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const { listen } = use("listening");
  const ACTIVATION_MS = 5000; // Browsers let a page copy for this long after a press.
  const LATE_COPY_MS = 1500;
  /** @type {{text: string, at: number} | null} */
  let latest = null;
  let [pressedAt, watchedUntil, shieldedUntil] = [-Infinity, 0, 0];
  let stop = () => {};

  /** @param {string} text @param {boolean} isSecret */
  function note(text, isSecret = false) {
    const secrets = isSecret ? [text] : [...controls.secretValues];
    const shown = secrets.reduce((rest, secret) => rest.replaceAll(secret, controls.REDACTED), text);
    if (text) latest = { text: shown, at: Date.now() };
  }

  /** @param {ClipboardEvent} event */
  function onCopy(event) {
    const field = tree.focused();
    const isSecret = !!field && controls.isSecret(field);
    const inField = field && controls.isField(field) && field.value.slice(field.selectionStart, field.selectionEnd);
    const selected = inField || String(getSelection());
    // Any of the page's handlers may supply the data, and be the last to see the event.
    const after = (/** @type {Event} */ seen) => {
      if (seen !== event) return;
      note(event.defaultPrevented ? (event.clipboardData?.getData("text/plain") ?? "") : selected, isSecret);
    };
    for (const node of event.composedPath()) node.addEventListener(event.type, after, { once: true });
  }

  // These come from clipboard-tap.js, in the page's own world. Cancelling one refuses the call.
  addEventListener("lsearch-clipboard-call", (event) => {
    if (performance.now() < shieldedUntil) event.preventDefault();
  });
  addEventListener("lsearch-clipboard-text", (event) => {
    if (performance.now() < watchedUntil) note(String(/** @type {CustomEvent} */ (event).detail));
  });

  let isTapped = false;
  const lacksTap = () => ({ needsTap: !isTapped && isSecureContext });

  /** True once for each document. */
  function needsTap() {
    const isNeeded = lacksTap().needsTap;
    isTapped = true;
    return isNeeded;
  }

  /** Any press beyond the agent's own is the person's. @param {string} _key @param {number} presses */
  function watch(_key, presses) {
    stop();
    let left = presses;
    const onPress = (/** @type {KeyboardEvent} */ event) => {
      if (/^(Shift|Control|Alt|Meta)$/.test(event.key) || left-- > 0) return;
      watchedUntil = 0;
      stop();
    };
    stop = listen({ pointerdown: onPress, keydown: onPress, copy: onCopy, cut: onCopy }, ACTIVATION_MS);
    [pressedAt, watchedUntil, shieldedUntil] = [Date.now(), performance.now() + ACTIVATION_MS, 0];
    return { needsTap: needsTap() };
  }

  /** A page that is given a made-up paste or copy must not reach for the real clipboard. @param {number} ms */
  function shield(ms) {
    shieldedUntil = performance.now() + ms;
  }

  /** A page may ask its server before it copies. */
  async function read() {
    while ((latest?.at ?? 0) < pressedAt && Date.now() - pressedAt < LATE_COPY_MS) await tree.nextFrame();
    return latest;
  }

  const root = () => document;

  return { lacksTap, needsTap, read, root, shield, watch };
};
