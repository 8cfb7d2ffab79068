// What a page says by how it sets its text: raised, lowered, struck out, a drop cap, a list's numbers.
/** @param {Use} use */
(use) => {
  const counters = use("counters");
  const generated = use("generated");
  const SMALLER = 0.9;
  const LONGEST_SCRIPT = 24;
  const LARGER = 1.4;
  const BULLET = /^(none|disc|circle|square|disclosure-.*|["'].*)$/;

  /** @param {CSSStyleDeclaration} style @param {CSSStyleDeclaration} outer */
  const scaleOf = (style, outer) => Number.parseFloat(style.fontSize) / Number.parseFloat(outer.fontSize);

  /**
   * "sup" or "sub" for an inline element that is set off its line.
   * @param {Element} element @param {CSSStyleDeclaration} style @param {CSSStyleDeclaration} outer
   */
  function shiftOf(element, style, outer) {
    if (!element.firstChild || element.firstChild.nodeValue?.[LONGEST_SCRIPT]) return null;
    const { verticalAlign, position } = style;
    if (verticalAlign === "super" || verticalAlign === "sub") return verticalAlign.slice(0, 3);
    if (verticalAlign === "baseline" && position !== "relative") return null;
    // Badges and icons are nudged too, so only a small number counts.
    if (!/^\d{1,3}$/.test(element.textContent ?? "") || scaleOf(style, outer) > SMALLER) return null;
    const nudge = position === "relative" ? Number.parseFloat(style.top) || 0 : 0;
    const rise = /top/.test(verticalAlign) ? 9 : (Number.parseFloat(verticalAlign) || 0) - nudge;
    return rise > 2 ? "sup" : rise < -2 ? "sub" : null;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} isInStruck */
  function isStruck(element, style, isInStruck) {
    if (/^(s|del|strike)$/.test(element.localName) || style.textDecorationLine.includes("line-through")) return true;
    // A line does not reach into a box of its own.
    return (
      isInStruck &&
      (!!element.closest("s, del") || !(style.display.startsWith("inline-") || style.position === "absolute"))
    );
  }

  /** @param {Element} element */
  function textAfter(element) {
    for (let node = /** @type {Node | null} */ (element), up = 0; node && up < 3; node = node.parentNode, up++) {
      if (node.nextSibling) return node.nextSibling.textContent ?? "";
    }
    return "";
  }

  /**
   * Whether a box holds only the start of the word that follows it.
   * @param {Element} element @param {CSSStyleDeclaration} style @param {CSSStyleDeclaration} outer
   */
  function isDropCap(element, style, outer) {
    if (element.childElementCount > 1 || (element.firstElementChild ?? element).firstChild?.nodeValue?.[5])
      return false;
    if (style.float === "none" && style.display !== "inline-block") return false;
    if (element.previousSibling?.textContent?.trim()) return false;
    const isImage = element instanceof HTMLImageElement;
    if (!/^\p{P}?\p{L}\p{M}?['’]?$/u.test(isImage ? element.alt : (element.textContent ?? ""))) return false;
    const after = textAfter(element);
    const isLarge =
      scaleOf(element.firstElementChild ? getComputedStyle(element.firstElementChild) : style, outer) >= LARGER;
    return isImage ? /^\p{Ll}/u.test(after) : isLarge && !/^\p{Lu}\p{Ll}/u.test(after);
  }

  /** The number or letter that each item of a list shows. @param {Element} list @returns {Map<Element, string>} */
  function markersOf(list) {
    const isOrdered = list instanceof HTMLOListElement;
    const items = [...list.querySelectorAll(":scope > li, :scope > :not(li, ol, ul) > li")];
    const markers = new Map();
    if (!items.length || (!isOrdered && BULLET.test(getComputedStyle(items[0]).listStyleType))) return markers;
    const drawn = items
      .map((item) => ({ item, style: getComputedStyle(item) }))
      .filter(({ style }) => style.display !== "none");
    const step = isOrdered && list.reversed ? -1 : 1;
    const stated = /list-item (-?\d+)/.exec(getComputedStyle(list).counterReset)?.[1];
    const start = Number.parseInt(list.getAttribute("start") ?? "", 10);
    let next = stated ? +stated + step : Number.isNaN(start) ? (step < 0 ? drawn.length : 1) : start;
    for (const { item, style } of drawn) {
      const own = Number.parseInt(item.getAttribute("value") ?? "", 10);
      const value = Number.isNaN(own) ? next : own;
      next = value + step;
      if (style.display === "list-item" && !BULLET.test(style.listStyleType)) {
        markers.set(item, `${counters.written(value, style.listStyleType)}.`);
      } else if (getComputedStyle(item, "::before").content.includes("counter")) {
        markers.set(item, generated.contentOf(item, "::before")?.drawn.trim().slice(0, 30));
      }
    }
    return markers;
  }

  return { shiftOf, isStruck, isDropCap, markersOf };
};
