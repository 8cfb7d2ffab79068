// Gathering pieces of text and controls into lines.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const WORDY = /[\p{L}\p{N}]/u;
  // Letters that nothing draws, in which a page can address a model behind its reader's back.
  const UNDRAWN = /(?<!\u{1f3f4}[\u{e0020}-\u{e007e}]{0,6})[\u{e0000}-\u{e007f}]|[\u200b\u00ad\ufeff]/gu;
  const MAYBE_UNDRAWN = /[\udb40\u200b\u00ad\ufeff]/;

  /** @typedef {{part: string | Item, view: View, place: Place}} Piece */

  /** @param {Piece} piece */
  const isControl = (piece) => typeof piece.part !== "string";
  /** @param {Piece} piece */
  const hasWords = ({ part, view }) => typeof part === "string" && !view.isHeld && WORDY.test(part);

  class Writer {
    /** @type {Line[]} */
    lines = [];
    /** @type {Piece[]} */
    pieces = [];
    marker = ""; // what the next line begins with, such as a bullet
    gap = ""; // what stands before the next piece, if the line goes on
    opening = ""; // emphasis that begins with the next piece

    /** @param {string} gap */
    separate(gap) {
      if (gap.length > this.gap.length) this.gap = gap;
    }

    /** @param {string | Item} part @param {View} view @param {Place} place */
    add(part, view, place) {
      const lead = (this.pieces.length ? this.gap : "") + this.opening;
      this.gap = this.opening = "";
      if (lead) this.pieces.push({ part: lead, view, place });
      const drawn = typeof part === "string" && MAYBE_UNDRAWN.test(part) ? part.replace(UNDRAWN, "") : part;
      this.pieces.push({ part: drawn, view, place });
    }

    /** Text whose white space collapses. @param {string} text @param {View} view @param {Place} place */
    addWords(text, view, place) {
      const spaced = text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, " ");
      const words = spaced.replace(/^ | $/g, "");
      if (spaced.startsWith(" ")) this.separate(" ");
      if (words) this.add(words, view, place);
      if (spaced.endsWith(" ")) this.separate(" ");
    }

    /** Text whose lines and indents are drawn as they are. @param {string} text @param {View} view @param {Text | Element} node */
    addLines(text, view, node) {
      let from = 0;
      for (const line of text.split("\n")) {
        const place = { node, from, to: from + line.length };
        if (from) this.breakLine(view, place, text[from - 2] === "\n");
        if (line) this.add(line, view, place);
        from += line.length + 1;
      }
    }

    /** Ends a line, which may be an empty one. @param {View} view @param {Place} place */
    breakLine(view, place, isBlank = false) {
      if (this.pieces.length || !(view.lead || isBlank)) return this.endLine(true);
      this.lines.push({ parts: [view.lead.trimEnd()], view, first: place, last: place, rank: 0 });
    }

    /** Outside rows and sentences, each control has a line of its own. */
    endLine(isKept = false) {
      const { pieces } = this;
      if (!pieces.length) return;
      [this.pieces, this.gap] = [[], ""];
      const isText = pieces.some(hasWords);
      if (isKept && isText && pieces[0].view.inRow) return this.push(pieces);
      /** @param {Piece} piece */
      const standsAlone = ({ part, view }) =>
        typeof part !== "string" && !(isText && (view.inRow || (part.role === "link" && !part.entry.isUnnamed)));
      if (!pieces.some(standsAlone)) return this.push(pieces);
      let start = 0;
      pieces.forEach((piece, index) => {
        if (!standsAlone(piece)) return;
        this.pushBetween(pieces.slice(start, index));
        this.push([piece]);
        start = index + 1;
      });
      this.pushBetween(pieces.slice(start));
    }

    /** A table's row, which stays whole. */
    endRow() {
      const { pieces } = this;
      [this.pieces, this.gap] = [[], ""];
      if (pieces.length) this.push(pieces);
    }

    /** @param {Piece[]} pieces */
    pushBetween(pieces) {
      const start = pieces.findIndex(({ part }) => typeof part !== "string" || /[^\s|·•,/]/.test(part));
      if (start >= 0) this.push(pieces.slice(start));
    }

    /** @param {Piece[]} pieces */
    push(pieces) {
      const [first, last] = [pieces[0], pieces[pieces.length - 1]];
      const isBare = pieces.length === 1 && isControl(first) && this.marker.trim() === "-";
      const lead = first.view.lead + (isBare ? "" : this.marker);
      /** @type {(string | Item)[]} */
      const parts = lead ? [lead] : [];
      let rank = 0;
      for (const { part, view } of pieces) {
        rank = Math.max(rank, view.rank);
        if (typeof part === "string" && typeof parts.at(-1) === "string") parts[parts.length - 1] += part;
        else parts.push(part);
      }
      if (!pieces.some((piece) => isControl(piece) || /\S/.test(String(piece.part))) && !first.view.lead) return;
      const tidied = parts
        .map((part, index) => {
          if (typeof part !== "string") return part;
          const text = part.replaceAll("\u00a0", " ");
          return index === parts.length - 1 ? text.trimEnd() : text;
        })
        .filter(Boolean);
      this.marker = "";
      this.lines.push({ parts: tidied, view: first.view, first: first.place, last: last.place, rank });
    }
  }

  /** Without the text that only repeats the name of the control next to it. @param {Line[]} lines */
  function withoutEchoes(lines) {
    /** @param {Line | undefined} line @param {string} text */
    const isNamed = (line, text) =>
      line?.parts.length === 1 &&
      typeof line.parts[0] !== "string" &&
      line.parts[0].naming === "role" &&
      !aria.NAMED_BY_CONTENT.has(line.parts[0].role) &&
      line.parts[0].name === tree.squash(text);
    return lines.filter(({ parts: [text, more] }, index) => {
      return (
        more ||
        !text ||
        typeof text !== "string" ||
        !(isNamed(lines[index + 1], text) || isNamed(lines[index - 1], text))
      );
    });
  }

  return { Writer, withoutEchoes };
};
