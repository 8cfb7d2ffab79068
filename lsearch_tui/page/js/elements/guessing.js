// What a control without a name is probably called, from the hints that its markup leaves.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const MAX_GUESS = 60;
  const MAX_PARTS = 12;
  const MAX_WORDS = 5;
  const set = (/** @type {string} */ words) => new Set(words.split(/\s+/));

  const TOOLTIP =
    /^(?:data-(?:[a-z]+-)*)?(?:(?:mat|ngb|p|uk-)?tooltip|tippy|tip|title|hint|balloon|label)(?:-[a-z]+)?$/;
  const TOOLTIP_SETTING = /(?<!tooltip|tippy|tip|title|hint|balloon|label|-content|-text|-html)$/;
  const NOT_A_TOOLTIP = /^(?:true|false|top|bottom|left|right|auto|tooltip|[#.[{].*|[\w-]*\d[\w-]*)$/;
  const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa", "data-e2e", "data-action"];
  const ICON_ATTRIBUTES = ["data-icon", "data-lucide", "data-feather", "data-icon-name", "icon", "svgicon"];
  const ICON_SET =
    /^(?:fa|bi|mdi|ri|ti|ph|pi|la|bx[sl]?|cil|fi|ion|lucide|feather|tabler|dashicons|i-[a-z]+|[a-z]*icons?|ico)[-_:]+(.+)/i;
  const ICON_WORD = /(?:^|[-_])[iI]con(?:$|[-_A-Z])|[a-z]Icon$/;
  const LIGATURE_FONT = /material-(?:icons|symbols)|google-symbols/;
  // Words that say how a control looks or what it is made of, and not what it does.
  const FILLER = set(`a an btn button buttons icon icons ico ic svg img image link input field control ctl js ui el
    fa mdi bi octicon glyphicon lucide mui svgicon sprite symbol wrapper wrap container holder inner outer root base
    component default primary secondary solid regular light thin duotone brands sharp outline outlined filled fill
    round rounded only fw xxs xs sm md lg xl xxl small medium large big tiny size px white black gray grey dark
    active inactive disabled inline border spin pulse rotate flip horizontal vertical o alt`);
  const PLACEMENT = /^(?:(?:pull|align|float) )?(?:left|right|start|end|top|bottom|center|before|after|text|stack)$/;
  // Any class may be about layout, so one that is not an icon's counts only if it has such a word.
  const DEEDS = set(`add attach back bookmark burger cancel cart clear close collapse copy delete dismiss download
    edit expand favorite favourite filter forward fullscreen hamburger help like login logout menu minus more mute
    next pause play plus prev previous print redo refresh reload remove reply save search send settings share
    star submit trash undo upload upvote downvote zoom`);
  const GENERATED_ID = /^(?:[:«_]|(?:radix|headlessui|react|mui|ember|ext|yui|rc|mat|cdk|downshift|gwt)(?![a-z]))/;
  const GENERATED_CLASS = /^(?:css|sc|jsx|svelte|emotion|ng)-|[:[]/;

  const hasLetters = (/** @type {string} */ text) => /\p{L}/u.test(text);

  /** Digits among letters, or letters that nobody could say. @param {string} token */
  const isHash = (token) =>
    /\d\p{L}|\d{3}|^\d|^\p{L}\d/u.test(token) ||
    /[b-df-hj-np-tv-xz]{6}|^[b-df-hj-np-tv-xz]{5}$/i.test(token) ||
    /[a-z][A-Z][a-z]?[A-Z][a-z]?[A-Z]|^[a-z]{1,2}[A-Z][a-z]?[A-Z]/.test(token);

  /** "print" for `printButton-3fa9c`. @param {string | null | undefined} identifier */
  function wordsIn(identifier) {
    const words = (identifier ?? "")
      .slice(0, 200)
      .split(/[^\p{L}\d]+/u)
      .filter((token) => token && !isHash(token))
      .flatMap((token) => token.replace(/\d+$/, "").split(/(?<=\p{Ll})(?=\p{Lu})/u))
      .map((word) => word.toLowerCase())
      .filter((word) => !FILLER.has(word));
    return [...new Set(words)].slice(-MAX_WORDS).join(" ");
  }

  /** The words of a file's or a page's own name. @param {string | null | undefined} address */
  function lastSegment(address) {
    if (!address) return "";
    try {
      const { protocol, pathname } = new URL(address, document.baseURI);
      if (!/^(?:https?|file):$/.test(protocol)) return "";
      const segments = decodeURIComponent(pathname)
        .replace(/\.\w{2,5}$/, "")
        .split("/");
      return wordsIn(segments.findLast((segment) => segment && !/^(?:index|\d+)$/.test(segment)));
    } catch {
      return ""; // The address is malformed.
    }
  }

  /** @template T @param {Iterable<T>} items @param {(item: T) => string | null | undefined} read */
  function first(items, read) {
    for (const item of items) {
      const text = read(item);
      if (text && hasLetters(text)) return text;
    }
    return "";
  }

  /** @param {Element} part */
  const tooltip = (part) =>
    first(part.getAttributeNames(), (name) => {
      if (!TOOLTIP.test(name) || TOOLTIP_SETTING.test(name)) return "";
      const text = part.getAttribute(name)?.trim() ?? "";
      return NOT_A_TOOLTIP.test(text) ? "" : text.replace(/<[^<>]*>/g, " ");
    });

  /** What would be a name, were it on the control or not hidden. @param {Element} part */
  const caption = (part) =>
    part.localName === "title" || part.localName === "desc"
      ? part.textContent?.replace(/^(?:Created with|Layer[ _]\d).*/s, "")
      : first(["aria-label", "alt"], (name) => part.getAttribute(name));

  /** Words that are drawn, but hidden from screen readers. @param {Element} part */
  const mutedText = (part) =>
    part.getAttribute("aria-hidden") === "true" &&
    !part.firstElementChild &&
    !part.closest("textarea, [contenteditable]")
      ? tree.textOf(part, MAX_GUESS)
      : "";

  /** @param {Element} part */
  const testId = (part) =>
    // A Stimulus action reads `click->list#remove`.
    first(TEST_IDS, (name) => wordsIn(part.getAttribute(name)?.replace(/^.*#/, "")));

  /** @param {string} name */
  function iconOfClass(name) {
    if (GENERATED_CLASS.test(name) && !name.startsWith("i-")) return "";
    const words = wordsIn(ICON_SET.exec(name)?.[1] ?? (ICON_WORD.test(name) ? name : ""));
    return PLACEMENT.test(words) ? "" : words;
  }

  /** @param {Element} part */
  function icon(part) {
    const tag = part.localName;
    if (tag === "use") {
      const [file, symbol] = (part.getAttribute("href") ?? part.getAttribute("xlink:href") ?? "").split("#");
      return wordsIn(symbol) || lastSegment(file);
    }
    if (tag.endsWith("-icon") || LIGATURE_FONT.test(part.getAttribute("class") ?? "")) {
      const words = wordsIn(part.getAttribute("name") ?? part.textContent);
      if (words) return words;
    }
    return (
      first(ICON_ATTRIBUTES, (name) => wordsIn(part.getAttribute(name)?.replace(/^.*:/, ""))) ||
      first(part.classList, iconOfClass)
    );
  }

  /** @param {Element} part */
  const picture = (part) =>
    lastSegment(
      part.matches("img, input[type=image]")
        ? part.getAttribute("src")
        : /^url\("(.*?)"\)/.exec(tree.styleOf(part).computed.backgroundImage)?.[1],
    );

  /** @param {Element} part */
  const deed = (part) =>
    first(part.classList, (name) => {
      const words = GENERATED_CLASS.test(name) ? "" : wordsIn(name);
      return words.split(" ").some((word) => DEEDS.has(word)) ? words : "";
    });

  /** @param {Element} element */
  const identifier = (element) =>
    first(["name", "id"], (name) => {
      const value = element.getAttribute(name) ?? "";
      return GENERATED_ID.test(value) ? "" : wordsIn(value);
    });

  /** @param {Element} element */
  function destination(element) {
    const href = element.getAttribute("href")?.trim();
    if (!href) return "";
    if (href.startsWith("#")) return wordsIn(href);
    if (/^(?:mailto|tel):/.test(href)) return href.split("?")[0];
    const { host } = /** @type {HTMLAnchorElement} */ (element);
    const site = host && host !== location.host ? host.replace(/^www\./, "") : "";
    return `${site} ${href.startsWith("?") ? "" : lastSegment(href)}`;
  }

  /** The control and what it shows, outermost first. @param {Element} element */
  function partsOf(element) {
    const parts = [element];
    // What these hold is their value, and says nothing of their purpose.
    if (element.matches("select, textarea, [contenteditable]")) return parts;
    for (const part of parts) {
      if (parts.length >= MAX_PARTS) break;
      const isShown = (/** @type {Element} */ child) =>
        child.matches("title, desc, use") || (!child.matches("path, style") && tree.styleOf(child).display !== "none");
      parts.push(...tree.elementsIn(part).slice(0, MAX_PARTS).filter(isShown));
    }
    return parts;
  }

  /**
   * Words meant for people come before those meant for code. "" if the page offers none.
   * @param {Element} element
   * @returns {string}
   */
  function guess(element) {
    const parts = partsOf(element);
    const text =
      first([tooltip, caption, testId, icon, mutedText, picture], (read) => first(parts, read)) ||
      identifier(element) ||
      first(parts, deed) ||
      destination(element);
    return hasLetters(text) ? tree.cut(tree.squash(text), MAX_GUESS) : "";
  }

  return { guess };
};
