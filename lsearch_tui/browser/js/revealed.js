// What a driver knows and a script cannot find out, and the element that passes between them.
() => {
  const closedRoots = new WeakMap();
  const revealed = {
    // Element → Set of the pointer and drag event types that the page listens for on it.
    listeners: new WeakMap(),
    // Frame id → the element that holds that frame.
    frames: new Map(),
    // The element that a script hands to the driver.
    handle: null,
    addRoot: (root) => closedRoots.set(root.host, root),
    shadowOf: (element) => element.shadowRoot ?? closedRoots.get(element) ?? null,
  };
  return revealed;
};
