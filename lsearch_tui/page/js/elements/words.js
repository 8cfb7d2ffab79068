// Finding what a target in words means in this document.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const ledgers = use("ledger");
  const meaning = use("meaning");
  const revealed = use("revealed");
  const rows = use("rows");
  const scopes = use("scopes");
  const targets = use("targets");
  const { folded, phrase } = use("phrases");
  const { guess } = use("guessing");
  const { survey } = use("survey");
  const MAX_NEAR = 4;
  const PART = 3; // how well a part of a name fits
  const PART_OF_PLACE = 2;
  const NONE = Number.POSITIVE_INFINITY;

  /** @typedef {{role: string | null, name: string | null, is_guess: boolean, is_exact: boolean, places: string[], frame: string}} Sought */
  /**
   * @typedef {object} Item
   * @property {Element} element
   * @property {string} role
   * @property {string} name
   * @property {string} naming
   * @property {Record<string, boolean>} [traits]
   * @property {boolean} [isFrame]
   * @property {boolean} [isExtra]
   * @property {string} [context]
   * @property {object[]} [rows]
   */

  /** @param {Item} item @param {string | null} role */
  const hasRole = (item, role) =>
    !role || [item.role, item.element.localName].includes(role.toLowerCase()) || item.traits?.[role] === true;

  /** 0 for the very name, then in any case, cut short, and a part. @param {Sought} sought */
  function nameTest({ name: wanted, is_guess }) {
    const said = phrase(wanted ?? "");
    return (/** @type {Item} */ item) => {
      if (wanted === null) return 0;
      const guessed = wanted && (is_guess || !/[\p{L}\p{N}]/u.test(item.name)) ? guess(item.element) : "";
      const name = guessed && (is_guess || !said.isIn(folded(item.name))) ? guessed : item.name;
      const text = folded(name);
      const fits = [
        name === wanted && is_guess === (name !== item.name),
        said.is(text),
        said.begins(text),
        said.isInName(text),
      ];
      return fits.includes(true) ? fits.indexOf(true) : NONE;
    };
  }

  /** What a snapshot does not list: the options of a closed list, or whatever has that role. @param {Sought} sought */
  function unlisted({ role }) {
    const fits = (/** @type {Element} */ element) =>
      role ? hasRole(/** @type {Item} */ ({ element, role: aria.roleOf(element) }), role) : true;
    return tree
      .queryAll(role ? "*" : "select option")
      .filter((/** @type {Element} */ it) => fits(it) && tree.isVisible(it.closest("select") ?? it))
      .map(targets.itemOf);
  }

  /**
   * The smallest elements that show just that text. A part of a sentence counts only for `text "…"`:
   * "Press Save to go on" is no stand-in for a button that has yet to come.
   * @param {Sought} sought
   */
  function showing({ name, role }) {
    const said = phrase(name ?? "");
    const bare = (/** @type {string | null} */ text) => folded(text ?? "").replaceAll(" ", "");
    const stem = bare(said.stem);
    /** @param {Element} element @returns {Element[]} */
    const search = (element) => {
      if (!bare(element.textContent).includes(stem) || controls.isMarkedSecret(element)) return [];
      const inner = [...element.children].flatMap(search);
      if (inner.length || !tree.isVisible(element) || tree.UNSPOKEN.has(element.localName)) return inner;
      const own = [...element.childNodes].flatMap((node) => (node instanceof Text ? [node.data] : []));
      const texts = [tree.textOf(element, 2000), own.join("")].map(folded);
      return texts.some((it) => said.is(it) || said.begins(it) || (role === "text" && said.isIn(it))) ? [element] : [];
    };
    const tops = stem ? tree.roots().flatMap((/** @type {ParentNode} */ root) => [...root.children]) : [];
    return tops.flatMap(search).map(targets.itemOf);
  }

  /** Gives items their rows as a snapshot would, which takes their namesakes. @param {Item[]} items @param {Item[]} all */
  function place(items, all) {
    const family = (/** @type {Item} */ { role, name }) => role + name.replace(/\d+/g, "");
    const wanted = new Set(items.map(family));
    rows.place(all.filter((item) => wanted.has(family(item))));
  }

  /** @param {number[]} rank */
  const isExact = (rank) => rank[1] < PART && rank[2] < PART_OF_PLACE;

  /** @param {number[]} one @param {number[]} other */
  const order = (one, other) => one.map((part, index) => part - other[index]).find(Boolean) ?? 0;

  /**
   * The items that fit best and equally well, with their rank, which other frames may better.
   * @param {Sought} sought
   * @returns {{items: Item[], rank: number[], near: Item[]}}
   */
  function best(sought) {
    const { role, places } = sought;
    /** @type {Item[]} */
    const listed = survey({ all: true }).found.filter((/** @type {Item} */ it) => !it.isFrame && !it.isExtra);
    const byName = nameTest(sought);
    const isText = (/** @type {Item} */ item) => (byName(item) <= 1 ? 0 : 1);
    const sources = [
      { all: () => listed, test: byName },
      { all: () => (role === "text" ? [] : unlisted(sought)), test: byName },
      { all: () => (!role || /^(text|generic|clickable)$/.test(role) ? showing(sought) : []), test: isText },
    ];
    /** @type {Item[]} */
    const near = [];
    for (const [kind, source] of sources.entries()) {
      /** @type {Item[]} */
      const all = source.all();
      const named = all.filter((item) => source.test(item) !== NONE);
      const items = named.filter((item) => source.test === isText || hasRole(item, role));
      place(named, all);
      const lies = places.length ? scopes.among(items, window === top ? "" : sought.frame || document.title) : null;
      const ranked = items
        .map((item) => {
          const where = Math.max(0, ...places.map((it) => lies(item, it)));
          return { item, rank: [kind, source.test(item), where, controls.inertCause(item.element) ? 1 : 0] };
        })
        .filter(({ rank }) => !rank.includes(NONE))
        .filter(({ rank }) => !sought.is_exact || isExact(rank))
        .sort((one, other) => order(one.rank, other.rank));
      if (ranked.length) {
        const [{ rank }] = ranked;
        const tied = ranked.filter((it) => !order(it.rank, rank)).map((it) => it.item);
        return {
          items: innermost(withoutLabels(rank[1] === PART && !role ? narrowed(tied, sought) : tied)),
          rank,
          near,
        };
      }
      if (!near.length) near.push(...named.slice(0, MAX_NEAR));
    }
    return { items: [], rank: [], near };
  }

  /**
   * Words that are a whole cell of a clickable row mean that cell, which may be its handle.
   * @param {Item[]} items
   * @param {Sought} sought
   */
  function narrowed(items, sought) {
    if (items.some((item) => aria.isWidget(item.element))) return items;
    const outer = new Set(items.map((item) => item.element));
    /** @type {Item[]} */
    const cells = showing(sought).filter((/** @type {Item} */ it) =>
      tree.closest(it.element, (/** @type {Element} */ node) => outer.has(node)),
    );
    place(cells, cells);
    return cells.length ? cells : items;
  }

  /** A control's label, or a part of it that says its name, is no rival to it. @param {Item[]} items */
  function withoutLabels(items) {
    const widgets = items.map((item) => item.element).filter(aria.isWidget);
    const own = new Set(widgets.flatMap((it) => [it, ...controls.labelsOf(it), ...(it.ariaLabelledByElements ?? [])]));
    const names = new Set(items.filter((item) => aria.isWidget(item.element)).map((item) => item.name));
    const isLabel = (/** @type {Item} */ { element, name }) =>
      !aria.isWidget(element) && names.has(name) && tree.closest(element, (/** @type {Element} */ it) => own.has(it));
    return items.filter((item) => !isLabel(item));
  }

  /** A menu item and the link that is all of it are one thing. @param {Item[]} items */
  function innermost(items) {
    const byElement = new Map(items.map((item) => [item.element, item]));
    for (const { element, name } of items) {
      for (const outer of tree.lineage(tree.parentOf(element))) {
        if (name && byElement.get(outer)?.name === name && tree.textOf(outer, 300) === tree.textOf(element, 300))
          byElement.delete(outer);
      }
    }
    return [...byElement.values()];
  }

  const told = (/** @type {Item} */ { role, name, context = "" }) => ({ role, name, context });

  /** Whether words are left out, and not just a mark such as a required field's star. @param {Item} item @param {Sought} sought */
  function saysMore({ name }, sought) {
    const words = (/** @type {string} */ text) => folded(text).replace(/[^\p{L}\p{N}]/gu, "");
    return words(name) !== words(sought.name ?? "");
  }

  /** Holds the element, if just one fits. @param {string} key @param {Sought} sought @param {string} label */
  function find(key, sought, label) {
    const { items, rank, near } = best(sought);
    const isPartOfName = rank[1] === PART && items.some((item) => saysMore(item, sought));
    const part = isPartOfName ? "name" : rank[2] >= PART_OF_PLACE ? "place" : null;
    const found = { count: items.length, rank, part, isExact: isExact(rank), near: near.map(told) };
    if (items.length !== 1) return found;
    const [item] = items;
    // Scrolling to it may yet hand its node to another row.
    const entry = { meaning: meaning.note(item), naming: item.naming, context: item.context, isSought: true };
    const { role, name } = targets.keep(key, item.element, label, entry);
    return { ...found, role, name, row: item.context ?? "" };
  }

  /** Refs for those that the words could not choose between. @param {string} book @param {Sought} sought @param {number} limit */
  function candidates(book, sought, limit) {
    const ledger = ledgers.open(book);
    const items = best(sought).items.slice(0, limit);
    const entries = items.map((item) => ({ id: ledgers.enter(ledger, item), ...told(item) }));
    return { token: ledger.token, last: ledger.last, entries };
  }

  /** @param {string} id */
  function frameName(id) {
    const owner = revealed.frames.get(id);
    return owner ? aria.nameOf(owner) || owner.getAttribute("name") || "" : "";
  }

  return { candidates, find, frameName };
};
