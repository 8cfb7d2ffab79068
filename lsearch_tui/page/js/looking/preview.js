// A document's lines for a person who is watching. It keeps nothing, so no session can tell.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const { survey } = use("survey");
  const snapshot = use("snapshot");
  const controls = use("controls");
  const reader = use("reader");
  const blocking = use("blocking");
  const transcript = use("transcript");
  const stirring = use("stirring");
  const MOST_LINES = 400;
  const MOST_ABOVE = 100;
  const LONGEST_PART = 4000;

  /** A number, because the fingerprint has the values of secret fields in it. */
  function stamp() {
    const text = [location.href, scrollY, stirring.fingerprint(), document.body?.innerText].join();
    let hash = performance.timeOrigin | 0;
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    return hash;
  }

  /** @param {string | Item} part */
  function shown(part) {
    if (typeof part === "string") return tree.cut(part, LONGEST_PART);
    if (part.isFrame) return "(a frame)";
    const { role, name, guessedName, value, checked, isUnnamed, hasLines } = part.entry;
    return { role, name: isUnnamed ? "" : (guessedName ?? name), value: hasLines ? null : value, checked };
  }

  /** Those around the window. Null if the page is as it was at `known`. @param {number | null} known */
  function take(known) {
    const now = stamp();
    if (now === known) return null;
    const { found, root } = survey({ withText: true });
    for (const item of found) if (!item.isFrame) item.entry = snapshot.entryOf(item);
    /** @type {Line[]} */
    const every = root ? transcript.write(root, found).lines : [];
    /** @type {Line[]} */
    const lines = blocking.unblocked(every) ?? every;
    const firstSeen = lines.findIndex((line) => reader.shareSeen(line, [0, innerHeight]));
    const first = Math.max(0, firstSeen - MOST_ABOVE);
    return {
      stamp: now,
      url: location.href,
      lines: lines.slice(first, first + MOST_LINES).map((line) => line.parts.map(shown)),
      above: Math.max(0, firstSeen) - first,
      isCut: first > 0 || lines.length > MOST_LINES,
      secrets: [...controls.secretValues],
    };
  }

  return { take };
};
