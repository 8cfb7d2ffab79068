// React streams a late part of a page into a hidden holder, and a script then moves it to its place.
// Until that script has its turn, the place has only a marker and a stand-in such as "Loading…".
() => {
  const PLACE = /[BP](?=:[\da-f]+$)/;

  /** @param {Node} node */
  function holderFor(node) {
    if (!(node instanceof HTMLTemplateElement) || !PLACE.test(node.id)) return null;
    const holder = document.getElementById(node.id.replace(PLACE, "S"));
    return holder?.closest("[hidden]") ? holder : null;
  }

  /** 1 where a stand-in opens and -1 where it closes, since they nest. @param {Node | null} node */
  function step(node) {
    if (!(node instanceof Comment)) return 0;
    return node.data === "/$" ? -1 : Number(node.data.startsWith("$"));
  }

  // Gives a function from a parent's nodes to those that it is about to have. Make one for each pass.
  function placer() {
    const used = new Set();

    /** @param {Iterable<Node>} nodes @returns {Generator<Node>} */
    function* placed(nodes) {
      let open = 0;
      for (const node of nodes) {
        const holder = open ? null : holderFor(node);
        if (open) open += step(node);
        else if (!holder || used.has(holder)) yield node;
        else {
          used.add(holder);
          yield* placed(holder.childNodes);
          open = Number(/B:\w+$/.test(/** @type {Element} */ (node).id) && step(node.previousSibling) > 0);
        }
      }
    }

    const isStreaming = document.querySelector('[hidden][id*="S:"], [hidden] > [id*="S:"]');
    return isStreaming ? placed : (/** @type {Iterable<Node>} */ nodes) => nodes;
  }

  return { placer };
};
