// Holding whatever lies at a point, so that it is described, guarded and pressed like any element.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const owners = use("owners");
  const revealed = use("revealed");
  const scrolling = use("scrolling");
  const targets = use("targets");
  const { listensFor } = use("survey");
  const FRAMES = "iframe, frame, object, embed";

  /** @typedef {[number, number]} Point */

  const isInView = (/** @type {number[]} */ [x, y]) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

  /**
   * Where the first of some points of the held element is, once all of them are in view.
   * @param {string} key
   * @param {Point[]} points From its top left.
   */
  function within(key, points) {
    const hold = targets.held(key);
    targets.checkUsable(hold, { enabled: false });
    const surface = controls.surfacesOf(hold.element).find(tree.isVisible);
    if (scrolling.isAnimated(surface))
      throw targets.notYet("element_unstable", `${targets.called(hold)} is still moving.`);
    const { width, height } = tree.boxOf(surface);
    const [x, y] = points[0];
    if (x < 0 || y < 0 || x > width || y > height) {
      const message = `${x},${y} is outside ${targets.called(hold)}, which is ${Math.round(width)}x${Math.round(height)}.`;
      throw { code: "invalid_argument", message, hint: "Count CSS pixels from the element's top left." };
    }
    // The very edge may belong to a neighbour.
    const inset = (/** @type {number} */ at, /** @type {number} */ size) => Math.min(Math.max(at, 0.5), size - 1);
    const placed = () => {
      const { left, top } = tree.boxOf(surface);
      return [[inset(x, width), inset(y, height)], ...points.slice(1)].map(([x, y]) => [left + x, top + y]);
    };
    const middle = () =>
      [0, 1].map((axis) => {
        const all = placed().map((point) => point[axis]);
        return (Math.min(...all) + Math.max(...all)) / 2;
      });
    const hit = () => tree.elementAt(...placed()[0]);
    // What ignores the pointer, such as a drawing over a map, still gives its points to what is under it.
    const isClear = () => tree.contains(surface, hit()) || getComputedStyle(surface).pointerEvents === "none";
    const isReady = () => placed().every(isInView) && isClear();
    if (isReady() || scrolling.tryPlacings(surface, middle, isReady)) return placed()[0];
    const cover = scrolling.tryPlacings(surface, middle, () => !isClear() && hit());
    if (cover) throw targets.covered(hold, cover);
    throw targets.notYet("element_not_visible", `Those points of ${targets.called(hold)} do not fit in the view.`, 1);
  }

  /** @param {Element} node */
  const isControl = (node) => aria.isWidget(node) || node.matches("label, summary, [draggable=true]");

  /** What a person would say that they pointed at. @param {Element} hit @returns {Element} */
  const thingAt = (hit) =>
    tree.closest(hit, isControl) ??
    tree.closest(
      hit,
      (/** @type {Element} */ node) =>
        !(node instanceof SVGElement && node.ownerSVGElement) || listensFor(node, ["click"]),
    );

  /**
   * The frame that is at a point of this one, and the point in its terms.
   * @param {string} _
   * @param {Point} point
   */
  function frameAt(_, point) {
    const hit = tree.elementAt(...point);
    if (!hit?.matches(FRAMES)) return null;
    const id = [...revealed.frames].find(([, owner]) => owner === hit)?.[0];
    if (!id) return { id: null, point };
    const { x, y } = new DOMMatrix(owners.matrix(id)).inverse().transformPoint(new DOMPoint(...point));
    return { id, point: [x, y] };
  }

  /** @type {{key: string, thing: Element, mention: string} | null} */
  let first = null;

  /**
   * A second look must find what the first did, which may be what the person allowed. A chart's
   * cursor or a copy may come in its place, but no other control and no other words.
   * @param {string} key
   * @param {Element} thing
   * @param {string} label
   */
  function checkSame(key, thing, label) {
    const mention = aria.mention(thing);
    if (first?.key !== key) first = { key, thing, mention };
    const isRedrawn = !first.thing.isConnected && mention === first.mention && !isControl(thing);
    const isBlank = !isControl(thing) && !isControl(first.thing) && !tree.textOf(thing, 10);
    if (thing === first.thing || isRedrawn || isBlank) return;
    throw targets.notYet("element_covered", `At ${label} was ${first.mention}, and now there is ${mention}.`, 1);
  }

  /** @param {string} key @param {Point} point @param {string} label */
  function hold(key, point, label) {
    const hit = tree.elementAt(...point);
    if (!hit) throw targets.notYet("element_not_visible", `Nothing of the page is at ${label}.`, 1);
    const thing = thingAt(hit);
    checkSame(key, thing, label);
    const held = Object.assign(targets.keep(key, thing, label), { pin: point });
    const isBare = held.role === "generic" && (!held.name || tree.isPage(thing));
    return isBare ? { role: thing.localName, name: "" } : { role: held.role, name: tree.cut(held.name, 80) };
  }

  return { frameAt, hold, within };
};
