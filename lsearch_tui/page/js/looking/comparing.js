// What differs between two transcripts of one document.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const meaning = use("meaning");
  const VALUE = ["value", "placeholder", "checked", "pressed", "hasLines"];

  /**
   * @typedef {{sign: "+" | "-" | "~" | "moved" | "redrawn", now?: Said, was?: Said}} Difference
   */

  /** Only what its line says, and not whether it is in reach or has the focus. @param {string | Item} part @param {Element | null} edited whose value does not count */
  function keyOf(part, edited) {
    if (typeof part === "string") return part;
    if (part.isFrame) return "\0frame\0";
    const { bounds, focused, inert, text, href, description, isDescribedInSight, ...kept } = part.entry;
    if (kept.isUnnamed) for (const key of ["name", "guessedName"]) delete kept[key];
    if (kept.options) kept.value = text;
    if (edited && tree.contains(edited, part.element)) for (const key of VALUE) delete kept[key];
    return `\0${Object.entries(kept).join()}\0`;
  }

  /** @param {Line} line */
  const elementsOf = ({ parts }) => parts.flatMap((part) => (typeof part === "string" ? [] : part.element));

  /** @param {Line} line @param {Element | null} edited */
  const lineKey = ({ parts }, edited) => parts.map((part) => keyOf(part, edited)).join("");

  /** Most looks are never compared, so a line's key waits until it is asked for. */
  class Said {
    /** @type {string | undefined} */
    #key;

    /** @param {Line} line */
    constructor(line) {
      this.line = line;
      /** The element that the line is of. */
      this.anchor = elementsOf(line)[0] ?? line.view.element;
    }

    get key() {
      this.#key ??= lineKey(this.line, null);
      return this.#key;
    }
  }

  /** @param {Line[]} lines */
  const keyed = (lines) => lines.filter(({ parts }) => parts[0]).map((line) => new Said(line));

  /** The places, among `numbers`, of a longest run that only rises. @param {number[]} numbers */
  function longestRise(numbers) {
    /** @type {number[][]} */
    const [ends, before] = [[], []];
    numbers.forEach((number, place) => {
      let [low, high] = [0, ends.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (numbers[ends[middle]] < number) low = middle + 1;
        else high = middle;
      }
      before[place] = ends[low - 1];
      ends[low] = place;
    });
    const kept = new Set();
    for (let place = ends.at(-1); place !== undefined; place = before[place]) kept.add(place);
    return kept;
  }

  /**
   * Pairs each new line with an old one, by each likeness in turn.
   * @param {Said[]} was @param {Said[]} now @param {((said: Said) => unknown)[]} likenesses
   */
  function paired(was, now, likenesses) {
    /** @type {Map<Said, Said>} */
    const pairs = new Map();
    const taken = new Set();
    for (const likeness of likenesses) {
      const free = Map.groupBy(was.filter((said) => !taken.has(said)).reverse(), likeness);
      for (const said of now) {
        const match = !pairs.has(said) && free.get(likeness(said))?.pop();
        if (!match) continue;
        pairs.set(said, match);
        taken.add(match);
      }
    }
    return { pairs, gone: was.filter((said) => !taken.has(said)) };
  }

  /** A control has neither come nor gone by joining or leaving a line. @param {Said[]} lines */
  function holding(lines) {
    const items = new Map();
    for (const { line } of lines)
      for (const part of line.parts) if (typeof part !== "string") items.set(part.element, part);
    return (/** @type {Said | undefined} */ said) => {
      const [part, more] = said?.line.parts ?? [];
      if (more || typeof part !== "object" || !items.has(part.element)) return false;
      return keyOf(items.get(part.element), null) === keyOf(part, null);
    };
  }

  /** @param {Said[]} was @param {Said[]} now @returns {Difference[]} */
  function differences(was, now) {
    const numbers = new Map();
    const numberOf = (/** @type {Element} */ anchor) =>
      numbers.get(anchor) ?? numbers.set(anchor, numbers.size).size - 1;
    const { pairs, gone } = paired(was, now, [
      ({ anchor, key }) => `${numberOf(anchor)} ${key}`,
      // Like-named controls that trade a tick or a value have not traded places.
      ({ anchor, line }) => `${numberOf(anchor)} ${line.parts.map((it) => (typeof it === "string" ? it : it.name))}`,
      ({ key }) => key,
      ({ anchor }) => anchor,
    ]);
    const places = new Map(was.map((said, place) => [said, place]));
    const same = now.filter((said) => pairs.get(said)?.key === said.key);
    const rising = longestRise(same.map((said) => places.get(/** @type {Said} */ (pairs.get(said))) ?? 0));
    const moved = new Set(same.filter((_, place) => !rising.has(place)));
    /** @type {Difference[]} */
    const found = [];
    for (const said of now) {
      const old = pairs.get(said);
      if (!old) found.push({ sign: "+", now: said });
      else if (old.key !== said.key) found.push({ sign: "~", now: said, was: old });
      else if (moved.has(said)) found.push({ sign: "moved", now: said });
      else if (elementsOf(old.line).some((element) => !element.isConnected))
        found.push({ sign: "redrawn", now: said, was: old });
    }
    const [isStill, wasAlready] = [holding(now), holding(was)];
    return [
      ...found.filter(({ sign, now: said }) => sign !== "+" || !wasAlready(said)),
      ...gone.flatMap((said) => (isStill(said) ? [] : /** @type {Difference} */ ({ sign: "-", was: said }))),
    ];
  }

  /** Whether only a time in it has changed. @param {Difference} difference */
  const isTick = ({ sign, now, was }) => sign === "~" && meaning.timeless(now?.key) === meaning.timeless(was?.key);

  /** Whether it is no more than the new value of what was edited. @param {Difference} difference @param {Element} edited */
  function isEdit({ now, was }, edited) {
    const isValue = (/** @type {View | null} */ view) => {
      for (let outer = view; outer?.lead; outer = outer.outer)
        if (outer.element === edited || outer.outer?.element === edited) return true;
      return false;
    };
    if ([now, was].every((said) => !said || isValue(said.line.view))) return true;
    return !!now && !!was && now.key !== was.key && lineKey(now.line, edited) === lineKey(was.line, edited);
  }

  return { differences, isEdit, isTick, keyed };
};
