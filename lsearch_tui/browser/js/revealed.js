// What a driver knows and a script cannot find out, and the element that passes between them.
() => {
  const closedRoots = new WeakMap();
  const countClosedRoots = (root = document) => {
    let count = 0;
    for (const element of root.querySelectorAll("*")) {
      const shadow = revealed.shadowOf(element);
      if (shadow) count += (shadow.mode === "closed") + countClosedRoots(shadow);
    }
    return count;
  };
  const setListeners = (node, types) =>
    types.length ? revealed.listeners.set(node, new Set(types)) : revealed.listeners.delete(node);
  let positions;
  const revealed = {
    // Element → Set of the pointer, drag and leaving event types that the page listens for on it.
    listeners: new WeakMap(),
    // Frame id → the element that holds that frame.
    frames: new Map(),
    // The element that a script hands to the driver.
    handle: null,
    addRoot: (root) => closedRoots.set(root.host, root),
    shadowOf: (element) => element.shadowRoot ?? closedRoots.get(element) ?? null,

    // For drivers. Each takes a list of facts, then the nodes that they are about.
    addRoots: (_, ...roots) => roots.forEach(revealed.addRoot),
    addFrames: (ids, ...owners) => owners.forEach((owner, i) => revealed.frames.set(ids[i], owner)),
    addListeners: (types, ...nodes) => nodes.forEach((node, i) => setListeners(node, types[i])),
    setHandle: (_, element) => void (revealed.handle = element),
    handed: () => revealed.handle,
    countClosedRoots,
    // Or elements by position, which holds only if the document has not changed in between.
    notePositions: () => void (positions = document.querySelectorAll("*")),
    addListenersAt: ([count, placed]) => {
      const [before, now] = [positions, [...document.querySelectorAll("*")]];
      positions = null;
      const same = before?.length === count && now.length === count && now.every((it, i) => it === before[i]);
      if (same) for (const [place, types] of placed) setListeners(now[place], types);
      return same;
    },
  };
  return revealed;
};
