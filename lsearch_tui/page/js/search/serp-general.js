// Reads a results page whose layout is unknown, as repeated blocks of title, link and snippet.
(use) => {
  const { HEADING, ADDRESS, textOf, titleOf, blocksAround, hitOf } = use("serp-hit");
  const SURROUNDINGS =
    "nav, aside, dialog, [hidden], [role=navigation], [role=complementary], [role=banner]," +
    "[role=contentinfo], [role=menu], [role=dialog], :is(header, footer):not(:is(main, article, li, section) *)";
  const CHALLENGE =
    "iframe[src*=captcha i], iframe[src*='challenges.cloudflare'], form[action*=captcha i], [data-sitekey]," +
    "#challenge-form, #challenge-running, #challenge-error-text, [id*=captcha i], [class*=captcha i], [id*=turnstile]";
  const MAX_LINKS = 3000;
  const FULL_PAGE = 12; // More blocks than this are no better a sign, as packs of news show.
  const MIN_SNIPPET = 15;

  // Titles in headings are alike wherever they stand. Other links are alike at one place in the tree.
  function shapeOf(link) {
    const heading = link.querySelector(HEADING);
    if (heading) return `#a>${heading.tagName}`;
    const outer = link.closest(HEADING);
    if (outer) return `#${outer.tagName}>a`;
    let path = "";
    for (let node = link; node; node = node.parentElement) path += `${node.tagName}<`;
    return path;
  }

  function groups({ skip, hosts, wrappers, internal }) {
    const own = new RegExp(`^(?:${hosts})$`);
    const wrapped = wrappers ? new RegExp(wrappers) : null;
    const isResult = (link) => {
      if (!/^https?:$/.test(link.protocol)) return false;
      if (link.hostname !== location.hostname && !own.test(link.hostname)) return true;
      return wrapped?.test(link.pathname) || (internal && link.pathname !== location.pathname);
    };
    const found = new Map();
    for (const link of [...document.links].slice(0, MAX_LINKS)) {
      if (!isResult(link) || link.closest(SURROUNDINGS) || (skip && link.closest(skip))) continue;
      const title = titleOf(link);
      const shape = shapeOf(link);
      if (!title || (!shape.startsWith("#") && ADDRESS.test(title))) continue;
      if (!found.has(shape)) found.set(shape, new Map());
      if (!found.get(shape).has(link.href)) found.get(shape).set(link.href, link);
    }
    return found;
  }

  // A real heading is the best sign of a title. Engines give the role alone to ads and packs.
  const weightOf = (shape) => (/^#(?:a>)?H\d/.test(shape) ? 5 : shape.startsWith("#") ? 2 : 1);

  function bestGroup(options, query) {
    const layout = { snippet: [], ad: options.ad, destination: options.destination };
    let best = { score: 0, hits: [], repeated: false };
    for (const [shape, group] of groups(options)) {
      const links = [...group.values()];
      const hits = blocksAround(links).map((nodes, index) => hitOf(links[index], nodes, layout, query));
      const whole = hits.filter((hit) => !hit.ad && hit.snippet.length >= MIN_SNIPPET).length;
      const repeated = whole >= (shape.startsWith("#") ? 2 : 3);
      const score = Math.min(whole, FULL_PAGE) * weightOf(shape) * (repeated ? 1 : 0.1);
      if (score > best.score) best = { score, hits, repeated };
    }
    return best;
  }

  function read(options, query) {
    const { hits, repeated } = bestGroup(options, query);
    const hidden = (node) =>
      node.checkVisibility?.() === false && getComputedStyle(node).display !== "contents";
    return {
      hits,
      repeated,
      scripted: document.scripts.length > 0,
      challenge: [...document.querySelectorAll(CHALLENGE)].some((node) => !hidden(node)),
      text: textOf(document.body, (node) => node.matches("nav, footer, a") || hidden(node)),
    };
  }

  return { read };
};
