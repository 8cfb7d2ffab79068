// One frame's part of a snapshot.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const states = use("states");
  const guessing = use("guessing");
  const rows = use("rows");
  const ledgers = use("ledger");
  const owners = use("owners");
  const targets = use("targets");
  const { survey } = use("survey");
  const MAX_TEXT = 240;
  const MAX_VALUE = 1000;

  function textOf({ element, name, naming, role }, value) {
    if (element.localName === "select")
      return [...element.selectedOptions].map((option) => option.label).join(", ");
    if (controls.isField(element) || controls.isEditor(element)) return value || name;
    if (naming === "content" || aria.NAMED_BY_CONTENT.has(role)) {
      // Most names are the text, and reading it twice would double the cost of a large page.
      if (element.localName === "input" || element.textContent === name) return name;
    }
    return (
      tree.textOf(element, MAX_TEXT, (part) => (controls.isMarkedSecret(part) ? "" : null)) || name
    );
  }

  function entryOf(item) {
    const { element, role, name, box, traits } = item;
    let value = element.isContentEditable && role === "link" ? null : controls.valueOf(element);
    const text = tree.cut(tree.squash(textOf(item, value)), MAX_TEXT);
    if (role === "combobox") value ??= text;
    const entry = {
      role,
      name,
      text,
      tag: element.localName,
      href:
        role === "link" && typeof element.href === "string" && element.href
          ? tree.cut(element.href, 2000)
          : null,
      value: value === null ? null : tree.cut(value, MAX_VALUE),
      bounds: {
        x: Math.round(box.x),
        y: Math.round(box.y),
        width: Math.round(box.width),
        height: Math.round(box.height),
      },
      ...traits,
    };
    const isUnsaid = item.naming !== "scroller" && !item.isExtra && !/[\p{L}\p{N}]/u.test(name);
    const guessed = isUnsaid && guessing.guess(element);
    if (guessed) entry.guessedName = guessed;
    if (item.isExtra) entry.isExtra = true;
    states.add(entry, element);
    return entry;
  }

  const idCounts = tree.perRun((root) =>
    Map.groupBy(root.querySelectorAll("[id]"), (node) => node.getAttribute("id")),
  );
  const positionsIn = tree.perRun((parent) => {
    const positions = new Map();
    for (let node = parent.firstElementChild; node; node = node.nextElementSibling)
      positions.set(node, positions.size + 1);
    return positions;
  });

  // A selector that matches only this element, or null inside a shadow root, where CSS has none.
  const selectorOf = tree.perRun((element) => {
    if (element.getRootNode() !== document) return null;
    const id = element.getAttribute("id");
    if (id && idCounts(document).get(id).length === 1) return `#${CSS.escape(id)}`;
    const parent = element.parentElement;
    if (!parent) return ":root";
    return `${selectorOf(parent)} > ${CSS.escape(element.localName)}:nth-child(${positionsIn(parent).get(element)})`;
  });

  function place(found) {
    const items = found.filter((item) => !item.isFrame);
    for (const item of items) item.rows = [];
    rows.place(items.filter((item) => !item.isExtra && item.naming !== "scroller"));
  }

  // Keys that every entry has would be over half of what crosses the wire. snapshot.py unpacks this.
  function packed({ id, role, name, text, tag, href, value, bounds: { x, y, width, height }, ...rest }) {
    return [id, role, name, text === name ? null : text, tag, href, value, x, y, width, height, rest];
  }

  const take = (book, options) => numbered(book, survey(options), options);

  // The elements in order, with a marker where each frame's own belong.
  function numbered(book, { found, cut }, { within, selectors }) {
    const ledger = ledgers.open(book);
    const scope = within && targets.element(within);
    place(found);
    const entries = found.map((item) => {
      const entry = item.isFrame ? owners.marker(item.element) : item.entry ? { ...item.entry } : entryOf(item);
      if (!item.isFrame) entry.id = ledgers.enter(ledger, item);
      if (item.context) entry.context = item.context;
      if (scope && !tree.contains(scope, item.element)) entry.isOutside = true;
      if (selectors && !item.isFrame) entry.selector = selectorOf(item.element);
      return item.isFrame ? entry : packed(entry);
    });
    ledgers.prune(ledger);
    const isPending =
      location.href === "about:blank" &&
      !entries.length &&
      /^http/.test(window.frameElement?.src ?? "");
    const title = tree.cut(document.title, 2000);
    return {
      token: ledger.token,
      last: ledger.last,
      url: location.href,
      title,
      entries,
      cut,
      isPending,
    };
  }

  // Refs for the elements that a selector could not choose between.
  function candidates(book, selector, limit) {
    const ledger = ledgers.open(book);
    const items = targets.matching(selector).slice(0, limit).map(targets.itemOf);
    rows.place(items);
    const entries = items.map((item) => ({
      id: ledgers.enter(ledger, item),
      role: item.role,
      name: item.name,
      context: item.context ?? "",
    }));
    return { token: ledger.token, last: ledger.last, entries };
  }

  return { candidates, entryOf, numbered, place, take };
};
