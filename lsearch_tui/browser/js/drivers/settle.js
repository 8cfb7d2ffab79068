// Letting a page finish with some input, and noticing a download link, which the browser reports late.
() => {
  let asked = false;
  globalThis.navigation?.addEventListener("navigate", (event) => {
    asked ||= event.downloadRequest !== null;
  });
  return {
    begin: () => void (asked = false),
    downloadAsked: () => new Promise((resolve) => setTimeout(() => resolve(asked))),
  };
};
