// The fields and prices around a control, by which a person can read what using it sends.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const targets = use("targets");
  const MOST_FIELDS = 200;
  const LONGEST_VALUE = 5000;
  const FARTHEST = 5000; // characters in a part whose prices may still be this control's
  const PRICE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|(USD|EUR|GBP|CHF|kr|zł)\b)|\b(USD|EUR|GBP|CHF)\s?\d/u;
  const TOTAL = /total|due|to pay|summe|gesamt/i;
  const PART = /sub-?total|sous-total|zwischensumme|saving|discount/i;
  const FIELDS = "input, select, textarea, [contenteditable]:not([contenteditable=false])";

  /** @param {HTMLInputElement | HTMLSelectElement} field */
  function described(field) {
    const isOff = field.matches("[type=checkbox], [type=radio]") && !field.matches(":checked");
    if (isOff || field.matches("[type=submit], [type=button], [type=image], [type=reset], :disabled")) return [];
    const options = "selectedOptions" in field ? [...field.selectedOptions] : [];
    return {
      name: field.getAttribute("name") || field.id,
      label: field.type === "hidden" ? "" : aria.nameOf(field),
      value: String(field.value ?? field.innerText).slice(0, LONGEST_VALUE),
      option: options.map((it) => it.label).join(", "),
      is_secret: !!controls.takesSecret(field),
    };
  }

  /** So that a card has room for the figure. @param {string} line */
  function aroundPrice(line) {
    if (line.length <= 30) return line;
    const at = line.search(PRICE);
    const before =
      line
        .slice(0, at)
        .split(/[.!?] /)
        .at(-1) ?? "";
    return `${before.length > 20 ? "…" : ""}${before.slice(-20)}${line.slice(at).match(/^.{0,12}\S*/)?.[0]}`;
  }

  /** Those of the smallest part of the page that has any, a total first. @param {Element} element */
  function pricesAround(element) {
    for (let part = element.parentElement; part; part = part.parentElement) {
      const text = part.textContent ?? "";
      if (text.length > FARTHEST && part.localName !== "form") break;
      if (!PRICE.test(text)) continue;
      const all = (part.innerText ?? "").split("\n").filter((line) => line.trim());
      // A price that stands alone has its label in the line before.
      const labelled = all.map((line, n) =>
        /\p{L}{4}/u.test(line) || PRICE.test(all[n - 1] ?? "") ? line : `${all[n - 1] ?? ""} ${line}`,
      );
      const lines = labelled.filter((line, n) => line.length < 200 && PRICE.test(all[n]));
      const totals = lines.filter((line) => TOTAL.test(line) && !PART.test(line));
      if (lines.length) return (totals.length ? totals.slice(-2) : lines.length > 2 ? [] : lines).map(aroundPrice);
    }
    return [];
  }

  /** @param {string} key */
  function around(key) {
    /** @type {{element: HTMLInputElement}} */
    const { element } = targets.held(key);
    const form = element.form ?? tree.closest(element, "form");
    const root = /** @type {Document} */ (element.getRootNode());
    // A form's fields shadow its properties of the same name.
    const all = form ? Reflect.get(HTMLFormElement.prototype, "elements", form) : root.querySelectorAll(FIELDS);
    const fields = /** @type {HTMLInputElement[]} */ ([...all])
      .filter((it) => it.matches(FIELDS))
      .slice(0, MOST_FIELDS);
    return {
      fields: fields.flatMap(described),
      prices: controls.isField(element) && !form ? [] : pricesAround(element),
    };
  }

  return { around };
};
