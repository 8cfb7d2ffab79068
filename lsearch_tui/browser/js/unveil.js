// Finding listeners and closed shadow roots in browsers whose drivers cannot list them.
(use) => {
  const revealed = use("revealed");
  const TYPES = [
    "click", "dblclick", "auxclick", "contextmenu", "touchstart", "touchend", "mousedown", "mouseup",
    "mouseover", "mouseenter", "pointerdown", "pointerup", "pointerover", "pointerenter",
    "dragstart", "dragenter", "dragover", "drop", "change", "blur", "focusout",
  ];
  const HANDLERS = ["click", "dblclick", "mousedown", "pointerdown", "mouseover", "mouseenter", "drop", "change", "blur"];
  const MAX_HOSTS = 1000;
  let isHearing = false;

  function note(element, type) {
    if (element?.nodeType !== Node.ELEMENT_NODE) return;
    revealed.listeners.set(element, (revealed.listeners.get(element) ?? new Set()).add(type));
  }

  function hear(channel) {
    for (const type of TYPES) addEventListener(`${channel}:${type}`, ({ detail }) => note(detail, type));
    addEventListener(`${channel}:#root`, ({ detail }) => revealed.addRoot(detail));
    isHearing = true;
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

  // The elements that may hide a root that tattle.js has not told of, each offered once.
  const offered = new WeakSet();
  function possibleHosts() {
    const hosts = [];
    for (const element of isHearing ? [] : elements()) {
      if (offered.has(element) || revealed.shadowOf(element)) continue;
      const isBare = element.localName === "div" && !element.firstElementChild && !element.textContent.trim();
      if (!isBare && !element.localName.includes("-")) continue;
      offered.add(element);
      if (hosts.push(element) >= MAX_HOSTS) break;
    }
    return hosts;
  }

  return { elements, hear, noteHandlers, possibleHosts };
};
