// Queues what a page's WebSockets send. It runs in the page's own world, or in a worker's, and
// without a further order the queue is never sent.
/** @param {"queue" | "send" | "drop"} order */
(order) => {
  /** @typedef {{calls: (() => void)[] | null}} State */
  const KEY = Symbol.for("lsearch.sockets");
  if (!Object.hasOwn(globalThis, KEY) && order === "queue") {
    /** @type {State} */
    const shared = { calls: null };
    Object.defineProperty(globalThis, KEY, { value: shared });
    /** @param {unknown} data The page may reuse a buffer once `send` has returned. */
    const copy = (data) => (data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? structuredClone(data) : data);
    for (const method of /** @type {const} */ (["send", "close"])) {
      const queueing = new Proxy(WebSocket.prototype[method], {
        apply(original, socket, values) {
          if (!shared.calls) return Reflect.apply(original, socket, values);
          const kept = values.map(copy);
          shared.calls.push(() => Reflect.apply(original, socket, kept));
        },
      });
      Reflect.set(WebSocket.prototype, method, queueing);
    }
  }
  /** @type {State | undefined} */
  const state = Reflect.get(globalThis, KEY);
  if (!state) return;
  const calls = state.calls ?? [];
  state.calls = order === "queue" ? calls : null;
  if (order === "send") for (const call of calls) queueMicrotask(call);
};
