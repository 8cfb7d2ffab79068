// Finding a point where the pointer really reaches an element, and making sure that it stays so.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const targets = use("targets");
  const { isHovered } = use("incidental");
  const { listen } = use("listening");
  const scrolling = use("scrolling");
  const { listensFor } = use("survey");
  const { nextTask } = use("waiting");
  // Places to try in a box, as fractions of its width and height, the centre first.
  const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y) =>
    [0.5, 0.25, 0.75, 0.08, 0.92].map((x) => [x, y]),
  );
  const MAX_BOXES = 6;
  const POINTS_IN_A_FRAME = 25; // Something outside the frame may cover some of them.
  const MOVE_MS = 100;
  const REST_MS = 120;
  const WOBBLE_MS = 1200;

  const reaches = (hit, element) =>
    !!hit && controls.surfacesOf(element).some((surface) => tree.contains(surface, hit));

  // A control inside the target, such as a card's Delete button, that would take the click itself.
  function innerControl(hit, element) {
    const surfaces = controls.surfacesOf(element);
    const isOwn = (node) => surfaces.includes(node) || node === element.control;
    // A part that listens is how a button or an option works, but is a control of its own in a card.
    const acts = (node) =>
      aria.isWidget(node) ||
      node.matches("iframe, label, [draggable=true]") ||
      (!aria.isWidget(element) && listensFor(node, ["click"]));
    const first = tree.closest(hit, (node) => isOwn(node) || acts(node));
    if (!first || isOwn(first)) return null;
    // The link that is all there is to a menu item is that item.
    const text = tree.textOf(first, 200);
    return text && text === tree.textOf(element, 200) ? null : first;
  }

  function boxesOf(surface) {
    const lines = [...surface.getClientRects()].filter((box) => box.width && box.height);
    return lines.length ? lines.slice(0, MAX_BOXES) : [tree.boxOf(surface)];
  }

  function* spotsOn(surface) {
    for (const box of boxesOf(surface)) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (left >= right || top >= bottom) continue;
      for (const [x, y] of SPOTS) yield [left + (right - left) * x, top + (bottom - top) * y];
    }
  }

  function centreOf(surface) {
    const [box] = boxesOf(surface);
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  // Up to `wanted` points that reach the element, and otherwise what is in the way.
  function probe(element, surface, wanted, anyPart) {
    const [points, borrowed] = [[], []];
    const inner = new Set();
    let obstacle = null;
    for (const point of spotsOn(surface)) {
      const hit = tree.elementAt(...point);
      if (!reaches(hit, element)) {
        if (hit && !tree.contains(hit, surface)) obstacle ??= hit;
        continue;
      }
      const control = innerControl(hit, element);
      if (control) inner.add(control);
      (control ? borrowed : points).push(point);
      if (points.length >= wanted) break;
    }
    // A wrapper that one control fills is that control; a hover or a drop may land on any part.
    const isWrapper = !points.length && (anyPart || (!obstacle && inner.size === 1));
    return {
      isWrapper,
      points: isWrapper ? borrowed.slice(0, wanted) : points,
      obstacle: obstacle ?? [...inner][0],
    };
  }

  const unstable = (hold) =>
    targets.notYet("element_unstable", `${targets.called(hold)} is still moving.`);

  // Notes where the element is. True if it is where it was, or only bobs around one place.
  function hasStayed(hold) {
    const [x, y] = centreOf(hold.surface);
    const now = performance.now();
    const track = (hold.track ??= {
      x,
      y,
      since: now,
      grown: now,
      left: x,
      right: x,
      top: y,
      bottom: y,
    });
    const stayed = Math.hypot(x - track.x, y - track.y) < 0.3;
    if (!stayed) Object.assign(track, { x, y, since: now, hasMoved: true });
    if (x < track.left - 1 || x > track.right + 1 || y < track.top - 1 || y > track.bottom + 1) {
      Object.assign(track, {
        grown: now,
        left: Math.min(x, track.left),
        right: Math.max(x, track.right),
        top: Math.min(y, track.top),
        bottom: Math.max(y, track.bottom),
      });
    }
    const { width, height } = tree.boxOf(hold.surface);
    const isTight = track.right - track.left < width / 2 && track.bottom - track.top < height / 2;
    track.bobs = isTight && now - track.grown > WOBBLE_MS;
    return stayed || track.bobs;
  }

  // Points that reach the element, scrolling to it if need be. `enabled` is for pressing it.
  function aim(key, { enabled, mayScroll, wanted = window === top ? 1 : POINTS_IN_A_FRAME }) {
    const hold = targets.held(key);
    if (hold.pin) return aimAtPin(hold, enabled);
    targets.checkUsable(hold, { enabled });
    const { element } = hold;
    const surfaces = controls.surfacesOf(element).filter(tree.isVisible);
    if (scrolling.isAnimated(surfaces[0])) throw unstable(hold);
    // Content that is drawn only near the viewport cannot be hit until the frame after the scroll.
    if (
      mayScroll &&
      !surfaces[0].checkVisibility({ contentVisibilityAuto: true }) &&
      surfaces[0].checkVisibility()
    ) {
      surfaces[0].scrollIntoView({ block: "center", behavior: "instant" });
      throw unstable(hold);
    }
    let obstacle = null;
    const find = () => {
      for (const surface of surfaces) {
        const found = probe(element, surface, wanted, !enabled);
        obstacle = found.obstacle ?? obstacle;
        const { points, isWrapper } = found;
        if (points.length) return Object.assign(hold, { surface, points, takesAnyPart: isWrapper });
      }
      return null;
    };
    const scrollTo = (surface) => scrolling.tryPlacings(surface, () => centreOf(surface), find);
    if (!find() && !(mayScroll && surfaces.some(scrollTo))) {
      if (obstacle) throw targets.covered(hold, obstacle);
      if (getComputedStyle(surfaces[0]).pointerEvents === "none") {
        throw targets.notYet("element_disabled", `${targets.called(hold)} ignores the pointer.`);
      }
      const hit = tree.elementAt(...centreOf(surfaces[0]));
      if (hit && !hit.matches("html, body")) throw targets.covered(hold, hit);
      throw targets.notYet(
        "element_not_visible",
        `${targets.called(hold)} cannot be scrolled into view.`,
      );
    }
    return ready(hold);
  }

  // The caller chose the point, and the element is what was found there.
  function aimAtPin(hold, enabled) {
    Object.assign(hold, { surface: hold.element, points: [hold.pin], takesAnyPart: false });
    checkHit(hold, hold.pin, enabled);
    if (scrolling.isAnimated(hold.surface)) throw unstable(hold);
    return ready(hold);
  }

  function ready(hold) {
    if (!hasStayed(hold)) throw unstable(hold);
    awaitArrival(hold);
    // Asked for now, this is the same frame in which the pointer's move is handled.
    hold.frame = tree.nextFrame();
    return hold.points;
  }

  let stopAwaiting = null;
  function awaitArrival(hold) {
    stopAwaiting?.();
    hold.arrived = false;
    const moved = Promise.withResolvers();
    hold.moved = moved.promise;
    const note = (event) => {
      const isOurs = hold.points.some(([x, y]) => Math.hypot(event.clientX - x, event.clientY - y) < 1.5);
      if (isOurs && event.type === "pointermove") moved.resolve(true);
      hold.arrived ||= reaches(tree.elementAt(event.clientX, event.clientY), hold.element);
    };
    const mouseover = (event) => {
      hold.hasHadHover ||= reaches(event.composedPath()[0], hold.element);
    };
    stopAwaiting = listen({ pointerover: note, pointermove: note, mouseover }, 30_000);
  }

  // Scripts that move things by timer write to `style`, and may skip a frame or two between steps.
  const isPlacedByScript = (element) =>
    !!tree.closest(
      element,
      ({ style }) => style && (style.left || style.top || style.transform || style.translate),
    );

  async function rest(hold) {
    const isScripted = isPlacedByScript(hold.surface);
    for (let frame = hold.frame; ; frame = tree.nextFrame()) {
      await frame;
      if (!hold.surface.isConnected) targets.checkMeaning(hold);
      if (!hasStayed(hold)) throw unstable(hold);
      const { hasMoved, bobs, since } = hold.track;
      if (!(hasMoved || isScripted) || bobs || performance.now() - since >= REST_MS) return;
    }
  }

  function isTakenWithin(hit, { element, pin }) {
    if (!pin) return !!innerControl(hit, element);
    const acts = (node) => aria.isWidget(node) || node.matches("iframe, label");
    return tree.closest(hit, (node) => node === element || acts(node)) !== element;
  }

  // Throws unless the element is still itself and is what lies at the point.
  function checkHit(hold, [x, y], enabled) {
    targets.checkUsable(hold, { enabled, visible: !hold.pin });
    const hit = tree.elementAt(x, y);
    if (reaches(hit, hold.element)) {
      // Hovering may have brought one of a row's own buttons under the pointer.
      if (enabled && !hold.takesAnyPart && isTakenWithin(hit, hold)) throw unstable(hold);
      return;
    }
    throw hit && !tree.contains(hit, hold.surface) ? targets.covered(hold, hit) : unstable(hold);
  }

  // For a call that is sent along with the pointer's move. False if it must be made again after it.
  async function awaitMove(key) {
    const began = performance.now();
    const late = new Promise((resolve) => setTimeout(resolve, MOVE_MS, false));
    const hasMoved = await Promise.race([targets.held(key).moved, late]);
    await nextTask();
    // After a dialog, nobody is waiting for this any more.
    return hasMoved && performance.now() - began < MOVE_MS;
  }

  // After the pointer has moved to the chosen point.
  async function confirm(key, index, { enabled, onlyHover }) {
    const hold = targets.held(key);
    // What hovering does to an element is the point of hovering, not a reason to fail.
    const hasHovered = onlyHover && hold.arrived && !hold.track.hasMoved;
    await (hasHovered ? hold.frame : rest(hold));
    // A menu that closed as the pointer left it may have pulled the element out from under it.
    const { left, right, top: above, bottom } = tree.boxOf(hold.surface);
    const [x, y] = hold.points[index];
    const hasSlipped = right > left && (x < left || x > right || y < above || y > bottom);
    if (!(onlyHover && hold.arrived) || hasSlipped) checkHit(hold, hold.points[index], enabled);
    // The browser learns where a frame is a little after the page does, and routes input by that.
    if (window !== top && !hold.arrived && !isHovered(hold.surface)) throw unstable(hold);
    stopAwaiting();
  }

  return { aim, awaitMove, checkHit, confirm, reaches };
};
