// Instantiates a module and those it uses, once per document.
(factories, wanted) => {
  const modules = (globalThis[Symbol.for("lsearch")] ??= Object.create(null));
  const use = (name) => (modules[name] ??= factories[name](use));
  return use(wanted);
};
