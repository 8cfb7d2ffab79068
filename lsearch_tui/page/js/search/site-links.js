// A page's title and the distinct web addresses that it links to.
(use) => {
  const { shadowOf } = use("revealed");

  function* anchors(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches("a[href], area[href]")) yield element;
      const shadow = shadowOf(element);
      if (shadow) yield* anchors(shadow);
    }
  }

  function address(anchor) {
    try {
      const url = new URL(anchor.getAttribute("href"), anchor.baseURI);
      url.hash = "";
      return /^https?:$/.test(url.protocol) ? url.href : null;
    } catch {
      return null;
    }
  }

  function label(anchor) {
    const text =
      (anchor.innerText || anchor.textContent).trim() ||
      anchor.getAttribute("aria-label") ||
      anchor.querySelector("img[alt]")?.alt ||
      anchor.getAttribute("alt") ||
      "";
    return text.replace(/\s+/g, " ").slice(0, 400);
  }

  // What else a link says of itself: its other names, and the script that would make it a write.
  function clues(anchor) {
    const names = ["aria-label", "title"].map((name) => anchor.getAttribute(name));
    const method = anchor.dataset.method ?? anchor.dataset.turboMethod ?? "get";
    const asksFirst = /\bconfirm\b/i.test(`${anchor.getAttributeNames()} ${anchor.getAttribute("onclick")}`);
    const showsBin = !label(anchor) && /\b(trash|delete|remove)\b/i.test(anchor.outerHTML.slice(0, 1000).replace(anchor.getAttribute("href"), ""));
    return {
      names: [label(anchor), ...names].filter(Boolean).map((name) => name.slice(0, 100)),
      writes: asksFirst || showsBin || method.toLowerCase() !== "get",
    };
  }

  function list(limit) {
    const links = new Map();
    const told = [];
    let truncated = false;
    for (const anchor of anchors(document)) {
      const url = address(anchor);
      if (url && (links.has(url) || links.size < limit)) told.push({ url, ...clues(anchor) });
      if (!url || links.get(url)) continue;
      truncated = links.size === limit && !links.has(url);
      if (truncated) break;
      links.set(url, label(anchor));
    }
    const title = document.title.slice(0, 2000);
    const scripted = document.scripts.length > 0;
    return { url: location.href, title, links: [...links], told, truncated, scripted };
  }

  return { list };
};
