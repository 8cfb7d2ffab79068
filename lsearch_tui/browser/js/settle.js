// Letting a page finish with some input, and noticing a download link, which the browser reports late.
(use) => {
  const guard = use("file-guard");
  let asked = false;
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) asked = { name: event.downloadRequest };
  });
  return {
    begin: () => void (guard.beforeInput(), (asked = false)),
    downloadAsked: () => new Promise((resolve) => setTimeout(() => resolve(guard.afterInput() ?? asked))),
  };
};
