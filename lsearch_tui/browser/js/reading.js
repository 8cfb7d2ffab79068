// Takes what `read`, `data` and `links` need from a document, once it has stopped changing.
(use) => {
  const readable = use("readable");

  const QUIET_MS = 120; // a page this long unchanged has finished
  const RESTLESS_MS = 1000; // how long after loading to bear with one that keeps changing
  const THIN_MS = 1500; // with one that has next to no text
  const WAITING_MS = 6000; // and with one that is blank or says that it is loading
  const THIN_CHARS = 400;
  const BUSY = "[aria-busy=true], [class*=spinner i], [class*=skeleton i], .loading, .loader, #loading";
  const SAYS_LOADING = /^\W*(loading|please wait|fetching|chargement|cargando|lädt|加载中|読み込み中)\b.{0,30}$/im;
  const MAX_MARKDOWN_CHARS = 5_000_000;

  const hasScripts = () =>
    [...document.scripts].some((script) => /^(|module|.*script)$/i.test(script.type)) ||
    !!document.body?.hasAttribute("onload");

  // How long after loading this page is still worth waiting for, as it looks now.
  function patience() {
    const region = document.querySelector("main, [role=main]") ?? document.body;
    const text = region?.innerText?.trim() ?? "";
    const busy = [...document.querySelectorAll(BUSY)].some((sign) => sign.offsetHeight > 0);
    if (text.length >= 5 * THIN_CHARS) return SAYS_LOADING.test(text) ? THIN_MS : 0;
    if (busy || SAYS_LOADING.test(text)) return WAITING_MS;
    if (!text) return region?.querySelector("iframe, img, canvas, embed") ? THIN_MS : WAITING_MS / 2;
    const emptyMount = document.querySelector("#app:empty, #root:empty, #content:empty, tbody:empty");
    return text.length < THIN_CHARS || emptyMount ? THIN_MS : 0;
  }

  // Resolves when the page looks finished, or after `limit` milliseconds.
  function settle(limit) {
    const started = performance.now();
    const loaded = performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd || started;
    return new Promise((resolve) => {
      let changed = loaded;
      const observer = new MutationObserver(() => (changed = performance.now()));
      observer.observe(document, { childList: true, characterData: true, subtree: true });
      (function check() {
        const now = performance.now();
        const age = now - loaded;
        const wanted = patience();
        // A thin page that has just filled itself in has shown what it was going to.
        const hasRendered = changed > loaded && wanted === THIN_MS;
        const unfinished = age < wanted && !(hasRendered && now - changed > 4 * QUIET_MS);
        const restless = now - changed < QUIET_MS && age < Math.max(RESTLESS_MS, wanted) + RESTLESS_MS;
        if ((unfinished || restless) && now - started < limit) return void setTimeout(check, QUIET_MS / 3);
        observer.disconnect();
        resolve();
      })();
    });
  }

  function appears(selector, limit) {
    const isThere = () => document.querySelector(selector) !== null;
    try {
      if (isThere()) return true;
    } catch {
      throw { code: "invalid_argument", message: `Not a CSS selector: ${selector}` };
    }
    return new Promise((resolve) => {
      const observer = new MutationObserver(() => isThere() && end(true));
      const end = (found) => (observer.disconnect(), resolve(found));
      observer.observe(document, { childList: true, attributes: true, subtree: true });
      setTimeout(end, limit, false);
    });
  }

  function metaTags() {
    const meta = Object.create(null);
    for (const tag of document.querySelectorAll("meta[content]")) {
      const name = (tag.getAttribute("property") ?? tag.getAttribute("name"))?.toLowerCase();
      if (name && !/csrf|xsrf|token|nonce|secret/.test(name)) meta[name] ??= tag.content.slice(0, 2000);
    }
    return meta;
  }

  function microdata() {
    const stated = [...document.querySelectorAll("[itemprop]:not([itemscope], input, textarea)")];
    return stated.slice(0, 1000).map((element) => {
      const scope = element.closest("[itemscope]");
      const value = element.getAttribute("content") ?? element.getAttribute("datetime") ?? element.innerText;
      return [scope?.getAttribute("itemprop") ?? "", element.getAttribute("itemprop"), (value ?? "").trim().slice(0, 200)];
    });
  }

  function describe() {
    const onlyChild = document.body?.firstElementChild;
    const isText = !/html|xml/.test(document.contentType) && onlyChild?.localName === "pre";
    return {
      url: location.href,
      title: document.title,
      contentType: document.contentType,
      charset: document.characterSet,
      status: performance.getEntriesByType("navigation")[0]?.responseStatus || null,
      scripted: hasScripts(),
      touched: navigator.userActivation?.hasBeenActive ?? true,
      plainText: isText ? onlyChild.textContent : null,
      canonical: document.querySelector("link[rel~=canonical]")?.href ?? null,
      alternate: document.querySelector('link[rel~=alternate][type^="text/markdown"]')?.href ?? null,
      meta: metaTags(),
      jsonLd: [...document.querySelectorAll('script[type="application/ld+json"]')].map((script) => script.text),
      microdata: microdata(),
    };
  }

  // With `ifStatic`, a page that runs scripts is only described: it may not have finished.
  function capture({ ifStatic = false, hold = null } = {}) {
    const facts = describe();
    const isHtml = /html/.test(facts.contentType);
    if (!isHtml || (ifStatic && facts.scripted)) return facts;
    return { ...facts, ...readable.serialise(hold ? globalThis[Symbol.for("lsearch")].targets.element(hold) : document.body) };
  }

  // The text at a same-origin URL if it comes as one of `types`. Other bodies are not downloaded.
  async function fetchText(url, types, limit) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), limit);
    try {
      const headers = { Accept: `${types[0]}, */*;q=0.1` };
      const reply = await fetch(url, { headers, mode: "same-origin", cache: "no-store", signal: abort.signal });
      const [type, ...parameters] = (reply.headers.get("content-type") ?? "").toLowerCase().split(/\s*;\s*/);
      if (!reply.ok || !types.includes(type)) return null;
      const charset = parameters.find((part) => part.startsWith("charset="))?.slice(8).replaceAll('"', "");
      const decoder = new TextDecoder(charset);
      const reader = reply.body.getReader();
      let text = "";
      for (let part; !(part = await reader.read()).done; ) {
        text += decoder.decode(part.value, { stream: true });
        if (text.length > MAX_MARKDOWN_CHARS) return null;
      }
      return text;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
      abort.abort();
    }
  }

  return { capture, settle, appears, fetchText };
};
