// Scrolling through a page and its panes, and keeping what they draw only while it is in view.
/** @param {Use} use */
(use) => {
  const gaps = use("gaps");
  const readable = use("readable");
  const tree = use("tree");
  const STRIDE = 0.8; // of the view, so that a sticky header hides no row
  const FILLING_MS = 1500; // for something in view that has yet to be drawn
  const GROWING_MS = 600; // for more to come at the end
  const HOLE_PX = 100;
  const GRID_ROW = "[role=row][aria-rowindex], tr[aria-rowindex]";
  const INDEXES = ["aria-posinset", "data-index", "data-item-index", "data-row-index"];

  /** @typedef {{top: number, bottom: number, left: number, index: string, markup: string}} Row */
  /** @typedef {{holder: Element, pane: Element, room: Element, rows: Row[]}} List */

  function fresh() {
    return {
      /** @type {Map<Element, [number, number]>} */ offsets: new Map(),
      /** @type {List[]} */ lists: [],
      /** @type {Map<Element, Map<string, string>>} */ grids: new Map(),
      /** @type {Map<Element, string>} */ sections: new Map(),
      /** @type {WeakMap<Element, {html: string, markup: string}>} */ made: new WeakMap(),
      /** @type {Set<Element>} */ swept: new Set(),
      /** @type {Set<Element>} */ awaited: new Set(),
    };
  }
  let seen = fresh();
  let ends = 0;
  /** @type {AsyncGenerator | null} */
  let journey = null;

  /** @param {Element} pane @param {{left?: number, top?: number}} to */
  function move(pane, to) {
    if (!seen.offsets.has(pane)) seen.offsets.set(pane, [pane.scrollLeft, pane.scrollTop]);
    pane.scrollTo({ ...to, behavior: "instant" });
  }

  /** @param {Element} pane */
  const viewOf = (pane) =>
    pane === gaps.page() ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect();

  /** A row's markup, which is made again only if its element now says something else. @param {Element} row */
  function markupOf(row) {
    const html = row.outerHTML;
    if (seen.made.get(row)?.html !== html) seen.made.set(row, { html, markup: readable.markupOf(row) });
    return seen.made.get(row)?.markup ?? "";
  }

  /** @param {List} list */
  function keepRows(list) {
    const origin = viewOf(list.pane).top - list.pane.scrollTop;
    const drawn = new Set();
    for (const element of gaps.childrenOf(list.holder)) {
      const { top, height, left } = element.getBoundingClientRect();
      if (!height || (gaps.isUnfilled(element) && !element.querySelector("br"))) continue;
      const index = INDEXES.map((name) => element.getAttribute(name)).find(Boolean) ?? "";
      const row = {
        top: top - origin,
        bottom: top - origin + height,
        left: Math.round(left),
        index,
        markup: markupOf(element),
      };
      // A row is known by its place, since rows may say the same and their elements are used again.
      const middle = row.top + height / 2;
      const isThere = (/** @type {Row} */ old) => old.left === row.left && old.top < middle && middle < old.bottom;
      const at = list.rows.findLastIndex(
        (old) => !drawn.has(old) && old.index === index && (isThere(old) || (index && old.markup === row.markup)),
      );
      list.rows[at < 0 ? list.rows.length : at] = row;
      drawn.add(row);
    }
  }

  /** @param {Element} grid @param {Map<string, string>} rows */
  function keepCells(grid, rows) {
    for (const row of grid.querySelectorAll(GRID_ROW)) {
      const columns = [...row.querySelectorAll("[aria-colindex]")].map((cell) => cell.ariaColIndex);
      if (!gaps.isUnfilled(row)) rows.set(`${row.ariaRowIndex} ${columns}`, markupOf(row));
    }
  }

  /** Keeps what is drawn now, and returns the panes. @returns {Element[]} */
  function keep() {
    const { missing, lists, panes } = gaps.find(document.body);
    for (const [element, kind] of missing) {
      if (kind === "lazy" && !seen.sections.has(element)) seen.sections.set(element, "");
      const isGrid =
        kind === "rows" && element.matches("[aria-rowcount], [aria-colcount]") && element.querySelector(GRID_ROW);
      if (isGrid && !seen.grids.has(element)) seen.grids.set(element, new Map());
    }
    for (const [holder, { pane, room }] of lists) {
      if ([...seen.grids.keys()].some((grid) => grid.contains(holder))) continue;
      const known = seen.lists.find(
        (list) => list.holder === holder || (list.pane === pane && !list.holder.isConnected),
      );
      if (known) Object.assign(known, { holder, room });
      else seen.lists.push({ holder, pane, room, rows: [] });
    }
    for (const list of seen.lists) keepRows(list);
    for (const [grid, rows] of seen.grids) keepCells(grid, rows);
    for (const [section, markup] of seen.sections) {
      if (!markup && !gaps.isUnfilled(section)) seen.sections.set(section, readable.markupOf(section));
    }
    return panes;
  }

  /** @param {() => unknown} test @param {number} ms */
  async function until(test, ms) {
    const end = Math.min(performance.now() + ms, ends);
    while (!test() && performance.now() < end) await tree.nextFrame();
  }

  /** The boxes of the rows that a pane has drawn; null if it is no list's. @param {Element} pane */
  function drawnIn(pane) {
    const grids = pane === gaps.page() ? [] : [...seen.grids.keys()].filter((grid) => grid.contains(pane));
    const lists = seen.lists.filter((list) => list.pane === pane && list.holder.isConnected);
    if (!grids.length && !lists.length) return null;
    const rows = grids.length
      ? [...pane.querySelectorAll(GRID_ROW)]
      : lists.flatMap((list) => gaps.childrenOf(list.holder));
    return rows.filter((row) => !gaps.isUnfilled(row)).map((row) => row.getBoundingClientRect());
  }

  /** Whether a list has room in the view for rows that are not there. @param {Element} pane */
  function lacksRows(pane) {
    const boxes = drawnIn(pane);
    if (!boxes) return false;
    let { top, bottom } = viewOf(pane);
    const around = seen.lists.find((list) => list.pane === pane)?.room.getBoundingClientRect();
    if (around?.height) [top, bottom] = [Math.max(top, around.top), Math.min(bottom, around.bottom)];
    const slack = 1.5 * Math.max(30, ...boxes.map((box) => box.height));
    const isFull =
      boxes.some((box) => box.bottom > bottom - slack && box.top < bottom) &&
      boxes.some((box) => box.top < top + 2 * slack);
    return !isFull && bottom - top > slack;
  }

  /** Past the rows that are drawn already, which may be more than are in view. @param {Element} pane */
  function strideOf(pane) {
    const view = viewOf(pane);
    const boxes = pane === gaps.page() ? [] : (drawnIn(pane) ?? []).sort((one, other) => one.top - other.top);
    const reach = boxes.reduce(
      (end, box) => (box.top < end + box.height ? Math.max(end, box.bottom) : end),
      view.top + 60,
    );
    return Math.max(20, view.height * STRIDE, reach - view.top - view.height * (1 - STRIDE));
  }

  /** @param {Element} pane */
  async function letDraw(pane) {
    await tree.nextFrame();
    await tree.nextFrame();
    const due = [...seen.sections.keys()].filter(
      (one) => !seen.awaited.has(one) && one.getBoundingClientRect().top < innerHeight,
    );
    for (const section of due) seen.awaited.add(section);
    await until(() => !lacksRows(pane) && !due.some((one) => one.isConnected && gaps.isUnfilled(one)), FILLING_MS);
  }

  /** It yields wherever the page may have asked its server for more. `isEnough`: no more will come at the end. @param {Element} pane */
  async function* sweep(pane, isEnough = false) {
    for (let top = 0; pane.isConnected; top = pane.scrollTop + strideOf(pane)) {
      const before = pane.scrollTop;
      move(pane, { top });
      if (top && pane.scrollTop <= before) {
        const height = pane.scrollHeight;
        await until(() => pane.scrollHeight > height, isEnough ? 0 : GROWING_MS);
        yield;
        keep();
        if (pane.scrollHeight <= height && performance.now() < ends) return;
      }
      await letDraw(pane);
      yield;
      keep();
    }
  }

  /** A grid may draw only the columns in view as well. @param {Element} grid */
  async function* sweepAcross(grid) {
    const parts = [grid, ...grid.querySelectorAll("div:not([role=row] *)")].filter((part) =>
      part.querySelector(GRID_ROW),
    );
    /** @param {"overflowX" | "overflowY"} axis */
    const moving = (axis) => parts.filter((part) => /auto|scroll/.test(getComputedStyle(part)[axis]));
    const across = moving("overflowX").findLast((part) => part.scrollWidth > part.clientWidth + 1);
    const down = moving("overflowY").find((part) => part.scrollHeight > part.clientHeight + 1) ?? across;
    if (!across || !down) return;
    const onward = getComputedStyle(across).direction === "rtl" ? -1 : 1;
    for (
      let left = 0;
      left < across.scrollWidth - across.clientWidth * (1 - STRIDE);
      left += across.clientWidth * STRIDE
    ) {
      move(across, { left: left * onward });
      yield* sweep(down, left > 0);
    }
    seen.swept.add(down);
  }

  async function* travel() {
    keep();
    yield* sweep(gaps.page());
    for (const grid of seen.grids.keys()) yield* sweepAcross(grid);
    const nextPane = () => keep().find((one) => !seen.swept.has(one));
    for (let pane = nextPane(); pane; pane = nextPane()) {
      seen.swept.add(pane);
      if (pane.closest("nav, pre, textarea, select, [role=navigation]") || !gaps.hasText(pane)) continue;
      move(gaps.page(), { top: scrollY + pane.getBoundingClientRect().top });
      yield* sweep(pane);
    }
  }

  /** @param {number} ms after which nothing more is waited for */
  function begin(ms) {
    [seen, journey, ends] = [fresh(), travel(), performance.now() + ms];
  }

  /** Whether there is further to go. */
  const step = async () => !(await journey?.next())?.done;

  /** Puts everything back where it was, and hands what was kept to the next reading. */
  async function finish() {
    for (const [pane, [left, top]] of seen.offsets) move(pane, { left, top });
    await tree.nextFrame();
    await tree.nextFrame();
    const { lists, missing } = gaps.find(document.body);
    for (const [element, kind] of missing) if (kind !== "paged") missing.delete(element);
    /** @type {Map<Element, string[]>} */
    const contents = new Map();
    for (const [section, markup] of seen.sections)
      if (markup && gaps.isUnfilled(section)) contents.set(section, [markup]);
    for (const { holder, pane, rows } of seen.lists) {
      const now = holder.isConnected ? holder : [...lists].find(([, list]) => list.pane === pane)?.[0];
      const inOrder = rows.sort((one, other) => Math.round(one.top - other.top) || one.left - other.left);
      contents.set(
        now ?? pane,
        inOrder.map((row) => row.markup),
      );
      const skips = (/** @type {Row} */ row, /** @type {number} */ at) =>
        at > 0 && row.top - inOrder[at - 1].bottom > Math.max(HOLE_PX, row.bottom - row.top);
      if (inOrder.some(skips)) missing.set(now ?? pane, "skipped");
    }
    for (const [grid, rows] of seen.grids) {
      contents.set(grid, [...rows.values()]);
      const count = new Set([...rows.keys()].map((key) => Number.parseInt(key, 10))).size;
      if (Number(grid.ariaRowCount) > count + 1) missing.set(grid, "paged");
      else missing.delete(grid);
    }
    readable.setGathered({ contents, missing });
    [seen, journey] = [fresh(), null];
  }

  return { begin, step, finish };
};
