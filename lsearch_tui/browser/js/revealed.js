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
  const revealed = {
    // Element → Set of the pointer and drag event types that the page listens for on it.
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
    addListeners: (types, ...nodes) =>
      nodes.forEach((node, i) =>
        types[i].length ? revealed.listeners.set(node, new Set(types[i])) : revealed.listeners.delete(node),
      ),
    setHandle: (_, element) => void (revealed.handle = element),
    countClosedRoots,
  };
  return revealed;
};
