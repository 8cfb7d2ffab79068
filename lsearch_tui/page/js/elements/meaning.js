// Whether an element still means what it meant when it got its ref.
//
// Lists reuse their nodes for other rows, so the node alone proves nothing. What sets a row apart
// from its neighbours must still be there; clocks and counters may move.
(use) => {
  const tree = use("tree");
  const rows = use("rows");
  const controls = use("controls");
  const incidental = use("incidental");
  const names = use("names");

  const UNIT =
    "(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|months?|years?)";
  const TIME = new RegExp(
    [
      `\\b(?:(?:about|over|less than|in) )?(?:\\d+(?:[.,]\\d+)? ?|(?:an?|one|a few) )${UNIT}\\b(?: ago| left)?`,
      `\\b(?:${UNIT} )?ago\\b`,
      "\\b(?:just now|moments?|now|today|yesterday)\\b",
      "\\b\\d{1,2}(?::\\d\\d){1,2}(?:\\.\\d+)?(?: ?[ap]m\\b)?",
    ].join("|"),
    "g",
  );
  const NOUN =
    `order invoice ticket issue item row id no number account user room seat line step task
    job record entry case version chapter file product message`
      .split(/\s+/)
      .join("|");
  // Group 1 is a number that names something (#12, INV-12, order 12, a date); the rest count.
  const NUMBER = new RegExp(
    `((?:#|\\p{Script=Latin}[-_]?|\\b(?:${NOUN})\\.? )\\d[\\d-]*|\\d+[-/]\\d+[-/]\\d+)|[(\\[]?[-+]?\\d[\\d.,]*(?:[km]\\b|%|\\+)?[)\\]]?`,
    "gu",
  );
  const COUNTED =
    /(?:view|like|vote|count|score|tick|total|point|comment|repl|elapsed|updat|unread|progress|price|stock|qty)/;
  const MONEY = /\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc}/gu;

  const timeless = (text) => tree.squash(text.toLowerCase().replace(TIME, " "));
  const wordsOf = (text) =>
    tree.squash(
      timeless(text)
        .replace(NUMBER, (_, naming) => naming ?? " ")
        .replace(/(?:ies|y|s)\b/g, ""),
    );

  const texts = (pieces, kinds) =>
    pieces.filter(([kind]) => kinds.test(kind)).map(([, text]) => text);
  const hasLetters = (text) => /\p{L}|#\d|\d[-/]\d/u.test(text);

  // Ways to read a row as tokens, from the surest sign of which row it is to the least sure.
  const READINGS = {
    words: (pieces) => [
      ...texts(pieces, /text/).map(wordsOf).filter(hasLetters),
      ...texts(pieces, /key/),
    ],
    labelled: (pieces) =>
      texts(pieces, /text/)
        .flatMap((text) => timeless(text).match(/\p{L}+ ?\d+/gu) ?? [])
        .filter((token) => !COUNTED.test(token)),
    buttons: (pieces) =>
      texts(pieces, /button/)
        .map(wordsOf)
        .filter(hasLetters),
    numbers: (pieces) =>
      texts(pieces, /text|button/).flatMap((text) => timeless(text).match(/\d[\d.,]*/g) ?? []),
    times: (pieces) => texts(pieces, /text|time/),
    allWords: (pieces) => [READINGS.words(pieces).join("\n")],
    allText: (pieces) => [pieces.map(([, text]) => timeless(text)).join("\n")],
  };

  // The rows under one parent, with how many of them hold each token, counted on demand.
  const peersUnder = tree.perRun((parent) => ({
    rows: tree.elementsIn(parent).map((holder) => rows.piecesOf({ holder })),
    counts: {},
  }));

  function count(peers, reading, token) {
    if (!peers.counts[reading]) {
      const counts = (peers.counts[reading] = new Map());
      for (const pieces of peers.rows) {
        for (const each of new Set(READINGS[reading](pieces)))
          counts.set(each, (counts.get(each) ?? 0) + 1);
      }
    }
    return peers.counts[reading].get(token) ?? 0;
  }

  const NO_PEERS = { rows: [], counts: {} };
  function peersOf({ holder, before, after }) {
    const parent = before || after ? null : tree.parentOf(holder);
    return parent ? peersUnder(parent) : NO_PEERS;
  }

  const noteRow = (row) => ({
    ...row,
    holder: new WeakRef(row.holder),
    pieces: rows.piecesOf(row),
    peers: peersOf(row),
    wasHovered: incidental.isHovered(row.holder),
    title: row.outer ? outerTitle(row.holder) : rows.titleOf(row.holder),
  });

  const outerTitle = (holder) =>
    holder.querySelector(rows.HEADING)?.textContent.slice(0, 400) ?? "";

  // A field's label may gain an error message, and its placeholder may come and go.
  function anchorOf(element) {
    if (!controls.isField(element) && element.localName !== "select") return null;
    if (element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby")) return null;
    const [label] = controls.labelsOf(element);
    return label ? texts(rows.piecesIn(label), /text/)[0] : element.name || null;
  }

  const note = ({ element, role, name, rows: around, numbered }) => ({
    role,
    name,
    sources: names.sourcesOf(element, name),
    numbered,
    anchor: anchorOf(element),
    hovered: incidental.keptUnderPointer(element),
    rows: around.map(noteRow),
  });

  // True or false where the row's own tokens settle which row it is, and null where it has none.
  function identifies({ pieces: then, peers }, now) {
    const own = (reading) =>
      READINGS[reading](then).filter((token) => count(peers, reading, token) <= 1);
    const kept = (reading, tokens) =>
      tokens.every((token) => READINGS[reading](now).includes(token));
    const [labelled] = own("labelled");
    const words = own("words");
    if (words.length) {
      // In "Story 5, new" it is the story that counts, even if no other row is new.
      const first = texts(then, /text/)[0] ?? "";
      const leads =
        labelled && timeless(first).includes(labelled) && !words.includes(wordsOf(first));
      return kept("words", words) && (!leads || kept("labelled", [labelled]));
    }
    if (labelled) return kept("labelled", [labelled]);
    if (own("allWords")[0]) return kept("words", READINGS.words(then));
    if (own("buttons").length) return kept("buttons", own("buttons"));
    // A row's place in the list stays with the node, so it says nothing.
    const place = peers.rows.indexOf(then);
    const numbers = own("numbers");
    const number =
      numbers.find((token) => Math.abs(parseInt(token) - place - 0.5) > 1) ?? numbers[0];
    if (number) return kept("numbers", [number]);
    if (own("times").length) return kept("times", own("times").slice(0, 1));
    return kept("words", READINGS.words(then)) ? null : false;
  }

  // Whether what the row said is now said by one of its neighbours instead.
  function movedAway({ pieces: then, peers }, now, neighbours) {
    const said = new Set(now.map(([, text]) => text));
    if (then.every(([, text]) => said.has(text))) return false;
    return ["allWords", "allText"].some((reading) => {
      const [was] = READINGS[reading](then);
      if (!was || was === READINGS[reading](now)[0]) return false;
      return count(peers, reading, was) <= 1 && count(neighbours, reading, was) > 0;
    });
  }

  const samePieces = (one, other) =>
    one.length === other.length && one.every(([, text], index) => text === other[index][1]);

  // Under the pointer a row may drop some text for its buttons, if it keeps some that is its own.
  function onlyGaveWay({ pieces, peers }, now) {
    const [then, left] = [READINGS.words(pieces), READINGS.words(now)];
    const said = new Set(texts(pieces, /text|key/));
    return (
      texts(now, /text|key/).every((text) => said.has(text)) &&
      left[0] === then[0] &&
      left.some((token) => count(peers, "words", token) <= 1)
    );
  }

  function isSameRow(noted, element, mustIdentify) {
    const holder = noted.holder.deref();
    if (!holder || !tree.contains(holder, element)) return !noted.strict && !mustIdentify;
    const row = { ...noted, holder };
    const now = rows.piecesOf(row);
    if (!mustIdentify && samePieces(noted.pieces, now)) return true;
    const title = noted.outer ? outerTitle(holder) : rows.titleOf(holder);
    if (noted.title && wordsOf(noted.title) !== wordsOf(title)) return false;
    const isNewlyHovered = !noted.wasHovered && incidental.isHovered(holder);
    if (!mustIdentify && isNewlyHovered && onlyGaveWay(noted, now)) return true;
    if (movedAway(noted, now, peersOf(row))) return false;
    if (mustIdentify) return holder !== element && identifies(noted, now) === true;
    return !noted.strict || identifies(noted, now) !== false;
  }

  const amounts = (name) => String(name.match(MONEY));

  // CSS adds tooltips, ticks and arrows as the pointer passes, but other words are another label.
  function isRedrawn(before, now) {
    const [one, other] = [before, now].map((text) => tree.squash(wordsOf(text).replace(/[^\p{L}\d]/gu, " ")));
    return !` ${one} `.includes(` ${other} `) && !` ${other} `.includes(` ${one} `) && !!one && !!other;
  }

  // "name" or "row" if that is now another's, otherwise null.
  function change(noted, { element, role, name: whole }) {
    const { written: name, drawn } = names.sourcesOf(element, whole);
    const earlier = noted.sources.written;
    if (role !== noted.role || (drawn && isRedrawn(noted.sources.drawn, drawn))) return "name";
    let recounted = false;
    const isRenamed = name !== earlier && !(noted.anchor && noted.anchor === anchorOf(element));
    if (isRenamed && incidental.isDrawingOn(element, earlier, name)) return null;
    if (isRenamed && !incidental.isHovering(element, noted, name)) {
      if (wordsOf(name) !== wordsOf(earlier) || amounts(name) !== amounts(earlier)) return "name";
      // "Like 4" among other "Like"s is a counter if its row says so; "Story 4" is another story.
      recounted = noted.numbered && !(wordsOf(name) && toldApartByWords(name, earlier));
      if (recounted && !isSameRow(noted.rows[0], element, true)) return "name";
    }
    return noted.rows.every((row) => isSameRow(row, element, false)) ? null : "row";
  }

  // A whole row may be one control: "Order 7, 5 s ago" is still order 7 a second later.
  const toldApartByWords = (name, earlier) =>
    /\d/.test(wordsOf(name)) || (timeless(name) === timeless(earlier) && /\d/.test(timeless(name)));

  // What a row is about, in a form that clocks and counters leave alone.
  function gist(row) {
    const pieces = rows.piecesOf(row);
    return [
      READINGS.words(pieces),
      READINGS.labelled(pieces)[0],
      amounts(texts(pieces, /text/).join(" ")),
    ];
  }

  // Whether words that came with a ref, perhaps cut short, are its name's.
  const agrees = (said, name) => wordsOf(name).includes(wordsOf(said.replace(/\S*…$/, "")));

  return { agrees, change, gist, note, timeless };
};
