// Whether a click on an element could land on, or be passed to, a form's submit button.
(use) => {
  const tree = use("tree");
  const targets = use("targets");

  const isSubmit = (element) =>
    !!element?.form && element.matches("button, input") && /^(submit|image)$/.test(element.type);

  // What a frame holds cannot be seen from here.
  const leadsThere = (element) =>
    isSubmit(element) ||
    (element.localName === "label" && isSubmit(element.control)) ||
    element.matches("iframe, frame, object, embed");

  function mightSubmit(key) {
    const { element } = targets.held(key);
    if (tree.closest(element, leadsThere)) return true;
    for (const waiting = [element]; waiting.length; ) {
      const next = waiting.pop();
      if (leadsThere(next)) return true;
      for (const child of tree.elementsIn(next)) waiting.push(child);
    }
    return false;
  }

  return { mightSubmit };
};
