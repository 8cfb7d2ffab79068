// Runs several steps of a gesture in one call, since each call is a round trip to the browser.
/** @param {Use} use */
(use) => {
  /** @typedef {[string, ...unknown[]]} Step "module.function", and its arguments after the key. */
  /** @type {Record<string, ReturnType<Use>>} */
  const modules = {
    changes: use("changes"),
    choices: use("choices"),
    copies: use("copies"),
    describe: use("describe"),
    dragging: use("dragging"),
    editors: use("editors"),
    fields: use("fields"),
    guard: use("guard"),
    leaving: use("leaving"),
    lists: use("lists"),
    look: use("look"),
    options: use("options"),
    owners: use("owners"),
    pointer: use("pointer"),
    points: use("points"),
    ranges: use("ranges"),
    scrolling: use("scrolling"),
    selecting: use("selecting"),
    snapshot: use("snapshot"),
    sorting: use("sorting"),
    submitting: use("submitting"),
    surroundings: use("surroundings"),
    targets: use("targets"),
    waiting: use("waiting"),
  };

  /**
   * A step that returns false leaves the rest undone.
   * @param {string} key
   * @param {Step[]} steps
   */
  async function run(key, steps) {
    const values = [];
    for (const [path, ...args] of steps) {
      const [module, name] = path.split(".");
      try {
        values.push(await modules[module][name](key, ...args));
      } catch (error) {
        return { values, failure: modules.targets.failureOf(error) };
      }
      if (values.at(-1) === false) break;
    }
    return { values };
  }

  return { run };
};
