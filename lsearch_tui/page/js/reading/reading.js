// Takes what `read`, `data` and `links` need from a document.
(use) => {
  const readable = use("readable");
  const settling = use("settling");

  const MAX_MARKDOWN_CHARS = 5_000_000;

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
      touched: navigator.userActivation?.hasBeenActive ?? true,
      plainText: isText ? onlyChild.textContent : null,
      canonical: document.querySelector("link[rel~=canonical]")?.href ?? null,
      alternate: document.querySelector('link[rel~=alternate][type^="text/markdown"]')?.href ?? null,
      meta: metaTags(),
      jsonLd: [...document.querySelectorAll('script[type="application/ld+json"]')].map((script) => script.text),
      microdata: microdata(),
    };
  }

  // With `ifStatic`, a page that may not have finished is only described.
  function capture({ ifStatic = false, isGathered = false } = {}) {
    const facts = describe();
    if (!/html/.test(facts.contentType)) return facts;
    if (ifStatic && settling.mayChange()) return { ...facts, mayChange: true };
    return { ...facts, ...readable.serialise(document.body, { isGathered }), scripts: settling.neededScripts() };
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

  return { capture, fetchText };
};
