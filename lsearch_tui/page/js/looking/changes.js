// What has changed in this document since a session last saw it.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const { survey } = use("survey");
  const snapshot = use("snapshot");
  const ledgers = use("ledger");
  const controls = use("controls");
  const reader = use("reader");
  const targets = use("targets");
  const transcript = use("transcript");
  const comparing = use("comparing");
  const stirring = use("stirring");
  const waiting = use("waiting");
  const work = use("work");
  const MOST_BOOKS = 8;
  const MOST_ELEMENTS = 30_000; // Past these, each action would take seconds.
  const QUICK_ELEMENTS = 3000;
  const MOST_TOLD = 40; // lines of each sign; far fewer fit in a result
  const LONGEST_PART = 20_000;
  const QUICK_WALK_MS = 25;
  const CALMING_MS = 400;
  const REVEAL = "reveal"; // Asks the driver to say which new elements listen, and to call again.

  /**
   * @typedef {{line: Line, key: string, anchor: Element}} Said
   * @typedef {{sign: string, now?: Said, was?: Said}} Difference
   * @typedef {object} Seen
   * @property {Said[]} lines
   * @property {Item[]} found
   * @property {string} fingerprint
   * @property {string} url
   * @property {number} additions
   * @property {number} redraws
   * @property {number} at from when messages are news
   * @property {number} took
   * @property {WeakSet<Element>} clocks
   */
  /** @type {Map<string, Seen>} */
  const seenBy = new Map();

  /** The one walk behind a look and a change. */
  function observe() {
    const began = performance.now();
    const { found, root, cut } = survey({ withText: true });
    for (const item of found) if (!item.isFrame) item.entry = snapshot.entryOf(item);
    const written = root ? transcript.write(root, found) : { lines: [] };
    const [lines, fingerprint] = [comparing.keyed(written.lines), stirring.fingerprint()];
    const seen = { ...stirring.counts, lines, found, fingerprint, url: location.href, took: performance.now() - began };
    return { began, seen, walked: { found, lines: written.lines, cut: cut ?? written.cut } };
  }

  /** What it finds is from then on what the session has seen. @param {string} book */
  function walk(book, { began, seen, walked } = observe()) {
    const { at = began, clocks = new WeakSet() } = seenBy.get(book) ?? {};
    seenBy.delete(book);
    seenBy.set(book, { ...seen, at, clocks });
    if (seenBy.size > MOST_BOOKS) seenBy.delete(seenBy.keys().next().value ?? "");
    stirring.watch(() => seenBy.clear());
    return walked;
  }

  function checkSize() {
    if (document.getElementsByTagName("*").length <= MOST_ELEMENTS) return;
    throw { code: "too_large", message: `The page has over ${MOST_ELEMENTS.toLocaleString("en")} elements.` };
  }

  /** @param {string} book */
  const latest = (book) => /** @type {Seen} */ (seenBy.get(book));

  /** Before input. What the page has done by itself is not that input's doing. @param {string} book @param {boolean} isRevealed */
  function begin(book, isRevealed) {
    checkSize();
    const was = seenBy.get(book);
    if (was?.additions !== stirring.counts.additions && !isRevealed) return REVEAL;
    if (!was || was.fingerprint !== stirring.fingerprint()) {
      walk(book);
      /** @type {Difference[]} */
      const ticks = was ? comparing.differences(was.lines, latest(book).lines).filter(comparing.isTick) : [];
      for (const { now } of ticks) if (now) latest(book).clocks.add(now.anchor);
    }
    Object.assign(latest(book), { at: performance.now(), url: location.href });
    return { secrets: [...controls.secretValues], hasWorker: !!navigator.serviceWorker?.controller };
  }

  /** After a snapshot, while the agent thinks, the walk that its first action would wait for. @param {string} _key @param {string} book */
  function prepare(_key, book) {
    if (!seenBy.has(book) && document.getElementsByTagName("*").length <= QUICK_ELEMENTS) walk(book);
  }

  /** The same as a gesture's first step. @param {string} _key @param {string} book */
  function open(_key, book) {
    const found = begin(book, false);
    return found !== REVEAL && found;
  }

  /** @param {Said} said */
  const textOf = ({ line }) => line.parts.map((part) => (typeof part === "string" ? part : part.name)).join(" ");

  /** @param {string} text */
  const bare = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");

  /** @param {string} book @returns {string[]} */
  const messagesFor = (book) =>
    stirring.messages.flatMap((/** @type {{at: number, text: string}} */ it) =>
      it.at >= latest(book).at ? it.text : [],
    );

  /** The messages that have come and gone unseen. Each is told once. @param {string} book @param {Said[]} earlier */
  function takePassed(book, earlier = []) {
    const seen = latest(book);
    const texts = messagesFor(book);
    seen.at = performance.now();
    if (!texts.length) return [];
    const shown = bare([...earlier, ...seen.lines].map(textOf).join(""));
    return [...new Set(texts)].filter((text) => !shown.includes(bare(text)));
  }

  /** A page that is new from top to bottom is best told from where its own content starts. @param {Said[]} lines */
  function fromItsStart(lines) {
    const start = document.querySelector("main h1, [role=main] h1") ?? document.querySelector("main, [role=main], h1");
    const place = start ? lines.findIndex(({ line }) => tree.contains(start, line.view.element)) : 0;
    return lines.filter(({ line }, index) => index >= place || line.rank);
  }

  /** A message, even a quiet one, comes before the rest, and then what is on screen. @param {Said} said @param {string[]} messages */
  function rankOf(said, messages) {
    const text = bare(textOf(said));
    if (said.line.rank || (text.length > 3 && messages.some((it) => bare(it).includes(text))))
      return 1 + (said.line.rank || 1);
    return reader.shareSeen(said.line, [0, innerHeight]) ? 1 : 0;
  }

  /** @param {string} book @param {Difference[]} differences */
  function told(book, differences) {
    const messages = messagesFor(book);
    const ranks = new Map(
      differences.map((it) => [it, it.now && it.sign !== "redrawn" ? rankOf(it.now, messages) : 0]),
    );
    const ledger = ledgers.open(book);
    const bySign = Map.groupBy(differences, (it) => `${it.sign}${ranks.get(it)}`);
    const kept = new Set([...bySign.values()].flatMap((some) => some.slice(0, MOST_TOLD)));
    const chosen = differences.filter((it) => kept.has(it));
    if (chosen.some(({ now }) => now?.line.parts.some((part) => typeof part !== "string")))
      snapshot.place(latest(book).found.filter((item) => !item.traits.inert));
    /** @param {Said | undefined} said @param {(item: Item) => number | undefined} idOf */
    const partsOf = (said, idOf) =>
      said?.line.parts.map((part) => {
        if (typeof part === "string") return tree.cut(part, LONGEST_PART);
        if (part.isFrame) return "(a frame)";
        return { ...part.entry, inert: undefined, id: idOf(part) };
      });
    return {
      differences: chosen.map((it) => ({
        sign: it.sign,
        rank: ranks.get(it),
        now: partsOf(it.now, (item) => (item.traits.inert ? undefined : ledgers.enter(ledger, item))),
        was: partsOf(it.was, (item) => ledgers.idOf(ledger, item.element)),
      })),
      untold: differences.length - chosen.length,
      token: ledger.token,
      last: ledger.last,
    };
  }

  /** @param {Said} said */
  const showsTheTime = ({ key }) =>
    [0, 1000, 2000].some((ago) => key.includes(new Date(Date.now() - ago).toTimeString().slice(2, 8)));

  /** @param {string} hold */
  function heldBy(hold) {
    try {
      return targets.element(hold);
    } catch {
      return null;
    }
  }

  /**
   * After input, once the page has drawn its answer.
   * @param {string} book
   * @param {boolean} isRevealed
   * @param {string | null} hold of an element whose new value the action tells by itself
   * @param {boolean} isAhead The session has not seen this report until it says to `keep` it.
   */
  async function report(book, isRevealed, hold, isAhead = false) {
    unkept = undefined;
    // After a click, a timer waits for a frame, which would then not count among the still ones.
    const hasStirred = stirring.counts.redraws > (seenBy.get(book)?.redraws ?? Infinity);
    if (isAhead && !hasStirred) await waiting.nextTask();
    checkSize();
    const was = seenBy.get(book);
    const isQuick = !was || was.took < QUICK_WALK_MS;
    const walkEarly = () => isQuick && was?.additions === stirring.counts.additions && observe();
    const early = !isRevealed && was && (await stirring.calm(was, CALMING_MS, walkEarly));
    if (was?.additions !== stirring.counts.additions && !isRevealed) return REVEAL;
    if (was) seenBy.set(book, { ...was });
    if (early && early.seen.fingerprint === stirring.fingerprint()) walk(book, early);
    // A fingerprint misses a few things that only CSS shows, so a page that is quick to walk is walked.
    else if (isQuick || was.fingerprint !== stirring.fingerprint()) walk(book);
    const hasMoved = !!was && was.url !== location.href;
    const { lines, clocks } = Object.assign(latest(book), { url: location.href });
    const ledger = ledgers.open(book);
    const edited = hold && was && heldBy(hold);
    /** @param {Difference} it */
    const matters = ({ sign, now, was: old }) => {
      if (edited && comparing.isEdit({ sign, now, was: old }, edited)) return false;
      if (sign === "redrawn")
        return old?.line.parts.some((it) => typeof it !== "string" && ledgers.idOf(ledger, it.element));
      const isClock = now && (clocks.has(now.anchor) || now.anchor.closest("[role=timer]") || showsTheTime(now));
      return !(isClock && comparing.isTick({ sign, now, was: old }));
    };
    const differences = comparing.differences(was?.lines ?? [], was ? lines : fromItsStart(lines)).filter(matters);
    const account = {
      ...told(book, differences),
      passed: takePassed(book, was?.lines),
      url: location.href,
      secrets: [...controls.secretValues],
      isNew: !was,
      hasMoved,
      isBusy: work.isWorking(),
    };
    if (isAhead && was) {
      unkept = latest(book);
      seenBy.set(book, was);
    }
    return account;
  }

  /** @type {Seen | undefined} */
  let unkept;

  /** @param {string} book */
  function keep(book) {
    if (unkept) seenBy.set(book, unkept);
    unkept = undefined;
  }

  return { begin, keep, open, prepare, report, takePassed, walk };
};
