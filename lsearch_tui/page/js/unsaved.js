// Whether a document would ask before it is left, and whether it has input to lose.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const FIELDS = "input, textarea, select, [contenteditable]";
  const NOT_ENTERED = ["hidden", "submit", "button", "reset", "image"];

  function objectsToLeaving() {
    // A browser lets only a page that has had input ask.
    if (navigator.userActivation?.hasBeenActive === false) return false;
    const event = document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    return !dispatchEvent(event) || !!event.returnValue;
  }

  /** @param {HTMLElement} field */
  function isFilled(field) {
    if (field instanceof HTMLSelectElement) {
      return [...field.selectedOptions].some((it) => !it.defaultSelected && (field.multiple || it.index > 0));
    }
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) {
      return field.isContentEditable && !!field.textContent?.trim();
    }
    if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) {
      return field.checked !== field.defaultChecked;
    }
    // Frameworks copy a value into its attribute, so one that equals its default may be typed too.
    return !(field.readOnly || NOT_ENTERED.includes(field.type)) && !!field.value;
  }

  function holdsInput() {
    // A value that is set without a key or a click leaves only the focus as its trace.
    const isTouched = navigator.userActivation?.hasBeenActive !== false || tree.focused()?.matches(FIELDS);
    return !!isTouched && tree.queryAll(FIELDS).some(isFilled);
  }

  return { holdsInput, objectsToLeaving };
};
