// Keys that are sent ahead of their answers must reach no document but the one that guards them.
() => {
  /** @type {AbortController | undefined} */
  let running;

  /** @param {Event} event */
  function swallow(event) {
    if (!event.isTrusted || Reflect.get(globalThis, Symbol.for("lsearch")).guard?.report()) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }

  /** @param {number} ms When to end, should `stop` never come. */
  function start(ms) {
    stop();
    running = new AbortController();
    const signal = AbortSignal.any([running.signal, AbortSignal.timeout(ms)]);
    for (const type of ["keydown", "keypress", "keyup", "beforeinput"])
      addEventListener(type, swallow, { capture: true, signal });
  }

  const stop = () => running?.abort();

  return { start, stop };
};
