// What a page will draw only once it is scrolled to: the other rows of a list, and whole sections.
/** @param {Use} use */
(use) => {
  const { shadowOf } = use("revealed");
  const TALL_PX = 300;
  const RESERVED_PX = 100;
  const FEWEST_ROWS = 3;
  const MOST_CANDIDATES = 300;
  const HEADING = "h1, h2, h3, h4, h5, h6";
  const MEDIA = "img, picture, video, audio, canvas, svg, iframe, embed, object, input, select, textarea, hr";
  const WAITING = `[aria-busy=true], [hx-trigger*=revealed], [hx-trigger*=intersect], [loading=lazy]:not(img),
    [data-src]:not(img), [data-lazy]:not(img), [class*=lazy i], [class*=sentinel i], [id*=sentinel i], [class*=infinite i]`;
  // These are also on parts that lie ready for later, so they count only where they take up room.
  const STANDING_IN = "[class*=skeleton i], [class*=placeholder i], [class*=loading i], [class*=spinner i]";
  const NOT_TEXT =
    /(^|[^a-z])(ads?|advert\w*|dfp|gpt|banner|spacer|divider|separator|icon|img|image|photo|thumb\w*|video|map|bg|background|toc)($|[^a-z])/i;
  // A script that listens to scrolling, compares with the page's height, and adds to the page.
  const GROWS_AT_THE_END = [
    /["'n]scroll\b/,
    /(?<!=)[<>]=?[^;\n]{0,40}(scroll|offset)Height|(scroll|offset)Height[^;\n=]{0,60}[<>]/,
    /insertAdjacent|\.append(Child)?\(|innerHTML *\+=/,
  ];
  const SAYS_LOADING = /^\W{0,3}(loading|fetching)( more)?([^.…]{0,30}(\.\.\.|…))?$/i;

  /** A form's `children` may be a field of that name. @param {Element} element */
  function childrenOf(element) {
    const children = [];
    for (let child = (shadowOf(element) ?? element).firstElementChild; child; child = child.nextElementSibling) {
      children.push(/** @type {HTMLElement} */ (child));
    }
    return children;
  }
  /** @param {Element} element @returns {boolean} */
  const hasText = (element) => /\S/.test(element.textContent ?? "") || !!shadowOf(element);
  /** @param {Element} element */
  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
  const page = () => document.scrollingElement ?? document.documentElement;

  /** Scripts keep the room for rows that they have not drawn by a size in `style`. @param {HTMLElement} element */
  function reservesRoom(element) {
    const sizes =
      element.getAttribute("style")?.matchAll(/(?<![\w-])(?:(?:min-)?height|padding[\w-]*): *([^;]+)/g) ?? [];
    return [...sizes].some(([, size]) =>
      size.split(" ").some((one) => one.endsWith("px") && Number.parseFloat(one) >= TALL_PX),
    );
  }

  /** The element at or below a tall one whose rows fill little of it. @param {Element} tall */
  function sparseRowsIn(tall) {
    let [holder, rows] = [tall, childrenOf(tall).filter(hasText)];
    for (let depth = 0; rows.length && rows.length < FEWEST_ROWS && depth < 4; depth++) {
      holder = rows.at(-1) ?? holder;
      rows = childrenOf(holder).filter(hasText);
    }
    const alike = rows.filter((row) => row.localName === rows[1]?.localName);
    if (alike.length < Math.max(FEWEST_ROWS, rows.length - 1)) return null;
    const hasOwnText = [...holder.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (hasOwnText || getComputedStyle(alike[0]).display === "inline") return null;
    const boxes = [...childrenOf(tall), ...(holder === tall ? [] : childrenOf(holder))]
      .filter(
        (row) =>
          (holder === tall || !row.contains(holder)) &&
          (hasText(row) || row.matches(MEDIA) || row.querySelector(MEDIA)),
      )
      .map((row) => row.getBoundingClientRect())
      .filter((box) => box.height)
      .sort((one, other) => one.top - other.top);
    const top = tall.getBoundingClientRect().top - tall.scrollTop;
    let [reached, blank] = [top, 0];
    for (const box of [...boxes, new DOMRect(0, top + tall.scrollHeight)]) {
      blank = Math.max(blank, box.top - reached);
      reached = Math.max(reached, box.bottom);
    }
    const rowHeight = boxes.reduce((sum, box) => sum + box.height, 0) / boxes.length;
    return blank >= Math.max(TALL_PX, 2 * rowHeight) && top + tall.scrollHeight > 0 ? holder : null;
  }

  /** Only tall elements are entered, so that an ordinary page costs little. @param {Element} root */
  function survey(root) {
    /** @type {Map<Element, {pane: Element, room: Element}>} By what holds the rows: what scrolls them, and keeps their room. */
    const lists = new Map();
    /** @type {Element[]} */
    const panes = [];
    const roots = [root];
    /** @param {Element} element @param {Element} outerPane @param {number} depth */
    function visit(element, outerPane, depth) {
      const isPane = element !== page() && scrolls(element);
      const pane = isPane ? element : outerPane;
      const tall = childrenOf(element).filter(
        (child) => child.scrollHeight >= TALL_PX || (!child.clientHeight && child.firstElementChild),
      );
      if (isPane) panes.push(element);
      if (shadowOf(element)) roots.push(shadowOf(element));
      const isSized = reservesRoom(/** @type {HTMLElement} */ (element)) && element.scrollHeight > pane.clientHeight;
      const hasSpacer = tall.some(
        (child) => reservesRoom(child) && !hasText(child) && !NOT_TEXT.test(`${child.className} ${child.id}`),
      );
      const holder =
        (isPane || isSized || (hasSpacer && !element.querySelector(":scope > p"))) && sparseRowsIn(element);
      if (holder && !lists.has(holder)) lists.set(holder, { pane, room: element });
      if (depth < 200) for (const child of tall) visit(child, pane, depth + 1);
    }
    visit(root, page(), 0);
    return { lists, panes, roots };
  }

  /** Whether a grid states more rows or columns than it has. @param {Element} grid */
  function lacksCells(grid) {
    /** @param {string} name */
    const count = (name) => new Set([...grid.querySelectorAll(`[${name}]`)].map((one) => one.getAttribute(name))).size;
    const [rows, columns] = [count("aria-rowindex"), count("aria-colindex")];
    const overflows = (/** @type {Element} */ part) =>
      part.scrollWidth > part.clientWidth + 1 && part.querySelector("[role=row]");
    return {
      rows: rows > 0 && Number(grid.getAttribute("aria-rowcount")) > rows + 1,
      columns:
        columns > 0 &&
        Number(grid.getAttribute("aria-colcount")) > columns &&
        [grid, ...grid.querySelectorAll("div:not([role=row] *)")].some(overflows),
    };
  }

  /** @param {Element} element */
  function isUnfilled(element) {
    if (element instanceof HTMLIFrameElement) {
      try {
        return element.contentDocument?.URL === "about:blank" && !element.contentDocument.body?.firstChild;
      } catch {
        return false;
      }
    }
    const text = shadowOf(element) ? "filled" : (element.textContent?.trim() ?? "");
    if (text) return SAYS_LOADING.test(text);
    return !element.matches(MEDIA) && !element.querySelector(`:is(${MEDIA}):not(svg)`);
  }

  /** @param {HTMLElement} element @param {() => string} watchers The inline scripts that watch the scrolling. */
  function awaitsItsTurn(element, watchers) {
    if (!isUnfilled(element)) return false;
    const box = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    if (box.top < innerHeight || box.width < RESERVED_PX || /absolute|fixed/.test(style.position)) return false;
    const names = [element, element.parentElement, element.firstElementChild]
      .map((one) => `${one?.getAttribute("class")} ${one?.id}`)
      .join(" ");
    if (NOT_TEXT.test(names) || style.backgroundImage.includes("url(") || element.closest("a, button, figure"))
      return false;
    if (element.matches(WAITING) || hasText(element) || (element.id && watchers().includes(element.id))) return true;
    if (element.matches(STANDING_IN) && box.height > 10) return true;
    if (element.querySelector("a, button, svg")) return false;
    const [before, after] = [element.previousElementSibling, element.nextElementSibling];
    const isAllUnderHeading = before?.matches(HEADING) && (!after || after.localName === before.localName);
    const isNamed = !!element.id || element.getAttributeNames().some((name) => name.startsWith("data-"));
    return box.height >= RESERVED_PX
      ? isAllUnderHeading || element.localName === "section"
      : isAllUnderHeading && isNamed;
  }

  /** @param {Element[]} roots */
  function lazyIn(roots) {
    /** @type {string | undefined} */
    let sources;
    const watchers = () =>
      (sources ??= [...document.scripts]
        .map(({ text }) => (/IntersectionObserver|["'n]scroll\b/.test(text) ? text : ""))
        .join());
    const selector = `${WAITING}, ${STANDING_IN}, :is(${HEADING}) + :is(div, ul, ol), :is(div, section, ul, p)[id]:not(:has(> * > *)), section:not(:has(p))`;
    const candidates = roots.flatMap((root) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]));
    return candidates
      .filter(isUnfilled)
      .slice(0, MOST_CANDIDATES)
      .filter((element) => awaitsItsTurn(element, watchers));
  }

  /** @param {Element} root */
  function find(root) {
    const { lists, panes, roots } = survey(root);
    const grids = roots.flatMap((one) => [...one.querySelectorAll("[aria-rowcount], [aria-colcount]")]);
    /** @type {Map<Element, "rows" | "paged" | "lazy">} */
    const missing = new Map(lazyIn(roots).map((element) => [element, "lazy"]));
    for (const holder of lists.keys()) missing.set(holder, "rows");
    for (const grid of grids) {
      const { rows, columns } = lacksCells(grid);
      const isVirtual = columns || [...lists.keys()].some((holder) => grid.contains(holder));
      if (isVirtual || rows) missing.set(grid, isVirtual ? "rows" : "paged");
    }
    for (const feed of roots.flatMap((one) => [...one.querySelectorAll("[role=feed]")])) {
      const posts = feed.querySelectorAll("article, [role=article]");
      if (Number(posts[0]?.getAttribute("aria-setsize")) !== posts.length && !missing.has(feed))
        missing.set(feed, "lazy");
    }
    if (
      [...document.scripts].some(({ text }) => text.length < 5000 && GROWS_AT_THE_END.every((sign) => sign.test(text)))
    ) {
      missing.set(document.body, "lazy");
    }
    return { missing, lists, panes };
  }

  return { find, hasText, isUnfilled, childrenOf, page };
};
