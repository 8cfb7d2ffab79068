// Finding listeners and closed shadow roots in browsers whose drivers cannot list them.
(use) => {
  const revealed = use("revealed");
  const TYPES = new Set([
    "click", "dblclick", "auxclick", "contextmenu", "touchstart", "touchend", "mousedown", "mouseup",
    "mouseover", "mouseenter", "pointerdown", "pointerup", "pointerover", "pointerenter",
    "dragstart", "dragenter", "dragover", "drop",
  ]);
  const HANDLERS = ["click", "dblclick", "mousedown", "pointerdown", "mouseover", "mouseenter", "drop"];
  const MAX_HOSTS = 1000;
  let isHooked = false;

  function note(element, type) {
    if (!TYPES.has(type) || element?.nodeType !== Node.ELEMENT_NODE) return;
    revealed.listeners.set(element, (revealed.listeners.get(element) ?? new Set()).add(type));
  }

  // Runs in Firefox before the page's scripts. A proxy keeps each function's name and native look.
  function hook() {
    const page = window.wrappedJSObject;
    const after = (prototype, name, observe) => {
      prototype[name] = new Proxy(prototype[name], {
        apply(native, self, args) {
          const result = Reflect.apply(native, self, args);
          observe(XPCNativeWrapper(self), args, XPCNativeWrapper(result));
          return result;
        },
      });
    };
    after(page.EventTarget.prototype, "addEventListener", (self, args) => note(self, args[0]));
    after(page.Element.prototype, "attachShadow", (_, __, root) => root.mode === "closed" && revealed.addRoot(root));
    isHooked = true;
  }

  function* elements(root = document) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      const shadow = revealed.shadowOf(element);
      if (shadow) yield* elements(shadow);
    }
  }

  function noteHandlers() {
    for (const element of elements()) {
      for (const type of HANDLERS) if (element[`on${type}`]) note(element, type);
    }
  }

  // The elements that may hide a root that `hook` did not see, each offered once.
  const offered = new WeakSet();
  function possibleHosts() {
    const hosts = [];
    for (const element of isHooked ? [] : elements()) {
      if (offered.has(element) || revealed.shadowOf(element)) continue;
      const isBare = element.localName === "div" && !element.firstElementChild && !element.textContent.trim();
      if (!isBare && !element.localName.includes("-")) continue;
      offered.add(element);
      if (hosts.push(element) >= MAX_HOSTS) break;
    }
    return hosts;
  }

  return { elements, hook, noteHandlers, possibleHosts };
};
