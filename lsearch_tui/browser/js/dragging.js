// Watching a drag from both ends, to tell a drop from a gesture that the page ignored.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const targets = use("targets");
  const pointer = use("pointer");
  const scrolling = use("scrolling");
  const { listensFor } = use("survey");
  const GRABS = ["pointerdown", "mousedown"];

  function listen(hold, lifetime) {
    hold.drag?.stop.abort();
    hold.drag = { stop: new AbortController() };
    const signal = AbortSignal.any([hold.drag.stop.signal, AbortSignal.timeout(Math.ceil(lifetime))]);
    return (type, listener) => addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
  }

  // For a destination that cannot be in view with the source: where it will be once scrolled to.
  function aimFar(key, sourceKey) {
    const hold = targets.held(key);
    const restore = scrolling.remember(hold.element);
    const restoreSource = scrolling.remember(targets.element(sourceKey));
    const points = pointer.aim(key, { enabled: false, mayScroll: true, wanted: 1 });
    targets.held(sourceKey).scrollOnward = scrolling.remember(hold.element);
    restore();
    restoreSource();
    return points;
  }

  const placeOf = (element) => [element.parentNode, element.previousElementSibling];

  function watchSource(key, lifetime) {
    const hold = targets.held(key);
    const on = listen(hold, lifetime);
    const { drag } = hold;
    drag.place = placeOf(hold.element);
    drag.value = hold.element.value;
    drag.changes = new MutationObserver(() => (drag.hasChanged = true));
    let moves = 0;
    on("pointerdown", () => {
      for (const root of new Set([document, hold.element.getRootNode()])) {
        drag.changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      }
    });
    on("dragstart", (event) => (drag.start = event));
    // Only once the drag is under way, or it would pick up whatever scrolled under the pointer.
    const onward = () => {
      hold.scrollOnward?.();
      hold.scrollOnward = null;
    };
    on("pointermove", (event) => event.buttons && ++moves > 2 && onward());
    for (const type of ["dragenter", "dragover"]) on(type, onward);
    drag.stop.signal.addEventListener("abort", () => drag.changes.disconnect());
  }

  function watchDestination(key, lifetime) {
    const hold = targets.held(key);
    const { element } = hold;
    listen(hold, lifetime)("drop", (event) => {
      const hit = tree.elementAt(event.clientX, event.clientY);
      // A list that sorts as you drag has by now put the dragged item where the destination was.
      const isMakingRoom = hit && element.draggable && tree.contains(tree.parentOf(element) ?? element, hit);
      if (pointer.reaches(hit, element) || isMakingRoom) return void (hold.drag.hasDropped = true);
      hold.drag.strayed = hit ? aria.mention(hit) : "nothing";
      event.preventDefault();
      event.stopImmediatePropagation();
    });
  }

  async function sourceReport(key) {
    const { drag, element } = targets.held(key);
    await tree.nextFrame();
    drag.stop.abort();
    return {
      isNative: !!drag.start && !drag.start.defaultPrevented,
      hasMoved: !element.isConnected || placeOf(element).some((node, index) => node !== drag.place[index]),
      hasReacted: !!drag.hasChanged || element.value !== drag.value,
    };
  }

  function destinationReport(key) {
    const { drag } = targets.held(key);
    drag.stop.abort();
    return { hasDropped: !!drag.hasDropped, strayed: drag.strayed ?? null };
  }

  // A canvas, or a page that only tells its server, shows no change but does listen for the grab.
  const isGrabbable = (key) => !!tree.closest(targets.element(key), (node) => listensFor(node, GRABS));

  return { aimFar, destinationReport, isGrabbable, sourceReport, watchDestination, watchSource };
};
