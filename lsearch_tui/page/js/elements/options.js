// Clicking an option of a closed <select>, whose list the pointer cannot reach.
/** @param {Use} use */
(use) => {
  const targets = use("targets");

  /** Moves the hold from such an option to its list. The answer is its value, and for anything else null. @param {string} key */
  function holdList(key) {
    const hold = targets.held(key);
    const option = hold.origin;
    const select = option.localName === "option" && option.closest("select");
    if (!select || select.multiple || select.size > 1) return null;
    if (option.matches(":disabled") || getComputedStyle(option).display === "none")
      throw targets.notYet("element_disabled", `${targets.called(hold)} cannot be chosen.`, 1.5);
    Object.assign(hold, { element: select, options: [option], chosen: [{ value: option.value }] });
    return option.value;
  }

  return { holdList };
};
