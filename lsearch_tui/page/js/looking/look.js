// One frame's part of a look: its lines, and where in it the reader is.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const reader = use("reader");
  const snapshot = use("snapshot");
  const targets = use("targets");
  const scrolling = use("scrolling");
  const blocking = use("blocking");
  const changes = use("changes");
  const work = use("work");

  function screensAround() {
    const pane = scrolling.mainScroller(true);
    const height = (pane === document.scrollingElement ? innerHeight : pane.clientHeight) || 1;
    const above = Math.abs(pane.scrollTop);
    return [above / height, Math.max(0, pane.scrollHeight - height - above) / height];
  }

  /** An app that has since moved to another route is no longer the page that got this status. */
  function status() {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return (load?.name.split("#")[0] === location.href.split("#")[0] && load.responseStatus) || null;
  }

  /** The part of a frame's own window that is on screen. @param {Item} frame @param {number[] | null} seen */
  const bandOf = ({ element }, seen) => (seen ?? [0, 0]).map((share) => share * element.clientHeight);

  /**
   * As `snapshot.take`, with lines. A number in one stands for that entry.
   * @param {string} book
   * @param {{within: string | null, band: [number, number] | null}} options
   */
  function take(book, { within, band }) {
    const walked = changes.walk(book);
    /** @type {Item[]} */
    const listed = walked.found.filter((/** @type {Item} */ item) => !item.traits.inert);
    const part = snapshot.numbered(book, { ...walked, found: listed }, { within });
    const places = new Map(listed.map((item, index) => [item, index]));
    const scope = within && targets.element(within);
    /** @type {Line[] | null} */
    const front = scope ? null : blocking.unblocked(walked.lines);
    /** @type {Line[]} */
    const lines = front ?? walked.lines.filter((/** @type {Line} */ line) => !scope || isIn(scope, line));
    part.lines = lines.map((line) => {
      const seen = reader.shareSeen(line, band ?? [0, innerHeight]);
      const parts = line.parts.map((it) => {
        if (typeof it === "string") return it;
        const place = places.get(it);
        if (place !== undefined && it.isFrame) part.entries[place].band = bandOf(it, seen);
        return place ?? `(${aria.mention(it.element)} inert)`;
      });
      return [parts, seen, line.rank];
    });
    part.secrets = [...controls.secretValues];
    part.isBusy = work.isWorking();
    part.passed = changes.takePassed(book);
    if (window === top) part.place = { screens: screensAround(), status: status(), isBlocked: !!front };
    return part;
  }

  /** @param {HTMLElement} scope @param {Line} line */
  const isIn = (scope, { first, last, parts }) =>
    [first.node, last.node].some((node) => tree.contains(scope, node)) ||
    parts.some((part) => typeof part !== "string" && tree.contains(scope, part.element));

  return { take };
};
