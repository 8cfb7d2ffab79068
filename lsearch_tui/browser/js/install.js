// Instantiates a module and those it uses, once per document.
(factories, wanted, present) => {
  const modules = (globalThis[Symbol.for("lsearch")] ??= Object.create(null));
  // The factories of `present` modules were not sent, but the document may have been replaced since.
  if (!present.every((name) => name in modules)) return null;
  const use = (name) => (modules[name] ??= factories[name](use));
  return use(wanted);
};
