// Comparing an agent's words with a page's.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  // Scripts that put no space between words have no edge of a word to find.
  const JOINS = /[\p{L}\p{N}\p{M}]/u;
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
  const NOT = `not|no(?! ?\\d)|non|never|without|cannot|dont|\\p{L}+n't|un(?=-)|nicht|kein\\p{L}{0,2}|nie|ohne|ne|n(?=')|pas
    |sans|jamais|sin|nunca|não|sem|senza|niet|geen|zonder|inte|ej|utan|ikke|uten|uden|älä|ei|bez|nu|nem|не|ні|без|μην|δεν`;
  const UNDOING = "undo|cancel|stop";
  /** @param {string} words */
  const anyOf = (words) => `(?<![\\p{L}\\p{N}])(?:${words.replace(/\n */g, "")})(?![\\p{L}\\p{N}])`;
  const JUST_DENIED = new RegExp(`(?:${anyOf(NOT)}[ '-]|[不未勿别])$`, "u");
  const DENIED_IN_CLAUSE = new RegExp(`${anyOf(`${NOT}|${UNDOING}`)}[^,.;:!?|–—]*$|[不未勿别]\\p{sc=Han}?$`, "u");
  const DENIED_AFTER = new RegExp(`^(?: ${anyOf("nicht|niet|inte|ej|ikke|pas|안")}|しない|しません|せず)`, "u");
  const CONTEXT = 80; // characters on each side of a part that can change its sense

  /** @param {string} text @returns {string} */
  const folded = (text) =>
    tree.squash(
      text
        .normalize("NFKC")
        .replace(/\p{Cf}/gu, "")
        .replace(/[‘’]/g, "'")
        .toLowerCase(),
    );

  const joins = (one = "", other = "") => [one, other].every((it) => JOINS.test(it) && !UNSPACED.test(it));

  /** Whether a cut between the two would fall within a word or a number. @param {string} before @param {string} after */
  const splits = (before, after) =>
    joins(before.at(-1), after[0]) ||
    (/\d$/.test(before) && /^[.,:'/-]\d/.test(after)) ||
    (/(\d[.,:'/-]|(^| )[.−-])$/.test(before) && /^\d/.test(after));

  /** @typedef {(before: string, part: string, after: string) => boolean} Alters Whether its neighbours change a part's sense. */

  /** @type {Alters} */
  const altersPlace = (before, part, after) =>
    (JUST_DENIED.test(before) && !/^\d/.test(part)) ||
    (/\d$/.test(part) && /^ \d{3}(?!\d)/.test(after)) ||
    (/\d $/.test(before) && /^\d{3}(?!\d)/.test(part));
  /** @type {Alters} */
  const altersName = (before, part, after) =>
    altersPlace(before, part, after) || DENIED_IN_CLAUSE.test(before) || DENIED_AFTER.test(after);

  /**
   * Whole words and numbers only: "Follow" is no part of "Unfollow", nor "$10" of "$10.50".
   * @param {string} text @param {string} part @param {boolean} isCut @param {Alters} [alters]
   */
  function holds(text, part, isCut, alters) {
    for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1)) {
      const end = at + part.length;
      const [before, after] = [text.slice(Math.max(0, at - CONTEXT), at), text.slice(end, end + CONTEXT)];
      const isWhole = !splits(before, part + after) && (isCut || !splits(before + part, after));
      if (isWhole && !alters?.(before, part, after)) return true;
    }
    return false;
  }

  /** The tests of a folded text against what was said, which may have been cut short. @param {string} said */
  function phrase(said) {
    const whole = folded(said);
    const start = said.endsWith("…") ? folded(said.slice(0, -1)) : "";
    /** @param {Alters} [alters] */
    const within = (alters) => (/** @type {string} */ text) =>
      holds(text, whole, false, alters) || holds(text, start, true, alters);
    return {
      whole,
      stem: start || whole,
      is: (/** @type {string} */ text) => text === whole,
      begins: (/** @type {string} */ text) => !!start && text.startsWith(start),
      isIn: within(),
      isInName: within(altersName),
      isInPlace: within(altersPlace),
    };
  }

  return { folded, phrase };
};
