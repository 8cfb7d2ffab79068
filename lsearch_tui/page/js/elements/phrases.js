// Comparing an agent's words with a page's.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  // Scripts that put no space between words have no edge of a word to find.
  const JOINS = /[\p{L}\p{N}\p{M}]/u;
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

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

  /** Whole words only, so that "Follow" is no part of "Unfollow". @param {string} text @param {string} part */
  function holds(text, part) {
    for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1)) {
      if (!joins(text[at - 1], part[0]) && !joins(part.at(-1), text[at + part.length])) return true;
    }
    return false;
  }

  /** The tests of a folded text against what was said, which may have been cut short. @param {string} said */
  function phrase(said) {
    const whole = folded(said);
    const start = said.endsWith("…") ? folded(said.slice(0, -1)) : "";
    return {
      whole,
      stem: start || whole,
      is: (/** @type {string} */ text) => text === whole,
      begins: (/** @type {string} */ text) => !!start && text.startsWith(start),
      isIn: (/** @type {string} */ text) => holds(text, whole) || (!!start && text.includes(start)),
    };
  }

  return { folded, phrase };
};
