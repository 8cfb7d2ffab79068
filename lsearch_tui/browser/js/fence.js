// Runs first in every document of a tab with site rules, against two things that the browser
// would otherwise request on its own account, where no debugger can stop it.
() => {
  const SPECULATION = 'script[type*="speculationrules" i]';
  const scripts = document.getElementsByTagName("script");
  const dropSpeculation = () => {
    for (const script of [...scripts]) if (script.matches(SPECULATION)) script.remove();
  };

  // The tab that a modified click opens loads at once. One opened by script can be held.
  const reopen = (event) => {
    const modified = event.ctrlKey || event.metaKey || event.shiftKey;
    if (event.type === "auxclick" ? event.button !== 1 : !modified && event.button !== 1) return;
    for (const node of event.composedPath()) {
      if (node.matches?.(":any-link")) {
        const url = new URL(node.href.baseVal ?? node.href, node.baseURI);
        if (!url.protocol.startsWith("http")) return;
        event.preventDefault();
        return void setTimeout(() => open(url, "_blank", "noopener"));
      }
      if (event.type === "click" && node.form && ["submit", "image"].includes(node.type)) {
        event.preventDefault();
        return void setTimeout(() => HTMLFormElement.prototype.requestSubmit.call(node.form, node));
      }
    }
  };

  const observer = new MutationObserver(dropSpeculation);
  const start = () => {
    observer.observe(document, { childList: true, subtree: true, attributeFilter: ["type"] });
    dropSpeculation();
    for (const type of ["click", "auxclick"]) addEventListener(type, reopen, true);
  };
  const stop = () => {
    observer.disconnect();
    for (const type of ["click", "auxclick"]) removeEventListener(type, reopen, true);
  };
  return { start, stop };
};
