// Whether a person could read an element: now, by scrolling to it, or by opening what holds it.
() => {
  const FAINTEST = 0.05;
  const SMALLEST_FONT_PX = 3;
  const FAR_PX = 900;
  const PANEL_NAME =
    /accordion|collaps|expandable|spoiler|faq|(^|[\s_-])tab(s|bed)?[_-]*(pane|content|block|item|body)/i;
  const POPUP = "dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], .modal";
  const OPENER =
    "[aria-controls], [data-toggle], [data-bs-toggle], [data-tab], [role=tab][id], [data-target]";

  // Remembers what it finds out about the page, so make one for each pass.
  function judge() {
    const openedByRoot = new Map();
    const colours = new Map();
    let painters;

    function rgba(colour) {
      if (!colours.has(colour)) {
        const parts = colour.match(/[\d.]+/g)?.map(Number) ?? [];
        const alpha = /^rgba|\//.test(colour) ? parts.at(-1) : 1;
        colours.set(colour, { rgb: colour.startsWith("rgb") ? parts.slice(0, 3) : null, alpha });
      }
      return colours.get(colour);
    }

    // The ids of the panels that this root's controls open, and of its tabs.
    function opened(root) {
      if (!openedByRoot.has(root)) {
        const ids = new Set();
        for (const control of root.querySelectorAll(OPENER)) {
          if (control.matches("input[type=hidden], [aria-haspopup]:not([aria-haspopup=false])")) continue;
          if (!control.checkVisibility?.() && !control.closest("details, [role=tabpanel]")) continue;
          for (const name of ["aria-controls", "data-target", "data-bs-target", "data-tab", "href"]) {
            for (const id of control.getAttribute(name)?.split(/\s+/) ?? []) ids.add(id.replace(/^#/, ""));
          }
        }
        ids.delete("");
        openedByRoot.set(root, { ids, hasTabs: !!root.querySelector("[role=tab]") });
      }
      return openedByRoot.get(root);
    }

    // A hidden element is a collapsed panel when the page offers a control that opens it.
    function isPanel(element) {
      if (element.matches(POPUP)) return false;
      if (element.getAttribute("hidden") === "until-found") return true;
      const { ids, hasTabs } = opened(element.getRootNode());
      if (ids.has(element.id)) return true;
      if (element.getAttribute("role") === "tabpanel" && hasTabs) return true;
      const before = element.previousElementSibling;
      const toggle = "[aria-expanded=false]:not([aria-haspopup], [aria-controls])";
      if (before?.matches(toggle) || before?.firstElementChild?.matches(toggle)) return true;
      const wrapper = element.parentElement;
      if (wrapper?.childElementCount === 1 && wrapper.previousElementSibling?.matches(toggle) && !wrapper.matches(POPUP) &&
        wrapper.textContent.trim() === element.textContent.trim()) return true;
      if (!PANEL_NAME.test(element.getAttribute("class") ?? "")) return false;
      // Its title, or the panel that is showing, stands beside it.
      const parent = element.parentElement;
      return !!(before ?? element.nextElementSibling) && parent !== null && !parent.matches("body");
    }

    // Pages fade sections in as they scroll into view.
    function fadesIn(element, style) {
      if (element.getAnimations?.().some((run) => run.effect?.getKeyframes().some((key) => +key.opacity > 0))) return true;
      if (style.position === "absolute" || style.position === "fixed") return false;
      // Some fade the whole page in. No comment or advertisement can wrap that much.
      const holdsMost = element.textContent.length > 1000 && element.innerText?.length > document.body.innerText.length / 2;
      if (holdsMost && (element.localName === "main" || element.querySelector("h1, main"))) return true;
      const eases = /opacity|all/.test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
      const slides = style.transform.startsWith("matrix");
      return (eases || slides) && element.getBoundingClientRect().top > innerHeight * 0.8;
    }

    function isOffPage(element, style, box) {
      if (!element.getClientRects().length) {
        return [style.left, style.top, style.marginLeft].some((edge) => parseFloat(edge) < -FAR_PX);
      }
      if (style.position === "fixed") {
        return box.height > 0 && (box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight);
      }
      let [left, top] = [box.left, box.top];
      // A margin that far out leaves the box wide and its text out of reach.
      const indent = parseFloat(style.marginLeft) + parseFloat(style.paddingLeft);
      if (indent < -2 * FAR_PX && left + scrollX < -FAR_PX) return true;
      const before = left + box.width + scrollX < 0 || top + box.height + scrollY < 0;
      const beyond = left + scrollX > innerWidth + 4 * FAR_PX;
      if (!before && !beyond) return false;
      for (let holder = element.parentElement; holder; holder = holder.parentElement) {
        if (beyond && /auto|scroll/.test(getComputedStyle(holder).overflowX)) return false;
        left += holder.scrollLeft;
        top += holder.scrollTop;
      }
      if (beyond) return style.position !== "static" || parseFloat(style.marginLeft) > FAR_PX || style.transform !== "none";
      const slack = style.direction === "rtl" ? FAR_PX : 0;
      return left + box.width < -slack || top + box.height < 0;
    }

    function isClippedAway(style) {
      const clip = style.position !== "static" && style.clip.match(/-?[\d.]+/g)?.map(Number);
      if (clip?.length === 4 && (clip[1] - clip[3] <= 1 || clip[2] - clip[0] <= 1)) return true;
      return /^(inset\((0px )*([5-9]\d|100)%|(circle|ellipse)\(0(px|%)|polygon\((0(px|%),? ?)+\))/.test(style.clipPath);
    }

    // Whether the element is hidden together with all that it holds.
    function conceals(element, style) {
      if (style.display === "none" || style.contentVisibility === "hidden") return true;
      if (style.display === "contents") return false;
      if (style.opacity <= FAINTEST && !fadesIn(element, style)) return true;
      if (/opacity\(0(\.0\d*)?\)/.test(style.filter) || isClippedAway(style)) return true;
      const clips = style.overflow !== "visible" && style.display !== "inline";
      const transformed = style.transform !== "none" || style.scale !== "none" || style.translate !== "none";
      const moved = transformed || style.position !== "static" || /-|(?<![.\d])\d{4}/.test(style.margin);
      if (!(clips || moved) || element === document.body) return false;
      const box = element.getBoundingClientRect();
      const isSpeck = (box.width <= 1 || box.height <= 1) && element.getClientRects().length > 0;
      if (isSpeck && clips) return style.position === "absolute" || !holdsPositioned(element);
      if (isSpeck && transformed && element.offsetWidth > 1 && element.offsetHeight > 1) return true;
      return moved && isOffPage(element, style, box);
    }

    // An app's root often has no height of its own, and its one child fills the window.
    function holdsPositioned(element) {
      return [...element.children].some((child) => getComputedStyle(child).position === "fixed");
    }

    // The colour behind an element's text, given the one behind its parent's; null if unknown.
    function backdrop(style, behind) {
      if (style.backgroundImage !== "none") return null;
      const { rgb, alpha } = rgba(style.backgroundColor);
      return alpha === 0 ? behind : alpha === 1 ? rgb : null;
    }

    function canvasColour() {
      const root = getComputedStyle(document.documentElement);
      const plain = /dark/.test(root.colorScheme) || window !== top ? null : [255, 255, 255];
      return backdrop(root, plain);
    }

    // Whether a picture or a layer that is not among its ancestors may lie behind the element.
    function overlapsPaint(element) {
      painters ??= [...document.querySelectorAll("body *")]
        .filter((other) => {
          if (other.matches("img, video, canvas, svg, iframe")) return true;
          const style = getComputedStyle(other);
          return /absolute|fixed/.test(style.position) && backdrop(style, undefined) !== undefined;
        })
        .slice(0, 2000)
        .map((other) => [other, other.getBoundingClientRect()]);
      const box = element.getBoundingClientRect();
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
      const covers = ([other, { left, right, top, bottom }]) =>
        left <= x && x <= right && top <= y && y <= bottom && !other.contains(element);
      if (painters.some(covers)) return true;
      for (let holder = element; holder; holder = holder.parentElement) {
        for (const layer of ["::before", "::after"]) {
          const style = getComputedStyle(holder, layer);
          if (style.position === "absolute" && backdrop(style, undefined) !== undefined) return true;
        }
      }
      return false;
    }

    // Whether the text directly inside an element shows. Its children may differ.
    function showsText(element, style, behind) {
      if (parseFloat(style.fontSize) < SMALLEST_FONT_PX) return false;
      if (parseFloat(style.textIndent) < -FAR_PX || /^1\d\d%/.test(style.textIndent)) return false;
      const { rgb, alpha } = rgba(style.webkitTextFillColor || style.color);
      const blends = rgb && behind && rgb.every((value, index) => Math.abs(value - behind[index]) < 8);
      if (alpha > FAINTEST && !blends) return true;
      if (parseFloat(style.webkitTextStrokeWidth) > 0 || style.textShadow !== "none") return true;
      if (alpha > FAINTEST) return overlapsPaint(element);
      for (let holder = element; holder; holder = holder.parentElement) {
        if (getComputedStyle(holder).backgroundClip.includes("text")) return true;
      }
      return false;
    }

    return { conceals, isPanel, showsText, backdrop, canvasColour };
  }

  return { judge };
};
