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

  function select(selector, within = document) {
    try {
      return selector ? [...within.querySelectorAll(selector)] : [];
    } catch {
      const message = `Not a CSS selector: ${selector}`;
      throw { code: "json_error", message, hint: "Correct that engine's table in the config." };
    }
  }

  function linkIn(block, selectors) {
    const [found] = selectors.flatMap((selector) => select(selector, block));
    return found?.closest("a[href]") ?? found?.querySelector("a[href]");
  }

  function hitsOf(layout, query) {
    const matches = select(layout.result)
      .filter((node) => !layout.skip || !node.closest(layout.skip))
      .slice(0, MAX_HITS);
    const links = matches.filter((node) => node.matches("a[href]"));
    const around = new Map(blocksAround(links, layout.block).map((nodes, index) => [links[index], nodes]));
    const found = matches
      .map((node) => (around.has(node) ? [node, around.get(node)] : [linkIn(node, layout.link), [node]]))
      .filter(([link]) => link);
    // A page whose scripts have not yet revealed anything is still read.
    const shown = found.filter(([link]) => link.checkVisibility?.() ?? true);
    return (shown.length ? shown : found).map(([link, nodes]) => hitOf(link, nodes, layout, query));
  }

  function read({ layouts, captcha, consent, empty, next, more }, query) {
    changed = false;
    observer.observe(document, { childList: true, subtree: true });
    const look = {
      url: location.href,
      title: document.title.slice(0, 2000),
      document: performance.timeOrigin,
      loading: document.readyState === "loading",
      captcha: select(captcha).length > 0,
      consent: select(consent).length > 0,
      empty: select(empty).length > 0,
      next: select(next).at(-1)?.href || null,
      more: select(more).length > 0,
      hits: [],
    };
    for (const layout of layouts) {
      const hits = hitsOf(layout, query);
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

  const press = (selector) => select(selector).at(-1)?.click();

  // The start of a forwarding page, which is neither rendered nor followed.
  async function forwarding(url) {
    const response = await fetch(url, { redirect: "manual" }).catch(() => null);
    return response?.ok ? (await response.text()).slice(0, 100_000) : "";
  }

  return { read, changes, press, forwarding };
};
