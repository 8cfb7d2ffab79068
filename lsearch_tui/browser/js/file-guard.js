// Keeps a document from saving a file of its own making (blob: or data:), which is never requested.
() => {
  /** @type {AbortController | undefined} */
  let running;
  /** @type {{url: string, name: string, type: string} | undefined} */
  let refused;
  let inputIsOurs = false;

  /**
   * The tab that a modified click opens loads at once, where one opened by script can be held.
   * @param {MouseEvent} event
   */
  function reopen(event) {
    const modified = event.type === "auxclick" ? event.button === 1 : event.ctrlKey || event.metaKey || event.shiftKey;
    const path = /** @type {HTMLAnchorElement[]} */ (event.composedPath());
    const link = path.find((node) => node.matches?.("a[href], area[href]"));
    if (!inputIsOurs || !modified || event.defaultPrevented || !link || !/^https?:/.test(link.href)) return;
    event.preventDefault();
    setTimeout(() => open(link.href, "_blank", link.relList.contains("noreferrer") ? "noreferrer" : "noopener"));
  }

  /** @param {string} url */
  function typeOf(url) {
    try {
      const request = new XMLHttpRequest();
      request.open("GET", url, false); // The navigation does not wait for an answer.
      request.setRequestHeader("Range", "bytes=0-0");
      request.send();
      return (request.getResponseHeader("content-type") ?? "").split(";")[0].trim().toLowerCase();
    } catch {
      return "";
    }
  }

  /** Laying out a text file as it comes is so slow that nobody would learn that it is too long to show. */
  function putOffLayout() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("pre { display: none }");
    document.adoptedStyleSheets = [sheet];
    document.addEventListener("readystatechange", () => sheet.replaceSync(""), { once: true });
  }

  /**
   * @param {string} shown A pattern for the types that the browser displays.
   * @param {number | null} ms When to end in a person's tab, should `stop` never come.
   */
  function start(shown, ms) {
    stop();
    running = new AbortController();
    const signal = ms ? AbortSignal.any([running.signal, AbortSignal.timeout(ms)]) : running.signal;
    if (document.readyState === "loading" && !/html|xml|^image|^video/.test(document.contentType)) putOffLayout();
    if (ms) addEventListener("pagehide", stop, { signal });
    /** @param {NavigateEvent} event */
    const onNavigate = (event) => {
      const { url, sameDocument } = event.destination;
      if (sameDocument || !/^(blob|data):/.test(url)) return;
      const type = typeOf(url);
      if (event.downloadRequest === null && new RegExp(`^(${shown})$`).test(type)) return;
      event.preventDefault();
      refused = { url, name: event.downloadRequest ?? "", type };
    };
    globalThis.navigation?.addEventListener("navigate", onNavigate, { signal });
    addEventListener("click", reopen, { signal });
    addEventListener("auxclick", reopen, { signal });
  }

  const stop = () => running?.abort();

  function beforeInput() {
    [inputIsOurs, refused] = [true, undefined];
  }

  /** The file that the input would have saved. */
  function afterInput() {
    inputIsOurs = false;
    return refused && { ...refused, url: refused.url.slice(0, 10_000) };
  }

  return { start, stop, beforeInput, afterInput };
};
