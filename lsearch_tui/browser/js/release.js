// Calls that are sent along with a click must not run before the page has handled it.
() => {
  const PATIENCE_MS = 250;
  let handled = Promise.resolve(false);

  /** @param {number} x @param {number} y */
  function expect(x, y) {
    handled = new Promise((resolve) => {
      /** The click comes later in the same task. @param {MouseEvent} event */
      const onRelease = ({ isTrusted, clientX, clientY }) => {
        if (isTrusted && Math.hypot(clientX - x, clientY - y) < 2) setTimeout(resolve, 0, true);
      };
      addEventListener("pointerup", onRelease, true);
      setTimeout(() => {
        removeEventListener("pointerup", onRelease, true);
        setTimeout(resolve, 0, false);
      }, PATIENCE_MS);
    });
  }

  return { expect, wasHandled: () => handled };
};
