// Watching a drag from both ends, to tell a drop from a gesture that the page ignored.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const targets = use("targets");
  const { listen } = use("listening");
  const pointer = use("pointer");
  const scrolling = use("scrolling");
  const sorting = use("sorting");
  const { listensFor } = use("survey");
  const GRABS = ["pointerdown", "mousedown"];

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
    const { element } = hold;
    hold.drag?.stop();
    const drag = (hold.drag = { place: placeOf(element), value: element.value, moves: 0 });
    drag.box = tree.boxOf(element);
    const changes = new MutationObserver(() => {
      drag.hasChanged = true;
      changes.disconnect();
    });
    const observe = (root) =>
      changes.observe(root, {
        subtree: true,
        childList: true,
        attributes: true,
        characterData: true,
      });
    // Only once the drag is under way, or it would pick up whatever scrolled under the pointer.
    const onward = () => {
      hold.scrollOnward?.();
      hold.scrollOnward = null;
    };
    const listeners = {
      pointerdown: () => [document, element.getRootNode()].forEach(observe),
      pointermove: (event) => event.buttons && ++drag.moves > 2 && onward(),
      dragstart: (event) => (drag.start = event),
      drop: () => (drag.hasDropped = true),
      scroll: () => (drag.hasScrolled = true),
      dragenter: onward,
      dragover: onward,
    };
    drag.stop = listen(listeners, lifetime);
  }

  function watchDestination(key, lifetime) {
    const hold = targets.held(key);
    const { element } = hold;
    hold.drag?.stop();
    const drop = (event) => {
      const hit = tree.elementAt(event.clientX, event.clientY);
      // A list that sorts as you drag has by now put the dragged item where the destination was.
      const isMakingRoom =
        hit &&
        (sorting.isInList(hold.sort, hit) ||
          (element.draggable && tree.contains(tree.parentOf(element) ?? element, hit)));
      if (pointer.reaches(hit, element) || isMakingRoom) return void (hold.drag.hasDropped = true);
      hold.drag.strayed = hit ? aria.mention(hit) : "nothing";
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    hold.drag = { stop: listen({ drop }, lifetime) };
  }

  async function sourceReport(key) {
    const { drag, element } = targets.held(key);
    await tree.nextFrame();
    drag.stop();
    const { x, y } = tree.boxOf(element);
    return {
      hasDropped: !!drag.hasDropped,
      hasShifted: !!drag.hasScrolled || x !== drag.box.x || y !== drag.box.y,
      isNative: !!drag.start && !drag.start.defaultPrevented,
      hasMoved:
        !element.isConnected || placeOf(element).some((node, index) => node !== drag.place[index]),
      hasReacted: !!drag.hasChanged || element.value !== drag.value,
    };
  }

  function destinationReport(key) {
    const { drag } = targets.held(key);
    drag.stop();
    return { hasDropped: !!drag.hasDropped, strayed: drag.strayed ?? null };
  }

  // A canvas, or a page that only tells its server, shows no change but does listen for the grab.
  const isGrabbable = (key) =>
    !!tree.closest(targets.element(key), (node) => node.matches("canvas") || listensFor(node, GRABS));

  return { aimFar, destinationReport, isGrabbable, sourceReport, watchDestination, watchSource };
};
