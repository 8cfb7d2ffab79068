// Turns one title link of a results page, with the block around it, into a hit.
() => {
  const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
  const SILENT = "style, script, noscript, template, svg, button, select, textarea, [role=menu], [hidden]";
  const LIST = "body, main, ol, ul, [role=main], [role=list]";
  const PARAGRAPH = /^(?:DIV|P|LI|T[DH]|D[DT]|H\d|SECTION|ARTICLE|BLOCKQUOTE|PRE|FOOTER|HEADER)$/;
  const ADDRESS = /^(?:https?:\/\/)?(?:[\w-]+\.)+[a-z]{2,}(?:[/:]\S*)?(?: ?[›>].*)?$/i;
  const AD_LABEL = new RegExp(
    "^(?:Ads?|Advert(?:isement)?|Promoted|S(?:ponsored|PONSORED)(?: (?:results?|links?))?|Anzeigen?" +
      "|Gesponsert|Annonces?|Sponsorisée?|Anuncios?|Anúncios?|Patrocinado|Annuncio|Sponsorizzato" +
      "|Advertentie|Gesponsord|Reklama|Sponsorowane|Реклама|广告|廣告|商业推广|広告|スポンサー|광고)$",
  );
  const MAX_TEXT = 2000;

  // Icon fonts draw with private-use characters.
  const tidy = (text) =>
    text.replace(/[\ue000-\uf8ff\u200b]/g, "").replace(/\s+/g, " ").trim().slice(0, MAX_TEXT);

  // Not innerText: it forces a layout, and is empty under content-visibility while off screen.
  function rawText(node, omit) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(SILENT) || omit?.(node)) return "";
    let text = "";
    for (const child of node.childNodes) text += rawText(child, omit);
    return node.tagName === "BR" || PARAGRAPH.test(node.tagName) ? ` ${text} ` : text;
  }
  const textOf = (node, omit) => (node ? tidy(rawText(node, omit)) : "");

  // The runs of text under some nodes, one for each paragraph, without printed addresses.
  function paragraphs(nodes, omit) {
    const runs = [""];
    const visit = (node) => {
      if (node.nodeType === Node.TEXT_NODE) runs[runs.length - 1] += node.data;
      if (node.nodeType !== Node.ELEMENT_NODE || node.matches(SILENT)) return;
      const apart = PARAGRAPH.test(node.tagName);
      if (node.tagName === "CITE" || omit?.(node)) return void runs.push("");
      if (apart) runs.push("");
      if (node.tagName === "BR") runs[runs.length - 1] += " ";
      node.childNodes.forEach(visit);
      if (apart) runs.push("");
    };
    nodes.forEach(visit);
    return runs.map(tidy).filter((run) => run && !ADDRESS.test(run));
  }
  const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

  function first(nodes, selectors) {
    for (const selector of selectors) {
      for (const node of nodes) {
        const found = node.querySelector?.(selector);
        if (found) return found;
      }
    }
    return null;
  }

  // Each link's block: its largest ancestor that holds no other link of the list. In a flat list,
  // where that is the title alone, the block runs on to the next one.
  function blocksAround(links, known) {
    const held = new Map();
    for (const link of links) {
      for (let node = link; node; node = node.parentElement) {
        held.set(node, (held.get(node) ?? 0) + 1);
      }
    }
    return links.map((link) => {
      let block = known && link.closest(known);
      if (held.get(block) === 1) return [block];
      block = link;
      while (held.get(block.parentElement) === 1 && !block.parentElement.matches(LIST)) {
        block = block.parentElement;
      }
      const nodes = [block];
      if (longest(paragraphs(nodes, (node) => node === link)).length > 8) return nodes;
      for (let next = block.nextSibling; next && nodes.length < 12; next = next.nextSibling) {
        if (held.has(next)) break;
        nodes.push(next);
      }
      return nodes;
    });
  }

  function titleOf(link, named) {
    const element = named ?? link.querySelector(HEADING);
    if (element) return textOf(element);
    // A link may be a whole card: the site's name above its address, the title, then the snippet.
    const cite = link.querySelector("cite");
    if (!cite && !link.querySelector("div, p")) return textOf(link);
    const above = (node) => node.compareDocumentPosition(cite) === Node.DOCUMENT_POSITION_FOLLOWING;
    return (cite && paragraphs([link], above)[0]) || paragraphs([link])[0] || textOf(link);
  }

  // A label stands alone in its element. Titles, sitelinks and highlighted words are not labels.
  function labelledAd(nodes, link, title, query) {
    const isLabel = (element) => {
      const text = element.childElementCount ? "" : element.textContent.trim();
      const label = text.slice(0, 40).replace(/^[\s[(·]+|[\s\])·:–-]+$/g, "");
      if (!AD_LABEL.test(label) || element.closest("cite")) return false;
      const anchor = element.closest("a");
      if (anchor && (anchor !== link || title.includes(label))) return false;
      const stressed = element.closest("em, b, strong, mark");
      if (stressed) {
        const leads = stressed.parentElement.textContent.trim().startsWith(text);
        if (!leads || query.toLowerCase().includes(label.toLowerCase().replace(/s$/, ""))) return false;
      }
      return element.checkVisibility?.() ?? true;
    };
    return nodes.some((node) => [...(node.querySelectorAll?.("*") ?? [])].some(isLabel));
  }

  function hitOf(link, nodes, layout, query) {
    const named = layout.title ? first(nodes, [layout.title]) : null;
    const title = titleOf(link, named);
    const isTitle = (node) => node === link || node === named || node.matches(HEADING);
    const date = first(nodes, layout.date ? [layout.date, "time"] : ["time"]);
    const summary = first(nodes, layout.snippet);
    let snippet = textOf(summary, (node) => node === date || (layout.filler && node.matches(layout.filler)));
    // Only a margin parts a date from the text that follows it.
    if (summary?.contains(date)) snippet = tidy(`${textOf(date)} ${snippet}`);
    if (!snippet) {
      const inCard = paragraphs([link], (node) => node.matches(HEADING));
      const beside = paragraphs(nodes, isTitle);
      const runs = beside.length ? beside : inCard.slice(inCard.indexOf(title) + 1);
      snippet = runs.find((run) => run.length >= 60) ?? longest(runs);
    }
    return {
      title,
      snippet,
      href: link.href,
      stated: (layout.destination && nodes[0].getAttribute(layout.destination)) || "",
      cite: textOf(first(nodes, ["cite"])),
      date: date?.getAttribute("datetime") || textOf(date),
      ad: Boolean(layout.ad && link.closest(layout.ad)) || labelledAd(nodes, link, title, query),
    };
  }

  return { HEADING, ADDRESS, textOf, titleOf, blocksAround, hitOf };
};
