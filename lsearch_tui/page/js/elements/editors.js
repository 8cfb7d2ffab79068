// Editors keep their text in a model of their own, and draw only some of it. What they all offer is
// paste and copy, so those events are made here, with data that never meets the system's clipboard.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const targets = use("targets");
  const richText = use("rich-text");
  const copies = use("copies");
  const { isKeySink, viewOf } = use("key-sinks");
  const DRAWING_MS = 1000;
  const FORMATTED = "li, h1, h2, h3, h4, h5, h6, blockquote, b, strong, i, em, s, code, [style*=font-]";
  const TOOLBARS_HEIGHT = 100;
  const WIDE = 200;

  /** A terminal has no lines to edit, and takes Control+A for a command. @param {HTMLTextAreaElement} element */
  function kindOf(element) {
    if (!isKeySink(element)) return element.isContentEditable ? "rich" : null;
    // An editor passes lines through its textarea, and so keeps that from wrapping them.
    const takesLines = element.localName !== "textarea" || element.wrap === "off" || element.offsetWidth > WIDE;
    return (element.ariaMultiLine ?? String(takesLines)) === "true" ? "code" : "terminal";
  }

  /** Whether code has room kept for lines that are not drawn. @param {HTMLElement} element */
  function isExcerpt(element) {
    if (!element.isContentEditable) return false;
    const isGap = (/** @type {Element} */ child) => !child.firstChild && child.matches("div[style^=height]");
    return [...element.children].some(isGap);
  }

  /** What Python needs to know to work it. @param {HTMLTextAreaElement} element */
  const traitsOf = (element) => ({
    isMac: navigator.platform.startsWith("Mac"),
    isPart: element.isContentEditable && !controls.isEditor(element),
    isExcerpt: isExcerpt(element),
  });

  /** The key sink of the editor that an element wraps, or is drawn in. @param {HTMLElement} element */
  function sinkIn(element) {
    if (isKeySink(/** @type {HTMLTextAreaElement} */ (element))) return element;
    /** @param {HTMLTextAreaElement} sink */
    const isMeant = (sink) => {
      const view = viewOf(sink);
      const isSnug = !tree.isPage(view) && [...tree.lineage(sink)].indexOf(view) <= 2;
      if (!tree.contains(element, sink)) return isSnug && tree.contains(view, element) && !aria.isWidget(element);
      return element.offsetHeight < view.offsetHeight * 2 + TOOLBARS_HEIGHT;
    };
    const found = tree.queryAll("textarea, canvas, [role=textbox], [tabindex]").filter(isKeySink).filter(isMeant);
    return found.length === 1 ? found[0] : null;
  }

  /** @param {string} key */
  function isEmpty(key) {
    const element = targets.element(key);
    return !richText.textOf(element) && !element.querySelector("img[src], hr, table, video, iframe");
  }

  /** After the key that selects all, which a page may keep for itself. @param {string} key @param {boolean} isPart */
  async function finishSelecting(key, isPart) {
    const element = targets.element(key);
    await tree.nextFrame();
    const context = element.editContext;
    if (context && context.selectionStart === context.selectionEnd) context.updateSelection(0, context.text.length);
    if (!element.isContentEditable || !(isPart || getSelection()?.isCollapsed)) return;
    getSelection()?.selectAllChildren(element);
    await tree.nextFrame();
  }

  /** @param {string} key */
  async function drawn(key) {
    await tree.nextFrame();
    return richText.textOf(viewOf(targets.element(key)));
  }

  /** @param {string} key */
  const countFormatted = (key) => targets.element(key).querySelectorAll(FORMATTED).length;

  /** @param {string} key @param {"copy" | "paste"} type @param {Record<string, string>} data */
  function dispatch(key, type, data) {
    const hold = targets.held(key);
    const holder = tree.focused();
    if (!tree.contains(hold.element, holder) && !(holder.isContentEditable && holder.contains(hold.element)))
      throw { code: "element_not_focused", message: `${targets.called(hold)} lost the focus.` };
    const init = { bubbles: true, cancelable: true, composed: true };
    // Firefox makes the event's data itself, from `dataType` and `data`.
    const own = { clipboardData: new DataTransfer(), dataType: "text/plain", data: data["text/plain"] ?? "" };
    const event = new ClipboardEvent(type, { ...init, ...own });
    for (const [format, text] of Object.entries(data)) event.clipboardData?.setData(format, text);
    const at = getSelection()?.anchorNode;
    const inner = at?.nodeType === Node.TEXT_NODE ? at.parentElement : at;
    copies.shield(DRAWING_MS);
    (holder.isContentEditable && inner && holder.contains(inner) ? inner : holder).dispatchEvent(event);
    return event;
  }

  /**
   * Whether the page took it. Otherwise the browser would have, as it does for a real paste.
   * @param {string} key @param {string} text @param {boolean} withMarkup
   */
  async function paste(key, text, withMarkup) {
    const view = viewOf(targets.element(key));
    await tree.nextFrame();
    const state = () => (view.isContentEditable ? view.innerHTML : view.textContent);
    const [before, began] = [state(), performance.now()];
    /** @type {Record<string, string>} */
    const markup = withMarkup ? { "text/html": richText.markupOf(text, "p") } : {};
    const { defaultPrevented } = dispatch(key, "paste", { "text/plain": text, ...markup });
    do await tree.nextFrame();
    while (defaultPrevented && state() === before && performance.now() - began < DRAWING_MS);
    return defaultPrevented || state() !== before;
  }

  /** After the key that ends a selection, which an EditContext's page may not know. @param {string} key */
  function finishCollapsing(key) {
    const context = targets.element(key).editContext;
    if (context?.selectionStart !== context?.selectionEnd)
      context.updateSelection(context.selectionEnd, context.selectionEnd);
  }

  /** What the editor says is selected. Some answer by selecting it in their key sink. @param {string} key */
  async function copy(key) {
    await tree.nextFrame();
    const sink = targets.element(key);
    const given = dispatch(key, "copy", {}).clipboardData?.getData("text/plain");
    const { text: all = sink.value, selectionStart, selectionEnd } = sink.editContext ?? sink;
    const text = given || all?.slice(selectionStart, selectionEnd) || "";
    return text.replaceAll("\r\n", "\n").replaceAll("\u00a0", sink.isContentEditable ? " " : "\u00a0");
  }

  /**
   * Chromium lays the page out after each line of typed text, but only once for markup.
   * @param {string} key @param {string} text
   */
  function insertAtOnce(key, text) {
    const { element } = targets.held(key);
    if (tree.focused() !== element || !navigator.userAgent.includes("Chrome/")) return false;
    const isPlain = element.localName === "textarea" || element.contentEditable === "plaintext-only";
    try {
      return document.execCommand(
        "insertHTML",
        false,
        isPlain ? richText.escaped(text) : richText.markupOf(text, "div"),
      );
    } catch {
      return false; // The page allows no markup from strings.
    }
  }

  return {
    copy,
    countFormatted,
    drawn,
    finishCollapsing,
    finishSelecting,
    insertAtOnce,
    isEmpty,
    isExcerpt,
    isKeySink,
    kindOf,
    paste,
    sinkIn,
    traitsOf,
    viewOf,
  };
};
