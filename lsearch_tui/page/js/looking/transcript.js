// A document as lines of text and controls, from what the survey walked.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const states = use("states");
  const generated = use("generated");
  const reader = use("reader");
  const layout = use("layout");
  const { Writer, withoutEchoes } = use("lines");
  const MAX_CHARS = 5_000_000;
  const LONGEST_IN_LINE = 120; // of a value; a longer one is spelled out below its field
  const LONGEST_MESSAGE = 300;
  const VALUE_LEAD = "  | ";
  const SKIPPED = /^(script|style|noscript|template|head|datalist|object|audio|video|rp|rt|title|desc|defs|metadata)$/;
  const COMPLAINS = /(^|[\s_-])(errors?|errorlist|invalid|danger|negative)($|[\s_-])/i;
  const DIALOG = "dialog[open], [role=dialog], [role=alertdialog]";
  const FORMATTING = "b, strong, i, em, s, del, li, a, img, table, h1, h2, h3, h4, [style]";

  /** @param {Walked} root @param {Item[]} found */
  function write(root, found) {
    const items = new Map(found.map((item) => [item.element, item]));
    // What is wrong with a field is said on the field's line.
    const complaints = new Set(found.flatMap((item) => (item.entry?.error ? states.complaintsOf(item.element) : [])));
    const out = new Writer();
    let chars = 0;

    /** Whether a control's name has these words already. @param {View} view @param {string} text */
    function isSaid({ said }, text) {
      if (!said) return false;
      const words = tree.squash(text).toLowerCase();
      if (said.isWhole) return words === said.name;
      const at = said.name.indexOf(words, said.at);
      if (at >= 0) said.at = at + words.length;
      return at >= 0;
    }

    /** @param {Text} node @param {View} view */
    function writeText(node, view) {
      const text = node.data;
      const isBlank = !/[^ \t\n\r\f]/.test(text);
      if (!isBlank && (isSaid(view, text) || !reader.showsText(view))) return;
      const spacing = spacingOf(view.element);
      if (isBlank && !(spacing && reader.showsText(view))) return out.separate(text ? " " : "");
      chars += text.length;
      if (chars > MAX_CHARS) return;
      if (!spacing || (view.inRow && !view.lead && text.includes("\n"))) out.addWords(text, view, { node });
      else out.addLines(spacing === "lines" ? text.replace(/[ \t]+/g, " ").replace(/ ?\n ?/g, "\n") : text, view, node);
    }

    /** @param {View} view @param {"::before" | "::after"} side */
    function writeDrawn(view, side) {
      if (view.said?.isWhole === false) return; // A name has it already.
      const content = generated.contentOf(view.element, side);
      if (!content?.drawn.trim() || isSaid(view, content.drawn) || !reader.isShown(view)) return;
      if (content.style.opacity === "0" || content.style.fontSize === "0px") return;
      const gap = content.style.display === "inline" ? "" : " ";
      out.addWords(gap + content.drawn + gap, view, { node: view.element });
    }

    /** A picture or a gauge, by its name. @param {View} view */
    function writeFigure(view) {
      const { element } = view;
      const isPicture = element.localName === "img" || /^(img|image)$/.test(element.role ?? "");
      if (element.ariaChecked && reader.isShown(view))
        out.addWords(element.ariaChecked === "false" ? " (unchecked) " : " (checked) ", view, { node: element });
      if (!isPicture && !element.matches("progress, meter, [role=progressbar], [role=meter]")) return;
      const name = aria.nameOf(element);
      if ((isPicture && (!name || view.said?.isWhole === false)) || !reader.isShown(view)) return;
      const words = [
        isPicture ? "image" : aria.roleOf(element),
        name && JSON.stringify(name),
        states.readingOf(element),
      ];
      out.separate(" ");
      out.add(`(${words.filter(Boolean).join(" ")})`, view, { node: element });
      out.separate(" ");
    }

    /** @param {Item} item @param {View} view */
    function writeControl(item, view) {
      const first = item.element.firstChild;
      out.separate(view.inRow || (first?.nodeType === 3 && /^\s/.test(first.nodeValue ?? "")) ? " " : "");
      out.add(item, item.entry.invalid ? { ...view, rank: 2 } : view, { node: item.element, box: item.box });
    }

    /** Writes a field with its value. False if it is no field. @param {Item} item @param {Walked} node @param {View} view */
    function writeField(item, node, view) {
      const { element } = item;
      const isEditor = controls.isEditor(element);
      if (!isEditor && !element.matches("input, textarea, select")) return false;
      const isText = controls.isField(element) || isEditor;
      /** @type {string} */
      const value = !isText ? "" : controls.isSecret(element) ? item.entry.value : controls.rawValue(element);
      const isLong = value.length > LONGEST_IN_LINE || value.trim().includes("\n");
      const isRich = isEditor && value.trim() && !controls.isSecret(element) && element.querySelector(FORMATTING);
      if (isLong || isRich) item.entry.hasLines = true;
      writeControl(item, view);
      if (!item.entry.hasLines) {
        if (isEditor) writeChildren(node, { ...view, isMuted: true });
        return true;
      }
      out.endLine();
      const inner = { ...view, lead: VALUE_LEAD, inRow: false, rich: true, said: null };
      chars += value.length;
      if (isEditor) writeChildren(node, inner);
      else if (chars <= MAX_CHARS) out.addLines(value, inner, element);
      out.endLine();
      return true;
    }

    /** A name that holds other controls, or is cut, gives way to the content. @param {Item} item @param {Walked} node @param {View} view */
    function writeHolder(item, node, view) {
      const isByContent = item.naming === "content" || aria.NAMED_BY_CONTENT.has(item.role);
      const name = item.name.toLowerCase();
      const givesWay =
        isByContent &&
        !aria.givenName(item.element) &&
        (name.length > LONGEST_IN_LINE || item.role === "row" || holdsNamed(node, name));
      const isPane = /zone|scroller/.test(item.naming);
      if (givesWay || (isPane && node.children.length && !aria.givenName(item.element))) item.entry.isUnnamed = true;
      writeControl(item, view);
      const value = item.role === "combobox" && item.entry.value;
      if (value) view.said = { name: String(value).toLowerCase(), at: 0, isWhole: false };
      else view.said = givesWay || isPane ? null : { name, at: 0, isWhole: !isByContent };
      const count = out.pieces.length;
      const gap = out.gap;
      out.separate(" ");
      return () => {
        if (out.pieces.length === count) out.gap = gap;
      };
    }

    /** @param {Walked} node @param {string} name @returns {boolean} */
    const holdsNamed = (node, name) =>
      node.children.some((child) => {
        if ("data" in child) return false;
        const inner = items.get(child.element)?.name;
        return inner ? name.includes(inner.toLowerCase()) : holdsNamed(child, name);
      });

    /** @param {Walked} node @param {View} view */
    function writeChildren(node, view) {
      const { display } = tree.styleOf(node.element);
      const children = layout.inOrder(node);
      const inner = node.element.localName === "canvas" ? { ...view, outer: view, isFallback: true } : view;
      /** @param {Walked | Text} child @param {View} around */
      const writeChild = (child, around) => ("data" in child ? writeText(child, around) : writeElement(child, around));
      if (view.inRow || view.said || view.lead || children.length < 2 || !laysOutRows(view, display)) {
        for (const child of children) writeChild(child, inner);
        return;
      }
      for (const group of layout.sideBySide(children)) {
        const around = group.length > 1 ? { ...view, inRow: true } : view;
        for (const child of group) {
          writeChild(child, around);
          out.separate(" | ");
        }
        out.endLine();
      }
    }

    /** A grid's rows are often wrappers that draw no box. @param {View} view @param {string} display */
    const laysOutRows = ({ outer }, display) =>
      /flex|grid/.test(display) ||
      (display === "contents" && !!outer && /grid/.test(tree.styleOf(outer.element).display));

    /** @type {Map<Element, Map<string, Line>>} */
    const rowsByGrid = new Map();

    /** A grid with pinned columns draws each row in several parts. @param {HTMLElement} row */
    function endRow(row) {
      const count = out.lines.length;
      out.endRow();
      const grid =
        row.ariaRowIndex && out.lines.length > count && row.closest("[role=grid], [role=treegrid], [role=table]");
      if (!grid || !row.ariaRowIndex) return;
      const rows = rowsByGrid.get(grid) ?? new Map();
      const begun = rowsByGrid.set(grid, rows).get(grid)?.get(row.ariaRowIndex);
      if (begun) begun.parts.push(" | ", ...(out.lines.pop()?.parts ?? []));
      else rows.set(row.ariaRowIndex, out.lines[count]);
    }

    /** Cells keep their places, so that an empty one does not shift the rest. @param {Walked} node @param {View} view */
    function writeCells(node, view) {
      let owed = 0;
      for (const cell of node.children) {
        if ("data" in cell) {
          writeText(cell, view);
          continue;
        }
        const count = out.pieces.length;
        owed += layout.columnsSkippedBefore(cell.element);
        const bars = "| ".repeat(owed);
        out.gap = count ? ` ${bars}` : "";
        if (!count) out.opening = bars;
        writeElement(cell, view);
        out.opening = "";
        owed = out.pieces.length > count ? 1 : owed + 1;
      }
    }

    /** @param {Walked} node @param {View | null} outer */
    function writeElement(node, outer) {
      const { element, isFolded } = node;
      const tag = element.localName;
      const item = items.get(element);
      if (SKIPPED.test(tag) && !item) return;
      /** @type {View} */
      const view = { rank: 0, lead: "", ...outer, element, outer, isFolded };
      if (tag === "br") return view.inRow ? out.separate(" ") : out.breakLine(view, { node: element });
      if (item?.isFrame) {
        out.endLine();
        out.add(item, view, { node: element });
        return out.endLine();
      }
      if (complaints.has(element) || (controls.isMarkedSecret(element) && !item)) view.isMuted = true;
      const { display } = tree.styleOf(element);
      const isBlock = !/^(inline|contents|ruby|math)/.test(display);
      // A menu that opens from a row is no part of it.
      if (view.inRow && isBlock && !view.lead && layout.isPopup(node)) view.inRow = view.isHeld = false;
      const isTableRow = isBlock && !view.inRow && layout.isTableRow(node, display);
      const endsLine = isBlock && !view.inRow;
      const bound = () =>
        endsLine ? out.endLine() : out.separate(display === "inline" || display === "contents" ? "" : " ");
      bound();
      const marker = out.marker;
      announce(node, view, endsLine);
      const hasMarker = out.marker !== marker;
      if (isTableRow || (endsLine && /^(-|\d+\.) $/.test(out.marker) && !view.lead && layout.isShortItem(node)))
        view.inRow = true;
      if (item && writeField(item, node, view)) return bound();
      const close = item && writeHolder(item, node, view);
      if (item && outer?.inRow) view.isHeld = true;
      if (!item) writeFigure(view);
      const emphasis = !isBlock && !view.said && node.children.length ? layout.emphasisOf(view) : "";
      const count = out.pieces.length;
      out.opening += tag === "sup" && !view.said && !element.firstElementChild ? `^${emphasis}` : emphasis;
      writeDrawn(view, "::before");
      if (isTableRow) writeCells(node, view);
      else writeChildren(node, view);
      writeDrawn(view, "::after");
      if (emphasis && out.pieces.length > count) out.pieces.push({ ...out.pieces.at(-1), part: emphasis });
      if (emphasis || tag === "sup") out.opening = "";
      close?.();
      if (isTableRow) endRow(element);
      bound();
      if (hasMarker) out.marker = "";
    }

    /** Says what kind of thing begins here, and how much it matters. @param {Walked} node @param {View} view @param {boolean} startsLine */
    function announce(node, view, startsLine) {
      const { element } = node;
      const control =
        element.localName === "label" && items.get(/** @type {HTMLLabelElement} */ (element).control ?? element);
      if (control && control.element !== element && control.name.length <= LONGEST_IN_LINE)
        view.said = { name: control.name.toLowerCase(), at: 0, isWhole: false };
      if (startsLine) out.marker = layout.markerOf(element) || out.marker;
      if (!element.hasAttributes()) return;
      if (startsLine && element.matches(DIALOG) && reader.isShown(view) && tree.isDrawn(element)) {
        const name = element.getAttribute("aria-label");
        out.addWords(name ? `Dialog ${JSON.stringify(tree.cut(name, 240))}:` : "Dialog:", view, { node: element });
        out.endLine();
      }
      if (element.role === "alert") {
        view.rank = 2;
        if (startsLine) out.marker = "Alert: ";
      } else if (
        !view.rank &&
        COMPLAINS.test(element.getAttribute("class") ?? "") &&
        layout.sizeInside(node) <= LONGEST_MESSAGE
      )
        view.rank = 1;
    }

    writeElement(root, null);
    out.endLine();
    return {
      lines: withoutEchoes(out.lines),
      cut: chars > MAX_CHARS ? `${MAX_CHARS.toLocaleString("en")} characters` : null,
    };
  }

  /** "all" where white space is kept, and "lines" where only line breaks are. @type {(element: Element) => string} */
  const spacingOf = tree.perRun((/** @type {Element} */ element) => {
    const { whiteSpace } = tree.styleOf(element).computed;
    return whiteSpace === "pre-line" ? "lines" : /^(pre|break-spaces)/.test(whiteSpace) ? "all" : "";
  });

  return { write };
};
