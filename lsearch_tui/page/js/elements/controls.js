// What kind of control an element is, and what state it is in.
(use) => {
  const tree = use("tree");
  const cards = use("card-numbers");
  const keySinks = use("key-sinks");
  const { HTMLInputElement, HTMLTextAreaElement } = window;
  const REDACTED = "<redacted>";
  const TEXTLESS_INPUTS = new Set([
    "hidden",
    "button",
    "submit",
    "reset",
    "image",
    "file",
    "checkbox",
    "radio",
  ]);
  const PICKED_INPUTS = new Set([
    "date",
    "time",
    "datetime-local",
    "month",
    "week",
    "color",
    "range",
  ]);
  const { SECRET_FIELD, ORDINARY, WORD_BREAK } = use("credential-names");
  const LONGEST_LABEL_WORDS = 8;
  const MAX_REMEMBERED = 50;

  // Asked many times of each element, and each asking of the browser is slow.
  const typeOf = tree.perRun((element) =>
    element instanceof HTMLInputElement
      ? element.type
      : element instanceof HTMLTextAreaElement && "textarea",
  );
  function isInput(element, ...types) {
    const type = typeOf(element);
    return types.length ? types.includes(type) : !!type && type !== "textarea";
  }
  const isToggleInput = (element) => isInput(element, "checkbox", "radio");
  const isPicker = (element) => isInput(element) && PICKED_INPUTS.has(element.type);
  const isField = (element) => !!typeOf(element) && !TEXTLESS_INPUTS.has(typeOf(element));
  const isEditor = tree.perRun(
    (element) =>
      element.isContentEditable === true &&
      (element === document.body || !element.parentElement?.isContentEditable) &&
      element !== document.documentElement,
  );

  // Once a password, always one: "show password" changes a field's type, or swaps in a copy.
  const secretFields = new WeakSet();
  const passwords = new WeakSet();
  const secretValues = new Set();
  new MutationObserver((changes) => {
    for (const { oldValue, target } of changes) {
      if (oldValue?.toLowerCase() !== "password") continue;
      secretFields.add(target);
      passwords.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  /** What a field is called, by the page's code and to a person, as lower-case words. */
  function namesOf(field) {
    const names = ["name", "id", "autocomplete"].map((name) => field.getAttribute(name));
    if (!/^(textarea|email|url|search|date)$/.test(field.type)) {
      const labels = [...labelsOf(field), ...(field.ariaLabelledByElements ?? [])];
      names.push(field.ariaLabel, field.placeholder, ...labels.map(labelText));
      const isLabelled = !!(labels.length || field.ariaLabel || /\p{L}{3}/u.test(field.placeholder ?? ""));
      const isForName = /user|login|mail|search/i.test(`${field.name} ${field.id}`);
      if (!isForName) names.push(...cards.captionsOf(field, isLabelled));
    }
    return names
      .filter(Boolean)
      .map((name) => name.slice(0, 200).replace(WORD_BREAK, " ").trim().toLowerCase())
      .filter((name) => name.split(" ").length <= LONGEST_LABEL_WORDS);
  }
  /** Without a list's options, or a remark in brackets. */
  const labelText = (label) =>
    [...label.childNodes]
      .map((node) => (node.localName === "select" ? "" : node.textContent))
      .join(" ")
      .replace(/\([^A-Z()]*\)/g, "");

  const looksSecret = tree.perRun((field) => {
    if (field.type === "password") return true;
    if (isField(field) && cards.holdsCardNumber(field)) return true;
    const names = namesOf(field);
    return (
      names.some((name) => SECRET_FIELD.test(name) && !ORDINARY.test(name)) ||
      /disc|circle|square/.test(tree.styleOf(field).computed.webkitTextSecurity) ||
      (secretValues.has(field.value) && !names.some((name) => /user|login|mail/.test(name)))
    );
  });

  function isSecret(element) {
    if (!secretFields.has(element) && !(isField(element) && looksSecret(element))) return false;
    secretFields.add(element);
    if (element.value?.length > 3) secretValues.add(element.value);
    if (secretValues.size > MAX_REMEMBERED) secretValues.delete(secretValues.values().next().value);
    return true;
  }

  const isPassword = (field) =>
    field.type === "password" || passwords.has(field) || /-password/.test(field.autocomplete ?? "");

  const isDrawnList = (element) =>
    element.localName !== "select" &&
    element.matches("[role=combobox], [role=listbox], [aria-haspopup=listbox]");

  // A list shows its options to all, but which one is chosen may be a card's expiry.
  const takesSecret = (element) =>
    element.localName === "select" || (isDrawnList(element) && !isField(element))
      ? looksSecret(element)
      : isSecret(element);
  const markSecret = (element) => secretFields.add(element);
  const isMarkedSecret = (element) => secretFields.has(element);

  function rawValue(element) {
    if (isInput(element, "file")) return [...element.files].map((file) => file.name).join(", ");
    if (element.matches("input, textarea, select")) return element.value;
    if (element.isContentEditable)
      return element.innerText.replaceAll("\u00a0", " ").replace(/\n$/, "");
    return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  }

  function valueOf(element) {
    const value = rawValue(element);
    return isSecret(element) && value ? REDACTED : value;
  }

  // `element.labels` walks the whole document for each control.
  const labelsIn = tree.perRun((root) => {
    const labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      const control = label.control;
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
    return labels;
  });
  const labelsOf = (element) => labelsIn(element.getRootNode()).get(element) ?? [];

  // What the pointer can use to work a control: a drawn checkbox is worked through its label.
  function surfacesOf(element) {
    if (element.localName === "textarea" && !tree.isVisible(element) && keySinks.isKeySink(element))
      return [keySinks.viewOf(element)];
    if (!isInput(element, "checkbox", "radio", "file")) return [element];
    if (!labelsOf(element).length) {
      // With no label, a transparent box is drawn by what comes next.
      const drawing = isToggleInput(element) && element.nextElementSibling;
      const isDrawing =
        drawing &&
        drawing.matches("span, i, div, svg") &&
        tree.styleOf(element).computed.opacity === "0";
      return isDrawing ? [element, drawing] : [element];
    }
    const box = element.getBoundingClientRect();
    const tucked = box.width <= 2 || box.height <= 2 || box.right + scrollX < 0;
    return tucked ? [...labelsOf(element), element] : [element, ...labelsOf(element)];
  }

  const isDisabled = (element) =>
    element.matches(":disabled") ||
    !!element.closest('[aria-disabled="true"], button:disabled') ||
    (element.localName === "label" && !!element.control?.matches(":disabled"));

  const isReadOnly = (element) =>
    (isField(element) && element.readOnly) || element.getAttribute("aria-readonly") === "true";

  const topModal = tree.perRun(() => {
    const open = tree.queryAll("dialog:modal");
    return open.findLast((dialog) => tree.contains(dialog, tree.focused())) ?? open.at(-1) ?? null;
  });

  // The modal dialog or inert region that puts an element out of reach.
  function inertCause(element) {
    const modal = topModal(document);
    if (modal && !tree.contains(modal, element)) return modal;
    const nearest = tree.closest(element, (node) => node === modal || node.hasAttribute("inert"));
    return nearest === modal ? null : nearest;
  }

  function ariaState(element, name) {
    return { true: true, false: false, mixed: "mixed" }[element.getAttribute(`aria-${name}`)];
  }

  function checkedState(element) {
    if (!isToggleInput(element)) return ariaState(element, "checked");
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  }

  // The control that a label, or a wrapper around exactly one such control, stands for.
  function controlIn(element, test) {
    if (test(element)) return element;
    if (element.localName === "label" && element.control && test(element.control))
      return element.control;
    const found = [];
    const search = (node) =>
      test(node) ? found.push(node) : tree.elementsIn(node).forEach(search);
    search(element);
    const shown = found.length > 1 ? found.filter(tree.isVisible) : found;
    return shown.length === 1 ? shown[0] : null;
  }

  return {
    REDACTED,
    ariaState,
    checkedState,
    controlIn,
    inertCause,
    isDisabled,
    isDrawnList,
    isEditor,
    isField,
    isInput,
    isMarkedSecret,
    isPassword,
    isPicker,
    isReadOnly,
    isSecret,
    isToggleInput,
    labelsOf,
    markSecret,
    rawValue,
    secretValues,
    surfacesOf,
    topModal,
    takesSecret,
    valueOf,
  };
};
