// What becomes of a field's text once the field is left.
//
// Leaving a field just to see would close its suggestions, and may save or submit it. So the text is
// checked when a later gesture takes the focus away, before that gesture does its own work.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const revealed = use("revealed");
  const { listen } = use("listening");
  const LEAVING = ["change", "blur", "focusout"];
  const OFFERS = "li, [role=option], [role=listbox], [role=menu], [role=grid]";
  const LIFETIME_MS = 600_000;
  const LONGEST_MASK = 500;

  /**
   * @typedef {object} Entered
   * @property {string} text
   * @property {number} [copies] how often the page showed that text as the field was left
   * @property {(() => void)[]} stops
   */
  /** @type {Map<HTMLInputElement, Entered>} */
  const entered = new Map();

  /** @param {HTMLInputElement} field */
  function forget(field) {
    for (const stop of entered.get(field)?.stops ?? []) stop();
    entered.delete(field);
  }

  /** @param {string} text */
  const copiesOf = (text) =>
    tree.roots().reduce((/** @type {number} */ sum, /** @type {Document} */ root) => {
      const shown = (root.body ?? root).textContent ?? "";
      return sum + shown.split(text.trim()).length - 1;
    }, 0);

  /** Returns whether the field has a handler of its own for being left. @param {HTMLInputElement} field */
  function expect(field) {
    forget(field);
    /** @type {Entered} */
    const note = { text: field.value, stops: [] };
    const onLeaving = (/** @type {Event} */ event) => {
      if (event.composedPath()[0] !== field || "copies" in note) return;
      if (field.value === note.text) note.copies = note.text ? copiesOf(note.text) : 0;
      else forget(field); // It was edited or used since.
    };
    // From here on, what the field holds may be this input's doing.
    const onInput = (/** @type {KeyboardEvent} */ { key }) => ("copies" in note || key === "Enter") && forget(field);
    const root = field.getRootNode();
    note.stops = [
      listen({ change: onLeaving, blur: onLeaving }, LIFETIME_MS, root === document ? window : root),
      listen({ click: onInput, keydown: onInput }, LIFETIME_MS),
    ];
    entered.set(field, note);
    return LEAVING.some((type) => revealed.listeners.get(field)?.has(type));
  }

  /** Whether a mask could make the one of the other: it adds, regroups and pads. @param {string} text @param {string} value */
  function isStillIn(text, value) {
    if (value.length > LONGEST_MASK) return tree.squash(value) === tree.squash(text);
    const isPadded = /\d[.,/:-]\d|^0/.test(text);
    const [wanted, held] = [text, value].map((it) => {
      const folded = it.normalize("NFKC").toLowerCase();
      const runs = folded.match(/\p{L}+|\p{N}+/gu) ?? [];
      return runs.map((run) => (isPadded ? run.replaceAll("0", "") : run));
    });
    const whole = wanted.join("");
    if (!whole) return !held.join("") && !wanted.length === !held.length;
    return held.some((_, start) => {
      let joined = "";
      for (const run of held.slice(start)) if (joined.length < whole.length) joined += run;
      return joined === whole;
    });
  }

  /** A field may close, or turn its text into a tag or a row. @param {HTMLInputElement} field @param {Entered} note */
  function isLost(field, { text, copies }) {
    if (copies === undefined || field.value === text || !field.checkVisibility()) return false;
    if (!field.value) return copiesOf(text) <= copies;
    return controls.isPassword(field) || !isStillIn(text, field.value);
  }

  /** A suggestion or a calendar's day is pressed to fill the field anew. @param {Element} pressed @param {Element} field */
  const isOffered = (pressed, field) =>
    [...tree.lineage(pressed)].some(
      (node) => !tree.contains(node, field) && (node.matches(OFFERS) || getComputedStyle(node).position === "absolute"),
    );

  /** Throws, once, for a text that is lost. @param {Element} [aimed] what the gesture in hand is about to work */
  function check(aimed) {
    for (const [field, note] of entered) {
      if (field === aimed || !isLost(field, note)) continue;
      forget(field);
      if (aimed && !controls.isField(aimed) && isOffered(aimed, field)) continue;
      const value = controls.isSecret(field) && field.value ? controls.REDACTED : tree.cut(field.value, 200);
      const loss = `${aria.mention(field)} did not keep its text once it was left: it holds ${JSON.stringify(value)}.`;
      const message = aimed ? `${loss} This command stopped there.` : loss;
      throw { code: "text_not_kept", message, details: { value } };
    }
  }

  /** For a key that may have moved the focus. */
  async function checkAfterKey() {
    if (![...entered.values()].some((note) => "copies" in note)) return;
    await tree.nextFrame();
    check();
  }

  return { check, checkAfterKey, expect, isStillIn };
};
