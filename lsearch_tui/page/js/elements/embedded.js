// What a control says when it stands within another's name: the 3 of "Retry [3] times".
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const RANGE_ROLES = new Set(["meter", "progressbar", "scrollbar", "slider", "spinbutton"]);

  /** @param {Element} element @returns {boolean} */
  const isSecret = (element) => controls.isMarkedSecret(element) || controls.takesSecret(element);

  /** @param {Element} element @param {string} role */
  function position(element, role) {
    /** @param {string} name @param {number} usual */
    const number = (name, usual) => {
      const given = Number.parseFloat(element.getAttribute(`aria-value${name}`) ?? "");
      return Number.isNaN(given) ? usual : given;
    };
    const text = element.getAttribute("aria-valuetext");
    if (text) return text;
    const { value } = /** @type {HTMLInputElement | HTMLMeterElement} */ (element);
    if (element.matches("input, meter, progress[value]")) return String(number("now", Number.NaN) || value);
    const middle = (number("min", 0) + number("max", 100)) / 2;
    const now = number(
      "now",
      /^(slider|scrollbar)$/.test(role) ? middle : /^(meter|spinbutton)$/.test(role) ? 0 : Number.NaN,
    );
    return Number.isNaN(now) ? "" : String(now);
  }

  /**
   * "" for what is no such control, or is empty.
   * @param {Element} element
   * @param {string} role The one that it declares.
   * @param {(option: Element) => string} nameOf
   * @returns {string}
   */
  function currentValue(element, role, nameOf) {
    const tag = element.localName;
    if (tag === "select") return [.../** @type {HTMLSelectElement} */ (element).selectedOptions].map(nameOf).join(" ");
    if (RANGE_ROLES.has(role) || tag === "meter" || tag === "progress" || controls.isInput(element, "range"))
      return position(element, role);
    if (controls.isField(element)) return controls.isPicker(element) ? "" : controls.rawValue(element).trim();
    if (role === "listbox") return [...element.querySelectorAll("[aria-selected=true]")].map(nameOf).join(" ");
    const holdsText =
      role === "textbox" || role === "searchbox" || (role === "combobox" && element.matches("button, [tabindex]"));
    if (!holdsText && !(element.hasAttribute("contenteditable") && controls.isEditor(element))) return "";
    return tree.textOf(element, 240, (/** @type {Element} */ part) => (isSecret(part) ? "" : null));
  }

  return { currentValue, isSecret };
};
