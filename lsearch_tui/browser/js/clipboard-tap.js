// In the page's own world, where calls to `navigator.clipboard` are made: tells copies.js of them.
() => {
  /** @param {string} text */
  const tell = (text) => dispatchEvent(new CustomEvent("lsearch-clipboard-text", { detail: text }));
  /** @type {Record<string, (given: never) => unknown>} */
  const taps = {
    read: () => {},
    readText: () => {},
    writeText: async (text) => tell(String(text)),
    write: async (/** @type {ClipboardItem[]} */ [item]) => tell(await (await item.getType("text/plain")).text()),
  };
  for (const [name, tap] of Object.entries(taps)) {
    const original = globalThis.Clipboard && Reflect.get(Clipboard.prototype, name);
    if (!original) continue;
    /** @type {ProxyHandler<() => unknown>} */
    const handler = {
      apply(call, clipboard, args) {
        if (!dispatchEvent(new Event("lsearch-clipboard-call", { cancelable: true })))
          return Promise.resolve({ read: [], readText: "" }[name]);
        Promise.resolve(tap(/** @type {never} */ (args[0]))).catch(() => {}); // It may hold no text.
        return Reflect.apply(call, clipboard, args);
      },
    };
    Reflect.set(Clipboard.prototype, name, new Proxy(original, handler));
  }
};
