// Dragging an item into another's place: steering by the room that the list makes, and seeing where it ended.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const alike = use("items");
  const meaning = use("meaning");
  const targets = use("targets");
  const { listen } = use("listening");
  const BRANCH = "[role=treeitem], [aria-level], [aria-expanded]";
  const MAX_LEVELS = 8;
  // How far into the other item to aim. Lists go by its halves, and trees keep its middle for "into".
  const USUAL = 0.65;
  const STEP = 0.24;
  const MAX_TRIES = 6;
  const LONGEST_REST_MS = 700;
  const SETTLING_SECONDS = 1.5;

  /** @typedef {{element: Element, box: DOMRect}} Seat Its box is counted from its list's corner. */
  /**
   * The source, or something around it, as an item; and the like item around the destination, if any.
   * @typedef {object} Level
   * @property {HTMLElement} item
   * @property {{isRow: boolean}} kind
   * @property {string} sign
   * @property {Element} list
   * @property {number} index
   * @property {DOMRect} box
   * @property {Place | null} place
   */
  /**
   * @typedef {object} Place
   * @property {Element} list
   * @property {number} index
   * @property {string} sign
   * @property {Seat} seat
   * @property {Seat | undefined} beyond The neighbour that stays put when the item goes just there.
   * @property {"x" | "y"} axis
   * @property {boolean} isForward Whether the item comes to it along the axis.
   * @property {boolean} isList Whether the two are surely a list's, and not just two boxes.
   */
  /**
   * @typedef {object} Sort
   * @property {Level[]} levels
   * @property {Level} [level] The one that the page turned out to drag.
   * @property {Set<Node>} touched
   * @property {string} text
   * @property {number[]} tried
   * @property {{x: number, y: number}} grab
   * @property {Map<Element, DOMRect>} boxes Where each level was as it was grabbed.
   * @property {boolean} [isNative]
   * @property {boolean} [makesRoom]
   * @property {() => void} stop
   */

  /** @param {Element} list */
  function cornerOf(list) {
    const { x, y } = list.getBoundingClientRect();
    return list === document.scrollingElement ? { x, y } : { x: x - list.scrollLeft, y: y - list.scrollTop };
  }

  /** @param {Element} element @param {Element} list */
  function boxIn(element, list) {
    const [{ x, y, width, height }, corner] = [tree.boxOf(element), cornerOf(list)];
    return new DOMRect(x - corner.x, y - corner.y, width, height);
  }

  /** @param {HTMLElement} item @param {HTMLElement} other @param {{isRow: boolean}} kind @returns {Place} */
  function placeOf(item, other, kind) {
    const list = tree.parentOf(other);
    /** @type {Element[]} */
    const items = alike.itemsIn(list, kind);
    const index = items.indexOf(other);
    const seatAt = (/** @type {number} */ at) => items[at] && { element: items[at], box: boxIn(items[at], list) };
    const seat = { element: other, box: boxIn(other, list) };
    const isLater = items.includes(item) && items.indexOf(item) < index;
    const side = [1, -1].find((step) => {
      const box = seatAt(index + step)?.box;
      return box && Math.abs(box.y - seat.box.y) < seat.box.height / 2;
    });
    const runsForward = !side || (seatAt(index + side).box.x - seat.box.x) * side > 0;
    return {
      list,
      index,
      sign: alike.signOf(other),
      seat,
      beyond: seatAt(index + (isLater ? 1 : -1)),
      axis: side ? "x" : "y",
      isForward: isLater === runsForward,
      isList: kind.isRow || item.draggable || items.length > 2,
    };
  }

  /** @param {HTMLElement} source @param {HTMLElement} destination @returns {Level[]} */
  function levelsOf(source, destination) {
    /** @param {HTMLElement} start @param {HTMLElement} other @returns {HTMLElement[]} */
    const apart = (start, other) =>
      [...tree.lineage(start)].filter((it) => !tree.contains(it, other)).slice(0, MAX_LEVELS);
    const [ours, theirs] = [apart(source, destination), apart(destination, source)];
    return ours.flatMap((item, depth) => {
      const [kind, sign, list] = [alike.kindOf(item), alike.signOf(item), tree.parentOf(item)];
      const akin = theirs.filter((it) => alike.isOf(it, kind) && alike.signOf(it));
      // On a board, two cards are as far below what holds them both.
      const level = theirs[theirs.length - ours.length + depth];
      const other = akin.includes(level)
        ? level
        : akin.find((it) => kind.isRow || (it.className === item.className && it.className));
      const isHandle =
        depth < ours.length - 1 && (!/[\p{L}\p{N}]/u.test(sign) || (other && alike.signOf(other) === sign));
      if (!sign || isHandle) return [];
      const place = other && other.draggable === item.draggable ? placeOf(item, other, kind) : null;
      return { item, kind, sign, list, index: alike.itemsIn(list, kind).indexOf(item), box: boxIn(item, list), place };
    });
  }

  // What a page announces to screen readers is no change to it.
  const isAside = (/** @type {Element} */ part) =>
    part.matches("[aria-live], [role=status], [role=alert]") ? "" : null;
  const pageText = () => meaning.timeless(tree.textOf(document.body, 50_000, isAside));

  /** Before the press. @param {string} key The destination's. @param {string} sourceKey @param {number} lifetime */
  function watch(key, sourceKey, lifetime) {
    const hold = targets.held(key);
    hold.sort?.stop();
    const levels = levelsOf(targets.element(sourceKey), hold.element);
    const touched = new Set();
    const changes = new MutationObserver((records) => {
      for (const { type, target, removedNodes } of records)
        for (const node of type === "attributes" ? [target] : removedNodes) touched.add(node);
    });
    const listeners = {
      pointerdown: (/** @type {PointerEvent} */ { x, y }) => {
        sort.grab = { x, y };
        sort.boxes = new Map(levels.map(({ item }) => [item, tree.boxOf(item)]));
        for (const { list } of levels)
          changes.observe(list, { subtree: true, childList: true, attributeFilter: ["style", "class"] });
      },
      dragstart: (/** @type {DragEvent} */ event) => {
        sort.isNative = true;
        touched.add(event.composedPath()[0]);
      },
    };
    const stopListening = listen(listeners, lifetime);
    const stop = () => {
      stopListening();
      changes.disconnect();
    };
    setTimeout(stop, lifetime);
    const text = levels.length ? pageText() : "";
    /** @type {Sort} */
    const sort = { levels, touched, text, tried: [], grab: { x: 0, y: 0 }, boxes: new Map(), stop };
    hold.sort = sort;
  }

  /** The page shows which it drags by restyling it or taking it out. @param {Sort} sort */
  function levelOf(sort) {
    sort.level ??=
      sort.levels.find(({ item }) => sort.touched.has(item)) ?? sort.levels.find(({ place }) => place?.isList);
    return sort.level;
  }

  /** Until a list's items have stopped making room. @param {() => Element[]} items */
  async function rest(items) {
    const isSliding = (/** @type {Element} */ it) =>
      it
        .getAnimations()
        .some(
          (one) => one.playState === "running" && one.effect?.getComputedTiming().endTime !== Number.POSITIVE_INFINITY,
        );
    let [before, stills] = ["", 0];
    for (const end = performance.now() + LONGEST_REST_MS; stills < 2 && performance.now() < end; ) {
      await tree.nextFrame();
      const now = JSON.stringify(items().map((it) => it.getBoundingClientRect()));
      stills = now === before && !items().some(isSliding) ? stills + 1 : 0;
      before = now;
    }
  }

  /** The share of the way through the other item to try next, or none to drop there. @param {Sort} sort @param {Level} level @param {Place} place */
  function nextShare(sort, level, { seat, beyond, list, axis }) {
    const hasLeft = (/** @type {Seat | undefined} */ it) => {
      if (!it?.element.isConnected) return false;
      const now = boxIn(it.element, list);
      return Math.abs(now.x - it.box.x) > level.box.width / 3 || Math.abs(now.y - it.box.y) > level.box.height / 3;
    };
    const { tried } = sort;
    const last = tried.at(-1);
    const error = hasLeft(beyond) ? -1 : hasLeft(seat) ? 0 : 1;
    sort.makesRoom ||= error < 1;
    if (last === undefined) return USUAL;
    if (!error || (last === USUAL && tried.length > 1)) return null;
    // Some lists go by the item's own box, which may reach well past the pointer.
    const side = axis === "x" ? "width" : "height";
    const reach = Math.max(1, level.box[side] / seat.box[side]);
    const step = error * STEP * reach;
    const next = last + (tried.some((it) => Math.abs(it - last - step) < 0.01) ? step / 2 : step);
    // A list that only draws a line makes no room, wherever the pointer goes.
    const farthest = sort.isNative ? 0.5 : reach;
    return Math.abs(next - 0.5) > farthest || tried.length > MAX_TRIES ? USUAL : next;
  }

  /** Where the pointer should go next, or null to let go. @param {string} key */
  async function steer(key) {
    /** @type {Sort} */
    const sort = targets.held(key).sort;
    const level = levelOf(sort);
    const place = level?.place;
    if (!level || !place?.list.isConnected) return null;
    const isSorted = () => place.isList || place.seat.element.parentNode !== place.list || hasShifted(place);
    await rest(() => [place.seat.element, place.beyond?.element ?? place.list]);
    const share = isSorted() ? nextShare(sort, level, place) : null;
    if (share === null || !place.list.isConnected) return null;
    sort.tried.push(share);
    const { axis, seat, isForward } = place;
    const [corner, held] = [cornerOf(place.list), sort.boxes.get(level.item) ?? level.box];
    // Across the list it stays held as it was taken, so that the item itself is over the list.
    const inside = (/** @type {number} */ at, /** @type {number} */ size) => Math.min(Math.max(at, 2), size - 2);
    const along = isForward ? share : 1 - share;
    const x = axis === "x" ? seat.box.width * along : inside(sort.grab.x - held.x, seat.box.width);
    const y = axis === "y" ? seat.box.height * along : inside(sort.grab.y - held.y, seat.box.height);
    return [inside(corner.x + seat.box.x + x, innerWidth), inside(corner.y + seat.box.y + y, innerHeight)];
  }

  /** @param {Place} place */
  function hasShifted({ seat, list }) {
    const now = boxIn(seat.element, list);
    return Math.hypot(now.x - seat.box.x, now.y - seat.box.y) > 4;
  }

  /** Whether a drop there is one in the destination's list. @param {Sort | undefined} sort @param {Element} hit */
  function isInList(sort, hit) {
    const place = sort && levelOf(sort)?.place;
    return !!place?.isList && tree.contains(place.list, hit);
  }

  /**
   * Where the item ended, or null if this was no move in a list. Throws if that is not where it was sent.
   * @param {string} key
   * @param {string} label The source's.
   */
  async function outcome(key, label) {
    const hold = targets.held(key);
    /** @type {Sort} */
    const sort = hold.sort;
    const level = levelOf(sort);
    sort.stop();
    if (!level) return null;
    const { kind, place } = level;
    const find = () => alike.successor(level.item, level.sign, kind, [place?.list, level.list]);
    await rest(() => [find() ?? level.list]);
    const item = find();
    if (!item) return null; // It went into a folder or a bin.
    const list = tree.parentOf(item);
    /** @type {Element[]} */
    const items = alike.itemsIn(list, kind);
    const index = items.indexOf(item);
    const name = alike.nameOf(list, kind);
    const ended = { position: index + 1, of: items.length, ...(name && { list: name }) };
    const where = `${index + 1} of ${items.length}${name ? ` in ${JSON.stringify(name)}` : ""}`;
    /** @param {string} what */
    const failure = (what) => ({
      ...targets.notYet("action_had_no_effect", `${label} was dragged, and ${what}.`, SETTLING_SECONDS),
      details: { ended },
    });
    const isWithOther = !!place && (list === place.list || items.some((it) => alike.signOf(it) === place.sign));
    if (isWithOther && index === place?.index) return ended;
    const isUnchanged = pageText() === sort.text;
    const hasStayed = (list === level.list && index === level.index) || (isUnchanged && !level.list.isConnected);
    if (!hasStayed) {
      if (!place) {
        const column = sort.levels.find((it) => it.place)?.place?.seat.element;
        if (!column?.isConnected || tree.contains(column, item)) return ended;
        throw failure(`ended as ${where}, not in ${hold.label}`);
      }
      // Many a board keeps no order within a column, and in a tree a drop on an item goes into it.
      const isAppended = isWithOther && place.list !== level.list && !sort.makesRoom;
      const other = place.seat.element;
      if (isAppended || other.contains(item) || other.matches(BRANCH) || hold.element.matches(BRANCH)) return ended;
      throw failure(`ended as ${where}, not in the place of ${hold.label}`);
    }
    const now = boxIn(item, list);
    if (Math.hypot(now.x - level.box.x, now.y - level.box.y) > 4 && !sort.makesRoom) return null; // It moves freely.
    const isListed = place ? place.isList : sort.levels.some((it) => it.place) && (kind.isRow || items.length > 1);
    if (sort.makesRoom || (isListed && isUnchanged)) throw failure(`is still ${where}`);
    return null;
  }

  return { isInList, outcome, steer, watch };
};
