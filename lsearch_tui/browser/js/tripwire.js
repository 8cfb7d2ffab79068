// Empties the page when lsearch can no longer hold its requests; see cdp/tripwire.py.
() => {
  // Until the request is parked, it may fail for reasons of the page's own.
  let isArmed = false;

  function empty() {
    const policy = { httpEquiv: "Content-Security-Policy", content: "default-src 'none'; form-action 'none'" };
    document.head?.append(Object.assign(document.createElement("meta"), policy));
    // Leaving takes a moment, so the listeners and frames go first.
    if (document.contentType === "text/html") document.open();
    location.replace("about:blank");
  }

  /** @param {string} address */
  function lay(address) {
    isArmed = false;
    // Unlike a fetch, this tells a failure from the page's being told to stop loading.
    const wire = new XMLHttpRequest();
    wire.onerror = () => isArmed && empty();
    wire.onabort = () => isArmed && lay(address);
    addEventListener("pagehide", () => (isArmed = false), { once: true });
    wire.open("GET", address);
    wire.send();
  }

  function arm() {
    isArmed = true;
  }

  return { arm, lay };
};
