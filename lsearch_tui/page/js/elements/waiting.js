// Conditions to wait for, and the pause between two looks at them.
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const targets = use("targets");

  // Resolves in the frame after the document changes. Layout and shadow trees give no sign of
  // changing, so it also resolves after `limit` milliseconds.
  async function change(limit) {
    let observer;
    await new Promise((resolve) => {
      observer = new MutationObserver(resolve);
      observer.observe(document, {
        subtree: true,
        childList: true,
        attributes: true,
        characterData: true,
      });
      setTimeout(resolve, limit);
    });
    observer.disconnect();
    await tree.nextFrame();
  }

  function hasText(text) {
    const root = document.body ?? document.documentElement;
    if (!root) return false;
    const wanted = tree.squash(text);
    const onButton = (part) =>
      controls.isInput(part, "button", "submit", "reset") ? part.value : null;
    const shown = tree.textOf(root, Infinity, onButton);
    if (shown.includes(wanted)) return true;
    // CSS may draw the text in capitals.
    return (
      shown.toLowerCase().includes(wanted.toLowerCase()) &&
      tree.squash(root.innerText ?? "").includes(wanted)
    );
  }

  function hasMatch(selector, visible) {
    const found = tree.queryAll(selector);
    return visible ? found.some(targets.isShown) : found.length > 0;
  }

  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  return { change, hasMatch, hasText, nextTask };
};
