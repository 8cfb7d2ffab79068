// Reads a results page by its engine's layouts, and waits for it to change.
(use) => {
  const { blocksAround, hitOf } = use("serp-hit");
  const MAX_HITS = 1000;
  const SETTLE_MS = 30;

  let changed = false;
  let wake = () => {};
  const observer = new MutationObserver(() => {
    changed = true;
    wake();
  });

  function select(selector) {
    try {
      return selector ? [...document.querySelectorAll(selector)] : [];
    } catch {
      throw { code: "json_error", message: `Not a CSS selector: ${selector}`, hint: "Correct it in the config." };
    }
  }

  function hitsOf(layout) {
    const matches = select(layout.result).filter((node) => !layout.skip || !node.closest(layout.skip));
    const links = matches.filter((node) => node.matches("a[href]"));
    const around = new Map(blocksAround(links).map((nodes, index) => [links[index], nodes]));
    const found = matches
      .map((node) => {
        const link = around.has(node) ? node : layout.link.reduce((a, s) => a ?? node.querySelector(s), null);
        return [link?.closest("a[href]") ?? link?.querySelector("a[href]"), around.get(node) ?? [node]];
      })
      .filter(([link]) => link);
    // A page whose scripts have not yet revealed anything is still read.
    const shown = found.filter(([link]) => link.checkVisibility?.() ?? true);
    return (shown.length ? shown : found).slice(0, MAX_HITS).map(([link, nodes]) => hitOf(link, nodes, layout));
  }

  function read({ layouts, captcha, consent, empty, next }) {
    changed = false;
    observer.observe(document, { childList: true, subtree: true });
    const [control] = select(next).slice(-1);
    const look = {
      url: location.href,
      title: document.title.slice(0, 2000),
      document: performance.timeOrigin,
      loading: document.readyState === "loading",
      wall: select(captcha).length ? "captcha" : select(consent).length ? "consent" : null,
      empty: select(empty).length > 0,
      next: control?.href || null,
      more: Boolean(control),
      hits: [],
    };
    for (const layout of layouts) {
      const hits = hitsOf(layout);
      if (hits.some((hit) => !hit.ad)) return { ...look, hits };
      if (!look.hits.length) look.hits = hits;
    }
    return look;
  }

  // Whether the document changed since `read`, or does so within `ms`.
  const changes = (ms) =>
    new Promise((resolve) => {
      let timer = setTimeout(() => resolve(false), ms);
      wake = () => {
        wake = () => {};
        clearTimeout(timer);
        timer = setTimeout(() => resolve(true), SETTLE_MS);
      };
      if (changed) wake();
    });

  const more = (selector) => select(selector).at(-1)?.click();
  const check = (selectors) => selectors.forEach(select);

  // The start of a forwarding page, which is neither rendered nor followed.
  async function forwarding(url) {
    const response = await fetch(url, { redirect: "manual" }).catch(() => null);
    return response?.ok ? (await response.text()).slice(0, 100_000) : "";
  }

  return { read, changes, more, check, forwarding };
};
