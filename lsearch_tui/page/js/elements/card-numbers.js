// Fields for a payment card's number, known by what they hold or by the words beside them.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const { ISSUED_CARD } = use("credential-names");
  const SAMPLE = /^[\dx•*·]{4}([ -])([\dx•*·]{4}\1[\dx•*·]{4}\1[\dx•*·]{4}|[\dx•*·]{6}\1[\dx•*·]{5})$/i;
  const LONGEST_BOX = 6;
  const LONGEST_CAPTION = 60;
  const FIELDS = "input:not([type=hidden]), select, textarea";
  const NO_CAPTION = `${FIELDS}, a, button, h1, h2, h3, script, style, label[for]`;

  /** @param {string} text */
  function isCardNumber(text) {
    const digits = text.length < 40 ? text.replace(/[\s.-]/g, "") : "";
    if (!ISSUED_CARD.test(digits)) return false;
    const worths = [...digits].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)));
    return worths.reduce((sum, it) => sum + (it > 9 ? it - 9 : it), 0) % 10 === 0;
  }

  /** @param {HTMLInputElement} field */
  const isBox = (field) => field.maxLength > 0 && field.maxLength <= LONGEST_BOX;
  /** @param {Element} element @returns {Element[]} */
  const around = (element) =>
    [element, element.parentElement, element.parentElement?.parentElement].flatMap((it) => it ?? []);

  /** Whether it holds one, alone or with the boxes beside it, or shows a sample. @param {HTMLInputElement} field */
  function holdsCardNumber(field) {
    if (isCardNumber(field.value ?? "") || SAMPLE.test(field.placeholder?.trim() ?? "")) return true;
    if (!isBox(field) || !/^\d{3,}$/.test(field.value) || !field.parentElement) return false;
    return around(field.parentElement).some((group) => isCardNumber(boxedIn(group)));
  }

  const boxedIn = tree.perRun((/** @type {Element} */ group) =>
    [...group.querySelectorAll("input")]
      .filter(isBox)
      .map((box) => box.value)
      .join(""),
  );

  const countIn = tree.perRun((/** @type {Element} */ group) => group.querySelectorAll(FIELDS).length);

  /** The words just before a field, or before its cell or its row of boxes. @param {HTMLInputElement} field */
  function textBefore(field) {
    for (const start of around(field)) {
      if (tree.isPage(start)) break;
      let node = start.previousSibling;
      for (let steps = 0; node && steps < 16; node = node.previousSibling, steps++) {
        const other = node instanceof Element && (node.matches(NO_CAPTION) ? node : node.querySelector(NO_CAPTION));
        if (other && !(isBox(field) && isBox(/** @type {HTMLInputElement} */ (other)))) return "";
        const text = node instanceof Comment ? "" : (node.textContent?.trim() ?? "");
        if (/\p{L}/u.test(text)) return text.length > LONGEST_CAPTION ? "" : text;
      }
    }
    return "";
  }

  /**
   * What names a field for the eye alone. A legend such as "Credit card" does not name each of its fields.
   * @param {HTMLInputElement} field
   * @param {boolean} isLabelled
   */
  function captionsOf(field, isLabelled) {
    const group = field.closest("fieldset, [role=group]");
    const before = isLabelled ? "" : textBefore(field);
    if (!group || !(isBox(field) || !(isLabelled || before) || countIn(group) === 1)) return [before];
    const titles = [group.querySelector(":scope > legend"), ...(group.ariaLabelledByElements ?? [])];
    return [before, group.ariaLabel, ...titles.map((it) => it?.textContent)];
  }

  return { captionsOf, holdsCardNumber, isCardNumber };
};
