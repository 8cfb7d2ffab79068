// Sliders and spinbuttons: what they hold, and what they could.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const guard = use("guard");
  const targets = use("targets");
  const KNOB_WIDTH = 16;
  const ANSWER_MS = 250;

  /** @param {string | null} text */
  const numberIn = (text) => (text?.trim() && Number.isFinite(Number(text)) ? Number(text) : null);

  /** @param {HTMLInputElement} node */
  const isOwnField = (node) => controls.isField(node) && tree.isVisible(node);

  /** Whether its value is set by stepping, since it takes no text. @param {HTMLInputElement} element */
  function isStepped(element) {
    if (controls.isField(element)) return element.type === "range";
    return /^(slider|spinbutton)$/.test(aria.roleOf(element)) && !controls.controlIn(element, isOwnField);
  }

  /** @param {HTMLInputElement} element */
  function stateOf(element) {
    const text = element.ariaValueText;
    if (controls.isInput(element, "range")) {
      const [min, max] = [numberIn(element.min) ?? 0, numberIn(element.max) ?? 100];
      return { now: element.valueAsNumber, min, max, text, shown: element.value };
    }
    const [now, min, max] = [element.ariaValueNow, element.ariaValueMin, element.ariaValueMax].map(numberIn);
    const [spoken, shown] = [numberIn(text), text ?? element.ariaValueNow ?? ""];
    // On a scale of its own, such as 1, 2, 5, 10, the value is only a position.
    const isScaled = spoken !== null && now !== null && Math.abs(spoken - now) > 0.005;
    return isScaled ? { now: spoken, min: null, max: null, text, shown } : { now, min, max, text, shown };
  }

  /** @param {{element: HTMLInputElement}} hold @param {string} text */
  function checkReach(hold, text) {
    const { min, max, text: spoken } = stateOf(hold.element);
    const wanted = numberIn(text);
    if (wanted === null && (spoken || !isStepped(hold.element))) return;
    if (wanted !== null && wanted >= (min ?? wanted) && wanted <= (max ?? wanted)) return;
    const span = `${min === null ? "" : ` from ${min}`}${max === null ? "" : ` up to ${max}`}`;
    throw { code: "invalid_argument", message: `${targets.called(hold)} takes a number${span}.` };
  }

  /** Its state, once that is no longer `old` or has had time to change. @param {string} key @param {string} [old] */
  async function read(key, old) {
    const hold = targets.held(key);
    const began = performance.now();
    do await tree.nextFrame();
    while (stateOf(hold.element).shown === old && performance.now() - began < ANSWER_MS);
    return { ...stateOf(hold.element), called: targets.called(hold) };
  }

  /**
   * Puts a native slider one step short, in silence, so that the page hears of one real key.
   * Returns the way that the key must go.
   * @param {string} key @param {number} wanted
   */
  function approach(key, wanted) {
    const input = targets.element(key);
    if (!controls.isInput(input, "range")) return 0;
    const { now, min, max } = stateOf(input);
    const way = Math.sign(wanted - Number(now));
    const step = input.step === "any" ? (Number(max) - Number(min)) / 100 : (numberIn(input.step) ?? 1);
    input.value = wanted - way * step;
    return way;
  }

  /** Undoes `approach` for a page that took the key and did nothing. @param {string} key @param {string} value */
  function retreat(key, value) {
    targets.element(key).value = value;
  }

  /**
   * Where a native slider's knob can be pressed without moving it, if anywhere.
   * @param {string} key
   */
  function knobOf(key) {
    const input = targets.element(key);
    if (!controls.isInput(input, "range")) return null;
    const { left, top, width, height } = input.getBoundingClientRect();
    const [min, max] = [Number(stateOf(input).min), Number(stateOf(input).max)];
    const [travel, share] = [width - KNOB_WIDTH, (input.valueAsNumber - min) / (max - min)];
    // Only Chromium leaves a knob where it is, whatever part of it is pressed.
    const isCoarse = (travel * (numberIn(input.step) ?? 1)) / (max - min) > KNOB_WIDTH / 4;
    if (width < height * 2 || !(isCoarse || navigator.userAgent.includes("Chrome/"))) return null;
    const isReversed = tree.styleOf(input).computed.direction === "rtl";
    const point = [left + KNOB_WIDTH / 2 + travel * (isReversed ? 1 - share : share), top + height / 2];
    return travel > 0 && tree.elementAt(...point) === input ? point : null;
  }

  /** All the thumbs of its track, which holds no other kind of control. @param {HTMLInputElement} thumb */
  function thumbsWith(thumb) {
    const isThumb = (/** @type {HTMLInputElement} */ it) => aria.roleOf(it) === "slider" && isStepped(it);
    for (const track of isThumb(thumb) ? [...tree.lineage(thumb)].slice(1, 5) : []) {
      const parts = [...track.querySelectorAll("input:not([type=hidden]), button, [role=button], [role=slider]")];
      if (tree.isPage(track) || !parts.every(isThumb)) break;
      if (parts.length > 1 && parts.includes(thumb)) return parts;
    }
    return [thumb];
  }

  /** Its state, after noting where each thumb is. @param {string} key */
  function begin(key) {
    const hold = targets.held(key);
    hold.thumb = hold.element;
    hold.starts = new Map(thumbsWith(hold.element).map((it) => [it, stateOf(it).now]));
    return read(key);
  }

  /** @param {Map<HTMLInputElement, number | null>} starts */
  const strayed = (starts) =>
    [...starts].flatMap(([thumb, start]) => {
      const { now } = stateOf(thumb);
      return thumb.isConnected && start !== null && now !== start ? [{ thumb, start, isLow: Number(now) < start }] : [];
    });

  /**
   * Holds and focuses the next thumb to put back, and gives where it was. With none left, it holds its own again.
   * @param {string} key @param {number} lifetime of the guard over its keys
   */
  function turnToStrayed(key, lifetime) {
    const hold = targets.held(key);
    hold.tried ??= new Set();
    // The one with the farthest place goes first, so that none has to pass another.
    const [next] = strayed(hold.starts)
      .filter(({ thumb }) => !hold.tried.has(thumb))
      .sort(
        (one, other) => Number(other.isLow) - Number(one.isLow) || (one.start - other.start) * (one.isLow ? -1 : 1),
      );
    hold.element = next?.thumb ?? hold.thumb;
    if (!next) return null;
    hold.tried.add(next.thumb);
    next.thumb.focus({ preventScroll: true });
    const check = () => {
      if (!tree.contains(next.thumb, tree.focused()))
        throw { code: "element_not_focused", message: `${targets.called(hold)} lost the focus.` };
    };
    guard.overKeys(check, { lifetime });
    return next.start;
  }

  /** @param {string} key */
  function hasMovedOthers(key) {
    const hold = targets.held(key);
    return strayed(hold.starts).some(({ thumb }) => thumb !== hold.thumb);
  }

  return { approach, begin, checkReach, hasMovedOthers, isStepped, knobOf, read, retreat, turnToStrayed };
};
