// The row or card that each control stands in, which is what tells like-named controls apart.
//
// A row is { holder, before, after, strict }: an element, with as many siblings on either side
// as belong to it where a list has no element per row.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const { Node } = window;
  const ROW = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
  const NUMBERED_ROW = "[role=row][aria-rowindex], tr[aria-rowindex]";
  const GRID = "[role=grid], [role=treegrid], [role=table]";
  const BUTTON = "button, select, [role=button], [role=combobox], [role=menuitem], [role=switch]";
  const LIVE = `[role=timer], [role=status], [role=alert], [role=tooltip], [role=progressbar],
    [aria-live]:not([aria-live=off]), output, progress, meter`;
  const LIVE_OR_BUTTON = `${LIVE}, ${BUTTON}`;
  const PAGE = "html, body, main, [role=main]";
  const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading], legend";
  const KEYS = ["data-id", "data-key", "data-row-key", "data-item-id"];
  const MAX_PIECES = 40;
  const MAX_NODES = 300;
  const MAX_RUN = 12;
  const MAX_CLIMB = 8;
  const MAX_CONTEXT = 120;

  // An element's pieces of text as [kind, text], shown or not, so that hovering changes nothing.
  const piecesIn = tree.perRun((holder) => {
    const pieces = [];
    let nodes = 0;
    const add = (kind, raw) => {
      const text = raw && tree.squash(raw.slice(0, 400));
      if (text) pieces.push([kind, text]);
    };
    const visit = (element, outer) => {
      if (++nodes > MAX_NODES || pieces.length >= MAX_PIECES) return;
      if (controls.isField(element) || controls.isEditor(element)) {
        return add("value", controls.valueOf(element));
      }
      const tag = element.localName;
      if (tree.UNSPOKEN.has(tag) || tag === "select") return;
      let kind = outer;
      const isSpecial = element.matches(LIVE_OR_BUTTON);
      if (isSpecial && element !== holder && element.matches(LIVE)) return;
      if (tag === "time") kind = "time";
      else if (tag === "button" || (isSpecial && element !== holder)) kind = "button";
      if (tag === "img") add(kind, element.alt);
      let run = "";
      tree.eachChild(element, (node) => {
        if (node.nodeType === Node.TEXT_NODE) run += node.data;
        else if (node.nodeType === Node.ELEMENT_NODE) {
          add(kind, run);
          run = "";
          visit(node, kind);
        }
      });
      add(kind, run);
    };
    if (holder.nodeType === Node.TEXT_NODE) add("text", holder.data);
    else if (holder.nodeType === Node.ELEMENT_NODE) {
      visit(holder, "text");
      for (const key of KEYS) add("key", holder.getAttribute(key));
    }
    return pieces;
  });

  const rowsByIndex = tree.perRun((grid) =>
    Map.groupBy(
      [...grid.querySelectorAll(NUMBERED_ROW)].filter((row) => row.closest(GRID) === grid && tree.isRendered(row)),
      (row) => row.ariaRowIndex,
    ),
  );

  // A grid with pinned columns draws each row in several parts.
  function partsOf(node) {
    const grid = node.ariaRowIndex && node.matches(NUMBERED_ROW) && node.closest(GRID);
    const parts = grid && rowsByIndex(grid).get(node.ariaRowIndex);
    return parts && parts.includes(node) ? [...parts] : [node];
  }

  function splitRowAround(element) {
    const row = tree.closest(element, ROW);
    return row && partsOf(row).length > 1 ? row : null;
  }

  function nodesOf({ holder, before = 0, after = 0 }) {
    if (!before && !after) return partsOf(holder);
    const nodes = [holder];
    while (before-- && nodes[0].previousSibling) nodes.unshift(nodes[0].previousSibling);
    while (after-- && nodes.at(-1).nextSibling) nodes.push(nodes.at(-1).nextSibling);
    return nodes;
  }

  function piecesOf(row) {
    const nodes = nodesOf(row);
    return nodes.length > 1 ? nodes.flatMap(piecesIn) : piecesIn(row.holder);
  }

  // Whether a node says more than the name of the control in it.
  const speaks = (node, name, kinds = /text|time|value/) =>
    piecesIn(node).some(([kind, text]) => kinds.test(kind) && !name.includes(text));

  // For each member, its highest ancestor that holds no other member.
  function exclusiveHolders(members) {
    const seen = new Set();
    const shared = new Set();
    for (const { element } of members) {
      let node = element;
      for (; node && !seen.has(node); node = tree.parentOf(node)) seen.add(node);
      shared.add(node);
    }
    return members.map(({ element }) =>
      shared.has(element)
        ? element
        : tree.closest(element, (node) => shared.has(tree.parentOf(node))),
    );
  }

  function runLength(holder, direction, holders) {
    let length = 0;
    let spoken = 0;
    for (let node = holder[direction]; node && length < MAX_RUN; node = node[direction]) {
      if (holders.has(node) || (spoken && node.matches?.("br, hr"))) break;
      // A heading is about what comes after it.
      if (direction === "nextSibling" && node.matches?.(HEADING)) break;
      length++;
      if (speaks(node, "")) spoken = length;
      if (node.matches?.(HEADING)) break;
    }
    return spoken;
  }

  const shapeOf = (element) => `${element.localName}.${element.classList[0] ?? ""}`;

  function rowsOfTwins(members) {
    const holders = exclusiveHolders(members);
    const all = new Set(holders);
    const shapes = Map.groupBy(holders, shapeOf);
    // In a flat list the text stands before each control, unless only the other way fits the ends.
    const trailing = () =>
      runLength(holders.at(-1), "nextSibling", all) &&
      !speaksBefore(holders[0], all) &&
      !holders.every((holder) => holder.previousElementSibling?.matches(HEADING));
    let follows;
    return members.map(({ element, name }, index) => {
      const holder = holders[index];
      const split = splitRowAround(element);
      if (split && tree.contains(holder, split)) return { holder: split, strict: true };
      const inner = tree.closest(
        element,
        (node) => node === holder || (node !== element && node.matches(ROW) && speaks(node, name)),
      );
      if (inner !== element && speaks(inner, name)) {
        const alike = inner.matches(ROW) || shapes.get(shapeOf(holder)).length > 1;
        return { holder: inner, strict: alike && piecesIn(inner).length < MAX_PIECES };
      }
      if (holder !== element && speaks(holder, name, /button|key/)) return { holder, strict: true };
      follows ??= trailing();
      const length = runLength(holder, follows ? "nextSibling" : "previousSibling", all);
      const strict = length > 0 && shapes.get(shapeOf(holder)).length > 1;
      return { holder, [follows ? "after" : "before"]: length, strict };
    });
  }

  function speaksBefore(holder, holders) {
    const before = runLength(holder, "previousSibling", holders);
    return nodesOf({ holder, before }).some(
      (node) => node !== holder && speaks(node, "") && !node.matches?.(HEADING),
    );
  }

  function rowOfSingle({ element, role, name }) {
    const split = splitRowAround(element);
    if (split) return { holder: split, strict: role !== "link" };
    let nearest = null;
    let node = tree.parentOf(element);
    for (let climbed = 0; node && climbed < MAX_CLIMB && !node.matches(PAGE); climbed++) {
      if (speaks(node, name)) {
        if (piecesIn(node).length >= MAX_PIECES) break;
        // A link or a labelled field says for itself what it is about.
        const dependent = role !== "link" && !(name && controls.labelsOf(element).length);
        if (node.matches(ROW))
          return { holder: node, strict: dependent && !node.querySelector(ROW) };
        nearest ??= node;
        if (titleOf(node)) return { holder: node, strict: false };
      }
      node = tree.parentOf(node);
    }
    return nearest && { holder: nearest, strict: false };
  }

  // What a lone card or dialog is about, which a page may swap while it keeps the controls.
  const titleOf = tree.perRun((holder) => {
    const isDialog = holder.matches("dialog, [role=dialog], [role=alertdialog]");
    if (!isDialog && !holder.matches("article, [class*=card i], [class*=detail i]")) return "";
    const heading = holder.querySelector(HEADING)?.textContent ?? "";
    const question =
      isDialog && piecesIn(holder).find(([kind, text]) => kind === "text" && /[?？]/.test(text));
    return tree.squash(`${heading.slice(0, 400)} ${question?.[1] ?? ""}`);
  });

  const wording = (withButtons) =>
    tree.perRun((node) =>
      tree.textOf(node, MAX_CONTEXT * 2, (part) => {
        if (controls.isField(part)) return controls.isSecret(part) ? "" : part.value;
        if (controls.isMarkedSecret(part)) return "";
        if (!withButtons && part.matches(BUTTON) && (part !== node || part.localName === "button"))
          return "";
        return part.localName === "img" ? part.alt : null;
      }),
    );
  const WORDINGS = [wording(false), wording(true)];
  const labelOf = tree.perRun(aria.givenName);

  function contextOf(row, { element, role, name }) {
    const label = row.holder === element ? "" : labelOf(row.holder);
    for (const read of WORDINGS) {
      let text = nodesOf(row)
        .filter((node) => node !== element)
        .map(read)
        .join(" ");
      if (name && (role !== "button" || read !== WORDINGS[0]))
        text = ` ${text} `.replace(` ${name} `, " ");
      text = tree.squash(text.includes(label) ? text : `${label} ${text}`);
      if (text) return tree.cut(text, MAX_CONTEXT);
    }
    return "";
  }

  const groups = (items, key) => [...Map.groupBy(items, key).values()];

  // Rows that read alike are told apart by the section or the card around them.
  function breakTies(members) {
    for (const tied of groups(members, (item) => item.context)) {
      if (tied.length < 2) continue;
      rowsAround(tied).forEach((outer, index) => {
        const item = tied[index];
        if (outer.holder === item.rows[0].holder) return;
        const heading = outer.holder.querySelector(HEADING);
        const lead =
          labelOf(outer.holder) || (heading ? tree.textOf(heading) : contextOf(outer, item));
        item.context = tree.squash(`${tree.cut(lead, MAX_CONTEXT / 2)} ${item.context}`);
        item.rows.push(outer);
      });
    }
  }

  const rowsAround = (members) =>
    exclusiveHolders(members).map((holder) => ({ holder, strict: false, outer: true }));

  // Gives each item ({ element, role, name }) its `rows`, `context` and `numbered`.
  function place(items) {
    for (const family of groups(items, ({ role, name }) => role + name.replace(/\d+/g, ""))) {
      if (family.length === 1) {
        const [item] = family;
        const row = rowOfSingle(item);
        item.rows = row ? [row] : [];
        if (row && (row.strict || !item.name)) item.context = contextOf(row, item);
        continue;
      }
      rowsOfTwins(family).forEach((row, index) =>
        Object.assign(family[index], { rows: [row], numbered: true }),
      );
      for (const twins of groups(family, (item) => item.name)) {
        if (twins.length === 1) {
          twins[0].rows[0].strict &&= twins[0].rows[0].holder.matches(ROW);
          continue;
        }
        for (const item of twins) item.context = contextOf(item.rows[0], item);
        breakTies(twins);
      }
    }
  }

  return { HEADING, ROW, contextOf, nodesOf, piecesIn, piecesOf, place, shapeOf, speaks, titleOf };
};
